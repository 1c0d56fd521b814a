"""Realisation, the wording step of text generation: one group of events becomes one clause."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple, assert_never

from rulesrun.dsl import ir
from rulesrun.dsl.ir.sides import FACING

from ..core.expressions import members
from ..core.layout import PieceIdentity
from ..core.program import SETS_ASIDE
from ..english import capitalise, join_with_and, pluralise, quantify
from ..rulebook.grammar import is_plural
from ..runtime import events as ev
from ..runtime.labels import Labels
from .card_parts import describe_shown_parts
from .card_phrases import describe_card_moves, locate_cards, name_cards, name_location
from .grouping import MAX_LISTED, EventGroup, PieceMove, is_set_aside, records_choice
from .spoken_labels import spoken

_PLURAL_ENDING = re.compile(r"(?<=\w)\((e?s)\)")
_CLINGS = re.compile(r"[,.!?:;]|['’]s\b")  # No blank goes before these.


class Clause(NamedTuple):
    """A player and what they do. With no `subject`, `text` is a sentence of its own. Empty text is not told."""

    subject: int | None
    text: str


def describe_group(labels: Labels, group: EventGroup, here: int | None = None) -> Clause:
    """`here` is the space last moved to in this turn."""
    labels, event = spoken(labels), group.events[0]
    actor, reference = event.actor, group.back_reference
    match event:
        case ev.PieceLanded() | ev.PiecePlaced():
            moves = group.typed_as(event)
            text = _describe_walk(labels, moves, group.walked_over) if group.is_walk else _describe_moves(labels, moves)
            return Clause(actor, text)
        case ev.Rolled():
            shape = next(each.shape for each in labels.rules.spinners if each.name == event.spinner)
            outcomes = [_name_outcome(labels, each.outcome) for each in group.typed_as(event)]
            return Clause(actor, f"{'rolls' if shape == 'die' else 'spins'} {', '.join(outcomes)}")
        case ev.CounterChanged():
            is_chosen = len(group.events) == 1 and records_choice(group.choice, event)
            return _describe_counter_changes(labels, group.typed_as(event), is_chosen)
        case ev.Dialled():
            return Clause(
                actor, f"dials the {spoken(labels).name(event.wheel)} to {_name_outcome(labels, event.picture)}"
            )
        case ev.Chose() if event.site.types[1:] and event.site.types[1].sort == "set":
            return Clause(actor, f"chooses {_name_set(labels, event.site.types[1].member, event.operands)}")
        case ev.Chose() if (offer := spoken(labels).optional_steps.get(event.site.at)) is not None:
            return Clause(actor, f"{'declines' if event.label == 'pass' else 'decides'} to {offer}")
        case ev.Chose():
            things = join_with_and(_name_values(labels, event.operands)) if event.operands else ""
            chosen = f'"{event.label}"{things and ": "}{things}' if event.label else things
            return Clause(actor, f"chooses {chosen}")
        case ev.PickedAtRandom():
            return Clause(actor, f"draws {join_with_and(_name_values(labels, event.operands))} at random")
        case ev.ChoiceSkipped():
            again = "" if here is None else " again"
            more = " more" if group.choice else ""
            return Clause(actor, f"cannot move{again}" if event.is_move else f"has nothing{more} to choose")
        case ev.PieceGiven():
            pieces, taker = _name_pieces(labels, group.typed_as(event), None), event.new_owner
            text = f"takes over {pieces}" if taker == actor else f"gives {pieces} to {labels.player(taker)}"
            return Clause(actor, text)
        case ev.PieceRenamed():
            pieces, name = _name_pieces(labels, group.typed_as(event), actor), labels.value(ir.WORD, event.new_name)
            return Clause(actor, f"turns {pieces} into {quantify(len(group.typed_as(event)), name)}")
        case ev.Swapped():
            one, other = (_name_value(labels, each, located_for=actor) for each in (event.one, event.other))
            return Clause(actor, f"swaps {one} with {other}")
        case ev.CardMoved():
            return Clause(actor, describe_card_moves(labels, group.typed_as(event), reference))
        case ev.Shuffled():
            return Clause(actor, f"shuffles the {pluralise(spoken(labels).name(event.kind))}")
        case ev.CardShown() if event.site.name:
            return Clause(actor, describe_shown_parts(labels, group.typed_as(event)))
        case ev.CardShown():
            seats = members(event.audience)
            cards = reference or locate_cards(labels, group.typed_as(event), actor, here)
            if seats == [actor]:
                return Clause(actor, f"looks at {cards}")
            to = (
                ""
                if len(seats) == labels.rules.players
                else f" to {join_with_and(labels.player(seat) for seat in seats)}"
            )
            return Clause(actor, f"shows {cards}{to}")
        case ev.CardShuffledIntoSight():
            return Clause(None, f"The shuffle leaves {locate_cards(labels, group.typed_as(event), None)}")
        case ev.CardFlipped():
            if not event.faceup:
                return Clause(
                    actor, f"turns {reference or quantify(len(group.events), spoken(labels).name(event.kind))} facedown"
                )
            if reference:
                return Clause(actor, f"turns {reference} up")
            return Clause(actor, f"turns up {locate_cards(labels, group.typed_as(event), actor, here)}")
        case ev.TurnMissed():
            return Clause(actor, "misses this turn")
        case ev.NextPlayerSet():
            return Clause(event.player, "plays again" if event.player == actor else "plays next")
        case ev.MissedTurnOwed():
            return Clause(event.player, f"will miss {quantify(len(group.events), 'turn')}")
        case ev.PlayerEliminated():
            return Clause(event.player, "is out")
        case ev.OrderReversed():
            return Clause(actor, "reverses the order of play")
        case ev.Scored():
            if len(scores := group.typed_as(event)) == 1:
                return Clause(event.player, f"scores {event.amount}")
            return Clause(None, join_with_and(f"{labels.player(each.player)} scores {each.amount}" for each in scores))
        case ev.Said() if is_set_aside(event):
            dice = _name_values(labels, (each.values[0] for each in group.typed_as(event)))
            return Clause(actor, f"{SETS_ASIDE} {join_with_and(dice)}")
        case ev.Said():
            text = fill_in(labels, event)
            return Clause(actor, text) if is_deed(event) else Clause(None, capitalise(text))
        case ev.TurnStarted() | ev.RuleFired() | ev.StatementStarted() | ev.SkipExplained():
            return Clause(None, "")  # These make headings and trace lines, not clauses.
        case _:
            assert_never(event)


def describe_event(labels: Labels, event: ev.Event) -> str:
    """One event alone, with its subject but no full stop. Empty if there is nothing to tell."""
    subject, text = describe_group(labels, EventGroup([event]))
    return text if subject is None else f"{labels.player(subject)} {text}"


def is_deed(event: ev.Event) -> bool:
    """Whether an event is the words of a `telling …:`."""
    return isinstance(event, ev.Said) and event.site.name == "deed"


def fill_in(labels: Labels, said: ev.Said) -> str:
    """The author's words with their values. After the number 1, `seed(s)` is `seed`, and after any other `seeds`."""
    values = _name_values(spoken(labels), said.values)
    parts, count = [], None
    for text, value, name in zip_longest(said.texts, said.values, values):
        parts += [text if count is None else _PLURAL_ENDING.sub("" if count == 1 else r"\1", text), name]
        count = value.code if value and value.type.sort == "number" else count
    return "".join(part if _CLINGS.match(part) else f" {part}" for part in parts if part).strip()


