"""One step along links from every member of a bitboard, by shifts and masks or else by adjacency tables."""

from __future__ import annotations

from functools import cached_property, lru_cache
from itertools import accumulate

from ...core import evaluator
from ...core.expressions import Links, members
from ...lowering.passes.loop_fusion import has_fork
from ..bit_sets import BitSetOps
from ..builder import Variable
from ..values import Value
from ..wide_bit_sets import WideBitSetOps

MAX_SHIFTS, MAX_WIDE_SHIFTS = 12, 4  # Links of more different lengths than this are followed one thing at a time.
MAX_COMPOSED_LINKS = 32


class LinkSet:
    """The links that a walk follows: one of `links`, chosen at run time by `which`."""

    def __init__(self, sets: BitSetOps, links: tuple[Links, ...], which: Value) -> None:
        if which.const is not None or all(each == links[0] for each in links):
            links, which = (links[which.const or 0],), sets.builder.constant(0)
        self.sets, self.builder, self.links, self.which = sets, sets.builder, links, which
        self.lengths = sorted({length for each in links for length in each.shifts})

    @property
    def sole_shift(self) -> int | None:
        """The difference between the end and the start of a link, if it is the same for all."""
        return self.lengths[0] if len(self.lengths) == len(self.links) == 1 else None

    @property
    def ascends(self) -> bool:
        return min(self.lengths, default=1) > 0

    @property
    def descends(self) -> bool:
        return max(self.lengths, default=0) < 0

    @cached_property
    def has_fork(self) -> bool:
        return has_fork(self.links)

    @cached_property
    def longest(self) -> int | None:
        """The number of links in the longest walk; None if there is a cycle."""
        lengths = [_longest(links) for links in self.links]
        return None if None in lengths else max(length or 0 for length in lengths)

    def compose(self, through: int, least: int, most: int) -> LinkSet | None:
        """Whole walks as single links, if those need only a few shifts."""
        if max(least, most) > MAX_COMPOSED_LINKS or (most > 2 and len(self.lengths) > 2):
            return None
        link_set = LinkSet(
            self.sets, tuple(compose_links(links, through, least, most) for links in self.links), self.which
        )
        return link_set if link_set.uses_shifts else None

    @property
    def uses_shifts(self) -> bool:
        return len(self.lengths) <= (MAX_WIDE_SHIFTS if isinstance(self.sets, WideBitSetOps) else MAX_SHIFTS)

    def step(self, bits: Value) -> Value:
        """The things that are one link from any member of a set."""
        sets = self.sets
        if not self.uses_shifts and isinstance(sets, WideBitSetOps) and self._has_few_shifts_each:
            return self._step_by_variable_shifts(sets, bits)
        if not self.uses_shifts:
            return (
                self._step_by_adjacency_list(sets, bits)
                if isinstance(sets, WideBitSetOps)
                else self._step_by_table(bits)
            )
        found = sets.constant(0)
        for length in self.lengths:
            ends = [links.shifts.get(length, 0) << max(length, 0) >> max(-length, 0) for links in self.links]
            found = sets.union(found, sets.intersection(sets.shift(bits, length), sets.look_up(ends, self.which)))
        return found

    @property
    def _has_few_shifts_each(self) -> bool:
        """As with the orientations of shapes: there are many lengths in all, but few in any one set of links."""
        return len(self.links) > 1 and all(len(links.shifts) <= MAX_SHIFTS for links in self.links)

    def _step_by_variable_shifts(self, sets: WideBitSetOps, bits: Value) -> Value:
        builder = self.builder
        shifts = [shift for links in self.links for shift in links.shifts.items()]
        firsts = [0, *accumulate(len(links.shifts) for links in self.links)]
        found, first = sets.variable(sets.constant(0)), builder.look_up(firsts, self.which)
        shifted = sets.shifter(bits)
        with builder.for_range(builder.look_up(firsts, self.which + 1) - first) as nth:
            ends = sets.look_up([starts << max(n, 0) >> max(-n, 0) for n, starts in shifts], first + nth)
            length = builder.look_up([length + 64 * sets.words for length, _ in shifts], first + nth)
            found.set(sets.union(found.get(), sets.intersection(shifted(length), ends)))
        return found.get()

    def _step_by_table(self, bits: Value) -> Value:
        sets, table = self.sets, [ends for links in self.links for ends in links.successors]
        total = Variable(self.builder, 0, sets.bits)
        with sets.for_each(bits) as member:
            total.set(total.get() | sets.look_up(table, self.which * sets.width + member))
        return total.get()

    def _step_by_adjacency_list(self, sets: WideBitSetOps, bits: Value) -> Value:
        builder = self.builder
        ends = [members(each) for links in self.links for each in links.successors]
        starts, flat = [0, *accumulate(map(len, ends))], [end for each in ends for end in each]
        found = sets.variable(sets.constant(0))
        with sets.for_each(bits) as member:
            row = self.which * sets.width + member
            start = builder.look_up(starts, row)
            with builder.for_range(builder.look_up(starts, row + 1) - start) as nth:
                sets.insert(found.get(), builder.look_up(flat, start + nth))
        return found.get()


@lru_cache(maxsize=256)
def compose_links(links: Links, through: int, least: int, most: int) -> Links:
    """A link from the start to the end of each walk of `least` to `most` links that passes only over `through`."""
    ends = [evaluator.walk_ends(links, 1 << start, through, least, most) for start in range(links.size)]
    return Links(links.size, tuple((start, end) for start, bits in enumerate(ends) for end in members(bits)))


@lru_cache(maxsize=256)
def _longest(links: Links) -> int | None:
    """The length of the longest path, by Kahn's topological sort; None if there is a cycle."""
    in_degree, depth = [bits.bit_count() for bits in links.reverse.successors], [0] * links.size
    ready = [thing for thing in range(links.size) if not in_degree[thing]]
    for thing in ready:
        for end in members(links.successors[thing]):
            depth[end] = max(depth[end], depth[thing] + 1)
            in_degree[end] -= 1
            if not in_degree[end]:
                ready.append(end)
    return max(depth) if len(ready) == links.size else None
