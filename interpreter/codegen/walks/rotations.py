"""Walks of a varying number of links from every member of a set at once, as a few rotations found in tables."""

from __future__ import annotations

from dataclasses import replace

from ...core.algebra import let, op
from ...core.expressions import Const, Expr
from ...core.filters import strands
from ...core.program import Group
from ...core.sets import only_if, spread
from ..values import Value
from .steps import Way, composed, forks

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


def by_starts(group: Group) -> Group:
    """Pieces, each with the one space that a roll takes it to, as one set: those that can move, by walking back."""
    if len(group.levels) != 2:
        return group
    (start, starts), (end, ends) = group.levels
    found = strands(ends, start) if ends.width == starts.width <= 64 and not ends.faults else None
    if not found or len(found) > 1:
        return group
    ((when, walk, mask),) = found
    if not walk or walk.least != walk.most or walk.least.high > LONGEST or not isinstance(walk.through, Const):
        return group
    if forks(walk.links):
        return group
    back = spread(tuple(each.reverse for each in walk.links), walk.which, mask, walk.through, walk.least, walk.least)
    target = op("first", ends, high=ends.width - 1)

    def landed(expr: Expr) -> Expr:
        return let(end, target, expr)

    return replace(
        group,
        levels=((start, op("and", starts, only_if(when, back), width=starts.width)),),
        action=landed(group.action),
        weight=landed(group.weight),
        binds=tuple((field, landed(value)) for field, value in group.binds),
        scores=tuple(tuple(map(landed, scores)) for scores in group.scores),
    )