def _name_outcome(labels: Labels, values: Iterable[ev.TypedValue]) -> str:
    return " ".join(labels.value(each.type, each.code) for each in values)


def _name_values(labels: Labels, values: Iterable[ev.TypedValue]) -> list[str]:
    return [_name_value(labels, each) for each in values]


def _name_set(labels: Labels, type: ir.Type, members: Sequence[ev.TypedValue]) -> str:
    if not members:
        return f"no {pluralise(spoken(labels).name(type.of or type.sort))}"
    if type.sort == "card":
        return labels.cards(type.of, [labels.layout.decode_card(type.of, each.code).face for each in members])
    return join_with_and(_name_values(labels, members))


def _name_value(labels: Labels, value: ev.TypedValue, located_for: int | None = None) -> str:
    """With `located_for`, a card comes with its place, as that player would call it."""
    type, code = value
    if type.sort == "die" and not code:
        return quantify(1, spoken(labels).name(type.of))
    if type.sort == "piece" and labels.layout.pieces[type.of].places:
        code //= labels.layout.stride
    if type.sort == "card" and located_for is not None:
        place = labels.layout.decode_card(type.of, code).place
        return f"{labels.value(type, code)} {name_location(labels, place, located_for)}"
    return labels.value(type, code)


def _name_pieces(
    labels: Labels, events: Sequence[PieceMove | ev.PieceGiven | ev.PieceRenamed], speaker: int | None
) -> str:
    kind = events[0].kind
    tally = Counter(labels.layout.decode_piece(kind, event.piece)[0] for event in events)
    if len(tally) > MAX_LISTED:
        return quantify(len(events), spoken(labels).name(kind))

    def name_copies(identity: PieceIdentity, count: int) -> str:
        if count == 1:
            return labels.piece(kind, identity, speaker)
        if identity.owner is None or identity.owner == speaker:
            return quantify(count, labels.piece_noun(kind, identity))
        return f"{count} of {labels.possessive(identity.owner)} {pluralise(labels.piece_noun(kind, identity))}"

    return join_with_and(name_copies(identity, count) for identity, count in tally.items())


