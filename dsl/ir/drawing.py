"""Hints for diagrams. Nothing here changes play."""

from __future__ import annotations

import re
from typing import Literal

from .base import Model, Node
from .values import Things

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
SHAPES = ("circle", "square", "dots", "crossing")
PATTERNS = ("chequered", "lettered")
IMAGE_PREFIX = "image/number-"  # No emoji hint can start so, since it reads as a path.

Aspect = Literal["colour", "label", "note", "symbol", "shape", "picture", "pattern"]


def is_image_path(picture: str) -> bool:
    """Whether a picture names a file, as opposed to being emoji or other characters to print."""
    return re.search(r"[./\\][^./\\]*[A-Za-z]", picture) is not None


class Hint(Node):
    """One aspect of how something looks. A later hint overrules an earlier one.

    `target` is the index of a space, or the name of a word, a route, a kind of piece or card, a counter, a die, a
    wheel, or (for a label or a pattern) an area. It may also be a word and what has that word, as in `purple tile`.
    A colour is `#rrggbb`. A symbol is one of SYMBOLS, else text to print, and empty for none. A picture is emoji, or
    the key of one of the drawing's images, and empty for none.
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


class Image(Model):
    """A picture from a file. Whatever that was, it is now a small PNG, in base64. Its key starts with IMAGE_PREFIX."""

    key: str
    png: str


class Puzzle(Node):
    """A counter that is drawn as a puzzle of so many pieces, of which its value says how many are turned over."""

    counter: str
    pieces: int


class Highlight(Node):
    """Spaces to be marked for the player whose turn it is. Others see the marks too only if `is_public`."""

    spaces: Things
    caption: str
    is_public: bool = False


class Ending(Node):
    """A picture and a sentence for the end of a game that somebody has won."""

    picture: str
    words: str


class Drawing(Model):
    """What a file's `drawing` block asks for. `width` is the spaces in a row, and 0 leaves it to the page."""

    hints: tuple[Hint, ...] = ()
    positions: tuple[Position, ...] = ()
    width: int = 0
    unused: tuple[Unused, ...] = ()
    images: tuple[Image, ...] = ()
    puzzles: tuple[Puzzle, ...] = ()
    highlights: tuple[Highlight, ...] = ()
    ending: Ending | None = None

    def has_pattern(self, grid: str, pattern: str) -> bool:
        """Patterns add up: a later one overrules no other."""
        return any((hint.aspect, hint.target, hint.value) == ("pattern", grid, pattern) for hint in self.hints)

    def hint_for(self, aspect: Aspect, word: str, kind: str = "") -> str | None:
        """The hint for a word, if there is one. One for that word of this kind, as in `purple tile`, comes first."""
        for target in (f"{word} {kind}", word) if kind else (word,):
            for hint in reversed(self.hints):
                if hint.aspect == aspect and hint.target == target:
                    return hint.value
        return None


def column_letters(column: int) -> str:
    """What a lettered grid calls a column, which counts from 1. As in a spreadsheet, `aa` follows `z`."""
    before, last = divmod(column - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("a") + last)
