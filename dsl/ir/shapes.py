"""Shapes that cover several spaces of a grid, and the ways that they can lie."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from .base import Node

Cells = tuple[tuple[int, int], ...]  # (row, column) from 0 at the top left of the bounding box, in reading order.


class Orientation(NamedTuple):
    """A shape after being flipped left to right, or not, and then given some quarter turns clockwise."""

    word: int
    is_flipped: bool
    turns: int
    cells: Cells


class Shape(Node):
    """`word` is its name, and `cells` are as its picture shows them."""

    word: int
    cells: Cells

    def orientations(self) -> list[Orientation]:
        """Each different way that it can lie, once: without flipping if that can be done, and in the fewest turns."""
        found: dict[Cells, Orientation] = {}
        for is_flipped in (False, True):
            cells = at_origin((row, -column if is_flipped else column) for row, column in self.cells)
            for turns in range(4):
                found.setdefault(cells, Orientation(self.word, is_flipped, turns, cells))
                cells = at_origin((column, -row) for row, column in cells)
        return list(found.values())


def at_origin(cells: Iterable[tuple[int, int]]) -> Cells:
    """The same cells, slid so that their bounding box starts at (0, 0)."""
    ordered = sorted(cells)
    top, left = ordered[0][0], min(column for _, column in ordered)
    return tuple((row - top, column - left) for row, column in ordered)


def sketch(cells: Cells, filled: str = "■", blank: str = "·") -> list[str]:
    """The rows of a shape's picture."""
    height, width = (max(each) + 1 for each in zip(*cells, strict=True))
    return ["".join(filled if (row, column) in cells else blank for column in range(width)) for row in range(height)]
