"""Sizes of paper, and the ruler that shows whether a page was printed at its true size."""

from dataclasses import replace
from typing import Literal, NamedTuple

from .canvas import Canvas, Stroke, Text, polyline
from .palette import INK
from .picture import Picture

PaperName = Literal["a4", "letter"]

POINTS_PER_MM = 72 / 25.4
MARGIN = 8  # In millimetres. Most home printers need between 3 and 6.4.
FOOT = 7  # The height of the strip inside the bottom margin that holds the ruler.
RULER = 50


class Paper(NamedTuple):
    """Upright, in millimetres."""

    width: float
    height: float

    @property
    def room(self) -> tuple[float, float]:
        """What is left within the margins and above the ruler."""
        return self.width - 2 * MARGIN, self.height - 2 * MARGIN - FOOT


PAPERS: dict[str, Paper] = {"a4": Paper(210, 297), "letter": Paper(215.9, 279.4)}


def paint_ruler() -> Canvas:
    """In millimetres, and as high as the foot of a page."""
    base = FOOT - 0.2
    ruler = Canvas(RULER + 46, FOOT, [Stroke(polyline([(0, base), (RULER, base)]), INK, 0.2)])
    ruler.add(*(Stroke(polyline([(x, base), (x, base - (1.5 if x % 10 else 3))]), INK, 0.2) for x in range(0, 51, 5)))
    ruler.add(Text(f"{RULER} mm when printed at actual size", RULER + 2, base - 1.4, 2.5, align="left"))
    return ruler


def fit_on_paper(picture: Picture, paper: Paper) -> Picture:
    """A whole page, with a picture at its top, shrunk if it must be, and the ruler at its foot."""
    width, height = (side * POINTS_PER_MM for side in paper.room)
    canvas, edge = picture._canvas, MARGIN * POINTS_PER_MM
    scale = min(width / canvas.width, height / canvas.height, 1)
    left = edge + (width - canvas.width * scale) / 2
    page_width, page_height = (round(side * POINTS_PER_MM) for side in paper)  # Graphviz writes whole points.
    page = Canvas(page_width, page_height)
    page.put(canvas, left, edge, scale)
    page.put(paint_ruler(), edge, edge + height, POINTS_PER_MM)
    spaces = (replace(x, x=left + x.x * scale, y=edge + x.y * scale, radius=x.radius * scale) for x in picture.spaces)
    return Picture(picture.title, page, tuple(spaces), _is_whole_page=True)