def _describe_moves(labels: Labels, moves: Sequence[PieceMove]) -> str:
    layout, actor = labels.layout, moves[0].actor
    targets = {move.to for move in moves}
    if targets <= {layout.spare, layout.gone}:
        origins = {move.piece % layout.stride for move in moves}
        where = f" on {labels.marked_space(*origins)}" if len(origins) == 1 and min(origins) < layout.spare else ""
        away = "out of play" if layout.gone in targets else "off the board"
        return f"takes {_name_pieces(labels, moves, actor)}{where} {away}"
    if len(moves) > MAX_LISTED or (len(moves) > 1 and len(targets) == 1):
        where = f"on {labels.marked_space(*targets)}" if len(targets) == 1 else "in place"
        return f"puts {_name_pieces(labels, moves, actor)} {where}"
    told = [_describe_move(labels, move).split(" ", 1) for move in moves]
    return join_with_and(
        rest if n and verb == told[n - 1][0] else f"{verb} {rest}" for n, (verb, rest) in enumerate(told)
    )


def _describe_move(labels: Labels, move: PieceMove) -> str:
    layout = labels.layout
    if move.to >= layout.spare:
        return _describe_moves(labels, [move])
    identity, place = layout.decode_piece(move.kind, move.piece)
    piece = labels.piece(move.kind, identity, move.actor)
    if place >= layout.spare:
        return f"puts {piece} on {labels.marked_space(move.to)}"
    origin = f" from {labels.space(place)}" if layout.pieces[move.kind].kind.copies > 1 else ""
    return f"moves {piece}{origin} to {labels.marked_space(move.to)}"


def _describe_walk(labels: Labels, steps: Sequence[PieceMove], walked_over: Sequence[ev.CardShown]) -> str:
    over = f" over {name_cards(labels, walked_over)}" if walked_over else ""
    piece = _name_pieces(labels, steps[:1], steps[0].actor)
    return f"walks {piece} {len(steps)} steps{over} to {labels.marked_space(steps[-1].to)}"


