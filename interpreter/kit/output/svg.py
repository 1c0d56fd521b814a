"""Writes a figure as SVG, at its true size, in colour or with little ink."""

import base64
import html
import io
import math
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import assert_never

from ...diagrams.output.canvas import Illustration, Point, Primitive, Stroke, Text
from ...diagrams.output.illustrations import data_uri
from ...diagrams.output.palette import INK, PAPER, ROAD
from ...diagrams.output.text_metrics import fit_font_size, printable, text_width
from ...diagrams.paint.corridors import PRINTED_WALL, TILE_WALL
from .emoji import SIDE, emoji_files, emoji_markup
from .figure import CUT, Figure, Item, Path, Placed, arc, polar
from .fonts import FAMILIES, natural_width

SHADE = "#dddddd"  # A grey that is kept when ink is to be saved.

_CONDENSED = 0.9  # DejaVu Sans is wider than the Helvetica that text is measured in.
_LOW_INK_FILLS = {INK: "#000", SHADE: SHADE, PRINTED_WALL: "#bbb", TILE_WALL: "#bbb"}
_LOW_INK_LINES = {PAPER: PAPER, CUT: CUT, SHADE: SHADE, ROAD: SHADE}
# The corners of the shapes that Graphviz has, in a box from -1 to 1.
_CORNERS: dict[str, list[Point]] = {
    "diamond": [(0, -1), (1, 0), (0, 1), (-1, 0)],
    "triangle": [(0, -1), (1, 0.5), (-1, 0.5)],
    "house": [(0, -1), (1, -0.3), (1, 0.8), (-1, 0.8), (-1, -0.3)],
    "hexagon": [(0, -1), (1, -0.5), (1, 0.5), (0, 1), (-1, 0.5), (-1, -0.5)],
    "star": [polar((0, 0.1), 0.42 if corner % 2 else 1.08, corner / 10) for corner in range(10)],
}


