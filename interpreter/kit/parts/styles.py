"""How things look on paper: as in diagrams, but every colour also has its letters, and ink can be saved."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from rulesrun.dsl import ir

from ...diagrams.output.canvas import CanvasItem, Point, Text, disc
from ...diagrams.output.palette import INK, PAPER, blend_colours
from ...diagrams.output.text_metrics import fit_font_size
from ...diagrams.paint.styles import SpaceStyle, Stylesheet
from ...diagrams.paint.symbols import paint_picture
from ...rulebook.vocabulary import Vocabulary
from ..output.svg import SHADE

USUAL_SPACE = 25


class KitStyles(Stylesheet):
    """`space` is the width of the board's smallest space, in millimetres."""

    def __init__(self, rules: ir.Rules, space: float, low_ink: bool) -> None:
        super().__init__(rules)
        self.space, self.low_ink = space, low_ink
        self.vocabulary = Vocabulary(rules)

    @property
    def piece_size(self) -> float:
        """The width of the space that a piece is made for."""
        return self.space if self.rules.board.spaces else USUAL_SPACE

    def fill(self, colour: str | None, paleness: float = 0) -> str:
        return PAPER if self.low_ink or not colour else blend_colours(colour, PAPER, paleness)

    def colour_of(self, words: Iterable[str]) -> str | None:
        ordered = sorted(words, key=lambda word: not self.is_colour(word))
        return next(filter(None, map(self.colour, ordered)), None)

    def of_marks(self, marks: list[str]) -> SpaceStyle:
        style = super().of_marks(marks)
        return replace(style, fills=(PAPER,)) if self.low_ink else style

    def of_space(self, space: int) -> SpaceStyle:
        style = super().of_space(space)
        return replace(style, fills=(SHADE if space in self._dark_squares else PAPER,)) if self.low_ink else style

    @cached_property
    def _colour_letters(self) -> dict[str, str]:
        return initials([word for word in self.rules.words if self.is_colour(word)])

    def letters(self, word: str) -> str:
        """What stands for a colour wherever it is not spelt out. Empty for any other word."""
        return self._colour_letters.get(word, "")

    def seat_letters(self, seat: int) -> str:
        return self.letters(self.seats[seat - 1]) if self.seats else str(seat)

    def paint(self, picture: str, at: Point, size: float) -> list[CanvasItem]:
        return paint_picture(self, picture, *at, size, ())


def initials(names: Sequence[str]) -> dict[str, str]:
    """One letter for each name, or two for those whose first is taken, or a letter and a number."""
    found: dict[str, str] = {}
    for name in dict.fromkeys(names):
        first = name[0].upper()
        choices = (first, *(first + letter for letter in name[:0:-1] if letter.isalpha()), f"{first}{len(found)}")
        found[name] = next(each for each in choices if each not in found.values())
    return found


def paint_badge(letters: str, at: Point, radius: float) -> list[CanvasItem]:
    size = fit_font_size(letters, 1.35 * radius, 1.65 * radius, bold=True)
    return [disc(*at, radius, PAPER, INK, radius / 14), Text(letters, *at, size, INK, True)] if letters else []
