"""Where each link that the rules speak of is drawn: as a road from space to space, and as a wall across that road."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from rulesrun.dsl import ir

from .board_layout import BoardLayout, PlacedSpace
from .links import Link, Pair
from .placement import Point

_SQUARE_ANGLES = {"east": 0, "south": 90, "west": 180, "north": 270}
_HEX_ANGLES = {"east": 0, "southeast": 60, "southwest": 120, "west": 180, "northwest": 240, "northeast": 300}
_BARRIER = 0.3  # Half the length of a wall across a road.
_OVER_A_SIDE = 0.55  # Half the length of a road across a side. It passes the centres, so that a chain is unbroken.
_LANE = 0.2  # How far apart two links between the same spaces run.


class LinkShape(NamedTuple):
    """In the units of the layout. A side of a grid's space `is_side`, and is pointed at by its wall."""

    road: tuple[Point, ...]
    wall: tuple[Point, Point]
    is_side: bool

    @property
    def middle(self) -> Point:
        return _between(*self.wall, 0.5)


def shape_links(rules: ir.Rules, layout: BoardLayout, polylines: Mapping[Link, Sequence[Point]]) -> list[LinkShape]:
    """A shape for each of the board's links. `polylines` are the courses that the picture's roads take."""
    courses: dict[Pair, Sequence[Point]] = {}
    for drawn, points in polylines.items():
        courses[min(drawn.start, drawn.end), max(drawn.start, drawn.end)] = points
    hexes = {cell for area in rules.board.areas if area.shape == "hex" for cell in area.cells}
    lanes, taken = Counter(link.ends for link in rules.board.links), Counter[tuple[int, ...]]()
    shapes = []
    for link in rules.board.links:
        centres = [(layout.spots[end].x, layout.spots[end].y) for end in link.ends]
        if link.side:
            shapes.append(_side(centres[0], link.side, link.first in hexes))
        else:
            aside = _LANE * (taken[link.ends] - (lanes[link.ends] - 1) / 2)
            shapes.append(_road(courses.get((link.ends[0], link.ends[1]), centres), aside, layout, link))
            taken[link.ends] += 1
    return shapes


def _side(centre: Point, side: str, is_hex: bool) -> LinkShape:
    angle = math.radians((_HEX_ANGLES if is_hex else _SQUARE_ANGLES)[side])
    dx, dy, half = math.cos(angle), math.sin(angle), 0.5 / math.sqrt(3) if is_hex else 0.5
    x, y = centre[0] + dx / 2, centre[1] + dy / 2
    road = (x - dx * _OVER_A_SIDE, y - dy * _OVER_A_SIDE), (x + dx * _OVER_A_SIDE, y + dy * _OVER_A_SIDE)
    return LinkShape(road, ((x + dy * half, y - dx * half), (x - dy * half, y + dx * half)), True)


def _road(course: Sequence[Point], aside: float, layout: BoardLayout, link: ir.Link) -> LinkShape:
    """The part of a course that lies outside its two spaces."""
    samples = [_between(a, b, step / 24) for a, b in pairwise(course) for step in range(25)]
    ends = [layout.spots[end] for end in link.ends]
    outside = [at for at in samples if not any(_is_inside(at, end) for end in ends)]
    points = outside if len(outside) > 2 else samples[len(samples) // 2 - 2 : len(samples) // 2 + 3]
    length = math.dist(points[0], points[-1]) or 1
    dx, dy = (points[0][1] - points[-1][1]) / length, (points[-1][0] - points[0][0]) / length
    points = [(x + dx * aside, y + dy * aside) for x, y in points]
    x, y = points[len(points) // 2]
    wall = (x - dx * _BARRIER, y - dy * _BARRIER), (x + dx * _BARRIER, y + dy * _BARRIER)
    stride = len(points) if len(course) == 2 else max(1, len(points) // 8)
    return LinkShape((*points[:-1:stride], points[-1]), wall, False)


def _is_inside(point: Point, space: PlacedSpace) -> bool:
    dx, dy = abs(point[0] - space.x), abs(point[1] - space.y)
    return (max(dx, dy) if space.outline == "square" else math.hypot(dx, dy)) <= space.radius


def _between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share
