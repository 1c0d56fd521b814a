"""Estimates from an array of independent observations."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .estimates import Difference, Estimate
from .significance import margin_of_error


def mean_estimate(values: ArrayLike, least: float = -np.inf, most: float = np.inf) -> Estimate:
    """The mean of two values or more, whose interval is cut off at what is possible."""
    mean, half = _mean_and_margin(values, 1)
    return Estimate(mean, (max(mean - half, least), min(mean + half, most)))


def mean_difference(differences: ArrayLike, tests: int, most: float = np.inf) -> Difference:
    """The mean of paired differences, corrected for `tests` simultaneous comparisons."""
    mean, half = _mean_and_margin(differences, tests)
    return Difference(mean, (max(mean - half, -most), min(mean + half, most)), abs(mean) > half)


def _mean_and_margin(values: ArrayLike, tests: int) -> tuple[float, float]:
    array = np.asarray(values, float)
    return float(array.mean()), margin_of_error(float(array.var()) / len(array), len(array), tests)
