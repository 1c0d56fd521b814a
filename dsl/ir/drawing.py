"""Hints for diagrams. Nothing here changes play."""

from __future__ import annotations

from typing import Literal

from .base import Model, Node

# Colours that print well and stay apart in lightness, by the names that make a mark a colour.
COLOURS = {
    "red": "#dc4a3d",
    "orange": "#f29132",
    "yellow": "#f7d23e",
    "green": "#48a35c",
    "blue": "#3f7fd0",
    "purple": "#8a55b8",
    "violet": "#a47ad6",
    "pink": "#f29cc0",
    "brown": "#96653f",
    "black": "#2b2b30",
    "white": "#ffffff",
    "grey": "#a3a5ab",
    "gray": "#a3a5ab",
    "gold": "#dcae2c",
    "silver": "#c9ccd3",
    "teal": "#23968f",
    "cyan": "#5cc9e0",
    "magenta": "#cf4aa8",
    "navy": "#2a3f7a",
    "beige": "#eadfc4",
}
SYMBOLS = ("star", "diamond", "triangle", "heart", "house", "ring", "cross", "flower", "square", "hexagon", "dot")
SHAPES = ("circle", "square")

Aspect = Literal["colour", "label", "note", "symbol", "shape"]


class Hint(Node):
    """One aspect of how something looks. A later hint overrules an earlier one.

    `target` is the index of a space, or the name of a word, a route, a kind of piece or card, or (for a label) an
    area. A colour is `#rrggbb`. A symbol is one of SYMBOLS, else text to print, and empty for none.
    """

    aspect: Aspect
    target: int | str
    value: str


class Position(Model):
    """Where a space stands, counted like the rows and columns of a grid."""

    space: int
    row: float
    column: float


class Unused(Node):
    """A hint about something that the game does not have: worth a warning, as a variant may have removed it."""

    message: str
    hint: str


class Drawing(Model):
    """What a file's `drawing` block asks for. `width` is the spaces in a row, and 0 leaves it to the page."""

    hints: tuple[Hint, ...] = ()
    positions: tuple[Position, ...] = ()
    width: int = 0
    unused: tuple[Unused, ...] = ()
