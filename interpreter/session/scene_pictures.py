"""The parts of a scene that drawing hints add: puzzles, and the picture at the end."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ..diagrams.output.palette import OUTLINE, PAPER
from ..diagrams.paint.puzzles import PuzzlePiece, cut_puzzle
from ..diagrams.position_from_view import visible_puzzle
from ..runtime.view import View
from .component_styles import Badge, ComponentStyles, badge


@dataclass(frozen=True)
class Puzzle:
    """The first `found` of the `pieces` are turned over. The badge has the picture, and the colour of the covers."""

    name: str
    found: int
    pieces: list[PuzzlePiece]
    badge: Badge


def puzzles_in(styles: ComponentStyles, view: View) -> Iterator[tuple[int, Puzzle]]:
    """Each with the seat that has it, or 0."""
    looks = styles.stylesheet
    for name, holder, value in view.counters if looks.rules.drawing.puzzles else ():
        if seen := visible_puzzle(looks.rules, name, value):
            seat = holder or 0
            cover = badge("", looks.seat_colour(seat) if seat else OUTLINE, looks.counter_picture(name, seat))
            yield seat, Puzzle(looks.label(name), seen.found, cut_puzzle(seen.pieces), cover)


def ending_in(styles: ComponentStyles, view: View) -> Badge | None:
    ending = styles.game.rules.drawing.ending
    return badge(ending.words, PAPER, ending.picture) if ending and view.is_over and view.winners else None
