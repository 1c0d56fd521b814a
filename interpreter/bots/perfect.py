"""The `perfect` bot, which follows the solver's optimal policy."""

from __future__ import annotations

import threading
from collections.abc import Callable

from ..runtime.game import Game
from ..runtime.random_streams import RandomStreams
from ..runtime.state import State
from ..solver import LIMIT, Unsolvable
from ..solver.errors import resource_errors_as_unsolvable
from ..solver.policy import POLICY_CACHE, solve_best_play
from ..solver.progress import ProgressReporter

_SOLVE_LOCK = threading.Lock()


def perfect_player(game: Game) -> Callable[[State, RandomStreams], int]:
    """A player for any seat. The game is solved the first time, unless `solve` has found its best play already."""
    with _SOLVE_LOCK:
        try:
            with resource_errors_as_unsolvable(game):
                policy = POLICY_CACHE.get(game) or solve_best_play(game, LIMIT, ProgressReporter())[0]
        except Unsolvable as refusal:
            raise refusal.with_hint("seat `search` in place of `perfect`") from None
    # Only a game without secrets has best play, so the state holds nothing that the seat does not know.
    return lambda state, streams: state.machine_state.legal_actions[policy.choice(state.key)].action