def _describe_counter_changes(labels: Labels, events: Sequence[ev.CounterChanged], is_chosen: bool) -> Clause:
    """The net change of one counter for each of its holders. If it `is_chosen`, the old value is beside the point."""
    name, type, actor = spoken(labels).name(events[0].counter), events[0].type, events[0].actor
    net: dict[int | None, ev.CounterChanged] = {}
    for event in events:
        key = None if event.holder is None else event.holder.code
        net[key] = event._replace(old=net[key].old) if key in net else event
    changes = [change for change in net.values() if change.old != change.new]
    if not changes:
        return Clause(None, "")
    if events[0].counter in ir.LINK_STATES:
        return Clause(actor, _describe_link_changes(labels, changes))
    if labels.rules.sides and labels.rules.sides.tiles and events[0].counter == FACING:
        tiles = _name_holders(labels, [each.holder for each in changes if each.holder]).removeprefix("for ")
        angles = {(each.new - each.old) % 4 * 90 for each in changes}
        return Clause(actor, f"rotates {tiles}{f' by {min(angles)}°' * (len(angles) == 1)}")
    players = [each.holder.code for each in changes if each.holder and each.holder.type == ir.PLAYER]
    if type.sort == "number" and actor >= 0 and set(players) - {actor}:
        return Clause(None, _describe_players_numbers(labels, name, dict(zip(players, changes, strict=True))))
    if len(changes) > 1 and type.sort == "number":
        return Clause(actor, _describe_by_amount(labels, name, changes))
    spaces = [each.holder for each in changes if each.holder and each.holder.type == ir.SPACE]
    if len(spaces) > 1 and len({each.new for each in changes}) == 1:
        return Clause(actor, f"sets {name} {_name_holders(labels, spaces)} to {labels.held(type, changes[0].new)}")
    phrases = []
    for change in changes:
        verb = "sets" if type.sort != "number" or is_chosen else "raises" if change.new > change.old else "lowers"
        if (holder := change.holder) is None:
            what = name
        elif holder.type.sort == "player":
            what = f"{'their' if holder.code == actor else labels.possessive(holder.code)} {name}"
        else:
            what = f"{name} {_name_holders(labels, [holder])}"
        phrases.append(f"{verb} {what} to {labels.held(type, change.new)}")
    return Clause(actor, join_with_and(phrases))


def _describe_players_numbers(labels: Labels, name: str, changes: dict[int, ev.CounterChanged]) -> str:
    """Whoever happens to be acting is seldom the one who gives or takes another player's points."""
    values = {labels.held(change.type, change.new) for change in changes.values()}
    if len(changes) > 1 and len(values) == 1:
        holders = "everybody" if len(changes) == labels.rules.players else join_with_and(map(labels.player, changes))
        return capitalise(f"{name} {'are' if is_plural(name) else 'is'} now {values.pop()} for {holders}")
    verb = f" {name} {'go' if is_plural(name) else 'goes'}"
    return join_with_and(
        f"{labels.possessive(seat)}{verb * (index == 0)} {'up' if change.new > change.old else 'down'} to "
        f"{labels.held(change.type, change.new)}"
        for index, (seat, change) in enumerate(changes.items())
    )


def _describe_link_changes(labels: Labels, changes: Sequence[ev.CounterChanged]) -> str:
    by_state: dict[int, list[str]] = defaultdict(list)
    for change in changes:
        by_state[change.new] += [labels.value(ir.LINK, change.holder.code)] if change.holder else []
    phrases = []
    for state, names in by_state.items():
        links = join_with_and(names) if len(names) <= MAX_LISTED else quantify(len(names), "link")
        if changes[0].counter == ir.CLOSED:
            phrases.append(f"{'closes' if state else 'opens'} {links}")
        else:
            phrases.append(
                f"claims {links}" if state == changes[0].actor else f"gives {links} to {labels.player(state)}"
            )
    return join_with_and(phrases)


def _describe_by_amount(labels: Labels, name: str, changes: Sequence[ev.CounterChanged]) -> str:
    holders: dict[int, list[ev.TypedValue]] = defaultdict(list)
    for change in changes:
        assert change.holder is not None, "a shared counter has one net change"
        holders[change.new - change.old].append(change.holder)
    return join_with_and(
        f"{'raises' if by > 0 else 'lowers'} {name} by {abs(by)} {_name_holders(labels, some)}"
        for by, some in holders.items()
    )


def _name_holders(labels: Labels, holders: Sequence[ev.TypedValue]) -> str:
    type = holders[0].type
    if len(holders) > 2 * MAX_LISTED:
        names = quantify(len(holders), spoken(labels).name(type.of or type.sort))
    else:
        names = join_with_and(_name_values(labels, holders))
    return f"{'on' if type.sort == 'space' else 'for'} {names}"
