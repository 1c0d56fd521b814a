"""Walks from a single thing, looked up in tables that are made at compile time."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from ...core import evaluate
from ...core.expressions import Links, members
from ..bit_sets import Sets
from ..values import Value
from ..wide_bit_sets import WideSets
from .steps import Way

TABLE_BYTES = 1 << 17
TABLE_ENTRIES = 1 << 13
ENDLESS = 1 << 62
PATHS = 8


class Steps(NamedTuple):
    """How many links a walk has, with how high each number can be. `exact` if the two are one."""

    least: Value
    least_high: int
    most: Value | None
    most_high: int
    exact: bool


def leap(way: Way, origin: Value, through: Value, steps: Steps, walk: Callable[[], Value]) -> Value:
    """The ends of some walks: from tables if they start from one thing and tables will do, else from `walk`."""
    sets = way.sets
    start = origin.near if origin.member is None else (origin.member, sets.width - 1)
    if start is None:
        return walk()
    tables = _Tables(way, *start)
    if through.const is not None:
        return tables.ends(through.const, steps, walk)
    if isinstance(sets, WideSets) or not tables.columns:
        return walk()
    if way.forks:
        endless = steps.least.const == 1 and steps.most is None and (way.rises or way.falls)
        return tables.along_paths(through, walk) if endless else walk()
    if way.rises or way.falls:
        ray = tables.column(lambda links, start: evaluate.spread(links, start, sets.full, 1, ENDLESS))
        return tables.ends(sets.full, steps, walk) & _up_to_first(sets, ray & ~through, way.rises)
    if steps.exact and steps.least_high < tables.columns:
        # A walk that cannot fork passes over known things.
        high = steps.least_high
        passed = tables.row(steps.least, high, lambda links, start: [0, *_ends(links, start, sets.full, 1, high - 1)])
        return way.code.select((passed & ~through).truth(), sets.constant(0), tables.ends(sets.full, steps, walk))
    return walk()


def _up_to_first(sets: Sets, blockers: Value, rises: bool) -> Value:
    """Everything up to and with the first of some things that a walk meets."""
    if rises:
        return blockers ^ blockers - 1
    zeros = sets.code.intrinsic(f"ctlz.i{sets.bits}", sets.bits, blockers | 1, sets.code.constant(1, 1))
    return sets.code.binary("ashr", sets.constant(1 << sets.bits - 1), zeros)


class _Tables:
    """Tables with a row for each of a way's links and each start. A start past the width leads nowhere."""

    def __init__(self, way: Way, start: Value, high: int) -> None:
        self.way, self.sets = way, way.sets
        starts = range(high + 1) if start.const is None else [start.const]
        self.rows = [(links, 1 << each & way.sets.full) for links in way.links for each in starts]
        self.index = way.which * len(starts) + (start if start.const is None else 0)
        self.columns = min(TABLE_ENTRIES, TABLE_BYTES // way.sets.cell.size) // len(self.rows)

    def column(self, entry: Callable[[Links, int], int]) -> Value:
        return self.sets.look_up([entry(*row) for row in self.rows], self.index)

    def row(self, column: Value, high: int, entries: Callable[[Links, int], list[int]]) -> Value:
        table = [entry for row in self.rows for entry in entries(*row)]
        return self.sets.look_up(table, self.index * (high + 1) + column)

    def along_paths(self, through: Value, walk: Callable[[], Value]) -> Value:
        """All that is reached where links fork but only rise, or only fall: each whole path up to its first blocker."""
        rows = [_paths(links, self.way.rises)[start.bit_length() - 1] if start else [] for links, start in self.rows]
        most, found = max(map(len, rows)), self.sets.constant(0)
        if most > PATHS:
            return walk()
        for column in range(most):
            path = self.sets.look_up([paths[column] if column < len(paths) else 0 for paths in rows], self.index)
            found |= path & _up_to_first(self.sets, path & ~through, self.way.rises)
        return found

    def ends(self, through: int, steps: Steps, walk: Callable[[], Value]) -> Value:
        code, (least, _, most, _, exact) = self.way.code, steps
        fixed_most = ENDLESS if most is None else most.signed
        if not self.columns:
            return walk()
        if least.const is not None and least.const <= 64 and fixed_most is not None:
            return self.column(
                lambda links, start: evaluate.spread(links, start, through, least.const or 0, fixed_most)
            )
        if exact:
            number, high, fewest = least, steps.least_high, None
        elif least.const is not None and least.const <= 64 and most is not None:
            number, high, fewest = most, steps.most_high, least.const
        else:
            return walk()
        last = max(0, min(high, self.columns - 1, ENDLESS if self.way.longest is None else self.way.longest + 1))

        def looked_up(column: Value) -> Value:
            return self.row(column, last, lambda links, start: _ends(links, start, through, fewest, last))

        if exact and high == last:
            return looked_up(number)
        return code.either(code.compare("ult", last, number), walk, lambda: looked_up(number), rare=True)


@lru_cache(maxsize=64)
def _paths(links: Links, rises: bool) -> list[list[int]]:
    """For each thing, the set of each path on from it. Lists stop once they are known to be too long."""
    found: list[list[int]] = [[]] * links.size
    for thing in reversed(range(links.size)) if rises else range(links.size):
        paths = [1 << end | rest for end in members(links.onward[thing]) for rest in found[end] or [0]]
        found[thing] = paths[: PATHS + 1]
    return found


def _ends(links: Links, start: int, through: int, fewest: int | None, last: int) -> list[int]:
    """For each count of links up to `last`, the ends of walks of just so many, or of from `fewest` to so many."""
    found, ends, going, total = [], start, start, 0
    for count in range(last + 1):
        total = ends if fewest is None else total | ends if count >= fewest else 0
        found.append(total)
        ends = evaluate.onward(links, going)
        going = ends & through
    return found
