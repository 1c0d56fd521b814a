"""Aggregation, the planning step of text generation: which of a turn's events are told, and which share a clause."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar, assert_never, cast

from rulesrun.dsl import ir

from ..core.program import SETS_ASIDE
from ..english import pluralise
from ..runtime import events as ev
from ..runtime.labels import Labels
from .rule_credit import Firing, credit_rules
from .spoken_labels import spoken

MAX_LISTED = 3  # More like things than this are counted, not listed.
_LOOKAHEAD = 4  # How many later events may make a choice obvious.

PieceMove = ev.PieceLanded | ev.PiecePlaced
CardHandling = ev.CardMoved | ev.CardShown | ev.CardFlipped
_E = TypeVar("_E")


@dataclass
class EventGroup:
    """Events of one class that make one clause.

    If it `is_walk`, they are the steps of one piece, and `walked_over` has the cards shown along the way.
    `back_reference`, such as `them`, stands for cards that have just been named. `firing` is the rule that did it.
    `choice` is the decision that came just before, whether or not it is told.
    """

    events: list[ev.Event]
    is_walk: bool = False
    walked_over: list[ev.CardShown] = field(default_factory=list)
    back_reference: str = ""
    firing: Firing | None = None
    choice: ev.Chose | None = None

    def typed_as(self, member: _E) -> list[_E]:
        """The events, with the static type to which one of them has been narrowed."""
        return cast("list[_E]", self.events)


def split_turns(events: Iterable[ev.Event]) -> Iterator[list[ev.Event]]:
    """The events of setup, then those of each turn."""
    turn: list[ev.Event] = []
    for event in events:
        if isinstance(event, ev.TurnStarted):
            yield turn
            turn = []
        turn.append(event)
    yield turn


def group_events(labels: Labels, turn: list[ev.Event]) -> list[EventGroup]:
    """The groups worth telling, in order."""
    credited = [
        each for each in credit_rules(labels, turn) if each[0].site.told == "fully" and _is_told(labels, each[0])
    ]
    events, is_setup = [event for event, _ in credited], bool(turn) and not isinstance(turn[0], ev.TurnStarted)
    groups: list[EventGroup] = []
    for index, (event, firing) in enumerate(credited):
        if isinstance(event, (ev.Chose, ev.PickedAtRandom)):
            is_setup_choice = is_setup and isinstance(event, ev.Chose)  # Nothing else there says who decided.
            if not is_setup_choice and _is_obvious(event, events[index + 1 : index + 1 + _LOOKAHEAD]):
                continue
        elif isinstance(event, PieceMove) and _extend_walk(labels, groups, event):
            continue
        last = groups[-1] if groups and groups[-1].firing == firing else None
        if last and not last.is_walk and _goes_on(labels, last.events[-1], events[max(index - 2, 0) : index], event):
            last.events.append(event)
        else:
            before = events[index - 1] if index else None
            choice = before if isinstance(before, ev.Chose) and before.actor == event.actor else None
            groups.append(EventGroup([event], firing=firing, choice=choice))
    _add_back_references(labels, groups)
    return groups


def _is_told(labels: Labels, event: ev.Event) -> bool:
    match event:
        case ev.TurnStarted() | ev.StatementStarted() | ev.SkipExplained():
            return False
        case ev.CardMoved():  # Making a spare card spare changes nothing.
            layout = labels.layout
            return {layout.decode_card(event.kind, card).place for card in (event.card, event.card_after)} != {
                layout.spare
            }
        case (
            ev.PieceLanded() | ev.Chose() | ev.Rolled() | ev.RuleFired() | ev.CounterChanged() | ev.PiecePlaced()
            | ev.TurnMissed() | ev.Dialled() | ev.PickedAtRandom() | ev.PieceGiven() | ev.PieceRenamed() | ev.Swapped()
            | ev.Shuffled() | ev.CardShown() | ev.CardShuffledIntoSight() | ev.CardFlipped() | ev.NextPlayerSet()
            | ev.MissedTurnOwed() | ev.PlayerEliminated() | ev.OrderReversed() | ev.Scored() | ev.Said()
            | ev.ChoiceSkipped()
        ):  # fmt: skip
            return True
        case _:
            assert_never(event)


def is_set_aside(event: ev.Event) -> bool:
    """Whether an event is that of a die's being set aside."""
    return isinstance(event, ev.Said) and event.texts == (SETS_ASIDE, "") and event.values[0].type.sort == "die"


