"""95% confidence intervals for proportions and means, Student's t quantile, and percentiles of a histogram."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from math import sqrt
from statistics import NormalDist

Z = 1.959963984540054
Interval = tuple[float, float]

_LARGE_SAMPLE = 100


def share_interval(count: int, total: int) -> Interval:
    """Wilson's score interval for a proportion. Unlike the normal approximation, it stays accurate near 0 and 1."""
    if not total:
        return 0.0, 1.0
    half = Z * sqrt(count * (total - count) / total + Z * Z / 4)
    low, high = ((count + Z * Z / 2 + side) / (total + Z * Z) for side in (-half, half))
    return low if count else 0.0, high if count < total else 1.0


def standard_deviation(count: int, total: int, squares: int) -> float | None:
    """The sample's standard deviation, from the sum of its values and of their squares."""
    return sqrt(Fraction(count * squares - total * total, count * (count - 1))) if count > 1 else None


def mean_interval(count: int, total: int, squares: int) -> Interval | None:
    """Student's t interval for a mean, from the sums of the values and their squares; None with fewer than two."""
    spread = standard_deviation(count, total, squares)
    if spread is None:
        return None
    half = student_quantile(0.975, count) * spread / sqrt(count)
    return total / count - half, total / count + half


def percentile(counts: Mapping[int, int], percent: int) -> int:
    """The nearest-rank percentile of a histogram, which maps each value to its count."""
    needed = percent * sum(counts.values())
    for value in sorted(counts):
        needed -= 100 * counts[value]
        if needed <= 0:
            return value
    raise ValueError("nothing was counted")


def student_quantile(level: float, count: int) -> float:
    """The quantile of Student's t distribution for a mean of `count` values (`count - 1` degrees of freedom).

    A large sample takes three terms of Fisher's expansion about the normal quantile. That spares the import of
    scipy, and its relative error is under 1e-8 at the level 0.975 and under 1e-5 up to the level 1 - 1e-7.
    """
    if count < _LARGE_SAMPLE:
        from scipy.special import stdtrit  # Imported here to save start-up time.

        return float(stdtrit(max(count - 1, 1), level))
    z, freedom = NormalDist().inv_cdf(level), count - 1
    terms = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return z + terms[0] / freedom + terms[1] / freedom**2 + terms[2] / freedom**3
