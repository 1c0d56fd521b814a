"""Questions about the events that a seat has observed: where it decided, and whether chance took part."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import assert_never

from ...runtime import events
from ...runtime.events import Event, decode_events
from ...runtime.game import Game
from ...runtime.observations import Observation
from ...runtime.view import View


def decision_offsets(view: View, start: int) -> Iterator[int]:
    """How many events the seat had seen at each of its decisions from `start` on, the current one included."""
    for offset, event in enumerate(decode_events(view.game.program, view.observations[start:]), start):
        if _is_own_choice(view, event):
            yield offset
    yield len(view.observations)


def actions_this_turn(view: View) -> tuple[int, ...]:
    """The actions that the seat has taken since the turn began."""
    count = 0
    for event in decode_events(view.game.program, reversed(view.observations)):
        if isinstance(event, events.TurnStarted):
            break
        count += _is_own_choice(view, event)
    return view.taken[len(view.taken) - count :]


def includes_chance(game: Game, sights: Sequence[Observation]) -> bool:
    return any(map(_is_chance, decode_events(game.program, sights)))


def _is_own_choice(view: View, event: Event) -> bool:
    """Each of a seat's actions is logged as exactly one such event, before any of its effects."""
    return isinstance(event, events.Chose) and event.actor == (view.seat or 0) - 1


def _is_chance(event: Event) -> bool:
    """Whether the event is itself a random draw, and not just the effect of one."""
    match event:
        case events.Rolled() | events.PickedAtRandom() | events.Shuffled():
            return True
        case (
            events.TurnStarted() | events.TurnMissed() | events.Dialled() | events.Chose() | events.PieceLanded()
            | events.PiecePlaced() | events.PieceGiven() | events.PieceRenamed() | events.Swapped() | events.CardMoved()
            | events.CardShown() | events.CardShuffledIntoSight() | events.CardFlipped() | events.CounterChanged()
            | events.NextPlayerSet() | events.MissedTurnOwed() | events.PlayerEliminated() | events.OrderReversed()
            | events.Scored() | events.Said() | events.RuleFired() | events.ChoiceSkipped() | events.StatementStarted()
            | events.SkipExplained()
        ):  # fmt: skip
            return False
        case _:
            assert_never(event)
