"""Paints links: the track as a road with small arrows, and jumps as arcs that keep clear of what they pass."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..layout.geometry import Layout, Spot
from ..layout.links import Link
from ..layout.placement import Floor, Point
from ..output.figure import Stroke, straight
from ..output.palette import EDGE, ROAD, strong
from .styles import Looks

_BOWS = (
    0.12,
    -0.12,
    0.0,
    0.22,
    -0.22,
    0.32,
    -0.32,
    0.42,
    -0.42,
)  # How far an arc may swing out, for each unit of its length.
_SAMPLES = 24


def space_id(space: int) -> str:
    """The id of a space in SVG and DOT, from its index in the board."""
    return f"space-{space}"


def route_colours(looks: Looks, links: Sequence[Link]) -> dict[str, str]:
    """A colour for each route that has jumps."""
    jumping = {link.routes[0] for link in links if link.is_jump}
    names = [route.name for route in looks.rules.routes if route.name in jumping]
    return {name: looks.colour(name) or strong(place) for place, name in enumerate(names)}


class Arrows:
    """The way that each link takes across the page, at `pitch` points to a unit."""

    def __init__(self, layout: Layout, pitch: float) -> None:
        self.layout = layout
        self.pitch = pitch
        self._floor = Floor({index: (spot.x, spot.y) for index, spot in enumerate(layout.spots)})
        self._ends = {end for link in layout.links if link.is_jump for end in (link.start, link.end)}
        self._used: set[tuple[int, int]] = set()
        self.ways = {link: self.way(link) for link in layout.links}
        self._flying = {link for link, way in self.ways.items() if link.is_jump or self._passes_over(link, way)}

    def _passes_over(self, link: Link, way: list[Point]) -> bool:
        return any(space not in (link.start, link.end) for at in way[1:-1] for space, _ in self._floor.near(at, 0.5))

    def way(self, link: Link) -> list[Point]:
        """From centre to centre, in units."""
        a, b = (self._floor.points[space] for space in (link.start, link.end))
        if link.start == link.end:
            angles = (math.tau * step / _SAMPLES for step in range(_SAMPLES + 1))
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
        bows = _BOWS if len(self.layout.links) < 2 * len(self.layout.spots) + 50 else _BOWS[:1]
        way = min(
            (_arc(a, b, bow) for bow in (bows if link.is_jump else (0.0, *bows))), key=lambda arc: self._cost(link, arc)
        )
        self._used.update(map(_cell, way))
        return way

    def _cost(self, link: Link, way: list[Point]) -> float:
        cost = 0.0
        for x, y in way:
            near = self._floor.near((x, y), 0.6)
            for space, gap in near:
                # An arc over the end of another would seem to belong there.
                if space not in (link.start, link.end) and (gap < 0.35 or space in self._ends or not link.is_jump):
                    cost += (1 - gap) * (3 if space in self._ends else 1)
            cost += 0.7 * (link.is_jump and _cell((x, y)) in self._used)
            cost += 100 * (not 0.1 < x < self.layout.width - 0.1 or not 0.1 < y < self.layout.height - 0.1)
        return cost

    def crossed(self) -> set[int]:
        """The spaces that an arc passes over, leaves or reaches."""
        points = (point for link in self._flying for point in self.ways[link])
        return {space for point in points for space, _ in self._floor.near(point, 0.55)}

    def roads(self) -> Iterator[Stroke]:
        for link, way in self.ways.items():
            if link not in self._flying and (
                link.start < link.end or Link(link.end, link.start, link.routes) not in self.ways
            ):
                yield Stroke(self._curve(way), ROAD, 0.42 * self.pitch)

    def arrow(self, link: Link, colour: str = EDGE, dashed: bool = False) -> Stroke:
        start, end = self.layout.spots[link.start], self.layout.spots[link.end]
        whole = self.ways.get(link) or self.way(link)
        # Where spaces touch, an arrow needs to reach into them to be seen. A jump does so to show where it ends.
        touching = math.dist(whole[0], whole[-1]) < start.radius + end.radius + 0.1
        flies = link.is_jump or link in self._flying
        reach = 0.68 if flies else 0.75 if touching else 1
        way = _outside(_outside(whole, start, reach)[::-1], end, reach)[::-1]
        pen = self.pitch * (0.05 if flies else 0.022)
        head = min(0.2 if flies else 0.13, 0.8 * sum(math.dist(a, b) for a, b in pairwise(way)))
        name = "" if dashed else f"{'jump' if link.is_jump else 'link'}-{link.start}-{link.end}"
        ends = None if dashed else (space_id(link.start), space_id(link.end))
        if not link.routes:
            return Stroke(self._curve(way), colour, pen, ends=ends, id=name)
        shaft = _outside(way[::-1], Spot(*way[-1], head, "circle"), 1)[::-1]
        tip = (way[-1][0] * self.pitch, way[-1][1] * self.pitch)
        return Stroke(self._curve(shaft), colour, pen, tip, dashed, ends, name)

    def _curve(self, way: list[Point]) -> tuple[Point, ...]:
        is_straight = sum(math.dist(a, b) for a, b in pairwise(way)) < math.dist(way[0], way[-1]) + 1e-6
        return straight([(x * self.pitch, y * self.pitch) for x, y in ([way[0], way[-1]] if is_straight else way)])


def _cell(point: Point) -> tuple[int, int]:
    return round(point[0] * 3), round(point[1] * 3)


def _arc(a: Point, b: Point, bow: float) -> list[Point]:
    dx, dy = b[0] - a[0], b[1] - a[1]
    shares = (step / _SAMPLES for step in range(_SAMPLES + 1))
    return [(a[0] + dx * t + dy * (out := 4 * bow * t * (1 - t)), a[1] + dy * t - dx * out) for t in shares]


def _outside(way: list[Point], spot: Spot, reach: float) -> list[Point]:
    """A way that starts in a space, from where it leaves some share of that space."""

    def depth(point: Point) -> float:
        dx, dy = abs(point[0] - spot.x), abs(point[1] - spot.y)
        return (max(dx, dy) if spot.outline == "square" else math.hypot(dx, dy)) - spot.radius * reach

    for place, (a, b) in enumerate(pairwise(way)):
        if depth(a) <= 0 < depth(b):
            share = depth(a) / (depth(a) - depth(b))
            return [(a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share), *way[place + 1 :]]
    return way
