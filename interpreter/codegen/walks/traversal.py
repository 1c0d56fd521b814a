"""Walks along links: `Spread` and `Distance`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...core import evaluate
from ...core.expressions import Distance, Links, Lookup, Spread, members
from ..builder import Variable
from ..values import Value
from .rotations import stride
from .steps import Way
from .tables import TABLE_ENTRIES, Steps, leap

if TYPE_CHECKING:
    from ..expressions import Expressions

UNROLLED = 3


def spread(emit: Expressions, expr: Spread) -> Value:
    """See `Spread`."""
    sets = emit.sets(expr.width)
    way = Way(sets, expr.links, emit.number(expr.which))
    origin, through, least = emit(expr.origin), emit(expr.through), emit.number(expr.least)
    most = None if expr.most is None else emit.number(expr.most)
    exact = most is not None and most.ref == least.ref
    steps = Steps(least, expr.least.high, most, 0 if expr.most is None else expr.most.high, exact)
    return leap(way, origin, through, steps, lambda: _walk(way, origin, through, steps))


def _walk(way: Way, origin: Value, through: Value, steps: Steps) -> Value:
    sets, code, least, most = way.sets, way.code, steps.least, steps.most
    if steps.exact and least.const is None and through.const is not None:
        strode = stride(way, origin, through.const, least, steps.least_high)
        if strode is not None:
            return strode
    fixed = through.const is not None and least.const is not None and most is not None and most.signed is not None
    if fixed and most is not None and (direct := way.composed(through.const or 0, least.const or 0, most.signed or 0)):
        return direct.onward(origin)
    ends, going = _exactly(way, origin, through, least)
    if most is None and (shift := way.shift):
        return sets.union(ends, way.onward(_filled(way, shift, going, through)))
    if steps.exact:
        return ends
    further = _further(way, ends, going, through, None if most is None else most - least)
    return further if most is None else code.select(most < least, sets.constant(0), further)


def _exactly(way: Way, origin: Value, through: Value, steps: Value) -> tuple[Value, Value]:
    """The ends of walks of so many links, and those of them that may go on."""
    sets = way.sets
    if steps.const is not None and steps.const <= UNROLLED:
        end = go = origin
        for _ in range(steps.const):
            end = way.onward(go)
            go = sets.common(end, through)
        return end, go
    ends, going = sets.variable(origin), sets.variable(origin)
    left = Variable(way.code, steps)
    with way.code.loop() as done:
        way.code.leave_if(left.get().equals(0) | ~sets.any(ends.get()), done)
        left.set(left.get() - 1)
        reached = way.onward(going.get())
        ends.set(reached)
        going.set(sets.common(reached, through))
    return ends.get(), going.get()


def _filled(way: Way, shift: int, going: Value, through: Value) -> Value:
    """All that can be left from, by strides that double (Kogge and Stone's fill), so with no loop."""
    sets, links = way.sets, way.links[0]
    entered = sets.common(through, sets.constant(links.reverse.shifts[-shift]))
    for power in range((way.longest or 0).bit_length()):
        going = sets.union(going, sets.common(entered, sets.shifted(going, shift << power)))
        entered = sets.common(entered, sets.shifted(entered, shift << power))
    return going


def _further(way: Way, end: Value, go: Value, through: Value, steps: Value | None) -> Value:
    """`end`, and the ends of walks from `go` of at most so many links."""
    sets, code = way.sets, way.code
    ends, going, passable = sets.variable(end), sets.variable(go), sets.variable(sets.minus(through, go))
    left = Variable(code, steps)
    with code.loop() as done:
        code.leave_if(~sets.any(going.get()), done)
        if steps is not None:
            code.leave_if(left.get() < 1, done)
            left.set(left.get() - 1)
        reached = way.onward(going.get())
        ends.set(sets.union(ends.get(), reached))
        going.set(sets.common(reached, passable.get()))
        passable.set(sets.minus(passable.get(), reached))
    return ends.get()


def distance(emit: Expressions, expr: Distance) -> Value:
    """See `Distance`."""
    sets, code = emit.sets(expr.origin.width), emit.code
    way = Way(sets, expr.links, emit.number(expr.which))
    origin, through, goal = emit(expr.origin), emit(expr.through), emit(expr.goal)
    if origin.member is not None and through.const is not None:
        goals: tuple[int, ...] = ()
        which = code.constant(0)
        if goal.const is not None:
            goals = (goal.const,)
        elif isinstance(expr.goal, Lookup):
            goals, which = expr.goal.table, emit.number(expr.goal.index)
        if 0 < len(way.links) * len(goals) * sets.width <= TABLE_ENTRIES:
            table = [n for links in way.links for each in goals for n in _distances(links, through.const, each)]
            return code.look_up(table, (way.which * len(goals) + which) * sets.width + origin.member)
    steps, seen, going = Variable(code, 0), sets.variable(origin), sets.variable(origin)
    with code.loop() as done:
        code.leave_if(sets.any(sets.common(seen.get(), goal)), done)
        with code.when(~sets.any(going.get())):
            steps.set(expr.links[0].size)
            code.jump(done)
        reached = sets.minus(way.onward(going.get()), seen.get())
        steps.set(steps.get() + 1)
        seen.set(sets.union(seen.get(), reached))
        going.set(sets.common(reached, through))
    return steps.get()


def _distances(links: Links, through: int, goal: int) -> list[int]:
    """From each thing, found by walking back from the goal."""
    found, seen, reached, steps = [links.size] * links.size, goal, goal, 0
    while reached:
        for member in members(reached):
            found[member] = steps
        reached = evaluate.onward(links.reverse, reached & through if steps else reached) & ~seen
        seen, steps = seen | reached, steps + 1
    return found
