"""The `search` bot: information set Monte Carlo tree search (ISMCTS; Cowling, Powley and Whitehouse, 2012).

In: a seat's view. Out: one of its legal actions. Each playout starts from a determinization drawn from the seat's
belief. Sequential halving (Karnin, Koren and Somekh, 2013) divides the playouts among the root's actions, and UCB1
chooses below the root. The bot never reads the true state.
"""

from __future__ import annotations

from collections import Counter
from functools import lru_cache

from rulesrun.dsl import ir

from ..lowering.trials import has_trial
from ..runtime.game import Game
from ..runtime.random_streams import RandomStreams
from ..runtime.view import View
from .belief.history import actions_this_turn
from .belief.particle_filter import Belief, sample_determinizations
from .belief.particles import ParticleSchema
from .forgetting import FallibleMemory
from .playouts import PlayoutRunner, playout_strategy
from .rng import decision_rng, random_action

# By default it makes this many playouts, or fewer if they would exceed this many plain stops and turns.
DEFAULT_PLAYOUTS, DEFAULT_STOP_BUDGET = 5000, 4_000_000
MIN_CONSIDERED_ACTIONS = 64  # Where stops are very costly, it may consider only a random sample of the actions.
MAX_DETERMINIZATIONS = 1024
MAX_DECISIONS_PER_TURN = 200  # After this many it plays at random, which ends the turn if anything can.


class IsmctsBot:
    """Its choice depends only on the view, one draw from the seat's stream and, if it forgets, the game's number."""

    def __init__(self, playouts: int | None, forget: float) -> None:
        self._playouts, self._memory = playouts, FallibleMemory(forget)

    def __call__(self, view: View, streams: RandomStreams) -> int:
        rng, steps = decision_rng(view, streams), len(actions_this_turn(view))
        if len(view.actions) == 1 or steps >= MAX_DECISIONS_PER_TURN:
            return random_action(view, rng)
        belief, playouts = self._memory.update(view), self._playouts or DEFAULT_PLAYOUTS
        particles = sample_determinizations(
            view,
            self._memory.recall(belief, streams.game),
            min(playouts, MAX_DETERMINIZATIONS),
            rng,
            self._memory.evidence(belief),
        )
        if not len(particles):
            return random_action(view, rng)
        actions = _least_repeated_actions(view, belief, steps)
        runner = PlayoutRunner(view, particles, actions, playouts, rng)
        considered = len(actions)
        if self._playouts is None:
            playouts = min(playouts, int(DEFAULT_STOP_BUDGET / _stop_cost(particles.schema) / runner.mean_length))
            if _listing_cost(view.game) or len(actions) > playouts:
                considered = max(playouts // 4, MIN_CONSIDERED_ACTIONS)
        return actions[_sequential_halving(runner, rng.random(len(actions)).argsort()[:considered].tolist(), playouts)]


def _stop_cost(schema: ParticleSchema) -> float:
    """The rough cost of one of this game's stops, in plain stops. Following a strategy and sorting cards add to it."""
    cards = sum(schema.game.layout.cards[kind].size for kind in schema.lazy.unsorted_flags.values())
    return 1 + 12 * (playout_strategy(schema.game) is not None) + (cards / 12) ** 2 + _listing_cost(schema.game)


@lru_cache(maxsize=8)
def _listing_cost(game: Game) -> float:
    """What a stop costs besides, in plain stops, if its actions are tried out, scored by melds, or are placings."""
    guide, groups = playout_strategy(game), [group for stop in game.machine.stops.values() for group in stop.groups]
    if guide is None:
        trials = 12 * any(has_trial(level) for group in groups for _, level in group.levels)
    else:
        scores = (score for group in groups if group.scores for score in group.scores[guide])
        trials = max((score.cost for score in scores if has_trial(score)), default=0) // 2500
    asked = (node for each in game.rules.definitions + game.rules.strategies for node in each.walk())
    melds = 60 * (guide is not None and any(isinstance(node, ir.Total) and node.melds is not None for node in asked))
    return trials + melds + 1.5 * len(game.layout.placings.orientations)


def _least_repeated_actions(view: View, belief: Belief, steps: int) -> list[int]:
    """The actions least often taken from this same belief, so that the bot does not cycle.

    Any repeat within the turn counts against an action; across turns, only every second one does.
    """
    fingerprint, turn = belief.fingerprint, max(0, len(belief.chanceless_history) - steps)
    ever, lately = (
        Counter(action for at, action in belief.chanceless_history[start:] if at == fingerprint) for start in (0, turn)
    )
    repeats = {action: (lately[action], ever[action] // 2) for action in view.actions}
    least = min(repeats.values())
    return [action for action in view.actions if repeats[action] == least]


def _sequential_halving(runner: PlayoutRunner, left: list[int], playouts: int) -> int:
    """The best of some actions, by index. Each round shares its playouts evenly, and drops the worse half."""
    rounds, first = (len(left) - 1).bit_length(), 0
    while len(left) > 1:
        count = max(1, playouts // rounds // len(left))
        for nth in left:
            runner.play(nth, first, count)
        first += count
        left = sorted(left, key=runner.total_reward, reverse=True)[: (len(left) + 1) // 2]
    return left[0]
