"""Concentric layout for rings that are joined by spokes, as on the board of a mill game."""

import cmath
import math
from itertools import pairwise

from .links import Pair
from .placement import Placement, Point
from .track import SPACING

_RING_GAP = 1.45
_BEND_POINTS = 8


def lay_out_concentric(rings: list[list[int]], pairs: list[Pair]) -> Placement | None:
    """Nest the rings, each rotated to line up with the spokes of the one outside it. None unless they form a chain."""
    ring_of = {space: number for number, ring in enumerate(rings) for space in ring}
    spokes = [spoke for a, b in pairs if ring_of[a] != ring_of[b] for spoke in ((a, b), (b, a))]
    neighbours = [{ring_of[b] for a, b in spokes if ring_of[a] == number} for number in range(len(rings))]
    ends = [number for number, others in enumerate(neighbours) if len(others) == 1]
    if len(ends) != 2 or max(map(len, neighbours)) > 2:
        return None
    order = [max(ends, key=lambda number: len(rings[number]))]
    while successors := neighbours[order[-1]].difference(order):
        order += successors
    radii: dict[int, float] = {}
    radius = -math.inf
    for number in reversed(order):
        radius = radii[number] = max(radius + _RING_GAP, SPACING * 0.6 / math.sin(math.pi / len(rings[number])))

    placement, angles = Placement(), dict[int, float]()
    for number in order:
        ring = rings[number]
        ties = [(ring.index(a), angles[b]) for a, b in spokes if ring_of[a] == number and b in angles]
        first, step = _best_rotation(len(ring), ties)
        for place, (space, following) in enumerate(pairwise([*ring, ring[0]])):
            angle = angles[space] = first + place * step
            placement.put(space, _polar_point(radii[number], angle))
            bend = tuple(_polar_point(radii[number], angle + step * n / _BEND_POINTS) for n in range(1, _BEND_POINTS))
            placement.bends |= {(space, following): bend, (following, space): bend[::-1]}
    return placement


def _best_rotation(count: int, ties: list[tuple[int, float]]) -> tuple[float, float]:
    """The angle of a ring's first space, and the step between spaces, that best align its spokes (a circular mean).

    Each of `ties` is an index in the ring and the angle at which that space should stand.
    """
    pulls = {
        step: sum((cmath.rect(1, angle - place * step) for place, angle in ties), 0j)
        for step in (math.tau / count, -math.tau / count)
    }
    step = max(pulls, key=lambda each: round(abs(pulls[each]), 6))
    return cmath.phase(pulls[step]), step


def _polar_point(radius: float, angle: float) -> Point:
    return radius * math.sin(angle), -radius * math.cos(angle)
