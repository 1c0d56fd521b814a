"""Ratio estimators and their paired differences, with standard errors by the delta method.

Sample matrices of a game and of its base go in, row for row from the same seeds. Only sums of products of their columns
are kept, so memory is constant. Estimates and differences come out, with confidence intervals.
"""

from __future__ import annotations

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ...simulation.intervals import share_interval
from .estimates import Difference, Estimate
from .sample_matrix import ALL, FINISHED, MEAN_KINDS, RIVALS, SHARE_KINDS, FloatArray, Measure, SampleMatrix
from .significance import margin_of_error


class _Ratio(NamedTuple):
    """A ratio of two column sums. A game's row times `weights` is its contribution to the linearised error."""

    value: float
    games: int
    weights: FloatArray


class Moments:
    """Second moments of the columns of a game's sample matrix and its base's, side by side.

    Only the pairs of columns that some estimate needs are summed: the full product would cost more than the games.
    """

    def __init__(self, matrix: SampleMatrix, base: SampleMatrix | None) -> None:
        self.matrix, self.base = matrix, base
        width = matrix.width + (base.width if base else 0)
        self._sums = np.zeros((width, width))
        pairs: set[tuple[int, int]] = set()
        for measure in matrix.columns:
            places = [
                *_ratio_columns(matrix, 0, measure),
                *(_ratio_columns(base, matrix.width, measure) if base else ()),
            ]
            pairs.update(combinations_with_replacement(sorted({ALL, *places}), 2))
        self._pairs = sorted(pairs)

    def add(self, rows: FloatArray, base_rows: FloatArray) -> None:
        """The sums are replaced, not changed, so a shallow copy made earlier keeps its own."""
        columns, sums = [*rows.T, *base_rows.T], self._sums.copy()
        for one, other in self._pairs:
            sums[one, other] += np.einsum("i,i", columns[one], columns[other])
            sums[other, one] = sums[one, other]
        self._sums = sums

    def estimate(self, measure: Measure) -> Estimate | None:
        found = self._ratio(self.matrix, 0, measure)
        if found is None:
            return None
        if measure.kind in SHARE_KINDS:
            return Estimate(found.value, share_interval(round(found.value * found.games), found.games))
        half = margin_of_error(self._variance(found), found.games, 1)
        low, high = found.value - half, found.value + half
        if measure.kind == "edge":
            low, high = max(low, -1.0), min(high, 1.0)
        if measure in self.matrix.tests:
            low, high = max(low, 0.0), min(high, 1.0)
        return Estimate(found.value, (max(low, 0.0) if measure.kind in ("rule", "turns", "minutes") else low, high))

    def change(self, measure: Measure, tests: int) -> Difference | None:
        """The paired difference from the base, corrected for `tests` simultaneous comparisons."""
        found = self._difference(measure)
        if found is None:
            return None
        half = margin_of_error(self._variance(found), found.games, tests)
        most = 1.0 if measure.kind in SHARE_KINDS else 2.0 if measure.kind == "edge" else np.inf
        interval = max(found.value - half, -most), min(found.value + half, most)
        return Difference(found.value, interval, abs(found.value) > half)

    def value_and_variances(self, measure: Measure) -> tuple[float, float, float]:
        """An estimate, its squared standard error, and that of its difference from the base; 0 where missing."""
        own, change = self._ratio(self.matrix, 0, measure), self._difference(measure)
        return own.value if own else 0, self._variance(own) if own else 0, self._variance(change) if change else 0

    def _ratio(self, matrix: SampleMatrix, start: int, measure: Measure) -> _Ratio | None:
        if measure not in matrix.columns:
            return None
        is_mean = measure.kind in (*MEAN_KINDS, "own")
        column, over = _ratio_columns(matrix, start, measure)
        sums = self._sums[ALL]
        if is_mean and sums[over] < 2:
            return None
        ratio, weights = sums[column] / sums[over], np.zeros(len(sums))
        weights[column], weights[over] = 1 / sums[over], -ratio / sums[over]
        value = float(ratio + matrix.origin(measure)) * measure.unit
        return _Ratio(value, int(min(sums[over if is_mean else ALL], sums[ALL])), weights * measure.unit)

    def _difference(self, measure: Measure) -> _Ratio | None:
        own = self._ratio(self.matrix, 0, measure)
        base = self.base and self._ratio(self.base, self.matrix.width, measure)
        if not (own and base):
            return None
        return _Ratio(own.value - base.value, min(own.games, base.games), own.weights - base.weights)

    def _variance(self, estimate: _Ratio) -> float:
        (used,) = estimate.weights.nonzero()
        return max(float(estimate.weights[used] @ self._sums[np.ix_(used, used)] @ estimate.weights[used]), 0.0)


def _ratio_columns(matrix: SampleMatrix, start: int, measure: Measure) -> tuple[int, ...]:
    """The columns of a measure's numerator and denominator, offset by `start`; empty if the matrix lacks it."""
    if measure not in matrix.columns:
        return ()
    if measure.kind == "own":
        return start + matrix.columns[measure], start + matrix.counts[measure]
    over = FINISHED if measure.kind in MEAN_KINDS else RIVALS if measure.kind == "edge" else ALL
    return start + matrix.columns[measure], start + over
