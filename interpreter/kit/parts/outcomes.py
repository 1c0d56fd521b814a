"""Paints one outcome of a die, a spinner or a wheel, so that it can be known without reading."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulesrun.dsl import ir

from ...diagrams.output.canvas import Point
from ...diagrams.output.palette import INK, text_colour_on
from ..output.figure import Item, fit_text
from .styles import KitStyles, paint_badge


class OutcomeFace(NamedTuple):
    """`text` leaves out the colours that `letters` stand for, if there is anything else to say."""

    text: str
    picture: str
    letters: str
    fill: str
    weight: int

    @property
    def meaning(self) -> object:
        return self.text, self.picture, self.letters, self.weight


def outcome_faces(
    styles: KitStyles, name: str, columns: Sequence[ir.Type], outcomes: Sequence[ir.Outcome]
) -> list[OutcomeFace]:
    faces = []
    for outcome in outcomes:
        values = zip(columns, outcome.values, strict=True)
        words = [str(value) if column == ir.NUMBER else styles.rules.words[value] for column, value in values]
        said = [word for word in words if not styles.is_colour(word)] or words
        text = " ".join(styles.face_label(word, name) or word for word in said)
        picture = styles.outcome_picture(name, columns, outcome)
        letters = "".join(map(styles.letters, words))
        faces.append(OutcomeFace(text, picture, letters, styles.fill(styles.colour_of(words), 0.1), outcome.weight))
    return faces


def paint_outcome(styles: KitStyles, face: OutcomeFace, at: Point, size: float) -> Iterator[Item]:
    """Upright, within a circle that is `size` across."""
    (x, y), ink = at, text_colour_on(face.fill)
    if face.picture:
        yield from styles.paint(face.picture, (x, y - 0.12 * size), 0.66 * size)
        yield from fit_text(face.text, (x, y + 0.31 * size), 0.7 * size, 0.2 * size, 0.17 * size, ink)
        yield from paint_badge(face.letters, (x + 0.36 * size, y - 0.3 * size), 0.13 * size)
    elif face.letters:
        yield from paint_badge(face.letters, (x, y - 0.17 * size), 0.24 * size)
        yield from fit_text(face.text, (x, y + 0.25 * size), 0.8 * size, 0.28 * size, 0.2 * size, ink)
    else:
        text = face.text + "." * (face.text in ("6", "9"))  # Or one would pass for the other upside down.
        yield from fit_text(text, at, 0.86 * size, 0.62 * size, 0.6 * size, ink or INK)
