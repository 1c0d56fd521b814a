"""Straightens a track: gives each space a distance along the main way, and a distance to one side of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter

from .links import Pair

Onward = Mapping[int, Sequence[int]]

_LANE = 1.3
_LANES = (1, -1, 2, -2, 3, -3)


@dataclass(frozen=True)
class Lanes:
    """`main` is the longest way. `forks` holds the start, the end and the half width of each stretch with branches."""

    main: list[int]
    along: dict[int, float]
    aside: dict[int, float]
    forks: list[tuple[float, float, float]]

    def half_width(self, start: float, end: float) -> float:
        return max((half for low, high, half in self.forks if low < end and start < high), default=0.0)


def onward_of(spaces: Iterable[int], pairs: Iterable[Pair]) -> dict[int, list[int]]:
    """Where each of some spaces leads among them, the space declared next coming first."""
    onward: dict[int, list[int]] = {space: [] for space in spaces}
    for a, b in sorted(pairs, key=lambda pair: (pair[1] != pair[0] + 1, pair)):
        if a in onward and b in onward:
            onward[a].append(b)
    return onward


def loops_of(onward: Onward) -> set[Pair]:
    """The links that lead back to where a walk has been: without them there is no way round."""
    led_to = {end for ends in onward.values() for end in ends}
    loops: set[Pair] = set()
    is_open: dict[int, bool] = {}
    for root in sorted(onward, key=lambda space: (space in led_to, space)):
        walk = [] if root in is_open else [(root, iter(onward[root]))]
        while walk:
            space, ends = walk[-1]
            is_open[space] = True
            end = next(ends, None)
            if end is None:
                is_open[walk.pop()[0]] = False
            elif end not in is_open:
                walk.append((end, iter(onward[end])))
            elif is_open[end]:
                loops.add((space, end))
    return loops


def straighten(onward: Onward) -> Lanes | None:
    """The lanes of a connected track that has no loops, or None if it is too tangled to run in lanes."""
    backward = onward_of(onward, [(end, space) for space, ends in onward.items() for end in ends])
    order = list(TopologicalSorter(onward).static_order())
    main = _longest(onward, order, set(order))
    along = {space: float(rank) for rank, space in enumerate(main)}
    lanes = dict.fromkeys(main, 0)
    taken: list[tuple[float, float, int]] = []
    while left := set(order) - set(along):
        branch = _longest(onward, order, left)
        before = [along[space] for space in backward[branch[0]] if space in along]
        after = [along[space] for space in onward[branch[-1]] if space in along]
        if not before and not after:
            return None
        start = max(before) if before else min(after) - len(branch) - 1
        end = min(after) if after else start + len(branch) + 1
        step = (end - start) / (len(branch) + 1)
        busy = {lane for low, high, lane in taken if low < end - 0.5 and start + 0.5 < high}
        lane = next((lane for lane in _LANES if lane not in busy), None)
        if lane is None or step < 0.95:
            return None
        taken.append((start, end, lane))
        along |= {space: start + step * place for place, space in enumerate(branch, 1)}
        lanes |= dict.fromkeys(branch, lane)
    return _centred(main, along, lanes, taken)


def _longest(onward: Onward, order: list[int], among: set[int]) -> list[int]:
    length: dict[int, int] = {}
    for space in filter(among.__contains__, order):
        length[space] = 1 + max((length.get(end, 0) for end in onward[space]), default=0)
    way: list[int] = []
    choices = list(length)
    while choices:
        way.append(max(choices, key=lambda space: (length[space], -space)))
        choices = [end for end in onward[way[-1]] if end in among]
    return way


def _centred(
    main: list[int], along: dict[int, float], lanes: dict[int, int], taken: list[tuple[float, float, int]]
) -> Lanes:
    """Shift each fork sideways so that its branches part evenly."""
    merged: list[tuple[float, float, int, int]] = []
    for start, end, lane in sorted(taken):
        low, high, left, right = merged.pop() if merged and start < merged[-1][1] else (start, end, 0, 0)
        merged.append((low, max(high, end), min(left, lane), max(right, lane)))
    aside = {}
    for space, lane in lanes.items():
        middle = next(((left + right) / 2 for low, high, left, right in merged if low < along[space] < high), 0)
        aside[space] = (lane - middle) * _LANE
    first = min(along.values())
    forks = [(low - first, high - first, (right - left) * _LANE / 2) for low, high, left, right in merged]
    return Lanes(main, {space: each - first for space, each in along.items()}, aside, forks)
