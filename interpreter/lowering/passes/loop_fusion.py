"""Loop fusion for race games: a group's two nested levels, a start and its one destination, become one level.

When a roll takes each piece to at most one space, the pieces that can move are found all at once, by walking back
from the allowed destinations. The destination is then computed only for the action that is taken. The legal actions,
their numbers and their order stay the same.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...core.algebra import both, let, negate, op
from ...core.expressions import Cond, Const, Expr, Links, Lookup
from ...core.filters import as_walk_terms
from ...core.program import ActionGroup, Stop
from ...core.sets import only_if, walk_ends


def fuse_levels(stop: Stop, max_links: int) -> Stop:
    """The stop with the levels fused in each group whose walk has at most `max_links` links."""
    return replace(stop, groups=tuple(_fuse(part, max_links) for group in stop.groups for part in _unswitch(group)))


def _unswitch(group: ActionGroup) -> list[ActionGroup]:
    """If the outer level is either many things or one from a table, that case gets a group of its own, with no loop."""
    if len(group.levels) != 2 or group.when.faults:
        return [group]
    (start, starts), (end, ends) = group.levels
    if not isinstance(starts, Cond) or starts.faults or not isinstance(table := starts.otherwise, Lookup):
        return [group]
    if any(each.bit_count() > 1 for each in table.table):
        return [group]
    bind_start = partial(let, start, op("first", table, high=table.width - 1))
    single = replace(
        _with_binding(group, bind_start),
        when=both(group.when, both(negate(starts.test), op("any", table, high=1))),
        levels=((end, bind_start(ends)),),
    )
    return [single, replace(group, when=both(group.when, starts.test), levels=((start, starts.then), (end, ends)))]


def _with_binding(group: ActionGroup, bind: Callable[[Expr], Expr]) -> ActionGroup:
    """A group in which a level's variable is bound wherever an action uses it."""
    return replace(
        group,
        action=bind(group.action),
        weight=bind(group.weight),
        binds=tuple((field, bind(value)) for field, value in group.binds),
        scores=tuple(tuple(map(bind, scores)) for scores in group.scores),
    )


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
    levels = ((start, op("and", starts, only_if(when, back), width=starts.width)),)
    return replace(_with_binding(group, partial(let, end, target)), levels=levels)
