"""Sums over games played on the same dice, from which come means, paired differences and their intervals."""

from __future__ import annotations

from itertools import combinations_with_replacement
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ...simulation.intervals import share_interval
from .figures import Change, Figure
from .measures import ALL, FINISHED, MEANS, RIVALS, SHARES, Floats, Measure, Table


class Estimate(NamedTuple):
    """A ratio of two sums. Each game's row times `weights` is what that game adds to its error."""

    value: float
    games: int
    weights: Floats


def critical(tests: int, count: int) -> float:
    """How many standard errors make so many intervals, each from `count` games, hold together at 95% (Bonferroni)."""
    level = 1 - 0.025 / max(tests, 1)
    if count < 1000:
        from scipy.special import stdtrit

        return float(stdtrit(max(count - 1, 1), level))
    z = NormalDist().inv_cdf(level)
    return z + (z**3 + z) / (4 * count)


def margin(variance: float, count: int, tests: int) -> float:
    """Half an interval. As in Wilson's, a few games are added to the spread, for what is too rare to have been seen."""
    z = critical(tests, count)
    return z * sqrt(variance * count / max(count - 1, 1) + (z / count) ** 2)


class Moments:
    """Sums of products of the columns of a game's table and its base's, side by side. Their size never grows.

    Only the pairs that meet in a figure or a change are summed: a full matrix product would cost more than the games.
    """

    def __init__(self, table: Table, base: Table | None) -> None:
        self.table, self.base = table, base
        width = table.width + (base.width if base else 0)
        self._sums = np.zeros((width, width))
        pairs: set[tuple[int, int]] = set()
        for measure in table.columns:
            places = [*_places(table, 0, measure), *(_places(base, table.width, measure) if base else ())]
            pairs.update(combinations_with_replacement(sorted({ALL, *places}), 2))
        self._pairs = sorted(pairs)

    def add(self, rows: Floats, base_rows: Floats) -> None:
        columns = [*rows.T, *base_rows.T]
        for one, other in self._pairs:
            self._sums[one, other] += np.einsum("i,i", columns[one], columns[other])
            self._sums[other, one] = self._sums[one, other]

    def figure(self, measure: Measure) -> Figure | None:
        found = self._estimate(self.table, 0, measure)
        if found is None:
            return None
        if measure.what in SHARES:
            return Figure(found.value, share_interval(round(found.value * found.games), found.games))
        half = margin(self._variance(found), found.games, 1)
        low, high = found.value - half, found.value + half
        if measure.what == "edge":
            low, high = max(low, -1.0), min(high, 1.0)
        return Figure(found.value, (max(low, 0.0) if measure.what in ("rule", "turns") else low, high))

    def change(self, measure: Measure, tests: int) -> Change | None:
        """The difference from the base, as one of so many in an answer."""
        found = self._difference(measure)
        if found is None:
            return None
        half = margin(self._variance(found), found.games, tests)
        most = 1.0 if measure.what in SHARES else 2.0 if measure.what == "edge" else np.inf
        interval = max(found.value - half, -most), min(found.value + half, most)
        return Change(found.value, interval, abs(found.value) > half)

    def outlook(self, measure: Measure) -> tuple[float, float, float]:
        """A figure, its squared standard error and that of its change; 0 where there is none."""
        own, change = self._estimate(self.table, 0, measure), self._difference(measure)
        return own.value if own else 0, self._variance(own) if own else 0, self._variance(change) if change else 0

    def _estimate(self, table: Table, start: int, measure: Measure) -> Estimate | None:
        if measure not in table.columns:
            return None
        is_mean = measure.what in MEANS
        column, over = _places(table, start, measure)
        sums = self._sums[ALL]
        if is_mean and sums[over] < 2:
            return None
        ratio, weights = sums[column] / sums[over], np.zeros(len(sums))
        weights[column], weights[over] = 1 / sums[over], -ratio / sums[over]
        return Estimate(float(ratio + table.origin(measure)), int(sums[over if is_mean else ALL]), weights)

    def _difference(self, measure: Measure) -> Estimate | None:
        own = self._estimate(self.table, 0, measure)
        base = self.base and self._estimate(self.base, self.table.width, measure)
        if not (own and base):
            return None
        return Estimate(own.value - base.value, min(own.games, base.games), own.weights - base.weights)

    def _variance(self, estimate: Estimate) -> float:
        (used,) = estimate.weights.nonzero()
        return max(float(estimate.weights[used] @ self._sums[np.ix_(used, used)] @ estimate.weights[used]), 0.0)


def _places(table: Table, start: int, measure: Measure) -> tuple[int, ...]:
    """A measure's column and its divisor's, in a table that starts at some column; none if it is not there."""
    if measure not in table.columns:
        return ()
    over = FINISHED if measure.what in MEANS else RIVALS if measure.what == "edge" else ALL
    return start + table.columns[measure], start + over