def records_choice(choice: ev.Event | None, change: ev.CounterChanged) -> bool:
    """Whether a counter, the chooser's or a shared one, has changed to the number that was chosen."""
    return (
        isinstance(choice, ev.Chose)
        and (choice.label, choice.actor, choice.operands) == ("", change.actor, ((ir.NUMBER, change.new),))
        and change.type == ir.NUMBER
        and change.holder in (None, (ir.PLAYER, choice.actor))
        and change.old != change.new
    )


def _is_obvious(choice: ev.Chose | ev.PickedAtRandom, following: list[ev.Event]) -> bool:
    """Whether a choice is plain from what is done next, and so need not be told."""
    label = choice.label if isinstance(choice, ev.Chose) else ""
    sorts = {operand.type.sort for operand in choice.operands}
    for event in following:
        match event:
            case ev.Chose() | ev.PickedAtRandom():
                continue
            case ev.PieceLanded() | ev.PiecePlaced() | ev.PieceGiven():
                return not label and sorts <= {"piece", "space"}
            case ev.PieceRenamed():
                return not label
            case ev.Rolled() if isinstance(choice, ev.PickedAtRandom):
                return sorts == {"die"}
            case ev.Rolled():
                return label.casefold().removesuffix(" again") in ("roll", "spin")
            case ev.CardShown() if event.value:  # A part of a card, such as the colour that was chosen.
                return sorts <= {"card", "player", "word", "number"}
            case ev.CardShown() | ev.CardFlipped() | ev.CardMoved():
                return not label and sorts <= {"card", "space", "pile"}
            case ev.Said() if event.site.name == "deed":  # The author has said what was done.
                return event.actor == choice.actor
            case ev.CounterChanged(counter=ir.CLOSED | ir.LINK_OWNER):
                return not label and sorts == {"link"}
            case ev.CounterChanged() if event is following[0] and records_choice(choice, event):
                later = following[1] if following[1:] else None  # A further change would share its clause.
                return not (isinstance(later, ev.CounterChanged) and later.counter == event.counter)
            case ev.Swapped():
                return not label and sorts <= {"card", "piece", "player"}
            case (
                ev.TurnStarted() | ev.TurnMissed() | ev.Dialled() | ev.Shuffled() | ev.CardShuffledIntoSight()
                | ev.CounterChanged() | ev.NextPlayerSet() | ev.MissedTurnOwed() | ev.PlayerEliminated()
                | ev.OrderReversed() | ev.Scored() | ev.Said() | ev.RuleFired() | ev.ChoiceSkipped()
                | ev.StatementStarted() | ev.SkipExplained()
            ):  # fmt: skip
                return False
            case _:
                assert_never(event)
    return False


