"""A figure: a tree of things to paint, which can be turned and clipped. Lengths are in millimetres; y runs down."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...diagrams.output.canvas import Canvas, CanvasItem, Point, Primitive, Text
from ...diagrams.output.palette import INK, PAPER
from ...diagrams.output.text_metrics import fit_font_size, wrap

CUT = "#8c8c8c"
CUT_PEN = 0.15
LEADING = 1.22
_SMALLEST_TYPE = 1.5


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Path:
    """Straight lines through some points, which are closed if there is a fill."""

    points: tuple[Point, ...]
    line: str = INK
    pen: float = CUT_PEN
    fill: str = ""
    dashed: bool = False


@dataclass(frozen=True)
class Placed:
    """A figure with its origin at a point, turned clockwise about that point. `clip` is in the figure's own terms."""

    figure: Figure
    x: float
    y: float
    scale: float = 1
    degrees: float = 0
    clip: Box | None = None


Item = CanvasItem | Path | Placed


@dataclass
class Figure:
    width: float = 0
    height: float = 0
    items: list[Item] = field(default_factory=list)

    @classmethod
    def of(cls, canvas: Canvas, scale: float = 1) -> Figure:
        inner = cls(canvas.width, canvas.height, [*canvas.items])
        return cls(canvas.width * scale, canvas.height * scale, [Placed(inner, 0, 0, scale)])

    @classmethod
    def blank(cls, width: float, height: float) -> Figure:
        """White all over, since on a screen there is no paper behind it."""
        return cls(width, height, [rectangle(Box(0, 0, width, height), PAPER)])

    def add(self, *items: Item) -> None:
        self.items += items

    def put(self, other: Figure, x: float, y: float, scale: float = 1) -> None:
        self.items.append(Placed(other, x, y, scale))

    def turned(self, clockwise: bool = True) -> Figure:
        """On its side."""
        placed = Placed(self, self.height, 0, degrees=90) if clockwise else Placed(self, 0, self.width, degrees=-90)
        return Figure(self.height, self.width, [placed])


def rotated(items: Iterable[Item], at: Point, degrees: float) -> Placed:
    """Items that were painted about the origin, moved to a point and turned."""
    return Placed(Figure(items=[*items]), *at, degrees=degrees)


def rectangle(box: Box, fill: str = "", line: str = "", pen: float = CUT_PEN) -> Primitive:
    left, top, width, height = box
    return Primitive("square", left + width / 2, top + height / 2, width, height, (fill,) * bool(fill), line, pen)


def fold_line(start: Point, end: Point) -> Path:
    return Path((start, end), INK, 0.2, dashed=True)


def polar(centre: Point, radius: float, turn: float) -> Point:
    """The point some share of a turn clockwise from the top."""
    return centre[0] + radius * math.sin(math.tau * turn), centre[1] - radius * math.cos(math.tau * turn)


def arc(centre: Point, radius: float, start: float, end: float) -> list[Point]:
    steps = max(2, math.ceil(abs(end - start) * 180))
    return [polar(centre, radius, start + (end - start) * step / steps) for step in range(steps + 1)]


def fit_text(
    text: str, at: Point, width: float, height: float, size: float, colour: str = INK, bold: bool = True
) -> Iterator[Text]:
    """Text centred in a box. It wraps, then shrinks, and is cut short only when it would be too small to read."""
    if not text.split():
        return
    least = min(size, _SMALLEST_TYPE)
    size = max(least, min(height, *(fit_font_size(word, size, width * 0.999, bold) for word in text.split())))
    while size > least and len(wrap(text, size, width, bold=bold)) * size * LEADING > height + 0.25 * size:
        size = max(least, size * 0.93)
    lines = wrap(text, size, width, max(1, int(height / size / LEADING + 0.25)), bold)
    for place, line in enumerate(lines):
        yield Text(line, at[0], at[1] + (place - (len(lines) - 1) / 2) * size * LEADING, size, colour, bold)
