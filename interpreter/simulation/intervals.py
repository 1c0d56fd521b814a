"""95% intervals for shares and means, and percentiles of counted values."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from math import sqrt

Z = 1.959963984540054
Interval = tuple[float, float]


def share_interval(count: int, total: int) -> Interval:
    """Wilson's score interval, which stays honest near 0 and 1."""
    if not total:
        return 0.0, 1.0
    half = Z * sqrt(count * (total - count) / total + Z * Z / 4)
    low, high = ((count + Z * Z / 2 + side) / (total + Z * Z) for side in (-half, half))
    return low if count else 0.0, high if count < total else 1.0


def deviation(count: int, total: int, squares: int) -> float | None:
    """The sample's standard deviation, from the sum of its values and of their squares."""
    return sqrt(Fraction(count * squares - total * total, count * (count - 1))) if count > 1 else None


def mean_interval(count: int, total: int, squares: int) -> Interval | None:
    """Student's interval for a mean; None with fewer than two values."""
    spread = deviation(count, total, squares)
    if spread is None:
        return None
    half = _student(count - 1) * spread / sqrt(count)
    return total / count - half, total / count + half


def percentile(counts: Mapping[int, int], percent: int) -> int:
    """The least value that at least so many in a hundred do not exceed."""
    needed = percent * sum(counts.values())
    for value in sorted(counts):
        needed -= 100 * counts[value]
        if needed <= 0:
            return value
    raise ValueError("nothing was counted")


def _student(freedom: int) -> float:
    if freedom >= 100:  # Two terms of Fisher's series are right to five places, and spare the import of scipy.
        return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))
