"""One step along links from every member of a set, and what can be known of the links beforehand."""

from __future__ import annotations

from functools import cached_property, lru_cache
from itertools import accumulate

from ...core import evaluate
from ...core.expressions import Links, members
from ...lowering.passes.loop_fusion import has_fork
from ..bit_sets import Sets
from ..builder import Variable
from ..values import Value
from ..wide_bit_sets import WideSets

SHIFTS, WIDE_SHIFTS = 12, 4  # Links of more different lengths than this are followed one thing at a time.
COMPOSED = 32


class Way:
    """One of some links, chosen by a number."""

    def __init__(self, sets: Sets, links: tuple[Links, ...], which: Value) -> None:
        if which.const is not None or all(each == links[0] for each in links):
            links, which = (links[which.const or 0],), sets.code.constant(0)
        self.sets, self.code, self.links, self.which = sets, sets.code, links, which
        self.lengths = sorted({length for each in links for length in each.shifts})

    @property
    def shift(self) -> int | None:
        """How far every link goes in the numbering, if that is all there is to know."""
        return self.lengths[0] if len(self.lengths) == len(self.links) == 1 else None

    @property
    def rises(self) -> bool:
        return min(self.lengths, default=1) > 0

    @property
    def falls(self) -> bool:
        return max(self.lengths, default=0) < 0

    @cached_property
    def forks(self) -> bool:
        return has_fork(self.links)

    @cached_property
    def longest(self) -> int | None:
        """The most links that any walk has; None if one can go round."""
        lengths = [_longest(links) for links in self.links]
        return None if None in lengths else max(length or 0 for length in lengths)

    def composed(self, through: int, least: int, most: int) -> Way | None:
        """Whole walks as single links, if they come to only a few shifts."""
        if max(least, most) > COMPOSED or (most > 2 and len(self.lengths) > 2):
            return None
        way = Way(self.sets, tuple(composed(links, through, least, most) for links in self.links), self.which)
        return way if way.is_shifted else None

    @property
    def is_shifted(self) -> bool:
        return len(self.lengths) <= (WIDE_SHIFTS if isinstance(self.sets, WideSets) else SHIFTS)

    def onward(self, bits: Value) -> Value:
        """The things one link on from any of a set."""
        sets = self.sets
        if not self.is_shifted:
            return self._listed(sets, bits) if isinstance(sets, WideSets) else self._looked_up(bits)
        found = sets.constant(0)
        for length in self.lengths:
            ends = [links.shifts.get(length, 0) << max(length, 0) >> max(-length, 0) for links in self.links]
            found = sets.union(found, sets.common(sets.shifted(bits, length), sets.look_up(ends, self.which)))
        return found

    def _looked_up(self, bits: Value) -> Value:
        sets, table = self.sets, [ends for links in self.links for ends in links.onward]
        total = Variable(self.code, 0, sets.bits)
        with sets.each(bits) as member:
            total.set(total.get() | sets.look_up(table, self.which * sets.width + member))
        return total.get()

    def _listed(self, sets: WideSets, bits: Value) -> Value:
        code = self.code
        ends = [members(each) for links in self.links for each in links.onward]
        starts, flat = [0, *accumulate(map(len, ends))], [end for each in ends for end in each]
        found = sets.variable(sets.constant(0))
        with sets.each(bits) as member:
            row = self.which * sets.width + member
            start = code.look_up(starts, row)
            with code.counting(code.look_up(starts, row + 1) - start) as nth:
                sets.include(found.get(), code.look_up(flat, start + nth))
        return found.get()


@lru_cache(maxsize=256)
def composed(links: Links, through: int, least: int, most: int) -> Links:
    """Whole walks as single links."""
    ends = [evaluate.spread(links, 1 << start, through, least, most) for start in range(links.size)]
    return Links(links.size, tuple((start, end) for start, bits in enumerate(ends) for end in members(bits)))


@lru_cache(maxsize=256)
def _longest(links: Links) -> int | None:
    """By Kahn's method: a thing's turn comes when all that lead to it have had theirs."""
    waiting, depth = [bits.bit_count() for bits in links.reverse.onward], [0] * links.size
    ready = [thing for thing in range(links.size) if not waiting[thing]]
    for thing in ready:
        for end in members(links.onward[thing]):
            depth[end] = max(depth[end], depth[thing] + 1)
            waiting[end] -= 1
            if not waiting[end]:
                ready.append(end)
    return max(depth) if len(ready) == links.size else None
