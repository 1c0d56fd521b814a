"""Curvilinear coordinates for a track: each space's distance along the main line, and its offset to one side.

The input is a connected directed acyclic graph. Its longest path is the main line. The longest remaining path is then
repeatedly assigned to the nearest lane that is free between its two ends.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter

from .links import Pair

Successors = Mapping[int, Sequence[int]]

_LANE_WIDTH = 1.3
_LANE_ORDER = (1, -1, 2, -2, 3, -3)


@dataclass(frozen=True)
class TrackCoordinates:
    """`main` is the longest path. `forks` holds the start, end and half width of each section that has branches."""

    main: list[int]
    along: dict[int, float]
    offset: dict[int, float]
    forks: list[tuple[float, float, float]]

    def half_width(self, start: float, end: float) -> float:
        return max((half for low, high, half in self.forks if low < end and start < high), default=0.0)


def successor_lists(spaces: Iterable[int], pairs: Iterable[Pair]) -> dict[int, list[int]]:
    """The adjacency lists of the subgraph on `spaces`. The space declared next comes first in each list."""
    successors: dict[int, list[int]] = {space: [] for space in spaces}
    for a, b in sorted(pairs, key=lambda pair: (pair[1] != pair[0] + 1, pair)):
        if a in successors and b in successors:
            successors[a].append(b)
    return successors


def back_edges(successors: Successors) -> set[Pair]:
    """The back edges of a depth-first search: removing them leaves the graph acyclic."""
    led_to = {end for ends in successors.values() for end in ends}
    cycle_edges: set[Pair] = set()
    is_open: dict[int, bool] = {}
    for root in sorted(successors, key=lambda space: (space in led_to, space)):
        walk = [] if root in is_open else [(root, iter(successors[root]))]
        while walk:
            space, ends = walk[-1]
            is_open[space] = True
            end = next(ends, None)
            if end is None:
                is_open[walk.pop()[0]] = False
            elif end not in is_open:
                walk.append((end, iter(successors[end])))
            elif is_open[end]:
                cycle_edges.add((space, end))
    return cycle_edges


def assign_lanes(successors: Successors) -> TrackCoordinates | None:
    """The coordinates of a connected acyclic track, or None if its branches do not fit into lanes."""
    predecessors = successor_lists(successors, [(end, space) for space, ends in successors.items() for end in ends])
    order = list(TopologicalSorter(successors).static_order())
    main = _longest_path(successors, order, set(order))
    along = {space: float(rank) for rank, space in enumerate(main)}
    lanes = dict.fromkeys(main, 0)
    taken: list[tuple[float, float, int]] = []
    while left := set(order) - set(along):
        branch = _longest_path(successors, order, left)
        before = [along[space] for space in predecessors[branch[0]] if space in along]
        after = [along[space] for space in successors[branch[-1]] if space in along]
        if not before and not after:
            return None
        start = max(before) if before else min(after) - len(branch) - 1
        end = min(after) if after else start + len(branch) + 1
        step = (end - start) / (len(branch) + 1)
        busy = {lane for low, high, lane in taken if low < end - 0.5 and start + 0.5 < high}
        lane = next((lane for lane in _LANE_ORDER if lane not in busy), None)
        if lane is None or step < 0.95:
            return None
        taken.append((start, end, lane))
        along |= {space: start + step * place for place, space in enumerate(branch, 1)}
        lanes |= dict.fromkeys(branch, lane)
    return _centre_forks(main, along, lanes, taken)


def _longest_path(successors: Successors, order: list[int], among: set[int]) -> list[int]:
    length: dict[int, int] = {}
    for space in filter(among.__contains__, order):
        length[space] = 1 + max((length.get(end, 0) for end in successors[space]), default=0)
    way: list[int] = []
    choices = list(length)
    while choices:
        way.append(max(choices, key=lambda space: (length[space], -space)))
        choices = [end for end in successors[way[-1]] if end in among]
    return way


def _centre_forks(
    main: list[int], along: dict[int, float], lanes: dict[int, int], taken: list[tuple[float, float, int]]
) -> TrackCoordinates:
    """Shift each fork sideways so that its branches are symmetric about the centre line."""
    merged: list[tuple[float, float, int, int]] = []
    for start, end, lane in sorted(taken):
        low, high, left, right = merged.pop() if merged and start < merged[-1][1] else (start, end, 0, 0)
        merged.append((low, max(high, end), min(left, lane), max(right, lane)))
    offset = {}
    for space, lane in lanes.items():
        middle = next(((left + right) / 2 for low, high, left, right in merged if low < along[space] < high), 0)
        offset[space] = (lane - middle) * _LANE_WIDTH
    first = min(along.values())
    forks = [(low - first, high - first, (right - left) * _LANE_WIDTH / 2) for low, high, left, right in merged]
    return TrackCoordinates(main, {space: each - first for space, each in along.items()}, offset, forks)
