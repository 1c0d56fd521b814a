"""Paints the lines of a grid whose spaces are the crossings."""

from collections.abc import Iterator, Sequence

from ..layout.board_layout import PlacedSpace
from ..output.canvas import Stroke, polyline
from ..output.palette import INK
from .styles import Stylesheet


def paint_lines(styles: Stylesheet, spots: Sequence[PlacedSpace]) -> Iterator[Stroke]:
    """A line from each crossing to the next one along each axis of its grid."""
    for area in (each for each in styles.rules.board.areas if each.columns):
        cells = {
            divmod(n, area.columns): cell
            for n, cell in enumerate(area.cells)
            if cell is not None and styles.hint("shape", cell) == "crossing"
        }
        for (row, column), cell in cells.items():
            for down, right in [(0, 1), (1, 0), *[(1, -1)] * (area.shape == "hex")]:
                if (other := cells.get((row + down, column + right))) is not None:
                    yield Stroke(polyline([(spots[n].x, spots[n].y) for n in (cell, other)]), INK, 1.2)
