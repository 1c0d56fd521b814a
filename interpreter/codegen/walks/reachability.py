"""Whether any walk leads from one set to another, which takes less work than finding all ends or the distance."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

from ...core.expressions import Const, Distance, Expr, Walk
from ..bit_sets import BitSetOps
from ..builder import Variable
from ..emitter import Emitter
from ..values import Value
from ..word_vectors import MAX_WORDS, Words
from .gates import GatedLinkSet
from .steps import LinkSet

WITNESSES = MAX_WORDS


def _link_set(emit: Emitter, walk: Walk | Distance, backwards: bool = False) -> LinkSet:
    if backwards:
        walk = replace(walk, links=tuple(links.reverse for links in walk.links))
    if walk.gates:
        return GatedLinkSet(emit, walk)
    return LinkSet(emit.sets(walk.origin.width), walk.links, emit.number(walk.which))


def is_flood(expr: Expr) -> bool:
    """Whether this is a walk that has to be searched for to its end: of any length, and with links both ways."""
    if not isinstance(expr, Walk) or expr.most is not None or isinstance(expr.through, Const):
        return False
    both_ways = all(min(links.shifts, default=0) < 0 < max(links.shifts) for links in expr.links)
    return both_ways and isinstance(expr.least, Const) and expr.least.value == 1


def flood_reaches(emit: Emitter, walk: Walk, end: Expr) -> Value:
    """Whether a flood ends in a set. It searches backwards, and stops on meeting the origin."""
    back = _link_set(emit, walk, backwards=True)
    origin, through, start = emit(walk.origin), emit(walk.through), emit(end)
    sets, builder = back.sets, back.builder
    found, frontier, passable = Variable(builder, bits=1), sets.variable(start), sets.variable(through)
    with builder.loop() as done:
        reached = back.step(frontier.get())
        found.set(met := sets.any(sets.intersection(reached, origin)))
        frontier.set(onward := sets.intersection(reached, passable.get()))
        passable.set(sets.difference(passable.get(), reached))
        builder.jump_if(met | ~sets.any(onward), done)
    return found.get()


def can_keep_witnesses(distance: Distance) -> bool:
    return len(distance.links) == 1 and distance.origin.width <= 128


def is_connected(emit: Emitter, distance: Distance) -> Value:
    """Whether there is a distance at all. The paths last found are kept as *witnesses*, and are tried before a search.

    Trials ask this of many positions that differ little, so one of those paths is usually still open.
    """
    forward = _link_set(emit, distance)
    sets, builder = forward.sets, forward.builder
    origin, through, goal = (emit(each) for each in (distance.origin, distance.through, distance.goal))
    gates = {length: emit(gate) for length, gate in distance.gates}
    witnesses = _Witnesses(sets, [origin, goal, through, *gates.values()])

    def search() -> Value:
        layers = builder.alloc_workspace(sets.dtype.size * (sets.width + 2))
        depth, end = _search_by_layers(forward, origin, through, goal, layers)
        with builder.if_then(end.as_bool()):
            back, here = _link_set(emit, distance, backwards=True), Variable(builder, _lowest(end), sets.bits)
            path = Variable(builder, here.get(), sets.bits)
            with builder.for_range(depth) as step:
                here.set(earlier := _lowest(back.step(here.get()) & builder.load(layers, depth - step - 1, sets.dtype)))
                path.set(path.get() | earlier)
            whole, ends = path.get(), here.get() | _lowest(end)
            links = [whole & sets.shift(whole, -length) & gate for length, gate in gates.items()]
            witnesses.add([here.get(), _lowest(end), whole & ~ends, *links])
        return end.as_bool()

    return builder.if_else(~witnesses.any_holds(), search, lambda: builder.constant(1), rare=True).as_bool()


def _lowest(bits: Value) -> Value:
    """The set of just the lowest member."""
    return bits & ~(bits - 1)


def _search_by_layers(links: LinkSet, origin: Value, through: Value, goal: Value, layers: Value) -> tuple[Value, Value]:
    """Breadth-first search that stores each frontier. Gives its depth, and what it reached of the goal."""
    sets, builder = links.sets, links.builder
    depth, (seen, frontier) = Variable(builder, 0), (sets.variable(origin) for _ in range(2))
    with builder.loop() as done:
        builder.jump_if((seen.get() & goal).as_bool() | ~frontier.get().as_bool(), done)
        builder.store(layers, depth.get(), frontier.get(), sets.dtype)
        reached = links.step(frontier.get()) & ~seen.get()
        depth.set(depth.get() + 1)
        seen.set(seen.get() | reached)
        frontier.set(reached & through)
    return depth.get(), seen.get() & goal


class _Witnesses:
    """A ring of paths in the workspace. Each is kept as what it needs of each of the sets that a search is given."""

    def __init__(self, sets: BitSetOps, given: list[Value]) -> None:
        self._builder = builder = sets.builder
        self._count = builder.alloc_workspace(8)
        self._columns = [
            (number, shift, (bits >> shift).cast(64), builder.alloc_workspace(8 * WITNESSES))
            for number, bits in enumerate(given)
            if bits.const != sets.full
            for shift in range(0, sets.bits, 64)
        ]
        self._filled = builder.alloc_workspace(8)

    def any_holds(self) -> Value:
        builder = self._builder
        lacking = (
            Words.load(builder, needs, 0, WITNESSES) & Words.splat(~word, WITNESSES)
            for *_, word, needs in self._columns
        )
        broken = reduce(Words.__or__, lacking, Words.splat(builder.constant(0), WITNESSES)).nonzero()
        return (builder.load(self._filled) & ~broken).as_bool()

    def add(self, needs: list[Value]) -> None:
        builder = self._builder
        slot = builder.load(self._count) % WITNESSES
        builder.increment(self._count, 0)
        builder.store(self._filled, 0, builder.load(self._filled) | builder.constant(1) << slot)
        for number, shift, _, column in self._columns:
            builder.store(column, slot, (needs[number] >> shift).cast(64))
