"""Lays a track on the page: round if it is a ring, else winding to and fro from the bottom left."""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace

from .links import Pair
from .placement import Floor, Point
from .track_coordinates import Lanes, loops_of, onward_of, straighten

Course = Callable[[float, float], Point]  # From a distance along a track, and to one side, to the page.

STEP = 1.1
PAGE_SHAPE = 1.25
_ONE_ROW = 7
_LARGEST_RING = 120  # A larger one, fitted to a page, is a hoop of specks.
_ROOM_FOR_ENDS = 0.3


def wind(spaces: list[int], pairs: list[Pair], jumps: list[Pair], width: int) -> Floor | None:
    """A place for each space of one connected track, or None if it is more of a web than a track."""
    if ring := _ring(spaces, pairs):
        return ring
    loops = loops_of(onward_of(spaces, pairs))
    onward = [pair for pair in pairs if pair not in loops]
    lanes = straighten(onward_of(spaces, onward))
    if lanes is None or len(loops) > max(1, len(spaces) // 20):
        return None
    rows = _best_rows(lanes, [pair for pair in jumps if all(end in lanes.along for end in pair)], width)
    along = dict(lanes.along)
    for side, room in ((0, _ROOM_FOR_ENDS), (1, -_ROOM_FOR_ENDS)):
        for tip in set(spaces) - {pair[side] for pair in pairs}:
            along[tip] += 0 if rows.is_turning(along[tip] + room) else room
    return _follow(rows.point, replace(lanes, along=along), onward)


@dataclass(frozen=True)
class _Rows:
    """Straights of one length joined by half circles. `starts` has the distance at which each straight begins."""

    length: int
    gap: float
    starts: list[float]

    def _row(self, along: float) -> tuple[int, float]:
        row = max(0, bisect_right(self.starts, along) - 1)
        return row, along - self.starts[row]

    def is_turning(self, along: float) -> bool:
        row, gone = self._row(along)
        return gone > self.length and row + 1 < len(self.starts)

    def point(self, along: float, aside: float) -> Point:
        row, gone = self._row(along)
        inward = aside if row % 2 == 0 else -aside
        x, y = gone * STEP, row * self.gap + inward
        if self.is_turning(along):
            angle = math.pi * (gone - self.length) / (self.starts[row + 1] - self.starts[row] - self.length)
            radius = self.gap / 2 - inward
            x, y = self.length * STEP + radius * math.sin(angle), (row + 0.5) * self.gap - radius * math.cos(angle)
        return (self.length * STEP - x if row % 2 else x), -y


def _best_rows(lanes: Lanes, jumps: list[Pair], width: int) -> _Rows:
    end = max(lanes.along.values())
    half = lanes.half_width(-1, end + 1)
    gap = 2 * half + 1.45 if half else 1.3
    if not width and end < _ONE_ROW + 4 * half:
        width = math.ceil(end) + 1
    ideal = math.sqrt(end * gap * PAGE_SHAPE / STEP)
    lengths = [width - 1] if width else range(max(2, round(ideal * 0.6)), round(ideal * (1.4 + half / 3)) + 2)

    def cost(rows: _Rows) -> float:
        shape = (rows.length * STEP + 1 + (gap if half else 0)) / ((len(rows.starts) - 1) * gap + 1 + 2 * half)
        bent = sum(lanes.half_width(a + rows.length, b) > 0 for a, b in zip(rows.starts, rows.starts[1:], strict=False))
        spare = (rows.starts[-1] + rows.length - end - rows.starts[0]) / rows.length
        ink = sum(math.dist(*(rows.point(lanes.along[space], 0) for space in jump)) for jump in jumps)
        return (
            abs(math.log(shape / PAGE_SHAPE))
            + 2 * bent / len(rows.starts)
            + 0.2 * spare
            + 2 * ink / max(end, 10 * len(jumps))
        )

    indents = range(5 if half and not width else 1)
    return min((_rows(lanes, each, gap, indent) for each in lengths for indent in indents if indent < each), key=cost)


def _rows(lanes: Lanes, length: int, gap: float, indent: int) -> _Rows:
    end = max(lanes.along.values())
    starts = [float(-indent)]
    while (turn := starts[-1] + length) < end:
        # The spaces of a turn must fit along its inner lane.
        steps = math.floor(math.pi * gap / 2 / STEP + 0.15)
        half = lanes.half_width(turn, turn + steps)
        starts.append(turn + (math.floor(math.pi * (gap / 2 - half) / STEP) if half else steps if gap > 2 else 1))
    return _Rows(length, gap, starts)


def _ring(spaces: list[int], pairs: list[Pair]) -> Floor | None:
    """A ring, clockwise from the top, with its dead ends pointing at the middle if there is room."""
    core, spurs = _strip(spaces, pairs)
    loops = loops_of(onward_of(core, pairs))
    if len({end for _, end in loops}) != 1 or 3 * len(core) < len(spaces):
        return None
    inner = [pair for pair in pairs if pair not in loops and core.issuperset(pair)]
    lanes = straighten(onward_of(core, inner))
    if lanes is None or (lanes.main[-1], lanes.main[0]) not in loops or len(lanes.main) > _LARGEST_RING:
        return None
    count = len(lanes.main)
    radius = STEP / 2 / math.sin(math.pi / count) + lanes.half_width(-1, count)

    def course(along: float, aside: float) -> Point:
        angle = math.tau * along / count
        return (radius - aside) * math.sin(angle), -(radius - aside) * math.cos(angle)

    floor = _follow(course, lanes, [*inner, *loops], count)
    depths, roots = dict.fromkeys(core, 0), {space: space for space in core}
    for space, stem in spurs:
        depths[space], roots[space] = depths[stem] + 1, roots[stem]
    inward = 1 if STEP * max(depths.values()) < radius - 0.9 else -1
    for space, _ in spurs:
        root = roots[space]
        floor.put(space, course(lanes.along[root], lanes.aside[root] + inward * STEP * depths[space]))
    return floor


def _strip(spaces: list[int], pairs: list[Pair]) -> tuple[set[int], list[Pair]]:
    """The spaces that are on no dead end; and the rest, from the inside out, each with the one it hangs from."""
    beside = {space: set(ends) for space, ends in onward_of(spaces, [*pairs, *((b, a) for a, b in pairs)]).items()}
    tips = [space for space, others in beside.items() if len(others) == 1]
    spurs = []
    for tip in tips:
        for stem in beside.pop(tip):
            spurs.append((tip, stem))
            beside[stem].remove(tip)
            if len(beside[stem]) == 1:
                tips.append(stem)
    return set(beside), spurs[::-1]


def _follow(course: Course, lanes: Lanes, pairs: list[Pair], lap: int = 0) -> Floor:
    """Stand the spaces along a course, and bend the links to keep to it."""
    wishes = {space: course(along, lanes.aside[space]) for space, along in lanes.along.items()}
    floor = Floor(wishes)
    main = {space: rank for rank, space in enumerate(lanes.main)}
    for a, b in pairs:
        start, end = lanes.along[a], lanes.along[b] + (lap if b == lanes.main[0] else 0)
        skips = a in main and b in main and end - start > 1.9
        if end <= start or skips or (floor.points[a], floor.points[b]) != (wishes[a], wishes[b]):
            continue
        count = 8 * math.ceil(end - start)
        shares = [step / count for step in range(1, count)]
        swing = lanes.aside[b] - lanes.aside[a]
        bend = tuple(course(start + (end - start) * share, lanes.aside[a] + swing * share) for share in shares)
        floor.bends[a, b] = bend
    return floor
