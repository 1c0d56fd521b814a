"""Collision-free placement of spaces, using a spatial hash: no two centres end up closer than one unit."""

import math
from collections.abc import Iterator, Mapping
from itertools import count

from .links import Pair

Point = tuple[float, float]

_MIN_DISTANCE = 0.98


class Placement:
    """The centres of some spaces, and the points that the curved links between them pass through."""

    def __init__(self, points: Mapping[int, Point] | None = None) -> None:
        self.points: dict[int, Point] = {}
        self.bends: dict[Pair, tuple[Point, ...]] = {}
        self._cells: dict[Pair, list[int]] = {}
        for space, point in (points or {}).items():
            self.put(space, point)

    def put(self, space: int, wanted_point: Point) -> None:
        """Place a space at a point or, if that is taken, at the nearest free point a whole number of units away."""
        x, y = self.points[space] = next(point for point in _candidates_around(wanted_point) if self.is_free(point))
        self._cells.setdefault((math.floor(x), math.floor(y)), []).append(space)

    def is_free(self, point: Point) -> bool:
        return not any(self.near(point, _MIN_DISTANCE))

    def near(self, point: Point, reach: float) -> Iterator[tuple[int, float]]:
        """The spaces within reach of a point, each with its distance."""
        x, y = point
        for column in range(math.floor(x - reach), math.floor(x + reach) + 1):
            for row in range(math.floor(y - reach), math.floor(y + reach) + 1):
                for space in self._cells.get((column, row), ()):
                    if (distance := math.dist(point, self.points[space])) < reach:
                        yield space, distance


def _candidates_around(point: Point) -> Iterator[Point]:
    """The point itself, then the lattice points on ever larger squares around it."""
    yield point
    for reach in count(1):
        sides = range(-reach, reach + 1)
        rim = {step for along in sides for edge in (-reach, reach) for step in ((along, edge), (edge, along))}
        for across, down in sorted(rim, key=lambda step: (math.hypot(*step), step)):
            yield point[0] + across, point[1] + down
