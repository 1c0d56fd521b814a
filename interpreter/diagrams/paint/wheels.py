"""Paints dice and spinners with the chance of each outcome, and wheels as cycles of pictures."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from rulesrun.dsl import ir

from ...english import format_count, without_underscores
from ..output.canvas import (
    LINE_HEIGHT,
    Canvas,
    CanvasItem,
    Point,
    Primitive,
    Stroke,
    Text,
    disc,
    flow,
    paragraph,
    polyline,
    smooth_curve,
    stack,
)
from ..output.palette import CHANGED, INK, MUTED_INK, OUTLINE, PAPER, categorical_colour, text_colour_on, tint
from ..output.text_metrics import fit_font_size, text_width, truncate, wrap
from .styles import Stylesheet
from .symbols import paint_picture

_MAX_SECTORS = 48
_MAX_FACES = 120
_MAX_IN_A_CYCLE = 16
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}  # Places in a square of 3 by 3.


class OutcomeLabel(NamedTuple):
    """What an outcome says, its colour, and its picture if it has one."""

    text: str
    colour: str
    picture: str


def paint_wheels(
    styles: Stylesheet, max_width: float, showing: Mapping[str, int] | None = None, changed: Collection[str] = ()
) -> Iterator[Canvas]:
    """A canvas for each die, spinner and wheel. `showing` has the index of the picture that each wheel is on."""
    for spinner in styles.rules.spinners:
        sides = [_outcome_label(styles, spinner.name, spinner.columns, outcome) for outcome in spinner.outcomes]
        total = sum(outcome.weight for outcome in spinner.outcomes)
        shares = [Fraction(outcome.weight, total) for outcome in spinner.outcomes]
        is_even = len(set(shares)) == 1
        about = (
            f"{format_count(len(sides), 'outcome')}, each {_format_chance(shares[0])}"
            if is_even
            else "each outcome with its chance"
        )
        is_round = spinner.shape == "spinner" and len(sides) <= _MAX_SECTORS
        body = (
            _paint_spinner(styles, sides, shares, is_even)
            if is_round
            else _paint_faces(styles, sides, [*map(_format_chance, shares)], max_width)
        )
        yield _add_title(
            without_underscores(spinner.name), f"a {spinner.shape}: {about}", body, spinner.name in changed
        )
    for wheel in styles.rules.wheels:
        sides = [_outcome_label(styles, wheel.name, wheel.columns, picture) for picture in wheel.pictures]
        now = (showing or {}).get(wheel.name, 0)
        about = f"a wheel that {'shows' if showing else 'starts on'} {sides[now].text}"
        in_a_row = len(sides) > _MAX_IN_A_CYCLE
        body = (
            _paint_faces(styles, sides, [f"{n + 1} →" for n in range(len(sides))], max_width)
            if in_a_row
            else _paint_cycle(styles, sides, now)
        )
        yield _add_title(without_underscores(wheel.name), about, body, wheel.name in changed)


def _outcome_label(styles: Stylesheet, dial: str, columns: Sequence[ir.Type], outcome: ir.Outcome) -> OutcomeLabel:
    values = list(zip(columns, outcome.values, strict=True))
    words = [styles.rules.words[value] for column, value in values if column != ir.NUMBER]
    colours = [
        colour for word in sorted(words, key=lambda word: not styles.is_colour(word)) if (colour := styles.colour(word))
    ]
    colours += (
        tint(categorical_colour(kind.names.index(v)))
        for kind in styles.rules.pieces
        for c, v in values
        if c != ir.NUMBER and v in kind.names
    )
    return OutcomeLabel(
        styles.outcome_label(dial, columns, outcome),
        colours[0] if colours else "",
        styles.outcome_picture(dial, columns, outcome),
    )


def _format_chance(share: Fraction) -> str:
    return f"{share} ({float(share) * 100:.3g}%)" if share.denominator < 1000 else f"{float(share) * 100:.3g}%"


def _add_title(title: str, about: str, body: Canvas, changed: bool) -> Canvas:
    max_width = max(body.width, 190)
    heading = paragraph(
        title + " (changed)" * changed, 14, max_width, CHANGED if changed else INK, bold=True, max_lines=2
    )
    return stack([stack([heading, paragraph(about, 11, max_width, MUTED_INK, max_lines=2)]), body], 10)


def _fit_text(text: str, x: float, y: float, size: float, max_width: float, colour: str) -> list[CanvasItem]:
    size = max(8, min(fit_font_size(word, size, max_width, bold=True) for word in text.split() or [""]))
    size = min(size, max_width / 4.2) if len(wrap(text, size, max_width, bold=True)) > 1 else size
    lines = wrap(text, size, max_width + 0.1, max_lines=3, bold=True)
    return [
        Text(line, x, y + (n - (len(lines) - 1) / 2) * size * 1.15, size, colour, True) for n, line in enumerate(lines)
    ]


def _paint_faces(styles: Stylesheet, sides: list[OutcomeLabel], notes: list[str], max_width: float) -> Canvas:
    faces = []
    for (text, colour, picture), note in zip(sides[:_MAX_FACES], notes, strict=False):
        face = Canvas(72, 80, [Primitive("rounded", 36, 31, 60, 60, (colour or PAPER,), INK, 1.4)])
        sign = _fit_text(text, 36, 31, 26 if text.lstrip("-").isdigit() else 14, 54, text_colour_on(colour or PAPER))
        if all(each.text.isdecimal() and int(each.text) in _PIPS for each in sides):
            sign = [disc(20 + int(pip) % 3 * 16, 15 + int(pip) // 3 * 16, 5, INK) for pip in _PIPS[int(text)]]
        face.add(*paint_picture(styles, picture, 36, 31, 46, sign))
        face.add(Text(note, 36, 72, fit_font_size(note, 10.5, 72), MUTED_INK))
        faces.append(face)
    more = f"and {len(sides) - _MAX_FACES:,} more" if len(sides) > _MAX_FACES else ""
    return flow([*faces, paragraph(more, 12, max_width)], max_width, 6)


def _polar_point(centre: Point, radius: float, turn: float) -> Point:
    """The point some share of a turn clockwise from the right."""
    return centre[0] + radius * math.cos(math.tau * turn), centre[1] + radius * math.sin(math.tau * turn)


def _paint_spinner(styles: Stylesheet, sides: list[OutcomeLabel], shares: list[Fraction], is_even: bool) -> Canvas:
    radius = 125 if len(sides) <= 12 else 165
    edges = [0.0, *map(float, accumulate(shares))]
    middles = [edge + float(share) / 2 for edge, share in zip(edges, shares, strict=False)]
    fills = [colour or tint(categorical_colour(place)) for place, (_, colour, _) in enumerate(sides)]
    fits_inside = min(shares) >= Fraction(1, 10)
    texts = [
        truncate(text, 11.5, 110) + f"  {_format_chance(share)}" * (not is_even)
        for (text, _, _), share in zip(sides, shares, strict=True)
    ]
    beside = 0 if fits_inside else max(text_width(text, 11.5) for text in texts) + 26
    rows = max(sum(0.25 < turn < 0.75 for turn in middles), sum(not 0.25 < turn < 0.75 for turn in middles))
    height = 2 * radius + 4 if fits_inside else max(2 * radius + 40, rows * 15)
    centre = (beside + radius + 2, height / 2)
    # Graphviz fills wedges anticlockwise.
    wedges = Primitive(
        "circle", *centre, 2 * radius, 2 * radius, tuple(fills[::-1]), OUTLINE, 1, tuple(map(float, shares[::-1]))
    )
    pie = Canvas(2 * centre[0], height, [wedges])
    pie.add(
        *(Stroke(polyline([centre, _polar_point(centre, radius, edge)]), INK, 0.8) for edge in edges[1:] if sides[1:])
    )
    pie.add(disc(*centre, radius, "", INK, 1.8), disc(*centre, 6, INK))
    if not fits_inside:
        pie.add(*_labels_beside(texts, middles, centre, radius))
        for side, share, middle in zip(sides, shares, middles, strict=True):
            size = min(44, 0.74 * math.tau * radius * float(share))
            pie.add(*paint_picture(styles, side.picture, *_polar_point(centre, 0.84 * radius, middle), size, ()))
        return pie
    for (text, _, picture), fill, share, middle in zip(sides, fills, shares, middles, strict=True):
        x, y = _polar_point(centre, 0.66 * radius, middle)
        words = _fit_text(text, x, y - 7 * (not is_even), 22 if text.isdigit() else 14, 56, text_colour_on(fill))
        pie.add(*paint_picture(styles, picture, x, y - 10 * (not is_even), 44 if is_even else 34, words))
        if not is_even:
            pie.add(Text(str(share), x, y + 15, 10.5, text_colour_on(fill)))
    return pie


def _labels_beside(texts: list[str], middles: list[float], centre: Point, radius: float) -> Iterator[CanvasItem]:
    """Labels down both sides of a pie, moved apart where they would touch."""
    step = 11.5 * LINE_HEIGHT
    for side in (-1, 1):
        mine = [(t, text) for t, text in zip(middles, texts, strict=True) if (0.25 < t < 0.75) == (side < 0)]
        mine.sort(key=lambda each: math.sin(math.tau * each[0]))
        y = -step / 2
        for place, (turn, text) in enumerate(mine):
            lowest = 2 * centre[1] - (len(mine) - place - 0.5) * step
            y = min(max(y + step, _polar_point(centre, radius + 14, turn)[1]), lowest)
            across = max(
                abs(_polar_point((0, 0), radius + 14, turn)[0]),
                math.sqrt(max(0, (radius + 14) ** 2 - (y - centre[1]) ** 2)),
            )
            x = centre[0] + side * (across + 6)
            yield Stroke(polyline([_polar_point(centre, radius, turn), (x - side * 3, y)]), MUTED_INK, 0.6)
            yield Text(text, x + side * text_width(text, 11.5) / 2, y, 11.5)


def _paint_cycle(styles: Stylesheet, sides: list[OutcomeLabel], now: int) -> Canvas:
    count, size = len(sides), 28
    radius = max(46, 37.5 / math.sin(math.pi / max(2, count)))
    centre = (radius + size + 2, radius + size + 2)
    cycle = Canvas(2 * centre[0], 2 * centre[1])
    clear = math.asin((size + 2) / 2 / radius) / math.pi
    for place, (text, colour, picture) in enumerate(sides):
        turn = place / count - 0.25
        start, end = turn + clear, turn + 1 / count - clear
        arc = [_polar_point(centre, radius, start + (end - 1.2 / radius - start) * step / 12) for step in range(13)]
        x, y = _polar_point(centre, radius, turn)
        cycle.add(Stroke(smooth_curve(arc), MUTED_INK, 1.2, _polar_point(centre, radius, end)))
        cycle.add(disc(x, y, size, colour or PAPER, INK if place == now else OUTLINE, 3.5 if place == now else 1))
        ink = text_colour_on(colour or PAPER)
        if picture:
            cycle.add(*paint_picture(styles, picture, x, y - 7, 32, ()))
            cycle.add(Text(truncate(text, 9, 1.45 * size, True), x, y + 16, 9, ink, True))
        else:
            cycle.add(*_fit_text(text, x, y, 13, 1.75 * size, ink))
    return cycle
