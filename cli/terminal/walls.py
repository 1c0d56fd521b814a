"""Draws closed and owned links in the gaps between the spaces of a board of characters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rulesrun.dsl import ir
from rulesrun.interpreter.session.scene import LinkStyle

Point = tuple[int, int]  # Row and column.


def link_places(link: ir.Link, corners: Sequence[Point], width: int, height: int) -> dict[Point, str]:
    """The characters of a link's wall, given the spaces' top left corners and their size."""
    row, column = corners[link.first]
    if link.side in ("east", "west"):
        return {(row + down, column + width if link.side == "east" else column - 1): "┃" for down in range(height)}
    if link.side:
        span = range(width) if link.side in ("north", "south") else range(width // 2)
        start = column + (width - width // 2) * link.side.endswith("east")
        return {(row + height if "south" in link.side else row - 1, start + across): "━" for across in span}
    to_row, to_column = corners[link.ends[-1]]
    return {((row + to_row + height - 1) // 2, (column + to_column + width - 1) // 2): "╳"}


def wall_characters(
    places: Sequence[Mapping[Point, str]], links: Mapping[int, LinkStyle]
) -> dict[Point, tuple[str, str]]:
    """Each character to draw, with its style. A link that is owned and open is a dot."""
    return {
        place: (sign if link.is_closed else "•", f"bold {link.colour}" if link.seat else "bold")
        for index, link in links.items()
        for place, sign in places[index].items()
    }
