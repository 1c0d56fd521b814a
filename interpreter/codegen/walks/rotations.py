"""Walks of a varying number of links from every member of a set at once, as a few rotations found in tables."""

from __future__ import annotations

from ..values import Value
from .steps import Way, composed

LONGEST, ROTATIONS = 24, 8


def stride(way: Way, origin: Value, through: int, steps: Value, high: int) -> Value | None:
    """The ends of walks of `steps` links, which is at most `high`; None if that would take too many rotations."""
    sets, code = way.sets, way.code
    if sets.bits != 64 or high > LONGEST:
        return None
    rows = [list(composed(links, through, n, n).shifts.items()) for links in way.links for n in range(high + 1)]
    most = max(map(len, rows))
    if most > ROTATIONS:
        return None
    row, found = way.which * (high + 1) + steps, sets.constant(0)
    for column in range(most):
        lengths, starts = zip(*(each[column] if column < len(each) else (0, 0) for each in rows), strict=True)
        moving = origin & sets.look_up(starts, row)
        found |= code.intrinsic("fshl.i64", 64, moving, moving, code.look_up([n % 64 for n in lengths], row))
    return found
