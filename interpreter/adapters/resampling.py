"""Draws a state that a seat cannot tell from the true one, taking rivals to choose uniformly at random.

While the histories that fit are few, they are all listed, and the draw is exact. Otherwise the position comes from the
`search` bot's particle filter, and has no history but what the seat saw. Neither way reads the true state's secrets.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..bots.belief.particle_filter import Belief, sample_determinizations, update_belief
from ..codegen.memory import PackedLayout
from ..runtime.game import Game
from ..runtime.machine import EVERYBODY, LoggedEvent
from ..runtime.observations import observe_log, sees
from ..runtime.state import State, Transition
from ..runtime.view import View

MAX_STEPS = 3000  # Tried while listing histories.
DETERMINIZATIONS = (4, 256)  # Drawn at first, and if none of those fits.


class Resampler:
    """Keeps its work on the latest view, since a search draws many times from one."""

    def __init__(self, game: Game) -> None:
        self._game, self._packing = game, PackedLayout(game.program)
        self._listed: tuple[View, list[tuple[State, float]] | None] | None = None
        self._beliefs: dict[int, Belief] = {}

    def history(self, view: View, uniform: float) -> State | None:
        """A state with its whole history, for a random number below 1; None if too many fit."""
        listed = self._listed
        if listed is None or listed[0] != view:
            listed = self._listed = view, self._list_histories(view)
        if not (fitting := listed[1]):
            return None
        totals = np.cumsum([weight for _, weight in fitting])
        return fitting[int(totals[:-1].searchsorted(uniform * totals[-1], "right"))][0]

    def position(self, state: State, view: View, uniform: float) -> State:
        """A state without a true history, for the seat that is deciding."""
        seat = view.seat
        if seat is None or seat != view.deciding:
            raise ValueError("this game has too many histories to resample for any player but the one who is deciding")
        belief = self._beliefs[seat] = update_belief(view, self._beliefs.get(seat))
        rng, known = np.random.default_rng(int(uniform * 2**53)), _known_history(state, view)
        for count in DETERMINIZATIONS:
            for row in sample_determinizations(view, belief.particles, count, rng, belief.evidence).rows:
                resumed = self._game.machine.resume(self._packing.unpack(row.tobytes()))
                resumed.turns = view.turns
                if (drawn := State(self._game, resumed, known)).view(seat) == view:
                    return drawn
        raise RuntimeError(f"found no hidden position that fits all that player {seat - 1} has seen")

    def _list_histories(self, view: View) -> list[tuple[State, float]] | None:
        """Depth-first search, cut off wherever the seat would have seen something else."""
        seat, sights, players, steps = view.seat, view.observations, self._game.players, 0
        found, waiting = [], [(self._game.start(), 1.0, 0, 0)]
        while waiting:
            state, weight, seen, taken = waiting.pop()
            new = tuple(observe_log(state.last_transition.log, seat, players))
            if new != sights[seen : (seen := seen + len(new))]:
                continue
            if seen == len(sights) and state.seat == view.deciding and state.view(seat) == view:
                found.append((state, weight))
            is_own = state.seat == seat
            options = list(_weighted_actions(state, view.taken[taken : taken + 1] if is_own else None))
            if (steps := steps + len(options)) > MAX_STEPS:
                return None
            waiting += [(state.after(action), weight * share, seen, taken + is_own) for action, share in options]
        return found


def _weighted_actions(state: State, only: tuple[int, ...] | None) -> Iterator[tuple[int, float]]:
    if state.is_chance:
        return ((action, float(chance)) for action, chance in state.chances())
    actions = state.actions()
    return ((action, 1 / len(actions) if only is None else 1.0) for action in actions if only is None or action in only)


def _known_history(state: State, view: View) -> Transition:
    """Transitions that give the seat its own observations and actions, and the others only what was public."""
    seat, players = view.seat, view.game.players
    assert seat

    def audience(seats: int) -> int:
        return EVERYBODY if sees(seats, None, players) else seats & 1 << seat - 1

    def detail(value: int, seats: int, blind: int | None) -> tuple[int, int, int | None]:
        return value if audience(seats) else 0, audience(seats), blind

    log = tuple(
        LoggedEvent(event, audience(seats), tuple(detail(*each) for each in details))
        for event, seats, details in state.full_log()
        if audience(seats)
    )
    last = Transition(None, None, None, log)
    for action in view.taken:
        last = Transition(last, action, seat, ())
    return last
