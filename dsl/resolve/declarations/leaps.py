"""Leaps, such as `north then northeast`: one link for several steps, whatever lies between."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from ... import ir, limits
from ...diagnostics import Span
from ..areas import find_space, spaces_of
from ..compass import COMPASS_OFFSETS
from ..errors import ErrorKind, make_error
from ..symbols import SymbolTable


def leap_on_grids(points: Sequence[str], symbols: SymbolTable) -> ir.Way:
    """The links of a leap by points of the compass. It clears the gaps in a grid too."""
    links = []
    for area in symbols.areas.values():
        offsets = COMPASS_OFFSETS.get(area.shape, {})
        if all(point in offsets for point in points):
            down, right = (sum(offsets[point][axis] for point in points) for axis in (0, 1))
            for index in spaces_of(area):
                end = find_space(area, (symbols.spaces[index].row + down, symbols.spaces[index].column + right))
                links += [] if end is None else [(index, end)]
    return tuple(links)


def leap_along_routes(steps: list[tuple[ir.Way, ...]], at: Span) -> tuple[ir.Way, ...]:
    """The links that go straight to the end of some steps: a way for each choice among the steps' own ways."""
    ways, work = steps[0], 0
    for step in steps[1:]:
        joined: dict[ir.Way, None] = {}
        for first, second in product(ways, step):
            onward = defaultdict(list)
            for start, end in second:
                onward[start].append(end)
            work += len(second) + sum(len(onward[middle]) for _, middle in first)
            if work > 5 * limits.LINKS:
                raise make_error(at, ErrorKind.TOO_MANY, limit=limits.LINKS, what="links")
            joined[tuple(sorted({(start, end) for start, middle in first for end in onward[middle]}))] = None
        ways = tuple(way for way in joined if way)
    return ways
