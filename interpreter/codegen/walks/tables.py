"""Walks from a single start, looked up in tables that are made at compile time.

Where blockers are known only at run time, a precomputed ray is cut at its first blocker, as for sliding pieces in
chess programs.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from ...core import evaluator
from ...core.expressions import Links, members
from ..bit_sets import BitSetOps
from ..values import Value
from ..wide_bit_sets import WideBitSetOps
from .steps import LinkSet

MAX_TABLE_BYTES = 1 << 17
MAX_TABLE_ENTRIES = 1 << 13
UNBOUNDED = 1 << 62
MAX_PATHS = 8


class WalkLength(NamedTuple):
    """The least and most links of a walk, each with its upper bound. `exact` if the two are the same value."""

    least: Value
    least_high: int
    most: Value | None
    most_high: int
    exact: bool


def walk_by_table(
    link_set: LinkSet, origin: Value, through: Value, steps: WalkLength, walk: Callable[[], Value]
) -> Value:
    """The ends of some walks: from tables if they have a single start and the tables fit, else from `walk`."""
    sets = link_set.sets
    start = origin.unchecked_member if origin.only_member is None else (origin.only_member, sets.width - 1)
    if start is None:
        return walk()
    tables = _WalkTables(link_set, *start)
    if through.const is not None:
        return tables.ends(through.const, steps, walk)
    if isinstance(sets, WideBitSetOps) or not tables.columns:
        return walk()
    if link_set.has_fork:
        endless = steps.least.const == 1 and steps.most is None and (link_set.ascends or link_set.descends)
        return tables.along_paths(through, walk) if endless else walk()
    if link_set.ascends or link_set.descends:
        ray = tables.column(sets.full, 1, UNBOUNDED)
        return tables.ends(sets.full, steps, walk) & _up_to_first(sets, ray & ~through, link_set.ascends)
    if steps.exact and steps.least_high < tables.columns:
        # Without forks, the things that a walk passes over are known at compile time.
        high = steps.least_high
        passed = tables.row(steps.least, high, lambda links, start: [0, *_ends(links, start, sets.full, 1, high - 1)])
        return link_set.builder.select(
            (passed & ~through).as_bool(), sets.constant(0), tables.ends(sets.full, steps, walk)
        )
    return walk()


def _up_to_first(sets: BitSetOps, blockers: Value, ascends: bool) -> Value:
    """The mask of everything up to and including the first blocker that an ascending or descending walk meets."""
    if ascends:
        return blockers ^ blockers - 1
    zeros = sets.builder.intrinsic(f"ctlz.i{sets.bits}", sets.bits, blockers | 1, sets.builder.constant(1, 1))
    return sets.builder.binary("ashr", sets.constant(1 << sets.bits - 1), zeros)


class _WalkTables:
    """Tables with a row for each choice of links and each start. A start past the width leads nowhere."""

    def __init__(self, link_set: LinkSet, start: Value, high: int) -> None:
        self.link_set, self.sets = link_set, link_set.sets
        self.starts = starts = range(high + 1) if start.const is None else range(start.const, start.const + 1)
        self.rows = [(links, 1 << each & link_set.sets.full) for links in link_set.links for each in starts]
        self.index = link_set.which * len(starts) + (start if start.const is None else 0)
        self.columns = min(MAX_TABLE_ENTRIES, MAX_TABLE_BYTES // link_set.sets.dtype.size) // len(self.rows)

    def column(self, through: int, least: int, most: int) -> Value:
        table = [ends for links in self.link_set.links for ends in _column(links, self.starts, through, least, most)]
        return self.sets.look_up(table, self.index)

    def row(self, column: Value, high: int, entries: Callable[[Links, int], list[int]]) -> Value:
        table = [entry for row in self.rows for entry in entries(*row)]
        return self.sets.look_up(table, self.index * (high + 1) + column)

    def along_paths(self, through: Value, walk: Callable[[], Value]) -> Value:
        """All that is reached along links that fork but are monotonic: each whole path, up to its first blocker."""
        rows = [
            _paths(links, self.link_set.ascends)[start.bit_length() - 1] if start else [] for links, start in self.rows
        ]
        most, found = max(map(len, rows)), self.sets.constant(0)
        if most > MAX_PATHS:
            return walk()
        for column in range(most):
            path = self.sets.look_up([paths[column] if column < len(paths) else 0 for paths in rows], self.index)
            found |= path & _up_to_first(self.sets, path & ~through, self.link_set.ascends)
        return found

    def ends(self, through: int, steps: WalkLength, walk: Callable[[], Value]) -> Value:
        builder, (least, _, most, _, exact) = self.link_set.builder, steps
        fixed_most = UNBOUNDED if most is None else most.signed
        if not self.columns:
            return walk()
        if least.const is not None and least.const <= 64 and fixed_most is not None:
            return self.column(through, least.const, fixed_most)
        if exact:
            number, high, fewest = least, steps.least_high, None
        elif least.const is not None and least.const <= 64 and most is not None:
            number, high, fewest = most, steps.most_high, least.const
        else:
            return walk()
        last = max(
            0, min(high, self.columns - 1, UNBOUNDED if self.link_set.longest is None else self.link_set.longest + 1)
        )

        def look_up(column: Value) -> Value:
            return self.row(column, last, lambda links, start: _ends(links, start, through, fewest, last))

        if exact and high == last:
            return look_up(number)
        return builder.if_else(builder.compare("ult", last, number), walk, lambda: look_up(number), rare=True)


@lru_cache(maxsize=64)
def _column(links: Links, starts: range, through: int, least: int, most: int) -> list[int]:
    """The ends of a walk from each start. The same walk is often written out many times."""
    origins = (1 << start if start < links.size else 0 for start in starts)
    return [evaluator.walk_ends(links, origin, through, least, most) for origin in origins]


@lru_cache(maxsize=64)
def _paths(links: Links, ascends: bool) -> list[list[int]]:
    """For each start, the bit set of each maximal path from it. A list is cut off once it exceeds `MAX_PATHS`."""
    found: list[list[int]] = [[]] * links.size
    for thing in reversed(range(links.size)) if ascends else range(links.size):
        paths = [1 << end | rest for end in members(links.successors[thing]) for rest in found[end] or [0]]
        found[thing] = paths[: MAX_PATHS + 1]
    return found


def _ends(links: Links, start: int, through: int, fewest: int | None, last: int) -> list[int]:
    """For each length up to `last`, the ends of walks of exactly that length, or of `fewest` up to that length."""
    found, ends, frontier, total = [], start, start, 0
    for count in range(last + 1):
        total = ends if fewest is None else total | ends if count >= fewest else 0
        found.append(total)
        ends = evaluator.successors_of(links, frontier)
        frontier = ends & through
    return found
