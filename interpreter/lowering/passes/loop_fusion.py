"""Loop fusion for race games: a group's two nested levels, a start and its one destination, become one level.

When a roll takes each piece to at most one space, the pieces that can move are found all at once, by walking back
from the allowed destinations. The destination is then computed only for the action that is taken. The legal actions,
their numbers and their order stay the same.
"""

from __future__ import annotations

from dataclasses import replace

from ...core.algebra import let, op
from ...core.expressions import Const, Expr, Links
from ...core.filters import as_walk_terms
from ...core.program import ActionGroup, Stop
from ...core.sets import only_if, walk_ends


def fuse_levels(stop: Stop, max_links: int) -> Stop:
    """The stop with the levels fused in each group whose walk has at most `max_links` links."""
    return replace(stop, groups=tuple(_fuse(group, max_links) for group in stop.groups))


def has_fork(choices: tuple[Links, ...]) -> bool:
    """Whether any of some links leads from one thing to several."""
    return any(ends & ends - 1 for links in choices for ends in links.successors)


def _fuse(group: ActionGroup, max_links: int) -> ActionGroup:
    if len(group.levels) != 2:
        return group
    (start, starts), (end, ends) = group.levels
    found = as_walk_terms(ends, start) if ends.width == starts.width <= 64 and not ends.faults else None
    if not found or len(found) > 1:
        return group
    ((when, walk, mask),) = found
    if not walk or walk.least != walk.most or walk.least.high > max_links or not isinstance(walk.through, Const):
        return group
    if walk.gates or has_fork(walk.links):
        return group
    back = walk_ends(tuple(each.reverse for each in walk.links), walk.which, mask, walk.through, walk.least, walk.least)
    target = op("first", ends, high=ends.width - 1)

    def bind_end(expr: Expr) -> Expr:
        return let(end, target, expr)

    return replace(
        group,
        levels=((start, op("and", starts, only_if(when, back), width=starts.width)),),
        action=bind_end(group.action),
        weight=bind_end(group.weight),
        binds=tuple((field, bind_end(value)) for field, value in group.binds),
        scores=tuple(tuple(map(bind_end, scores)) for scores in group.scores),
    )
