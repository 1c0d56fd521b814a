"""Paints a counter as a puzzle, whose picture is uncovered a piece at a time."""

import math
from typing import NamedTuple

from ..output.canvas import Canvas, Primitive, Text, disc
from ..output.palette import INK, OUTLINE, PAPER, blend_colours, text_colour_on
from .styles import Stylesheet
from .symbols import paint_picture, paint_symbol
from .visible_position import VisiblePuzzle

_SIDE = 72


class PuzzlePiece(NamedTuple):
    """A rectangle in a square of side 1."""

    left: float
    top: float
    width: float
    height: float


def cut_puzzle(count: int) -> list[PuzzlePiece]:
    """So many pieces that fill a square, in rows that are about as long as each other."""
    rows = round(math.sqrt(count))
    lengths = [(count + rows - 1 - row) // rows for row in range(rows)]
    return [
        PuzzlePiece(column / length, row / rows, 1 / length, 1 / rows)
        for row, length in enumerate(lengths)
        for column in range(length)
    ]


def paint_puzzle(styles: Stylesheet, puzzle: VisiblePuzzle, seat: int) -> Canvas:
    colour = styles.seat_colour(seat) if seat else OUTLINE
    cover, middle = blend_colours(colour, PAPER, 0.35), _SIDE / 2
    star = paint_symbol("star", middle, middle, 0.36 * _SIDE, colour)
    canvas = Canvas(_SIDE, _SIDE, [Primitive("square", middle, middle, _SIDE, _SIDE, (PAPER,))])
    canvas.add(*paint_picture(styles, styles.counter_picture(puzzle.counter, seat), middle, middle, 0.9 * _SIDE, star))
    covered = list(enumerate(cut_puzzle(puzzle.pieces), 1))[puzzle.found :]
    for number, piece in covered:
        left, top, width, height = (length * _SIDE for length in piece)
        x, y, knob = left + width / 2, top + height / 2, 0.17 * min(width, height)
        canvas.add(Primitive("square", x, y, width, height, (cover,), INK, 0.8))
        if left:
            canvas.add(disc(left - 0.6 * knob, y, knob, cover, INK, 0.8))
            canvas.add(Primitive("square", left + 0.4 * knob, y, 1.2 * knob, 1.5 * knob, (cover,)))
        canvas.add(Text(str(number), x - 0.4 * knob, y, 0.5 * min(width, height), text_colour_on(cover), True))
    canvas.add(Primitive("square", middle, middle, _SIDE, _SIDE, (), colour, 2))
    return canvas
