"""The bounds and properties that OpenSpiel must be told before a game is played."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import inf
from numbers import Real
from reprlib import repr as brief
from typing import Any

from ..core.expressions import INT32_MAX, INT32_MIN
from ..runtime.game import Game
from .game_length import max_decisions
from .zero_sum import is_zero_sum

MAX_TREE_NODES = 2000
DECISIONS_PER_TURN = 100  # Allowed on average, where the rules show no bound.
MAX_DECISIONS = INT32_MAX // 4


@dataclass(frozen=True)
class GameBounds:
    """Bounds on payoffs and on the count of decisions, and whether payoffs add up to 0.

    `is_bounded` says that the count is proved or stated, and `is_cut_short` that a stated one may end games early.
    """

    min_payoff: float
    max_payoff: float
    max_decisions: int
    zero_sum: bool
    is_bounded: bool = True
    is_cut_short: bool = False


def game_bounds(game: Game, zero_sum: Any = None, payoffs: Any = None, max_length: Any = None) -> GameBounds:
    """What the caller states, and for the rest what can be inferred."""
    bounds = _inferred(game)
    if zero_sum is not None:
        if not isinstance(zero_sum, bool):
            raise TypeError(f"`zero_sum` is True, False or None, not {brief(zero_sum)}")
        bounds = replace(bounds, zero_sum=zero_sum)
    if payoffs is not None:
        pair = list(payoffs) if isinstance(payoffs, tuple | list) else []
        if len(pair) != 2 or not all(isinstance(each, Real) for each in pair) or not -inf < pair[0] < pair[1] < inf:
            raise ValueError(f"`payoffs` is the least payoff and a greater most, such as (-1, 1), not {brief(payoffs)}")
        bounds = replace(bounds, min_payoff=pair[0], max_payoff=pair[1])
    if max_length is not None:
        if isinstance(max_length, bool) or not hasattr(max_length, "__index__") or not 1 <= max_length <= MAX_DECISIONS:
            raise ValueError(
                f"`max_length` is a count of decisions from 1 to {MAX_DECISIONS:,}, not {brief(max_length)}"
            )
        is_cut_short = not bounds.is_bounded or max_length < bounds.max_decisions
        bounds = replace(bounds, max_decisions=int(max_length), is_bounded=True, is_cut_short=is_cut_short)
    return bounds


def _inferred(game: Game) -> GameBounds:
    """Exact if the whole game tree is small enough to walk; otherwise conservative, from the rules alone."""
    if ends := _enumerate_endings(game):
        payoffs = [payoff for each, _ in ends for payoff in each]
        longest, zero_sum = max(decisions for _, decisions in ends), not any(sum(each) for each, _ in ends)
        return GameBounds(min(payoffs), max(*payoffs, min(payoffs) + 1), max(longest, 1), zero_sum)
    proved, allowed = max_decisions(game.layout), min(game.rules.turn_limit * DECISIONS_PER_TURN, MAX_DECISIONS)
    low, high = (INT32_MIN, INT32_MAX) if game.program.payoffs else (-1, 1)
    return GameBounds(low, high, int(max(min(proved, allowed), 1)), is_zero_sum(game.rules), proved <= allowed)


def _enumerate_endings(game: Game) -> list[tuple[list[int], int]] | None:
    """The payoffs and the count of decisions at each leaf of the game tree; None if the tree is too large."""
    waiting, ends = [(game.start(), 0)], []
    for _ in range(MAX_TREE_NODES):
        state, decisions = waiting.pop()
        if state.is_over:
            ends.append((state.payoffs, decisions))
        if len(waiting) + len(state.actions()) > MAX_TREE_NODES:
            return None
        waiting += [(state.step(action, None), decisions + (not state.is_chance)) for action in state.actions()]
        if not waiting:
            return ends
    return None
