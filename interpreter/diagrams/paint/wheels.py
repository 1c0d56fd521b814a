"""Dice and spinners with their shares, and wheels as cycles of pictures."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate

from rulesrun.dsl import ir

from ...runtime.labels import many, spoken
from ..layout.placement import Point
from ..output.figure import LEADING, Figure, Item, Shape, Stroke, Text, disc, flowed, paragraph, stacked, straight
from ..output.palette import CHANGED, EDGE, FAINT, INK, PAPER, ink_on, strong, tint
from ..output.text import shortened, size_to_fit, width_of, wrapped
from .styles import Looks

_MOST_SECTORS = 48
_MOST_FACES = 120
_MOST_IN_A_CYCLE = 16
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}  # Places in a square of 3 by 3.

Side = tuple[str, str]  # What an outcome says, and its colour.


def wheel_figures(
    looks: Looks, room: float, showing: Mapping[str, int] | None = None, changed: Collection[str] = ()
) -> Iterator[Figure]:
    """A figure for each die, spinner and wheel. `showing` has the place of the picture that a wheel is on."""
    for spinner in looks.rules.spinners:
        sides = [_side(looks, spinner.columns, outcome) for outcome in spinner.outcomes]
        total = sum(outcome.weight for outcome in spinner.outcomes)
        shares = [Fraction(outcome.weight, total) for outcome in spinner.outcomes]
        is_even = len(set(shares)) == 1
        about = (
            f"{many(len(sides), 'outcome')}, each {_share(shares[0])}" if is_even else "each outcome with its chance"
        )
        is_round = spinner.shape == "spinner" and len(sides) <= _MOST_SECTORS
        body = _pie(sides, shares, is_even) if is_round else _faces(sides, [*map(_share, shares)], room)
        yield _titled(spoken(spinner.name), f"a {spinner.shape}: {about}", body, spinner.name in changed)
    for wheel in looks.rules.wheels:
        sides = [_side(looks, wheel.columns, picture) for picture in wheel.pictures]
        now = (showing or {}).get(wheel.name, 0)
        about = f"a wheel that {'shows' if showing else 'starts on'} {sides[now][0]}"
        in_a_row = len(sides) > _MOST_IN_A_CYCLE
        body = _faces(sides, [f"{n + 1} →" for n in range(len(sides))], room) if in_a_row else _cycle(sides, now)
        yield _titled(spoken(wheel.name), about, body, wheel.name in changed)


def _side(looks: Looks, columns: Sequence[ir.Type], outcome: ir.Outcome) -> Side:
    values = list(zip(columns, outcome.values, strict=True))
    words = [looks.rules.words[value] for column, value in values if column != ir.NUMBER]
    said = [str(value) if column == ir.NUMBER else spoken(looks.rules.words[value]) for column, value in values]
    colours = [
        colour for word in sorted(words, key=lambda word: not looks.is_colour(word)) if (colour := looks.colour(word))
    ]
    colours += (
        tint(strong(kind.names.index(v)))
        for kind in looks.rules.pieces
        for c, v in values
        if c != ir.NUMBER and v in kind.names
    )
    return " ".join(said), colours[0] if colours else ""


def _share(share: Fraction) -> str:
    return f"{share} ({float(share) * 100:.3g}%)" if share.denominator < 1000 else f"{float(share) * 100:.3g}%"


def _titled(title: str, about: str, body: Figure, changed: bool) -> Figure:
    room = max(body.width, 190)
    heading = paragraph(title + " (changed)" * changed, 14, room, CHANGED if changed else INK, bold=True, most=2)
    return stacked([stacked([heading, paragraph(about, 11, room, FAINT, most=2)]), body], 10)


def _written(text: str, x: float, y: float, size: float, room: float, colour: str) -> list[Item]:
    size = max(8, min(size_to_fit(word, size, room, bold=True) for word in text.split() or [""]))
    size = min(size, room / 4.2) if len(wrapped(text, size, room, bold=True)) > 1 else size
    lines = wrapped(text, size, room + 0.1, most=3, bold=True)
    return [
        Text(line, x, y + (n - (len(lines) - 1) / 2) * size * 1.15, size, colour, True) for n, line in enumerate(lines)
    ]


def _faces(sides: list[Side], notes: list[str], room: float) -> Figure:
    faces = []
    for (text, colour), note in zip(sides[:_MOST_FACES], notes, strict=False):
        face = Figure(72, 80, [Shape("rounded", 36, 31, 60, 60, (colour or PAPER,), INK, 1.4)])
        if all(each.isdigit() and int(each) in _PIPS for each, _ in sides):
            face.add(*(disc(20 + int(pip) % 3 * 16, 15 + int(pip) // 3 * 16, 5, INK) for pip in _PIPS[int(text)]))
        else:
            face.add(*_written(text, 36, 31, 26 if text.lstrip("-").isdigit() else 14, 54, ink_on(colour or PAPER)))
        face.add(Text(note, 36, 72, size_to_fit(note, 10.5, 72), FAINT))
        faces.append(face)
    more = f"and {len(sides) - _MOST_FACES:,} more" if len(sides) > _MOST_FACES else ""
    return flowed([*faces, paragraph(more, 12, room)], room, 6)


def _towards(centre: Point, radius: float, turn: float) -> Point:
    """The point some share of a turn clockwise from the right."""
    return centre[0] + radius * math.cos(math.tau * turn), centre[1] + radius * math.sin(math.tau * turn)


def _pie(sides: list[Side], shares: list[Fraction], is_even: bool) -> Figure:
    radius = 125 if len(sides) <= 12 else 165
    edges = [0.0, *map(float, accumulate(shares))]
    middles = [edge + float(share) / 2 for edge, share in zip(edges, shares, strict=False)]
    fills = [colour or tint(strong(place)) for place, (_, colour) in enumerate(sides)]
    fits_inside = min(shares) >= Fraction(1, 10)
    texts = [
        shortened(text, 11.5, 110) + f"  {_share(share)}" * (not is_even)
        for (text, _), share in zip(sides, shares, strict=True)
    ]
    beside = 0 if fits_inside else max(width_of(text, 11.5) for text in texts) + 26
    rows = max(sum(0.25 < turn < 0.75 for turn in middles), sum(not 0.25 < turn < 0.75 for turn in middles))
    height = 2 * radius + 4 if fits_inside else max(2 * radius + 40, rows * 15)
    centre = (beside + radius + 2, height / 2)
    # Graphviz fills wedges anticlockwise.
    wedges = Shape(
        "circle", *centre, 2 * radius, 2 * radius, tuple(fills[::-1]), EDGE, 1, tuple(map(float, shares[::-1]))
    )
    pie = Figure(2 * centre[0], height, [wedges])
    pie.add(*(Stroke(straight([centre, _towards(centre, radius, edge)]), INK, 0.8) for edge in edges[1:] if sides[1:]))
    pie.add(disc(*centre, radius, "", INK, 1.8), disc(*centre, 6, INK))
    if not fits_inside:
        pie.add(*_labels_beside(texts, middles, centre, radius))
        return pie
    for (text, _), fill, share, middle in zip(sides, fills, shares, middles, strict=True):
        x, y = _towards(centre, 0.66 * radius, middle)
        pie.add(*_written(text, x, y - 7 * (not is_even), 22 if text.isdigit() else 14, 56, ink_on(fill)))
        if not is_even:
            pie.add(Text(str(share), x, y + 15, 10.5, ink_on(fill)))
    return pie


def _labels_beside(texts: list[str], middles: list[float], centre: Point, radius: float) -> Iterator[Item]:
    """Labels down both sides of a pie, moved apart where they would touch."""
    step = 11.5 * LEADING
    for side in (-1, 1):
        mine = [(t, text) for t, text in zip(middles, texts, strict=True) if (0.25 < t < 0.75) == (side < 0)]
        mine.sort(key=lambda each: math.sin(math.tau * each[0]))
        y = -step / 2
        for place, (turn, text) in enumerate(mine):
            lowest = 2 * centre[1] - (len(mine) - place - 0.5) * step
            y = min(max(y + step, _towards(centre, radius + 14, turn)[1]), lowest)
            across = max(
                abs(_towards((0, 0), radius + 14, turn)[0]),
                math.sqrt(max(0, (radius + 14) ** 2 - (y - centre[1]) ** 2)),
            )
            x = centre[0] + side * (across + 6)
            yield Stroke(straight([_towards(centre, radius, turn), (x - side * 3, y)]), FAINT, 0.6)
            yield Text(text, x + side * width_of(text, 11.5) / 2, y, 11.5)


def _cycle(sides: list[Side], now: int) -> Figure:
    count, size = len(sides), 28
    radius = max(46, 37.5 / math.sin(math.pi / max(2, count)))
    centre = (radius + size + 2, radius + size + 2)
    cycle = Figure(2 * centre[0], 2 * centre[1])
    clear = math.asin((size + 2) / 2 / radius) / math.pi
    for place, (text, colour) in enumerate(sides):
        turn = place / count - 0.25
        start, end = turn + clear, turn + 1 / count - clear
        arc = [_towards(centre, radius, start + (end - 1.2 / radius - start) * step / 12) for step in range(13)]
        x, y = _towards(centre, radius, turn)
        cycle.add(Stroke(straight(arc), FAINT, 1.2, _towards(centre, radius, end)))
        cycle.add(disc(x, y, size, colour or PAPER, INK if place == now else EDGE, 3.5 if place == now else 1))
        cycle.add(*_written(text, x, y, 13, 1.75 * size, ink_on(colour or PAPER)))
    return cycle
