"""Converts a seat's view into a `VisiblePosition`, and plays a seeded game up to a given turn to obtain one."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rulesrun.dsl import ir

from ..bots.seating import default_bot, play_states, seat_bots
from ..english import format_count, pluralise, without_underscores
from ..narration.story import describe_ending
from ..runtime.bot_specs import Bot
from ..runtime.card_notes import card_facings, card_notes
from ..runtime.game import Game
from ..runtime.random_streams import RandomStreams
from ..runtime.rule_sources import TurnLimitedSource
from ..runtime.state import State, replay_actions
from ..runtime.view import Piece, View
from ..table_values import count_on_named_space
from .highlights import Highlighter
from .paint.visible_position import Holding, VisibleCard, VisibleLink, VisiblePiece, VisiblePosition, VisiblePuzzle


class CaptionedPosition(NamedTuple):
    """A position, and a sentence that says at what point of the game it stands."""

    scene: VisiblePosition
    when: str


def position_after(game: Game, turns: int, seat: int | None, seed: int, bots: Sequence[Bot]) -> CaptionedPosition:
    """The game that `rulesrun run` tells for this seed, after so many turns, or at its end if that comes first."""
    states = play_states(
        game, seat_bots(game, bots or [default_bot(game) if turns else "random"]), RandomStreams(seed, 1)
    )
    state = next(each for each in states if each.turns > turns or each.is_over)
    if state.turns <= turns:
        return CaptionedPosition(visible_position(state.view(seat)), describe_ending(state))
    cut = Game(TurnLimitedSource(game.source, game.rules, turns))
    when = f"After turn {turns:,}." if turns else "After setup."
    position = visible_position(replay_actions(cut, state.history).view(seat))
    # The highlights are for the turn that comes next, and so only public ones are shown.
    view = state.view(None)
    highlights = Highlighter(game).captions(state, view) if turns else {}
    return CaptionedPosition(replace(position, highlights=highlights), when)


def position_in_state(state: State, seat: int | None) -> CaptionedPosition:
    """With the highlighted spaces, which a view alone cannot give."""
    view = state.view(seat)
    position, when = position_in_view(view)
    return CaptionedPosition(replace(position, highlights=Highlighter(state.game).captions(state, view)), when)


def position_in_view(view: View) -> CaptionedPosition:
    words = view.game.labels
    if view.is_over:
        winners = " and ".join(words.player(seat - 1) for seat in view.winners)
        when = f"The game is over after {format_count(view.turns, 'turn')}{f', won by {winners}' * bool(winners)}."
    else:
        when = f"Turn {view.turns:,}: {words.player(view.turn - 1)} to play." if view.turns else "During setup."
    return CaptionedPosition(visible_position(view), when)


def blank_values(game: Game) -> dict[str, str]:
    """For each counter, the value at which it is left off a space or a piece: the one that it starts at.

    A number other than 0 is a quantity, such as the seeds in a pit, and is drawn even so.
    """
    return {
        counter.name: ""
        if counter.type == ir.NUMBER and counter.initial
        else game.labels.held(counter.type, counter.initial)
        for counter in game.rules.counters
    }


def visible_puzzle(rules: ir.Rules, counter: str, value: int | str | None) -> VisiblePuzzle | None:
    """A counter as a puzzle, if a hint makes it one and its value is not secret."""
    pieces = next((each.pieces for each in rules.drawing.puzzles if each.counter == counter), None)
    if pieces is None or not isinstance(value, int):
        return None
    return VisiblePuzzle(counter, pieces, max(0, min(value, pieces)))


def visible_links(view: View) -> dict[int, VisibleLink]:
    """The links that are closed or owned, by their index in the board."""
    labels = view.game.labels
    seats = {labels.player(seat): seat + 1 for seat in range(view.game.players)}
    closed = {holder for name, holder, value in view.counters if name == ir.CLOSED and value == "yes"}
    owners = {holder: seats.get(str(value), 0) for name, holder, value in view.counters if name == ir.LINK_OWNER}
    links = (VisibleLink(owners.get(index, 0), index in closed) for index in range(len(view.game.rules.board.links)))
    return {index: link for index, link in enumerate(links) if link.seat or link.is_closed}


def noted_shapes(view: View) -> dict[int, str]:
    """By space, the shape that one of its counters names."""
    game = view.game
    names, blank = {game.labels.held(ir.WORD, shape.word) for shape in game.rules.shapes}, blank_values(game)
    drawn = {each.name for each in game.rules.counters if each.per == ir.SPACE and not each.unspoken}
    return {
        holder: str(value)
        for name, holder, value in (view.counters if names else ())
        if name in drawn and holder is not None and value in names and value != blank[name]
    }


def _counter_text(piece: Piece, blank: Mapping[str, str], unspoken: Container[str]) -> str:
    """A yes-or-no counter shows as its name, or not at all; another as its value, named if there are several."""
    parts = []
    for name, value in piece.counters:
        shown = "?" if value is None else str(value)
        if shown not in ("no", "nobody", blank[name]) and name not in unspoken:
            parts.append(name if value == "yes" else f"{name} {shown}" if len(piece.counters) > 1 else shown)
    return without_underscores(", ".join(parts))


def visible_position(view: View) -> VisiblePosition:
    game, rules = view.game, view.game.rules
    pieces: dict[int, list[VisiblePiece]] = defaultdict(list)
    cards: dict[int, list[VisibleCard]] = defaultdict(list)
    counts: dict[int, list[str]] = defaultdict(list)
    notes: dict[int, list[str]] = defaultdict(list)
    puzzles: dict[int, list[VisiblePuzzle]] = defaultdict(list)
    blank = blank_values(game)
    unspoken = {counter.name for counter in rules.counters if counter.unspoken}
    seats = range(1, rules.players + 1)
    piles: dict[tuple[int, str], list[VisibleCard]] = {
        (seat, pile.name): [] for pile in rules.piles for seat in (seats if pile.per_player else [0])
    }

    spare: Counter[tuple[int, str]] = Counter()
    for piece in view.pieces:
        if piece.space is None:
            spare[piece.owner or 0, without_underscores(piece.name or piece.kind)] += piece.copies
        else:
            pieces[piece.space] += [
                VisiblePiece(piece.owner or 0, piece.kind, piece.name or "", _counter_text(piece, blank, unspoken))
            ] * piece.copies
    noted, facings = card_notes(view), card_facings(view)
    for index, card in enumerate(view.cards):
        pile = (card.owner or 0, card.pile or f"spare {pluralise(card.kind)}")
        (piles.setdefault(pile, []) if card.space is None else cards[card.space]).append(
            VisibleCard(
                card.kind, card.face, card.in_sight or card.space is None, noted.get(index, ""), facings.get(index, 0)
            )
        )
        if card.space is not None and index in noted:
            counts[card.space].append(noted[index])

    holders = {counter.name: counter.per for counter in rules.counters}
    shapes = noted_shapes(view)
    for name, holder, value in (each for each in view.counters if each.name not in unspoken):
        per, shown = holders[name], "?" if value is None else str(value)
        if per is None or holder is None or per == ir.PLAYER:
            label = rules.drawing.hint_for("label", name) or without_underscores(name)
            notes[holder or 0].append(f"{label}: {shown}")
            puzzles[holder or 0] += filter(None, [visible_puzzle(rules, name, value)])
        elif per == ir.SPACE and value is not None and shown not in (blank[name], shapes.get(holder)):
            shown = shown if rules.board.spaces[holder].word is None else count_on_named_space(name, shown)
            counts[holder].append(without_underscores(name) if shown == "yes" else shown)
    for (seat, noun), copies in spare.items():
        notes[seat].append(format_count(copies, f"spare {noun}"))
    for seat in view.out:
        notes[seat].append("is out")
    for name, faces in view.dice:
        if showing := [str(each) for each in faces if each is not None]:
            notes[0].append(
                f"{pluralise(rules.drawing.hint_for('label', name) or without_underscores(name))}: {', '.join(showing)}"
            )
    notes[0] += (f"{without_underscores(name)}: {value}" for name, value in (*view.wheels, *view.names))

    wheels = {
        wheel.name: [game.labels.outcome(wheel.columns, picture.values) for picture in wheel.pictures].index(shown)
        for wheel, (_, shown) in zip(rules.wheels, view.wheels, strict=True)
    }
    ordered = {pile.name for pile in rules.piles if pile.ordered}
    holdings = [
        Holding(
            seat,
            notes[seat],
            [
                (name + ", bottom first" * (name in ordered and len(held) > 1), held)
                for (owner, name), held in piles.items()
                if owner == seat
            ],
            puzzles[seat],
        )
        for seat in (*seats, 0)
    ]
    return VisiblePosition(
        dict(pieces),
        dict(cards),
        dict(counts),
        holdings,
        wheels,
        is_won=view.is_over and bool(view.winners),
        links=visible_links(view),
        shapes=shapes,
    )
