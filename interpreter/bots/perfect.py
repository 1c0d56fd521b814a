"""The `perfect` bot, which plays as `solve` finds best."""

from __future__ import annotations

import threading
from collections.abc import Callable

from ..runtime.game import Game
from ..runtime.random_streams import Streams
from ..runtime.state import State
from ..solver import LIMIT, Unsolvable
from ..solver.policy import SOLVED, best_play
from ..solver.progress import Stages, within_means

_SOLVING = threading.Lock()


def perfect(game: Game) -> Callable[[State, Streams], int]:
    """A player for any seat. The game is solved the first time, unless `solve` has found its best play already."""
    with _SOLVING:
        try:
            with within_means(game):
                policy = SOLVED.get(game) or best_play(game, LIMIT, Stages())[0]
        except Unsolvable as refusal:
            raise refusal.hinting("seat `search` in place of `perfect`") from None
    # Only a game without secrets has best play, so the state holds nothing that the seat does not know.
    return lambda state, streams: state.play.options[policy.choice(state.key)].action
