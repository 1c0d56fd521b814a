"""Spinners, whose sectors have their true shares, and wheels, which show one picture through a window."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from rulesrun.dsl import ir

from ...diagrams.output.canvas import Point, Stroke, disc, smooth_curve
from ...diagrams.output.palette import INK, PAPER, categorical_colour, text_colour_on
from ...diagrams.paint.symbols import paint_symbol
from ..output.figure import Figure, Item, Path, arc, fit_text, polar, rotated
from .outcomes import OutcomeFace, outcome_faces, paint_outcome
from .part import Part, PartGroup
from .styles import KitStyles, paint_badge

_LARGEST = 90  # A radius that fits on any paper.
_MOST_SECTORS = 100
_SPINNING = (
    "Lay a paper clip on the middle, hold it there with the point of a pencil, and flick it. On a line, spin again."
)
_DIALLING = (
    "Cut out the disc, and the cover with its window. Join them through the middles with a split pin. Start with the "
    "window on the star, and turn the cover the way of its arrow."
)


def spinner_group(styles: KitStyles, spinner: ir.Spinner) -> PartGroup:
    """Also for a die that no fair solid can stand for. Where sectors would be slivers, lots are drawn instead."""
    name = styles.vocabulary.apparatus(spinner.name, spinner.shape)
    faces = outcome_faces(styles, spinner.name, spinner.columns, spinner.outcomes)
    if len(faces) > _MOST_SECTORS:
        lots = []
        for face in faces:
            lot = Figure(20, 20, [disc(10, 10, 9.3, face.fill, INK, 0.2), *paint_outcome(styles, face, (10, 10), 17)])
            lots.append(Part(face.text, face.weight, lot, meaning=face.meaning))
        how = f"In place of the {name}, draw one from a bag, and put it back."
        return PartGroup(f"“{name}” lot", how, tuple(lots), is_grid=True)
    how = _SPINNING
    if spinner.shape == "die":
        how = f"It has the same odds as the {name}. " + "Spin it once for each die. " * bool(spinner.copies) + how
    part = Part(name, 1, _paint_spinner(styles, name, faces), meaning=[face.meaning for face in faces])
    return PartGroup(f"spinner for the {name}" if spinner.shape == "die" else name, how, (part,), declared=spinner.name)


def _paint_spinner(styles: KitStyles, name: str, faces: Sequence[OutcomeFace]) -> Figure:
    total = sum(face.weight for face in faces)
    radius = min(_LARGEST, max(45, 3.4 * total / min(face.weight for face in faces)))
    centre = (radius, radius)
    spinner = Figure(2 * radius, 2 * radius)
    edges = [each / total for each in accumulate((face.weight for face in faces), initial=0)]
    is_coloured = any(face.fill != PAPER for face in faces)
    for place, (face, (start, end)) in enumerate(zip(faces, pairwise(edges), strict=True)):
        face = face if is_coloured else face._replace(fill=styles.fill(categorical_colour(place), 0.72))
        spinner.add(Path((centre, *arc(centre, radius, start, end)), INK, 0.3, face.fill))
        spinner.add(rotated(_paint_sector(styles, face, radius, end - start), centre, 180 * (start + end)))
    spinner.add(disc(*centre, radius, "", INK, 0.4), disc(*centre, 11, PAPER, INK, 0.3), *_paint_pivot(centre))
    spinner.add(*fit_text(name, (radius, radius + 5.5), 16, 5, 2.8))
    return spinner


def _inscribed(radius: float, share: float, most: float) -> float:
    """The width of the largest circle, up to a limit, that fits in a sector and touches its rim."""
    sine = math.sin(math.pi * min(share, 0.5))
    return min(most, 2 * radius * sine / (1 + sine))


def _paint_sector(styles: KitStyles, face: OutcomeFace, radius: float, share: float) -> Iterator[Item]:
    """For a sector that points up from the origin. In a narrow one, the words run along the radius."""
    size = _inscribed(radius - 1, share, 0.5 * radius)
    if size >= 20 or (size >= 5 and len(face.text) < 4 and not face.picture):
        yield from paint_outcome(styles, face, (0, size / 2 + 1 - radius), size)
        return
    out = radius - 1.5
    if face.picture:
        yield disc(0, size / 2 - out, 0.47 * size, PAPER)
        yield from styles.paint(face.picture, (0, size / 2 - out), 0.8 * size)
        out -= size + 1
    if face.letters:
        badge = min(3.6, _inscribed(out, share, 8) / 2.2)
        yield from paint_badge(face.letters, (0, badge - out), badge)
        out -= 2 * badge + 1
    length = 0.45 * out
    high = 0.8 * math.tau * (out - length) * share
    yield rotated(
        fit_text(face.text, (0, 0), length, high, min(4, high), text_colour_on(face.fill)), (0, length / 2 - out), -90
    )


def _paint_pivot(centre: Point) -> list[Item]:
    return [disc(*centre, 1.6, PAPER, INK, 0.25), disc(*centre, 0.4, INK)]


def wheel_groups(styles: KitStyles) -> Iterator[PartGroup]:
    for place, wheel in enumerate(styles.rules.wheels):
        name = styles.vocabulary.apparatus(wheel.name, "wheel")
        faces = outcome_faces(styles, wheel.name, wheel.columns, wheel.pictures)
        share = 1 / len(faces)
        radius = min(_LARGEST / 2 + 1 if len(faces) <= 10 else _LARGEST, max(36, 6.2 * len(faces)))
        centre, inner = (radius, radius), radius - 5  # The rim stays clear of the cover, to be held by.
        window = min(share, 0.22)
        size = _inscribed(inner - 1, window, inner - 9)
        dial = Figure(2 * radius, 2 * radius, [disc(*centre, radius, PAPER, INK, 0.3)])
        for number, face in enumerate(faces):
            sector = Path(((0, 0), *arc((0, 0), inner, -share / 2, share / 2)), INK, 0.15, face.fill)
            picture = paint_outcome(styles, face, (0, size / 2 + 1 - inner), size)
            dial.add(rotated([sector, *picture], centre, 360 * number * share))
        dial.add(*paint_symbol("star", radius, 2.7, 1.7, INK), *_paint_pivot(centre))
        dial.add(*fit_text(name, (radius, 2 * radius - 2.8), 0.6 * radius, 3, 2.4, bold=False))
        colour = styles.fill(styles.colour(wheel.name) or categorical_colour(place), 0.7)
        cover = _paint_cover(styles, name, styles.picture(wheel.name), colour, inner, window, inner - size - 2)
        meaning = [face.meaning for face in faces]
        parts = (Part(f"{name} disc", 1, dial, meaning=meaning), Part(f"{name} cover", 1, cover, meaning=meaning))
        yield PartGroup(name, _DIALLING, parts, is_one_thing=True, declared=wheel.name)


def _paint_cover(
    styles: KitStyles, name: str, picture: str, fill: str, radius: float, window: float, depth: float
) -> Figure:
    """The window is a notch in the rim, which scissors can reach."""
    centre = (radius, radius)
    outline = (*arc(centre, radius, window / 2, 1 - window / 2), *arc(centre, depth, -window / 2, window / 2))
    cover = Figure(2 * radius, 2 * radius, [Path(outline, INK, 0.3, fill), *_paint_pivot(centre)])
    start = window / 2 + 0.03
    way = smooth_curve(arc(centre, 0.84 * radius, start, start + 0.11))
    cover.add(Stroke(way, INK, 0.8, polar(centre, 0.84 * radius, start + 0.135)))
    cover.add(*styles.paint(picture, (radius, 1.38 * radius), 0.5 * radius))
    cover.add(*fit_text(name, (radius, (1.75 if picture else 1.45) * radius), radius, 0.22 * radius, 4.2))
    return cover
