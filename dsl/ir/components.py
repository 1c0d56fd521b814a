"""A game's components: the board, pieces, cards, piles, counters, dice and wheels."""

from __future__ import annotations

from typing import Literal

from .base import Model, Node, Type
from .links import Link


class Option(Node):
    """An option with the value that it has in this game. Numbers have bounds, and words a list to choose from."""

    name: str
    value: bool | int | str
    default: bool | int | str
    bounds: tuple[int, int] | None = None
    words: tuple[str, ...] = ()


class Kind(Node):
    """A named set of words, as indices into the game's words."""

    name: str
    words: tuple[int, ...]


class Space(Node):
    """`name` is as a rule file would say it: `glade.2`, `grid.(4, 5)`. Marks index the game's words.

    Rows and columns count from 1 at the top left, and are 0 off a grid.
    """

    name: str
    marks: tuple[int, ...] = ()
    number: int | None = None
    row: int = 0
    column: int = 0
    word: int | None = None  # The name that a table gives it, which is also its first mark.


class Area(Node):
    """A path, a list of loose spaces, or a grid; its spaces are consecutive in the board, row by row.

    `cells` holds indices of spaces, with None for a gap in a picture. Off a grid, `first` is the index that names
    the first cell. In a hex grid each row lies half a space to the right of the row above.
    """

    name: str
    shape: Literal["path", "spaces", "grid", "hex"]
    cells: tuple[int | None, ...]
    first: int = 1
    columns: int = 0
    family: str = ""  # The declared name, if this is one seat's copy of an area `per player`.


Way = tuple[tuple[int, int], ...]


class Route(Node):
    """A named direction. For each seat it has ways, each a set of links (from, to) that is searched by itself.

    Built-in routes are those of the compass, and `clockwise` and `anticlockwise`, whose links join seats.
    """

    name: str
    ways: tuple[tuple[Way, ...], ...]
    built_in: bool = False
    joins: Literal["space", "player"] = "space"


class Board(Model):
    """`axes` are the ways along which lines run, one of each opposite pair: the grids' and the declared routes'.

    `links` is empty unless the rules speak of links as things. `leaps` are the ways that `then` made.
    """

    marks: tuple[int, ...] = ()
    spaces: tuple[Space, ...] = ()
    areas: tuple[Area, ...] = ()
    axes: tuple[Way, ...] = ()
    links: tuple[Link, ...] = ()
    leaps: tuple[Way, ...] = ()


class Pieces(Node):
    """A kind of piece: `copies` of each name (or of the one nameless piece), for each player or for nobody.

    A constant of this kind is an index into `names`, and exists only where that picks out one piece.
    Where the names have counts of their own, `copies_by_name` has each one's, and `copies` is the greatest.
    """

    name: str
    names: tuple[int, ...] = ()
    copies: int = 1
    per_player: bool = False
    copies_by_name: tuple[int, ...] = ()

    @property
    def counts(self) -> tuple[int, ...]:
        """How many there are of each name, or of the one nameless piece."""
        return self.copies_by_name or (self.copies,) * max(len(self.names), 1)

    @property
    def has_one_of_each(self) -> bool:
        return self.copies == 1 and not self.copies_by_name


class Face(Node):
    """`word` names the whole face: its one mark, or else a word made for it, such as `red 5`."""

    word: int
    marks: tuple[int, ...]
    number: int | None = None
    copies: int = 1
    named: bool = False  # A row of a table: `word` is its name, and its other marks come from its cells.


class Cards(Node):
    """A kind of card. No face is listed twice, and one may have no copies."""

    name: str
    faces: tuple[Face, ...]


Audience = Literal["all", "owner", "others", "nobody"]  # `others` are all but the owner.


class Pile(Node):
    """A pile of one kind of card, shared or one for each player.

    `pile factory x 5` and `pile stock per gem` declare a `family`: a pile for each `number`, or for each `word`.
    """

    name: str
    cards: str
    per_player: bool = False
    ordered: bool = False
    seen_by: Audience = "all"
    family: str = ""
    number: int = 0
    word: int | None = None


class Counter(Node):
    """Holds a number, a truth, a word, a player or a space; `per` is the type of its holders, None if it is shared.

    `counter tokens per gem` and `counter bet per hand` declare a `family`: a counter for each `word`, or each `pile`.
    One that `holds_one` piece or card is a truth for each of them, of which at most one is set.
    """

    name: str
    type: Type
    initial: int
    per: Type | None = None
    seen_by: Audience = "all"
    unspoken: bool = False  # Left out of stories and pictures.
    family: str = ""
    word: int | None = None
    pile: str = ""
    holds_one: bool = False


class Outcome(Node):
    """One side of a die, sector of a spinner or picture of a wheel: a number or a word's index for each column."""

    values: tuple[int, ...]
    weight: int = 1


class Spinner(Node):
    """A die or a spinner. No outcome is listed twice, and every weight is above 0.

    With `copies`, it is a handful of so many dice, which keep what they show.
    """

    name: str
    shape: Literal["die", "spinner"]
    columns: tuple[Type, ...]
    outcomes: tuple[Outcome, ...]
    copies: int | None = None


class Wheel(Node):
    """Its pictures in the order that they come up; it starts on the first."""

    name: str
    columns: tuple[Type, ...]
    pictures: tuple[Outcome, ...]