def _extend_walk(labels: Labels, groups: list[EventGroup], step: PieceMove) -> bool:
    """Add a step to the walk before it, if the same line moved the same piece and only cards were shown between.

    Returns whether it did.
    """
    for index in range(len(groups) - 1, -1, -1):
        last = groups[index].events[-1]
        if not isinstance(last, (ev.RuleFired, ev.CardShown)):
            break
    else:
        return False
    walk, stride = groups[index], labels.layout.stride
    if not isinstance(last, PieceMove) or last.site != step.site or (len(walk.events) > 1 and not walk.is_walk):
        return False
    if divmod(step.piece, stride) != (last.piece // stride, last.to) or step.piece % stride >= labels.layout.spare:
        return False
    walk.is_walk = True
    walk.events.append(step)
    between = (event for group in groups[index + 1 :] for event in group.events)
    walk.walked_over += [event for event in between if isinstance(event, ev.CardShown)]
    del groups[index + 1 :]
    return True


def _goes_on(labels: Labels, earlier: ev.Event, before: list[ev.Event], event: ev.Event) -> bool:
    """Whether an event joins the clause of the `earlier` one. `before` are the last two events, told or not."""
    if isinstance(earlier, ev.Rolled) and earlier.ends_throw and isinstance(event, ev.Rolled):
        # A throw goes on with another handful, or with a die that is drawn for it.
        if before[-1] is earlier:
            return event.spinner != earlier.spinner and event.actor == earlier.actor
        return before[0] is earlier and isinstance(before[-1], ev.PickedAtRandom)
    return _share_clause(labels, earlier, event)


def _share_clause(labels: Labels, earlier: ev.Event, event: ev.Event) -> bool:
    if type(earlier) is not type(event) or earlier.actor != event.actor:
        return False
    if is_set_aside(event):
        return is_set_aside(earlier)
    if isinstance(event, ev.Rolled):  # Unlike dice are thrown together too.
        shapes = {each.shape for each in labels.rules.spinners if each.name in (earlier.site.name, event.spinner)}
        return shapes == {"die"} or earlier.site.name == event.spinner
    if (earlier.site.name, earlier.site.types) != (event.site.name, event.site.types):
        return False
    match event:
        case ev.PieceLanded() | ev.PiecePlaced():  # Setting pieces out is not the same as moving them on.
            stride, spare = labels.layout.stride, labels.layout.spare
            is_set_out = event.piece % stride == spare
            return isinstance(earlier, PieceMove) and (earlier.piece % stride == spare) == is_set_out
        case ev.CardShown():
            return isinstance(earlier, ev.CardShown) and earlier.audience == event.audience
        case ev.CardFlipped():
            return isinstance(earlier, ev.CardFlipped) and earlier.faceup == event.faceup
        case ev.MissedTurnOwed():
            return isinstance(earlier, ev.MissedTurnOwed) and earlier.player == event.player
        case ev.CardMoved() | ev.PieceRenamed():
            return earlier.site.at == event.site.at
        case ev.PieceGiven() | ev.CounterChanged() | ev.Scored() | ev.CardShuffledIntoSight():
            return True
        case (
            ev.TurnStarted() | ev.TurnMissed() | ev.Dialled() | ev.Chose() | ev.PickedAtRandom() | ev.Swapped()
            | ev.Shuffled() | ev.NextPlayerSet() | ev.PlayerEliminated() | ev.OrderReversed()
            | ev.Said() | ev.RuleFired() | ev.ChoiceSkipped() | ev.StatementStarted() | ev.SkipExplained()
        ):  # fmt: skip
            return False
        case _:
            assert_never(event)


def _add_back_references(labels: Labels, groups: list[EventGroup]) -> None:
    """Mark the groups that are about just the cards that the last one was about, or the last few."""
    named: list[list[tuple[str, int]]] = []  # For each earlier group of cards, where it left them.
    for index, group in enumerate(groups):
        first = group.events[0]
        if isinstance(first, ev.CardMoved) and len(group.events) == 1 and index:
            choice = groups[index - 1].events[0]
            if isinstance(choice, ev.Chose) and [
                each.code for each in choice.operands if each.type.of == first.kind
            ] == [first.card]:
                group.back_reference = "it"
        if not isinstance(first, CardHandling):
            continue
        events, kind, count = group.typed_as(first), first.kind, len(group.events)
        cards = sorted((kind, each.card) for each in events)
        if all(labels.layout.decode_card(*card).face is not None for card in cards):
            if named and cards == named[-1] and isinstance(groups[index - 1].events[0], CardHandling):
                group.back_reference = "them" if count > 1 else "it"
            elif count > 1 and cards == sorted(card for each in named[-count:] for card in each):
                group.back_reference = (
                    f"{'both' if count == 2 else f'all {count}'} {pluralise(spoken(labels).name(kind))}"
                )
        named.append(
            sorted((kind, each.card_after if isinstance(each, ev.CardMoved) else each.card) for each in events)
        )
