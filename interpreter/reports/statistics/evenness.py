"""Whether some seats, or some pieces, win more often than others."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from math import comb

from .figures import Change
from .moments import margin


def lead(share: float, other: float, games: int, tests: int) -> Change:
    """One share less another of the same games; with no games, they are exact. Shared wins only make it safer."""
    value = share - other
    half = margin(max(share + other - value**2, 0) / games, games, tests) if games else 0
    return Change(value, (max(value - half, -1), min(value + half, 1)), abs(value) > max(half, 1e-8))


def spread(shares: Sequence[float], games: int, tests: int) -> Change:
    """From the best share to the worst. They are picked after the fact, so every pair counts among the tests."""
    leads = [lead(max(pair), min(pair), games, max(tests, comb(len(shares), 2))) for pair in combinations(shares, 2)]
    interval = max(0, *(each.interval[0] for each in leads)), max(each.interval[1] for each in leads)
    return Change(max(shares) - min(shares), interval, any(each.found for each in leads))
