"""Lays rings that are joined by spokes one inside the other, as on the board of a mill game."""

import cmath
import math
from itertools import pairwise

from .links import Pair
from .placement import Floor, Point
from .track import STEP

_BETWEEN_RINGS = 1.45
_BEND_POINTS = 8


def nest(rings: list[list[int]], pairs: list[Pair]) -> Floor | None:
    """The largest ring outermost, and each turned to meet the spokes of the last. None unless they form a chain."""
    ring_of = {space: number for number, ring in enumerate(rings) for space in ring}
    spokes = [spoke for a, b in pairs if ring_of[a] != ring_of[b] for spoke in ((a, b), (b, a))]
    beside = [{ring_of[b] for a, b in spokes if ring_of[a] == number} for number in range(len(rings))]
    ends = [number for number, others in enumerate(beside) if len(others) == 1]
    if len(ends) != 2 or max(map(len, beside)) > 2:
        return None
    order = [max(ends, key=lambda number: len(rings[number]))]
    while onward := beside[order[-1]].difference(order):
        order += onward
    radii: dict[int, float] = {}
    radius = -math.inf
    for number in reversed(order):
        radius = radii[number] = max(radius + _BETWEEN_RINGS, STEP * 0.6 / math.sin(math.pi / len(rings[number])))

    floor, angles = Floor(), dict[int, float]()
    for number in order:
        ring = rings[number]
        ties = [(ring.index(a), angles[b]) for a, b in spokes if ring_of[a] == number and b in angles]
        first, step = _turned(len(ring), ties)
        for place, (space, following) in enumerate(pairwise([*ring, ring[0]])):
            angle = angles[space] = first + place * step
            floor.put(space, _point(radii[number], angle))
            bend = tuple(_point(radii[number], angle + step * n / _BEND_POINTS) for n in range(1, _BEND_POINTS))
            floor.bends |= {(space, following): bend, (following, space): bend[::-1]}
    return floor


def _turned(count: int, ties: list[tuple[int, float]]) -> tuple[float, float]:
    """The angle of a ring's first space, and from each to the next, that bring its ties closest to their angles."""
    pulls = {
        step: sum((cmath.rect(1, angle - place * step) for place, angle in ties), 0j)
        for step in (math.tau / count, -math.tau / count)
    }
    step = max(pulls, key=lambda each: round(abs(pulls[each]), 6))
    return cmath.phase(pulls[step]), step


def _point(radius: float, angle: float) -> Point:
    return radius * math.sin(angle), -radius * math.cos(angle)
