"""Walks whose length is known only at run time, from every member of a bitboard at once.

A table gives, for each length, a few pairs of a mask and a bit rotation. The union of those is the walk's ends.
"""

from __future__ import annotations

from ..values import Value
from .steps import LinkSet, compose_links

MAX_ROTATED_LINKS, MAX_ROTATIONS = 24, 8


def walk_by_rotations(link_set: LinkSet, origin: Value, through: int, steps: Value, high: int) -> Value | None:
    """The ends of walks of `steps` links, which is at most `high`; None if that would take too many rotations."""
    sets, builder = link_set.sets, link_set.builder
    if sets.bits != 64 or high > MAX_ROTATED_LINKS:
        return None
    rows = [
        list(compose_links(links, through, n, n).shifts.items()) for links in link_set.links for n in range(high + 1)
    ]
    most = max(map(len, rows))
    if most > MAX_ROTATIONS:
        return None
    row, found = link_set.which * (high + 1) + steps, sets.constant(0)
    for column in range(most):
        lengths, starts = zip(*(each[column] if column < len(each) else (0, 0) for each in rows), strict=True)
        moving = origin & sets.look_up(starts, row)
        found |= builder.intrinsic("fshl.i64", 64, moving, moving, builder.look_up([n % 64 for n in lengths], row))
    return found
