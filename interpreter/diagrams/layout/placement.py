"""A patch of page on which spaces are set down, never closer than one unit."""

import math
from collections.abc import Iterator, Mapping
from itertools import count

from .links import Pair

Point = tuple[float, float]

_TOO_CLOSE = 0.98


class Floor:
    """Where some spaces stand, and the points through which the links between them curve."""

    def __init__(self, points: Mapping[int, Point] | None = None) -> None:
        self.points: dict[int, Point] = {}
        self.bends: dict[Pair, tuple[Point, ...]] = {}
        self._cells: dict[Pair, list[int]] = {}
        for space, point in (points or {}).items():
            self.put(space, point)

    def put(self, space: int, wish: Point) -> None:
        """Stand a space on the free spot nearest to the one wished for."""
        x, y = self.points[space] = next(point for point in _around(wish) if self.is_free(point))
        self._cells.setdefault((math.floor(x), math.floor(y)), []).append(space)

    def is_free(self, point: Point) -> bool:
        return not any(self.near(point, _TOO_CLOSE))

    def near(self, point: Point, reach: float) -> Iterator[tuple[int, float]]:
        """The spaces within reach of a point, each with its distance."""
        x, y = point
        for column in range(math.floor(x - reach), math.floor(x + reach) + 1):
            for row in range(math.floor(y - reach), math.floor(y + reach) + 1):
                for space in self._cells.get((column, row), ()):
                    if (distance := math.dist(point, self.points[space])) < reach:
                        yield space, distance


def _around(point: Point) -> Iterator[Point]:
    yield point
    for reach in count(1):
        sides = range(-reach, reach + 1)
        rim = {step for along in sides for edge in (-reach, reach) for step in ((along, edge), (edge, along))}
        for across, down in sorted(rim, key=lambda step: (math.hypot(*step), step)):
            yield point[0] + across, point[1] + down
