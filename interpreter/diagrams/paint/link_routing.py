"""Routes and paints links: the track as a road with small arrows, and jumps as arcs that avoid other spaces."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..layout.board_layout import BoardLayout, PlacedSpace
from ..layout.links import Link
from ..layout.placement import Placement, Point
from ..output.canvas import Stroke, smooth_curve
from ..output.palette import OUTLINE, ROAD, categorical_colour
from .styles import Stylesheet

# Candidate bulges of an arc, as fractions of its length. The first of the cheapest wins.
_BULGES = (0.12, -0.12, 0.0, 0.22, -0.22, 0.32, -0.32, 0.42, -0.42)
_ARC_SEGMENTS = 24


def space_id(space: int) -> str:
    """The id of a space in SVG and DOT, from its index in the board."""
    return f"space-{space}"


def route_colours(styles: Stylesheet, links: Sequence[Link]) -> dict[str, str]:
    """A colour for each route that has jumps."""
    jumping = {link.routes[0] for link in links if link.is_jump}
    names = [route.name for route in styles.rules.routes if route.name in jumping]
    return {name: styles.colour(name) or categorical_colour(place) for place, name in enumerate(names)}


class LinkRouter:
    """Chooses a polyline for each link, greedily, from a few candidate arcs. `pitch` is the points in a layout unit."""

    def __init__(self, layout: BoardLayout, pitch: float) -> None:
        self.layout = layout
        self.pitch = pitch
        self._placement = Placement({index: (spot.x, spot.y) for index, spot in enumerate(layout.spots)})
        self._jump_ends = {end for link in layout.links if link.is_jump for end in (link.start, link.end)}
        self._used_cells: set[tuple[int, int]] = set()
        self.polylines = {link: self.route(link) for link in layout.links}
        self._arcs = {
            link for link, points in self.polylines.items() if link.is_jump or self._passes_over(link, points)
        }

    def _passes_over(self, link: Link, points: list[Point]) -> bool:
        return any(
            space not in (link.start, link.end) for at in points[1:-1] for space, _ in self._placement.near(at, 0.5)
        )

    def route(self, link: Link) -> list[Point]:
        """A link's polyline from centre to centre, in layout units."""
        a, b = (self._placement.points[space] for space in (link.start, link.end))
        if link.start == link.end:
            angles = (math.tau * step / _ARC_SEGMENTS for step in range(_ARC_SEGMENTS + 1))
            return [
                (a[0] + 0.2 * (1 - math.cos(t) + math.sin(t)), a[1] - 0.2 * (1 - math.cos(t) - math.sin(t)))
                for t in angles
            ]
        if not link.is_jump:
            bend = (
                self.layout.bends.get((link.start, link.end)) or self.layout.bends.get((link.end, link.start), ())[::-1]
            )
            if bend or math.dist(a, b) < 1.5:
                return [a, *bend, b]
        # On a crowded board nothing is gained by searching, and it takes long.
        bulges = _BULGES if len(self.layout.links) < 2 * len(self.layout.spots) + 50 else _BULGES[:1]
        points = min(
            (_arc(a, b, bulge) for bulge in (bulges if link.is_jump else (0.0, *bulges))),
            key=lambda arc: self._cost(link, arc),
        )
        self._used_cells.update(map(_grid_cell, points))
        return points

    def _cost(self, link: Link, points: list[Point]) -> float:
        cost = 0.0
        for x, y in points:
            near = self._placement.near((x, y), 0.6)
            for space, gap in near:
                # An arc over the end of another would seem to belong there.
                if space not in (link.start, link.end) and (gap < 0.35 or space in self._jump_ends or not link.is_jump):
                    cost += (1 - gap) * (3 if space in self._jump_ends else 1)
            cost += 0.7 * (link.is_jump and _grid_cell((x, y)) in self._used_cells)
            cost += 100 * (not 0.1 < x < self.layout.width - 0.1 or not 0.1 < y < self.layout.height - 0.1)
        return cost

    def is_arc(self, link: Link) -> bool:
        """Whether a link is drawn over the board, with no road."""
        return link in self._arcs

    def crossed_spaces(self) -> set[int]:
        """The spaces that an arc passes over, leaves or reaches."""
        points = (point for link in self._arcs for point in self.polylines[link])
        return {space for point in points for space, _ in self._placement.near(point, 0.55)}

    def roads(self) -> Iterator[Stroke]:
        # Where many roads meet, wide ones would run together.
        pairs = {frozenset((link.start, link.end)) for link in self.polylines if not link.is_jump}
        width = 0.2 if len(pairs) > 1.35 * len(self.layout.spots) else 0.42
        for link, points in self.polylines.items():
            if link not in self._arcs and (
                link.start < link.end or Link(link.end, link.start, link.routes) not in self.polylines
            ):
                yield Stroke(self._curve(points), ROAD, width * self.pitch)

    def arrow(self, link: Link, colour: str = OUTLINE, dashed: bool = False, has_head: bool = True) -> Stroke:
        start, end = self.layout.spots[link.start], self.layout.spots[link.end]
        whole = self.polylines.get(link) or self.route(link)
        # Where spaces touch, an arrow needs to reach into them to be seen. A jump does so to show where it ends.
        touching = math.dist(whole[0], whole[-1]) < start.radius + end.radius + 0.1
        is_arc = link.is_jump or link in self._arcs
        reach = 0.68 if is_arc else 0.75 if touching else 1
        points = _clip_start(_clip_start(whole, start, reach)[::-1], end, reach)[::-1]
        pen = self.pitch * (0.05 if is_arc else 0.022)
        head = min(0.2 if is_arc else 0.13, 0.8 * sum(math.dist(a, b) for a, b in pairwise(points)))
        name = "" if dashed else f"{'jump' if link.is_jump else 'link'}-{link.start}-{link.end}"
        ends = None if dashed else (space_id(link.start), space_id(link.end))
        if not (link.routes and has_head):
            return Stroke(self._curve(points), colour, pen, ends=ends, id=name)
        shaft = _clip_start(points[::-1], PlacedSpace(*points[-1], head, "circle"), 1)[::-1]
        tip = (points[-1][0] * self.pitch, points[-1][1] * self.pitch)
        return Stroke(self._curve(shaft), colour, pen, tip, dashed, ends, name)

    def _curve(self, points: list[Point]) -> tuple[Point, ...]:
        is_straight = sum(math.dist(a, b) for a, b in pairwise(points)) < math.dist(points[0], points[-1]) + 1e-6
        return smooth_curve(
            [(x * self.pitch, y * self.pitch) for x, y in ([points[0], points[-1]] if is_straight else points)]
        )


def _grid_cell(point: Point) -> tuple[int, int]:
    return round(point[0] * 3), round(point[1] * 3)


def _arc(a: Point, b: Point, bulge: float) -> list[Point]:
    dx, dy = b[0] - a[0], b[1] - a[1]
    shares = (step / _ARC_SEGMENTS for step in range(_ARC_SEGMENTS + 1))
    return [(a[0] + dx * t + dy * (out := 4 * bulge * t * (1 - t)), a[1] + dy * t - dx * out) for t in shares]


def _clip_start(points: list[Point], spot: PlacedSpace, reach: float) -> list[Point]:
    """A polyline that starts inside a space, cut where it reaches `reach` times the space's radius."""

    def depth(point: Point) -> float:
        dx, dy = abs(point[0] - spot.x), abs(point[1] - spot.y)
        return (max(dx, dy) if spot.outline == "square" else math.hypot(dx, dy)) - spot.radius * reach

    for place, (a, b) in enumerate(pairwise(points)):
        if depth(a) <= 0 < depth(b):
            share = depth(a) / (depth(a) - depth(b))
            return [(a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share), *points[place + 1 :]]
    return points
