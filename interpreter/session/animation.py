"""Turns the events that a seat saw into animation steps, which a table plays one after another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, assert_never

from ..narration.clauses import describe_event, describe_group, is_deed
from ..narration.grouping import EventGroup
from ..narration.rule_credit import credit_rules
from ..runtime import events as ev
from .component_styles import Badge, ComponentStyles, PieceStyle
from .scene import side_rolled


@dataclass(frozen=True)
class AnimationStep:
    """`text` says what happens. The rest, by kind:

    roll, dial: `dial` comes to `side` (a wheel just goes on by one). A handful's throw is one step, with `sides`.
    move: `chip` goes from `origin` to `space`; None is off the board.
    show: `face` is seen for a moment, on `space` if it lies on one.   count: the counter on `space` becomes `value`.
    """

    kind: Literal["turn", "roll", "dial", "move", "show", "count", "note"]
    text: str
    dial: str | None = None
    side: int | None = None
    chip: PieceStyle | None = None
    origin: int | None = None
    space: int | None = None
    face: Badge | None = None
    value: str | None = None
    sides: tuple[int, ...] = ()


def animate(styles: ComponentStyles, events: Iterable[ev.Event]) -> Iterator[AnimationStep]:
    """A rule's name heads the text of what it does. The steps of a deed all bear its words; quiet ones are left out."""
    labels, deed, in_deeds = styles.game.labels, "", set()
    told = [each for each in credit_rules(labels, events) if each[0].site.told != "quietly"]
    throw: list[ev.Rolled] = []
    for (event, firing), (following, _) in pairwise([*told, *told[-1:]]):
        if isinstance(event, ev.Rolled) and event.spinner in labels.layout.dice:
            throw.append(event)
            if event.ends_throw or following is event or following.site != event.site:
                text = f"{labels.player(event.actor)} {describe_group(labels, EventGroup([*throw])).text}"
                sides = tuple(side_rolled(labels.rules, each) for each in throw)
                yield AnimationStep("roll", text, dial=event.spinner, side=sides[-1], sides=sides)
                throw = []
            continue
        if isinstance(event, ev.TurnStarted):
            yield AnimationStep("turn", f"{labels.possessive(event.actor)} turn")
        elif step := _step_for(styles, event):
            if event.site.told == "in_deed":
                if _is_seen_in_deed(styles, event):
                    yield replace(step, text=deed or describe_event(labels, event))
            elif is_deed(event):
                deed = describe_event(labels, event)
                in_deeds.add(firing)
                if not _is_seen_in_deed(styles, following):
                    yield replace(step, text=deed)
            elif text := describe_event(labels, event):
                yield replace(step, text=(firing.heading if firing and firing not in in_deeds else "") + text)


def _is_seen_in_deed(styles: ComponentStyles, event: ev.Event) -> bool:
    """Whether an event is a step of a deed that has something to watch."""
    step = _step_for(styles, event) if event.site.told == "in_deed" else None
    return step is not None and step.kind != "note" and (step.kind != "count" or step.space is not None)


def _step_for(styles: ComponentStyles, event: ev.Event) -> AnimationStep | None:
    """An event's step, still without its text; None if it is not worth one."""
    match event:
        case ev.PieceLanded() | ev.PiecePlaced():
            chip, origin = styles.piece(event.kind, event.piece)
            return AnimationStep("move", "", chip=chip, origin=origin, space=styles.space(event.to))
        case ev.Rolled():
            return AnimationStep("roll", "", dial=event.spinner, side=side_rolled(styles.game.rules, event))
        case ev.Dialled():
            return AnimationStep("dial", "", dial=event.wheel)
        case ev.Chose() | ev.PickedAtRandom():
            # What is chosen among things on the table shows in what is done with it.
            is_labelled = isinstance(event, ev.Chose) and bool(event.label)
            is_abstract = any(each.type.sort in ("number", "word", "truth", "player") for each in event.operands)
            return AnimationStep("note", "") if is_labelled or is_abstract else None
        case ev.CardShown() | ev.CardFlipped():
            if isinstance(event, ev.CardFlipped) and not event.faceup:
                return None
            card = styles.game.layout.decode_card(event.kind, event.card)
            if (face := styles.face_of(event.kind, card)) is None or event.site.name:
                return AnimationStep("note", "")
            return AnimationStep("show", "", face=styles.face(face, event.kind), space=styles.space(card.place))
        case ev.CounterChanged():
            if event.holder is None or event.holder.type.sort != "space":
                return AnimationStep("count", "")
            return AnimationStep(
                "count", "", space=event.holder.code, value=styles.game.labels.held(event.type, event.new)
            )
        case ev.PieceGiven() | ev.PieceRenamed() | ev.CardMoved():
            return AnimationStep("count", "")
        case (
            ev.TurnMissed() | ev.Swapped() | ev.Shuffled() | ev.CardShuffledIntoSight() | ev.NextPlayerSet()
            | ev.MissedTurnOwed() | ev.PlayerEliminated() | ev.OrderReversed() | ev.Scored() | ev.Said()
            | ev.ChoiceSkipped()
        ):  # fmt: skip
            return AnimationStep("note", "")
        case ev.TurnStarted() | ev.RuleFired() | ev.StatementStarted() | ev.SkipExplained():
            return None
        case _:
            assert_never(event)
