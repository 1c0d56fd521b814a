"""Compiles `Walk` and `Distance`: by tables or rotations if possible, else by breadth-first search on bitboards."""

from __future__ import annotations

from ...core import evaluator
from ...core.expressions import Distance, Links, Lookup, Walk, members
from ..builder import Variable
from ..emitter import Emitter
from ..values import Value
from .gates import GatedLinkSet
from .rotations import walk_by_rotations
from .steps import LinkSet
from .tables import MAX_TABLE_ENTRIES, WalkLength, walk_by_table

MAX_UNROLLED_LINKS = 3


def spread(emit: Emitter, expr: Walk, wanted: Value | None = None) -> Value:
    """See `Walk`. With `wanted`, a search may stop once it has found all of those, and leave other ends out."""
    sets = emit.sets(expr.width)
    link_set = GatedLinkSet(emit, expr) if expr.gates else LinkSet(sets, expr.links, emit.number(expr.which))
    origin, through, least = emit(expr.origin), emit(expr.through), emit.number(expr.least)
    most = None if expr.most is None else emit.number(expr.most)
    exact = most is not None and most.ref == least.ref
    steps = WalkLength(least, expr.least.high, most, 0 if expr.most is None else expr.most.high, exact)
    if expr.gates:
        return _walk(link_set, origin, through, steps, wanted)
    return walk_by_table(link_set, origin, through, steps, lambda: _walk(link_set, origin, through, steps, wanted))


def _walk(link_set: LinkSet, origin: Value, through: Value, steps: WalkLength, wanted: Value | None) -> Value:
    sets, builder, least, most = link_set.sets, link_set.builder, steps.least, steps.most
    if steps.exact and least.const is None and through.const is not None and not isinstance(link_set, GatedLinkSet):
        rotated = walk_by_rotations(link_set, origin, through.const, least, steps.least_high)
        if rotated is not None:
            return rotated
    fixed = through.const is not None and least.const is not None and most is not None and most.signed is not None
    if (
        fixed
        and most is not None
        and (direct := link_set.compose(through.const or 0, least.const or 0, most.signed or 0))
    ):
        return direct.step(origin)
    ends, frontier = _walk_exactly(link_set, origin, through, least)
    if most is None and (shift := link_set.sole_shift):
        return sets.union(ends, link_set.step(_kogge_stone_fill(link_set, shift, frontier, through)))
    if steps.exact:
        return ends
    further = _flood_fill(link_set, ends, frontier, through, None if most is None else most - least, wanted)
    return further if most is None else builder.select(most < least, sets.constant(0), further)


def _walk_exactly(link_set: LinkSet, origin: Value, through: Value, steps: Value) -> tuple[Value, Value]:
    """The ends of walks of exactly `steps` links, and those of the ends from which a walk may go on."""
    sets = link_set.sets
    if steps.const is not None and steps.const <= MAX_UNROLLED_LINKS:
        end = current = origin
        for _ in range(steps.const):
            end = link_set.step(current)
            current = sets.intersection(end, through)
        return end, current
    ends, frontier = sets.variable(origin), sets.variable(origin)
    left = Variable(link_set.builder, steps)
    with link_set.builder.loop() as done:
        link_set.builder.jump_if(left.get().equals(0) | ~sets.any(ends.get()), done)
        left.set(left.get() - 1)
        reached = link_set.step(frontier.get())
        ends.set(reached)
        frontier.set(sets.intersection(reached, through))
    return ends.get(), frontier.get()


def _kogge_stone_fill(link_set: LinkSet, shift: int, frontier: Value, through: Value) -> Value:
    """Kogge-Stone occluded fill: all that a walk can go on from, by shifts that double, with no loop."""
    sets, links = link_set.sets, link_set.links[0]
    entered = sets.intersection(through, sets.constant(links.reverse.shifts[-shift]))
    for power in range((link_set.longest or 0).bit_length()):
        frontier = sets.union(frontier, sets.intersection(entered, sets.shift(frontier, shift << power)))
        entered = sets.intersection(entered, sets.shift(entered, shift << power))
    return frontier


def _flood_fill(
    link_set: LinkSet, end: Value, current: Value, through: Value, steps: Value | None, wanted: Value | None
) -> Value:
    """`end`, and the ends of walks from `current` of at most `steps` links (None: any number)."""
    sets, builder = link_set.sets, link_set.builder
    ends = sets.variable(end)
    frontier = sets.variable(current)
    passable = sets.variable(sets.difference(through, current))
    left = Variable(builder, steps)
    with builder.loop() as done:
        goes_on = sets.any(frontier.get())
        builder.jump_if(~(goes_on if wanted is None else goes_on & sets.any(sets.difference(wanted, ends.get()))), done)
        if steps is not None:
            builder.jump_if(left.get() < 1, done)
            left.set(left.get() - 1)
        reached = link_set.step(frontier.get())
        ends.set(sets.union(ends.get(), reached))
        frontier.set(sets.intersection(reached, passable.get()))
        passable.set(sets.difference(passable.get(), reached))
    return ends.get()


def distance(emit: Emitter, expr: Distance) -> Value:
    """See `Distance`."""
    sets, builder = emit.sets(expr.origin.width), emit.builder
    link_set = GatedLinkSet(emit, expr) if expr.gates else LinkSet(sets, expr.links, emit.number(expr.which))
    origin, through, goal = emit(expr.origin), emit(expr.through), emit(expr.goal)
    if origin.only_member is not None and through.const is not None and not expr.gates:
        goals: tuple[int, ...] = ()
        which = builder.constant(0)
        if goal.const is not None:
            goals = (goal.const,)
        elif isinstance(expr.goal, Lookup):
            goals, which = expr.goal.table, emit.number(expr.goal.index)
        if 0 < len(link_set.links) * len(goals) * sets.width <= MAX_TABLE_ENTRIES:
            table = [n for links in link_set.links for each in goals for n in _distances(links, through.const, each)]
            return builder.look_up(table, (link_set.which * len(goals) + which) * sets.width + origin.only_member)
    steps, seen, frontier = Variable(builder, 0), sets.variable(origin), sets.variable(origin)
    with builder.loop() as done:
        builder.jump_if(sets.any(sets.intersection(seen.get(), goal)), done)
        with builder.if_then(~sets.any(frontier.get())):
            steps.set(expr.links[0].size)
            builder.jump(done)
        reached = sets.difference(link_set.step(frontier.get()), seen.get())
        steps.set(steps.get() + 1)
        seen.set(sets.union(seen.get(), reached))
        frontier.set(sets.intersection(reached, through))
    return steps.get()


def _distances(links: Links, through: int, goal: int) -> list[int]:
    """The distance from each thing to the goal, by breadth-first search backwards from the goal."""
    found, seen, reached, steps = [links.size] * links.size, goal, goal, 0
    while reached:
        for member in members(reached):
            found[member] = steps
        reached = evaluator.successors_of(links.reverse, reached & through if steps else reached) & ~seen
        seen, steps = seen | reached, steps + 1
    return found
