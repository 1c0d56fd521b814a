"""One side of a sheet of paper: its body, inside the margins, and a foot with the ruler and the page's number."""

from dataclasses import dataclass

from ...diagrams.output.canvas import Text
from ...diagrams.output.palette import MUTED_INK
from ...diagrams.output.paper import FOOT, MARGIN, Paper, paint_ruler
from ...diagrams.output.text_metrics import text_width, truncate
from ..output.figure import Figure


@dataclass(frozen=True)
class Sheet:
    """`groups` has the indices of the groups of parts that are on it."""

    caption: str
    body: Figure
    groups: tuple[int, ...] = ()
    is_board: bool = False


def paint_page(sheet: Sheet, paper: Paper, title: str, number: int, count: int) -> Figure:
    page, ruler = Figure(*paper), paint_ruler()
    page.put(sheet.body, MARGIN, MARGIN)
    page.put(Figure.of(ruler), MARGIN, paper.height - MARGIN - FOOT)
    room = paper.room[0] - ruler.width - 22
    caption = truncate(sheet.caption, 2.5, 0.6 * room)
    text = f"{truncate(title, 2.5, room - text_width(caption, 2.5))} · {caption} · {number} of {count}"
    left = paper.width - MARGIN - text_width(text, 2.5)
    page.add(Text(text, left, paper.height - MARGIN - 1.6, 2.5, MUTED_INK, align="left"))
    return page