class SvgWriter:
    """`letters` gathers every character that has been set in type."""

    def __init__(self, low_ink: bool) -> None:
        self.low_ink = low_ink
        self.letters: set[str] = set()
        self._definitions: dict[str, tuple[str, str]] = {}

    def write(self, figure: Figure) -> str:
        self._definitions = {}
        body = "\n".join(self._elements(figure.items))
        definitions = "".join(markup for _, markup in self._definitions.values())
        width, height = _number(figure.width), _number(figure.height)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}mm" '
            f'height="{height}mm" viewBox="0 0 {width} {height}" font-family="{",".join(FAMILIES)},Verdana,sans-serif" '
            f'stroke-linejoin="round">\n<defs>{definitions}</defs>\n{body}\n</svg>\n'
        )

    def _elements(self, items: Iterable[Item]) -> Iterator[str]:
        for item in items:
            match item:
                case Placed():
                    yield from self._placed(item)
                case Primitive():
                    yield from self._primitive(item)
                case Path():
                    tag, paint = "polygon" if item.fill else "polyline", self._paint(item.fill, item.line, item.pen)
                    dashes = ' stroke-dasharray="1.4 1"' * item.dashed
                    yield f'<{tag} points="{_points(item.points)}" {paint}{dashes}/>'
                case Stroke():
                    yield from self._stroke(item)
                case Text():
                    yield self._text(item)
                case Illustration():
                    yield from self._illustration(item)
                case _:
                    assert_never(item)

    def _define(self, tag: str, rest: str) -> str:
        """The id of an element that is written once, however often it is used."""
        name = f"d{len(self._definitions)}"
        return self._definitions.setdefault(rest, (name, f'<{tag} id="{name}"{rest}</{tag}>'))[0]

    def _placed(self, placed: Placed) -> Iterator[str]:
        move = f"translate({_number(placed.x)} {_number(placed.y)})"
        move += f" rotate({_number(placed.degrees)})" * bool(placed.degrees)
        move += f" scale({placed.scale:.6f})" * (placed.scale != 1)
        clip = ""
        if placed.clip:
            left, top, width, height = map(_number, placed.clip)
            name = self._define("clipPath", f'><rect x="{left}" y="{top}" width="{width}" height="{height}"/>')
            clip = f' clip-path="url(#{name})"'
        yield f'<g transform="{move}"{clip}>'
        yield from self._elements(placed.figure.items)
        yield "</g>"

    def _paint(self, fill: str, line: str = "", pen: float = 0) -> str:
        if self.low_ink:
            line = line and _LOW_INK_LINES.get(line, PAPER if line == fill != INK else "#000")
            fill = fill and _LOW_INK_FILLS.get(fill, PAPER)
        return f'fill="{fill or "none"}"' + f' stroke="{line}" stroke-width="{_number(pen)}"' * bool(line)

    def _primitive(self, shape: Primitive) -> Iterator[str]:
        x, y, across, down = shape.x, shape.y, shape.width / 2, shape.height / 2
        if shape.form == "circle":
            outline = f'ellipse cx="{_number(x)}" cy="{_number(y)}" rx="{_number(across)}" ry="{_number(down)}"'
        elif shape.form in ("square", "rounded"):
            outline = f'rect x="{_number(x - across)}" y="{_number(y - down)}" width="{_number(2 * across)}"'
            outline += f' height="{_number(2 * down)}"'
            outline += f' rx="{_number(min(across, down) / 4)}"' * (shape.form == "rounded")
        else:
            outline = f'polygon points="{_points((x + a * across, y + b * down) for a, b in _CORNERS[shape.form])}"'
        if len(shape.fills) < 2:
            yield f"<{outline} {self._paint(''.join(shape.fills), shape.line, shape.pen)}/>"
            return
        edges = [0, *accumulate(shape.shares or [1 / len(shape.fills)] * len(shape.fills))]
        yield f'<g clip-path="url(#{self._define("clipPath", f"><{outline}/>")})">'
        for fill, (start, end) in zip(shape.fills, pairwise(edges), strict=True):
            wedge = [(x, y), *arc((x, y), 2 * max(across, down), start, end)]
            yield f'<polygon points="{_points(wedge)}" {self._paint(fill)}/>'
        yield f"</g><{outline} {self._paint('', shape.line, shape.pen)}/>"

    def _stroke(self, stroke: Stroke) -> Iterator[str]:
        way = f"M{_points(stroke.points[:1])} C{_points(stroke.points[1:])}"
        dashes = f' stroke-dasharray="{_number(3 * stroke.pen)} {_number(2 * stroke.pen)}"' * stroke.dashed
        yield f'<path d="{way}" {self._paint("", stroke.colour, stroke.pen)}{dashes}/>'
        if stroke.tip:
            (x, y), tip = stroke.points[-1], stroke.tip
            dx, dy = 0.35 * (tip[0] - x), 0.35 * (tip[1] - y)
            paint = self._paint(INK if self.low_ink else stroke.colour, stroke.colour, stroke.pen)
            yield f'<polygon points="{_points([(x - dy, y + dx), tip, (x + dy, y - dx)])}" {paint}/>'

    def _text(self, text: Text) -> str:
        words = printable(text.text)
        self.letters.update(words)
        natural = natural_width(words, text.bold)
        squeeze = min(_CONDENSED, text_width(words, 1, text.bold) / natural) if natural and len(words) > 1 else 1
        # Set at size 10 and scaled, since some viewers round small type.
        scale = text.size / 10
        place = f"matrix({scale * squeeze:.4f} 0 0 {scale:.4f} {_number(text.x)} {_number(text.y + 0.36 * text.size)})"
        style = ' font-weight="bold"' * text.bold + ' text-anchor="middle"' * (text.align == "centre")
        colour = "#000" if self.low_ink else text.colour
        return f'<text transform="{place}" font-size="10" fill="{colour}"{style}>{html.escape(words)}</text>'

    def _illustration(self, picture: Illustration) -> Iterator[str]:
        if picture.png:
            png = _in_grey(picture.png) if self.low_ink else picture.png
            names = [self._define("image", f' width="{SIDE}" height="{SIDE}" xlink:href="{data_uri(png)}">')]
        else:
            names = [self._define("g", f">{emoji_markup(file, self.low_ink)}") for file in emoji_files(picture.text)]
        if not names:
            size = fit_font_size(picture.text, 0.9 * picture.size, picture.size)
            yield self._text(Text(picture.text, picture.x, picture.y, size))
        for place, name in enumerate(names):
            # OpenMoji leaves a wide border round each drawing.
            side = picture.size / len(names) * (1 if picture.png else 1.12)
            x, y = picture.x + (place - len(names) / 2) * side, picture.y - side / 2
            move = f"translate({_number(x)} {_number(y)}) scale({side / SIDE:.5f})"
            yield f'<use xlink:href="#{name}" transform="{move}"/>'


def _in_grey(png: str) -> str:
    from PIL import Image  # Imported here to save start-up time.

    Image.open(io.BytesIO(base64.b64decode(png))).convert("LA").save(grey := io.BytesIO(), "PNG")
    return base64.b64encode(grey.getvalue()).decode()


def _number(value: float) -> str:
    assert math.isfinite(value)
    return f"{value:.3f}".rstrip("0").rstrip(".")


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in points)
