"""A figure: shapes, strokes and text at fixed places, painted in order. Lengths are points, and y runs down."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from ..layout.placement import Point
from .palette import INK
from .text import width_of, wrapped

Form = Literal["circle", "square", "rounded", "hexagon", "star", "diamond", "triangle", "house"]

LEADING = 1.3


@dataclass(frozen=True)
class Shape:
    """Several fills share a circle as wedges, by `shares` or evenly, and a square as stripes."""

    form: Form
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
    """A chain of cubic curves, with an arrowhead from its end to `tip`. `ends` are the ids of shapes that it links."""

    points: tuple[Point, ...]
    colour: str
    pen: float
    tip: Point | None = None
    dashed: bool = False
    ends: tuple[str, str] | None = None
    id: str = ""


Item = Shape | Text | Stroke


@dataclass
class Figure:
    width: float = 0
    height: float = 0
    items: list[Item] = field(default_factory=list)

    def add(self, *items: Item) -> None:
        self.items += items

    def put(self, other: Figure, x: float, y: float, scale: float = 1) -> None:
        """Paint another figure with its top left corner at a point, and grow to hold it."""
        self.items += (_moved(item, x, y, scale) for item in other.items)
        self.width = max(self.width, x + other.width * scale)
        self.height = max(self.height, y + other.height * scale)

    def append(self, other: Figure, gap: float = 0, x: float = 0) -> None:
        """Paint another figure below this one, unless it is empty."""
        if other.items:
            self.put(other, x, self.height + (gap if self.items else 0))


def disc(x: float, y: float, radius: float, fill: str, line: str = "", pen: float = 1) -> Shape:
    return Shape("circle", x, y, 2 * radius, 2 * radius, (fill,) if fill else (), line, pen)


def straight(corners: Sequence[Point]) -> tuple[Point, ...]:
    """The control points of a stroke that runs straight from corner to corner."""
    return (corners[0], *(point for a, b in pairwise(corners) for point in (a, b, b)))


def paragraph(text: str, size: float, room: float, colour: str = INK, bold: bool = False, most: int = 1000) -> Figure:
    lines = wrapped(text, size, room, most, bold)
    items: list[Item] = [
        Text(line, 0, (n + 0.5) * size * LEADING, size, colour, bold, "left") for n, line in enumerate(lines)
    ]
    return Figure(max((width_of(line, size, bold) for line in lines), default=0), len(lines) * size * LEADING, items)


def stacked(figures: Iterable[Figure], gap: float = 0) -> Figure:
    whole = Figure()
    for figure in figures:
        whole.append(figure, gap)
    return whole


def flowed(figures: Iterable[Figure], room: float, gap: float, between_rows: float | None = None) -> Figure:
    """Figures side by side like words, starting a new row when there is no room."""
    whole, row = Figure(), Figure()
    down = gap if between_rows is None else between_rows
    for figure in (each for each in figures if each.items):
        if row.items and row.width + gap + figure.width > room:
            whole.append(row, down)
            row = Figure()
        row.put(figure, row.width + gap if row.items else 0, 0)
    whole.append(row, down)
    return whole


def in_columns(figures: Sequence[Figure], columns: int, step: float, gap: float) -> Figure:
    """Figures in order down columns of about one height."""
    whole, column = Figure(), Figure()
    target = sum(figure.height + gap for figure in figures) / columns
    done = 0
    for figure in figures:
        if column.items and done < columns - 1 and column.height + gap + figure.height / 2 > target:
            whole.put(column, done * step, 0)
            column, done = Figure(), done + 1
        column.append(figure, gap)
    whole.put(column, done * step, 0)
    return whole


def _moved(item: Item, dx: float, dy: float, scale: float) -> Item:
    match item:
        case Shape(x=x, y=y, width=width, height=height, pen=pen):
            x, y = dx + x * scale, dy + y * scale
            return replace(item, x=x, y=y, width=width * scale, height=height * scale, pen=pen * scale)
        case Text(x=x, y=y, size=size):
            return replace(item, x=dx + x * scale, y=dy + y * scale, size=size * scale)
        case Stroke(points=points, tip=tip, pen=pen):
            moved = tuple((dx + x * scale, dy + y * scale) for x, y in points)
            return replace(item, points=moved, tip=tip and (dx + tip[0] * scale, dy + tip[1] * scale), pen=pen * scale)
