"""Track layout: a circle if the track is a ring, otherwise serpentine rows that start at the bottom left.

`track_coordinates` gives each space a distance along the track and an offset to one side. A curve then maps those
coordinates to the page. The row length is chosen by a cost that favours a page's aspect ratio and short jumps.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from .links import Pair
from .placement import Placement, Point
from .track_coordinates import TrackCoordinates, assign_lanes, back_edges, successor_lists

Curve = Callable[[float, float], Point]  # From a distance along a track, and to one side, to the page.

SPACING = 1.1
PAGE_ASPECT_RATIO = 1.25
_MAX_SINGLE_ROW = 7
_MAX_RING_SPACES = 120  # In a larger ring that fits a page, the spaces are too small to read.
_END_CLEARANCE = 0.3
_LONG_LINK = 1.6


def lay_out_track(spaces: list[int], pairs: list[Pair], jumps: list[Pair], width: int) -> Placement | None:
    """Place the spaces of one connected track, or return None if it has too many cycles or branches."""
    if ring := _lay_out_ring(spaces, pairs):
        return ring
    cycle_edges = back_edges(successor_lists(spaces, pairs))
    successors = [pair for pair in pairs if pair not in cycle_edges]
    coordinates = assign_lanes(successor_lists(spaces, successors))
    if coordinates is None or len(cycle_edges) > max(1, len(spaces) // 20):
        return None
    rows = _best_serpentine(
        coordinates, [pair for pair in jumps if all(end in coordinates.along for end in pair)], width
    )
    along = dict(coordinates.along)
    for side, room in ((0, _END_CLEARANCE), (1, -_END_CLEARANCE)):
        for tip in set(spaces) - {pair[side] for pair in pairs}:
            along[tip] += 0 if rows.is_turning(along[tip] + room) else room
    return _place_along_curve(rows.point, replace(coordinates, along=along), successors)


@dataclass(frozen=True)
class _Serpentine:
    """Straight rows of one length joined by half circles. `starts` has the distance at which each row begins."""

    length: int
    gap: float
    starts: list[float]

    def _row(self, along: float) -> tuple[int, float]:
        row = max(0, bisect_right(self.starts, along) - 1)
        return row, along - self.starts[row]

    def is_turning(self, along: float) -> bool:
        row, gone = self._row(along)
        return gone > self.length and row + 1 < len(self.starts)

    def point(self, along: float, offset: float) -> Point:
        row, gone = self._row(along)
        inward = offset if row % 2 == 0 else -offset
        x, y = gone * SPACING, row * self.gap + inward
        if self.is_turning(along):
            angle = math.pi * (gone - self.length) / (self.starts[row + 1] - self.starts[row] - self.length)
            radius = self.gap / 2 - inward
            x, y = self.length * SPACING + radius * math.sin(angle), (row + 0.5) * self.gap - radius * math.cos(angle)
        return (self.length * SPACING - x if row % 2 else x), -y


def _best_serpentine(coordinates: TrackCoordinates, jumps: list[Pair], width: int) -> _Serpentine:
    end = max(coordinates.along.values())
    half = coordinates.half_width(-1, end + 1)
    gap = 2 * half + 1.45 if half else 1.3
    if not width and end < _MAX_SINGLE_ROW + 4 * half:
        width = math.ceil(end) + 1
    ideal = math.sqrt(end * gap * PAGE_ASPECT_RATIO / SPACING)
    lengths = [width - 1] if width else range(max(2, round(ideal * 0.6)), round(ideal * (1.4 + half / 3)) + 2)

    def cost(rows: _Serpentine) -> float:
        shape = (rows.length * SPACING + 1 + (gap if half else 0)) / ((len(rows.starts) - 1) * gap + 1 + 2 * half)
        bent = sum(
            coordinates.half_width(a + rows.length, b) > 0 for a, b in zip(rows.starts, rows.starts[1:], strict=False)
        )
        spare = (rows.starts[-1] + rows.length - end - rows.starts[0]) / rows.length
        jump_length = sum(math.dist(*(rows.point(coordinates.along[space], 0) for space in jump)) for jump in jumps)
        return (
            abs(math.log(shape / PAGE_ASPECT_RATIO))
            + 2 * bent / len(rows.starts)
            + 0.2 * spare
            + 2 * jump_length / max(end, 10 * len(jumps))
        )

    indents = range(5 if half and not width else 1)
    return min(
        (_serpentine(coordinates, each, gap, indent) for each in lengths for indent in indents if indent < each),
        key=cost,
    )


def _serpentine(coordinates: TrackCoordinates, length: int, gap: float, indent: int) -> _Serpentine:
    end = max(coordinates.along.values())
    starts = [float(-indent)]
    while (turn := starts[-1] + length) < end:
        # The spaces of a turn must fit along its inner lane.
        steps = math.floor(math.pi * gap / 2 / SPACING + 0.15)
        half = coordinates.half_width(turn, turn + steps)
        starts.append(turn + (math.floor(math.pi * (gap / 2 - half) / SPACING) if half else steps if gap > 2 else 1))
    return _Serpentine(length, gap, starts)


def _lay_out_ring(spaces: list[int], pairs: list[Pair]) -> Placement | None:
    """A ring, clockwise from the top, with its dead ends pointing inwards if they fit. None if it is not a ring."""
    core, dead_ends = _prune_dead_ends(spaces, pairs)
    cycle_edges = back_edges(successor_lists(core, pairs))
    if len({end for _, end in cycle_edges}) != 1 or 3 * len(core) < len(spaces):
        return None
    inner = [pair for pair in pairs if pair not in cycle_edges and core.issuperset(pair)]
    coordinates = assign_lanes(successor_lists(core, inner))
    if (
        coordinates is None
        or (coordinates.main[-1], coordinates.main[0]) not in cycle_edges
        or len(coordinates.main) > _MAX_RING_SPACES
    ):
        return None
    count = len(coordinates.main)
    radius = SPACING / 2 / math.sin(math.pi / count) + coordinates.half_width(-1, count)

    def curve(along: float, offset: float) -> Point:
        angle = math.tau * along / count
        return (radius - offset) * math.sin(angle), -(radius - offset) * math.cos(angle)

    placement = _place_along_curve(curve, coordinates, [*inner, *cycle_edges], count)
    depths, roots = dict.fromkeys(core, 0), {space: space for space in core}
    for space, parent in dead_ends:
        depths[space], roots[space] = depths[parent] + 1, roots[parent]
    inward = 1 if SPACING * max(depths.values()) < radius - 0.9 else -1
    for space, _ in dead_ends:
        root = roots[space]
        placement.put(
            space, curve(coordinates.along[root], coordinates.offset[root] + inward * SPACING * depths[space])
        )
    return placement


def _prune_dead_ends(spaces: list[int], pairs: list[Pair]) -> tuple[set[int], list[Pair]]:
    """The graph's 2-core, and the pruned spaces from the inside out, each paired with its parent."""
    neighbours = {
        space: set(ends) for space, ends in successor_lists(spaces, [*pairs, *((b, a) for a, b in pairs)]).items()
    }
    tips = [space for space, others in neighbours.items() if len(others) == 1]
    dead_ends = []
    for tip in tips:
        for parent in neighbours.pop(tip):
            dead_ends.append((tip, parent))
            neighbours[parent].remove(tip)
            if len(neighbours[parent]) == 1:
                tips.append(parent)
    return set(neighbours), dead_ends[::-1]


