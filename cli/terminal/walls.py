"""Draws closed and owned links in the gaps between the spaces of a board of characters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulesrun.dsl import ir
from rulesrun.interpreter.session.scene import LinkStyle

Point = tuple[int, int]  # Row and column.


class LinkPlaces(NamedTuple):
    """The characters that show a link when it is closed, and when it is owned and open."""

    wall: dict[Point, str]
    road: dict[Point, str]


def link_places(link: ir.Link, corners: Sequence[Point], width: int, height: int, path: dict[Point, str]) -> LinkPlaces:
    """`corners` are the top left ones of the spaces, and `path` is the line that is drawn for the link, if any."""
    row, column = corners[link.first]
    if link.side in ("east", "west"):
        wall = {(row + down, column + width if link.side == "east" else column - 1): "┃" for down in range(height)}
    elif link.side:
        span = range(width) if link.side in ("north", "south") else range(width // 2)
        start = column + (width - width // 2) * link.side.endswith("east")
        wall = {(row + height if "south" in link.side else row - 1, start + across): "━" for across in span}
    elif path:
        return LinkPlaces({list(path)[len(path) // 2]: "╳"}, dict.fromkeys(path, "•"))
    else:
        to_row, to_column = corners[link.ends[-1]]
        wall = {((row + to_row + height - 1) // 2, (column + to_column + width - 1) // 2): "╳"}
    return LinkPlaces(wall, {list(wall)[len(wall) // 2]: "•"})


def wall_characters(places: Sequence[LinkPlaces], links: Mapping[int, LinkStyle]) -> dict[Point, tuple[str, str]]:
    """Each character to draw, with its style."""
    return {
        place: (sign, f"bold {link.colour}" if link.seat else "bold")
        for index, link in links.items()
        for place, sign in (places[index].wall if link.is_closed else places[index].road).items()
    }
