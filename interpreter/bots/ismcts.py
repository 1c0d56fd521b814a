"""The `search` bot: Monte Carlo tree search over worlds drawn from its seat's belief."""

from __future__ import annotations

from collections import Counter

from ..runtime.random_streams import Streams
from ..runtime.view import View
from .belief.particle_filter import Belief, sampled
from .belief.particles import Luck, Shape
from .decision import at_random, luck_of, this_turn
from .forgetting import Memory
from .playouts import Trials, guide_of

# Unless told otherwise, it makes so many playouts, or as many as fit in so many plain stops and turns.
PLAYOUTS, STOPS = 5000, 4_000_000
WORLDS = 1024
LONGEST_TURN = 200  # After so many decisions in one turn it plays at random, which ends the turn if anything does.


class Search:
    """A function of a view, one draw from its seat's stream and, if it forgets, the number of the game."""

    def __init__(self, playouts: int | None, forget: float) -> None:
        self._playouts, self._memory = playouts, Memory(forget)

    def __call__(self, view: View, streams: Streams) -> int:
        luck, steps = luck_of(view, streams), len(this_turn(view))
        if len(view.actions) == 1 or steps >= LONGEST_TURN:
            return at_random(view, luck)
        belief, playouts = self._memory.belief(view), self._playouts or PLAYOUTS
        worlds = sampled(view, self._memory.recalled(belief, streams.game), min(playouts, WORLDS), luck)
        if not len(worlds):
            return at_random(view, luck)
        actions = _onward(view, belief, steps)
        trials = Trials(view, worlds, actions, playouts, luck)
        if self._playouts is None:
            playouts = min(playouts, int(STOPS / _cost(worlds.shape) / trials.length))
        return actions[_best(trials, len(actions), playouts, luck)]


def _cost(shape: Shape) -> float:
    """Roughly how many plain stops one of this game's costs: a strategy has to think, and cards have to be sorted."""
    cards = sum(shape.game.layout.cards[kind].size for kind in shape.tracking.untidy.values())
    return 1 + 12 * (guide_of(shape.game) is not None) + (cards / 12) ** 2


def _onward(view: View, belief: Belief, steps: int) -> list[int]:
    """The actions that lead out of a rut: from one position, it repeats none within a turn, and none twice over."""
    mark, turn = belief.mark, max(0, len(belief.rut) - steps)
    ever, lately = (Counter(action for at, action in belief.rut[start:] if at == mark) for start in (0, turn))
    wear = {action: (lately[action], ever[action] // 2) for action in view.actions}
    least = min(wear.values())
    return [action for action in view.actions if wear[action] == least]


def _best(trials: Trials, actions: int, playouts: int, luck: Luck) -> int:
    """Sequential halving: each round shares its playouts evenly, and drops the worse half of the actions."""
    left: list[int] = luck.random(actions).argsort().tolist()
    rounds, first = (actions - 1).bit_length(), 0
    while len(left) > 1:
        count = max(1, playouts // rounds // len(left))
        for nth in left:
            trials.play(nth, first, count)
        first += count
        left = sorted(left, key=trials.total, reverse=True)[: (len(left) + 1) // 2]
    return left[0]