def _place_along_curve(curve: Curve, coordinates: TrackCoordinates, pairs: list[Pair], lap: int = 0) -> Placement:
    """Place the spaces along a curve, and bend their links to follow it."""
    wanted = {space: curve(along, coordinates.offset[space]) for space, along in coordinates.along.items()}
    placement = Placement(wanted)
    main = {space: rank for rank, space in enumerate(coordinates.main)}
    exits = Counter(a for a, _ in pairs)
    for a, b in pairs:
        start, end = coordinates.along[a], coordinates.along[b] + (lap if b == coordinates.main[0] else 0)
        skips = a in main and b in main and end - start > 1.9
        if end <= start or skips or (placement.points[a], placement.points[b]) != (wanted[a], wanted[b]):
            continue
        count = 8 * math.ceil(end - start)
        shares = [step / count for step in range(1, count)]
        swing = coordinates.offset[b] - coordinates.offset[a]
        placement.bends[a, b] = tuple(
            curve(
                start + (end - start) * share, coordinates.offset[a] + swing * _swung(share, end - start, exits[a] > 1)
            )
            for share in shares
        )
    return placement


def _swung(share: float, length: float, leaves_fork: bool) -> float:
    """How much of its change of lane a link has made at some share of its length.

    A long one changes lane beside its fork or its join, or else it would pass over the spaces of the other lane.
    """
    if length < _LONG_LINK:
        return share
    from_junction = min(1.0, length * (share if leaves_fork else 1 - share) / _LONG_LINK)
    eased = 1 - (1 - from_junction) ** 2
    return eased if leaves_fork else 1 - eased
