"""Significance tests with the Bonferroni correction.

`tests` is the number of differences in one answer. Their intervals are widened to hold simultaneously at 95%, and a
difference is `found` when its interval excludes zero.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from math import comb, hypot, sqrt

from ...simulation.intervals import student_quantile
from .estimates import Difference, Estimate


def critical_value(tests: int, count: int) -> float:
    """The t value at which `tests` two-sided intervals, each from `count` games, hold simultaneously at 95%."""
    return student_quantile(1 - 0.025 / max(tests, 1), count)


def margin_of_error(variance: float, count: int, tests: int) -> float:
    """Half the width of an interval, given the squared standard error.

    As in Wilson's interval, a term of order 1 / `count` is added, to cover events too rare to have been observed.
    """
    z = critical_value(tests, count)
    return z * sqrt(variance * count / max(count - 1, 1) + (z / count) ** 2)


def unpaired_difference(estimate: Estimate, base: Estimate, games: int, tests: int) -> Difference:
    """The difference of two independent estimates, from their own intervals, by Newcombe's method."""
    value, stretch = estimate.value - base.value, critical_value(tests, games) / critical_value(1, games)
    low = value - stretch * hypot(estimate.value - estimate.interval[0], base.interval[1] - base.value)
    high = value + stretch * hypot(estimate.interval[1] - estimate.value, base.value - base.interval[0])
    return Difference(value, (low, high), low > 0 or high < 0)


def share_difference(share: float, other: float, games: int, tests: int) -> Difference:
    """The difference of two multinomial shares of the same games; exact if `games` is 0.

    Shared wins correlate the shares positively, which only makes the interval conservative.
    """
    value = share - other
    half = margin_of_error(max(share + other - value**2, 0) / games, games, tests) if games else 0
    return Difference(value, (max(value - half, -1), min(value + half, 1)), abs(value) > max(half, 1e-8))


def share_range(shares: Sequence[float], games: int, tests: int) -> Difference:
    """The largest share less the smallest. They are selected after the fact, so every pair counts as a test."""
    leads = [
        share_difference(max(pair), min(pair), games, max(tests, comb(len(shares), 2)))
        for pair in combinations(shares, 2)
    ]
    interval = max(0, *(each.interval[0] for each in leads)), max(each.interval[1] for each in leads)
    return Difference(max(shares) - min(shares), interval, any(each.found for each in leads))
