"""What one seat, or the public, sees of a position, in the terms that a picture needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, order=True)
class VisiblePiece:
    """A piece. `seat` counts from 1 and is 0 for nobody's; `name` is empty for pieces without one.

    `tag` shows the piece's own counters.
    """

    seat: int
    kind: str
    name: str = ""
    tag: str = ""


@dataclass(frozen=True)
class VisibleCard:
    """`face` is None when it cannot be seen. A card that lies facedown may still be known.

    `note` shows the card's counters, and the parts of it that were shown.
    """

    kind: str
    face: str | None
    faceup: bool = False
    note: str = ""
    facing: int = 0


@dataclass(frozen=True, order=True)
class VisibleLink:
    """A link that is closed, or owned by a seat (0 for none), or both."""

    seat: int
    is_closed: bool


@dataclass(frozen=True)
class VisiblePuzzle:
    """A counter that is drawn as a puzzle, with `found` of its pieces turned over."""

    counter: str
    pieces: int
    found: int


@dataclass(frozen=True)
class Holding:
    """What a seat, or the table (seat 0), has off the board: lines of text, and piles by name."""

    seat: int
    notes: Sequence[str] = ()
    piles: Sequence[tuple[str, Sequence[VisibleCard]]] = ()
    puzzles: Sequence[VisiblePuzzle] = ()


@dataclass(frozen=True)
class VisiblePosition:
    """Pieces, cards and counters by space. `wheels` has the index of the picture that each wheel shows.

    `shapes` has the shape that a counter of each space names.
    `highlights` has a caption for each marked space. `is_won` says that the game is over, and has a winner.
    """

    pieces: Mapping[int, Sequence[VisiblePiece]] = field(default_factory=dict)
    cards: Mapping[int, Sequence[VisibleCard]] = field(default_factory=dict)
    counts: Mapping[int, Sequence[str]] = field(default_factory=dict)
    holdings: Sequence[Holding] = ()
    wheels: Mapping[str, int] = field(default_factory=dict)
    highlights: Mapping[int, str] = field(default_factory=dict)
    is_won: bool = False
    links: Mapping[int, VisibleLink] = field(default_factory=dict)
    shapes: Mapping[int, str] = field(default_factory=dict)
