"""The canvas: a display list of shapes, strokes and text, painted in order. Lengths are in points; y runs down."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from .palette import INK
from .text_metrics import text_width, wrap

Point = tuple[float, float]
PrimitiveKind = Literal["circle", "square", "rounded", "hexagon", "star", "diamond", "triangle", "house"]

LINE_HEIGHT = 1.3


@dataclass(frozen=True)
class Primitive:
    """A filled or outlined shape. Several fills divide a circle into wedges, by `shares` or evenly, and a square into
    stripes.
    """

    form: PrimitiveKind
    x: float
    y: float
    width: float
    height: float
    fills: tuple[str, ...] = ()
    line: str = ""
    pen: float = 1
    shares: tuple[float, ...] = ()
    id: str = ""
    tooltip: str = ""


@dataclass(frozen=True)
class Text:
    """One line, with `y` at its middle."""

    text: str
    x: float
    y: float
    size: float
    colour: str = INK
    bold: bool = False
    align: Literal["left", "centre"] = "centre"


@dataclass(frozen=True)
class Stroke:
    """A cubic Bézier spline, with an arrowhead from its end to `tip`. `ends` are the ids of the shapes it links."""

    points: tuple[Point, ...]
    colour: str
    pen: float
    tip: Point | None = None
    dashed: bool = False
    ends: tuple[str, str] | None = None
    id: str = ""


@dataclass(frozen=True)
class Illustration:
    """Emoji, or else a PNG in base64, in a square. `fallback` is painted by a format that cannot show it."""

    text: str
    png: str
    x: float
    y: float
    size: float
    fallback: tuple[CanvasItem, ...]


CanvasItem = Primitive | Text | Stroke | Illustration


@dataclass
class Canvas:
    """A display list with its size. Canvases are composed by copying one into another."""

    width: float = 0
    height: float = 0
    items: list[CanvasItem] = field(default_factory=list)

    def add(self, *items: CanvasItem) -> None:
        self.items += items

    def put(self, other: Canvas, x: float, y: float, scale: float = 1) -> None:
        """Paint another figure with its top left corner at a point, and grow to hold it."""
        self.items += (_transform(item, x, y, scale) for item in other.items)
        self.width = max(self.width, x + other.width * scale)
        self.height = max(self.height, y + other.height * scale)

    def append(self, other: Canvas, gap: float = 0, x: float = 0) -> None:
        """Paint another figure below this one, unless it is empty."""
        if other.items:
            self.put(other, x, self.height + (gap if self.items else 0))


def disc(x: float, y: float, radius: float, fill: str, line: str = "", pen: float = 1) -> Primitive:
    return Primitive("circle", x, y, 2 * radius, 2 * radius, (fill,) if fill else (), line, pen)


def polyline(corners: Sequence[Point]) -> tuple[Point, ...]:
    """The control points of a stroke that runs straight from corner to corner."""
    return (corners[0], *(point for a, b in pairwise(corners) for point in (a, b, b)))


def smooth_curve(points: Sequence[Point]) -> tuple[Point, ...]:
    """The control points of a Catmull-Rom spline through some points, with tangents scaled to each chord."""

    def handle(index: int, length: float) -> Point:
        before, at, after = points[max(0, index - 1)], points[index], points[min(len(points) - 1, index + 1)]
        reach = length / 3 / max(math.dist(before, after), 1e-9)
        return at[0] + (after[0] - before[0]) * reach, at[1] + (after[1] - before[1]) * reach

    controls = [points[0]]
    for index, (a, b) in enumerate(pairwise(points)):
        controls += handle(index, math.dist(a, b)), handle(index + 1, -math.dist(a, b)), b
    return tuple(controls)


def paragraph(
    text: str, size: float, max_width: float, colour: str = INK, bold: bool = False, max_lines: int = 1000
) -> Canvas:
    lines = wrap(text, size, max_width, max_lines, bold)
    items: list[CanvasItem] = [
        Text(line, 0, (n + 0.5) * size * LINE_HEIGHT, size, colour, bold, "left") for n, line in enumerate(lines)
    ]
    return Canvas(
        max((text_width(line, size, bold) for line in lines), default=0), len(lines) * size * LINE_HEIGHT, items
    )


def stack(canvases: Iterable[Canvas], gap: float = 0) -> Canvas:
    """One canvas below another, skipping empty ones."""
    whole = Canvas()
    for canvas in canvases:
        whole.append(canvas, gap)
    return whole


def flow(canvases: Iterable[Canvas], max_width: float, gap: float, between_rows: float | None = None) -> Canvas:
    """Flow layout: canvases from left to right, wrapping to a new row at `max_width`."""
    whole, row = Canvas(), Canvas()
    down = gap if between_rows is None else between_rows
    for canvas in (each for each in canvases if each.items):
        if row.items and row.width + gap + canvas.width > max_width:
            whole.append(row, down)
            row = Canvas()
        row.put(canvas, row.width + gap if row.items else 0, 0)
    whole.append(row, down)
    return whole


def balance_columns(canvases: Sequence[Canvas], columns: int, step: float, gap: float) -> Canvas:
    """Canvases in order down columns of about equal height."""
    whole, column = Canvas(), Canvas()
    target = sum(canvas.height + gap for canvas in canvases) / columns
    done = 0
    for canvas in canvases:
        if column.items and done < columns - 1 and column.height + gap + canvas.height / 2 > target:
            whole.put(column, done * step, 0)
            column, done = Canvas(), done + 1
        column.append(canvas, gap)
    whole.put(column, done * step, 0)
    return whole


def _transform(item: CanvasItem, dx: float, dy: float, scale: float) -> CanvasItem:
    match item:
        case Primitive(x=x, y=y, width=width, height=height, pen=pen):
            x, y = dx + x * scale, dy + y * scale
            return replace(item, x=x, y=y, width=width * scale, height=height * scale, pen=pen * scale)
        case Text(x=x, y=y, size=size):
            return replace(item, x=dx + x * scale, y=dy + y * scale, size=size * scale)
        case Illustration(x=x, y=y, size=size):
            fallback = tuple(_transform(each, dx, dy, scale) for each in item.fallback)
            return replace(item, x=dx + x * scale, y=dy + y * scale, size=size * scale, fallback=fallback)
        case Stroke(points=points, tip=tip, pen=pen):
            moved = tuple((dx + x * scale, dy + y * scale) for x, y in points)
            return replace(item, points=moved, tip=tip and (dx + tip[0] * scale, dy + tip[1] * scale), pen=pen * scale)
