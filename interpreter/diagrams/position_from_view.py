"""Converts a seat's view into a `VisiblePosition`, and plays a seeded game up to a given turn to obtain one."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rulesrun.dsl import ir

from ..bots.seating import default_bot, play_states, seat_bots
from ..english import format_count, pluralise, without_underscores
from ..narration.story import describe_ending
from ..runtime.bot_specs import Bot
from ..runtime.game import Game
from ..runtime.random_streams import RandomStreams
from ..runtime.rule_sources import TurnLimitedSource
from ..runtime.state import replay_actions
from ..runtime.view import Piece, View
from .paint.visible_position import Holding, VisibleCard, VisiblePiece, VisiblePosition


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
    return CaptionedPosition(visible_position(replay_actions(cut, state.history).view(seat)), when)


def position_in_view(view: View) -> CaptionedPosition:
    words = view.game.labels
    if view.is_over:
        winners = " and ".join(words.player(seat - 1) for seat in view.winners)
        when = f"The game is over after {format_count(view.turns, 'turn')}{f', won by {winners}' * bool(winners)}."
    else:
        when = f"Turn {view.turns:,}: {words.player(view.turn - 1)} to play." if view.turns else "During setup."
    return CaptionedPosition(visible_position(view), when)


def _counter_text(piece: Piece) -> str:
    """A yes-or-no counter shows as its name, or not at all; another as its value, named if there are several."""
    parts = []
    for name, value in piece.counters:
        if value not in ("no", "nobody"):
            shown = "?" if value is None else str(value)
            parts.append(name if value == "yes" else f"{name} {shown}" if len(piece.counters) > 1 else shown)
    return without_underscores(", ".join(parts))


def visible_position(view: View) -> VisiblePosition:
    game, rules = view.game, view.game.rules
    pieces: dict[int, list[VisiblePiece]] = defaultdict(list)
    cards: dict[int, list[VisibleCard]] = defaultdict(list)
    counts: dict[int, list[str]] = defaultdict(list)
    notes: dict[int, list[str]] = defaultdict(list)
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
                VisiblePiece(piece.owner or 0, piece.kind, piece.name or "", _counter_text(piece))
            ] * piece.copies
    for card in view.cards:
        pile = (card.owner or 0, card.pile or f"spare {pluralise(card.kind)}")
        (piles.setdefault(pile, []) if card.space is None else cards[card.space]).append(
            VisibleCard(card.kind, card.face, card.in_sight or card.space is None)
        )

    holders = {counter.name: counter.per for counter in rules.counters}
    for name, holder, value in view.counters:
        per, shown = holders[name], "?" if value is None else str(value)
        if per is None or holder is None or per == ir.PLAYER:
            notes[holder or 0].append(f"{without_underscores(name)}: {shown}")
        elif per == ir.SPACE:
            counts[holder].append(shown)
    for (seat, noun), copies in spare.items():
        notes[seat].append(format_count(copies, f"spare {noun}"))
    for seat in view.out:
        notes[seat].append("is out")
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
        )
        for seat in (*seats, 0)
    ]
    return VisiblePosition(dict(pieces), dict(cards), dict(counts), holdings, wheels)
