"""Paints pieces and cards."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from ...runtime.labels import spoken
from ..output.figure import Form, Item, Shape, Text, disc
from ..output.palette import EDGE, INK, PAPER, ink_on, mixed, strong
from ..output.text import shortened, size_to_fit, wrapped
from .position import Card, Token
from .styles import Looks
from .symbols import symbol

_BACKS = ("#8fae8b", "#9db2cf", "#cfae8f")
_FORMS: tuple[Form, ...] = ("circle", "rounded", "hexagon")
_MOST_SHOWN = 9


def colour_of(looks: Looks, token: Token) -> str:
    if token.seat:
        return looks.seat_colour(token.seat)
    names = _names(looks, token.kind)
    return (
        looks.colour(token.name)
        or looks.colour(token.kind)
        or (strong(names.index(token.name)) if token.name else "#55555e")
    )


def initials(looks: Looks, token: Token) -> str:
    """The shortest letters that tell a piece from the others: `Dc` and `Dp` for Doc and Dopey."""
    if token.name:
        return looks.hint("label", token.name) or _short(token.name, _names(looks, token.kind))
    if token.seat:
        # Colour alone must not be all that tells whose it is.
        return _short(looks.seats[token.seat - 1], looks.seats).capitalize() if looks.seats else str(token.seat)
    kinds = [kind.name for kind in looks.rules.pieces]
    return _short(token.kind, kinds).capitalize() if len(kinds) > 1 else ""


def _names(looks: Looks, kind: str) -> list[str]:
    return [looks.rules.words[word] for each in looks.rules.pieces if each.name == kind for word in each.names]


def _short(name: str, names: Sequence[str]) -> str:
    rivals = [other for other in names if other != name and other[0].casefold() == name[0].casefold()]
    places = (n for n in range(1, len(name)) if all(other[n : n + 1] != name[n] for other in rivals))
    return name[0] if not rivals else name[0] + name[next(places, -1)]


def piece(looks: Looks, token: Token, x: float, y: float, r: float, count: int = 1) -> list[Item]:
    colour = colour_of(looks, token)
    form = _FORMS[[kind.name for kind in looks.rules.pieces].index(token.kind) % len(_FORMS)]
    seat = looks.seats[token.seat - 1] if token.seat and looks.seats else ""
    glyph = next(filter(None, (looks.hint("symbol", name) for name in (token.name, token.kind, seat))), "")
    text = initials(looks, token) if count == 1 else f"{initials(looks, token) * bool(token.name)}×{count}"
    r, tall = r * {"rounded": 0.8, "hexagon": 0.9}.get(form, 1), 1.15 if form == "hexagon" else 1
    body = Shape(form, x, y, 2 * r, 2 * r * tall, (colour,), INK, min(1.4, r / 9))
    halo = Shape(form, x, y, 2.2 * r, 2.2 * r * tall, (PAPER,))
    tag = _tag(token.tag, x, y + 0.85 * r, r) if token.tag else []
    if glyph and count == 1:
        return [halo, body, *symbol(glyph, x, y, 0.58 * r, ink_on(colour)), *tag]
    letters = Text(text, x, y, size_to_fit(text, 1.2 * r, 1.75 * r, bold=True), ink_on(colour), True)
    return [halo, body, *([letters] if text else []), *tag]


def _tag(text: str, x: float, y: float, r: float) -> list[Item]:
    size = max(0.4 * r, size_to_fit(text, 0.6 * r, 1.8 * r, bold=True))
    plate = Shape("rounded", x, y, min(2.1 * r, size * (0.6 * len(text) + 0.8)), 1.3 * size, (PAPER,), INK, 0.8)
    return [plate, Text(shortened(text, size, 1.9 * r, True), x, y, size, INK, True)]


def pieces(looks: Looks, tokens: Sequence[Token], x: float, y: float, r: float) -> Iterator[Item]:
    """Pieces side by side in a circle. Where they would be too small, those that are alike become one with a count."""
    counts = Counter(sorted(tokens))
    heaps = list(counts.items()) if len(tokens) > 4 or r < 7 * len(tokens) else [(token, 1) for token in sorted(tokens)]
    if len(heaps) > _MOST_SHOWN:
        text = f"×{len(tokens)}"
        yield from (disc(x, y, r * 0.8, INK), Text(text, x, y, size_to_fit(text, r * 0.8, r * 1.4, True), PAPER, True))
        return
    around = len(heaps) - (len(heaps) > 6)
    share = math.sin(math.pi / around) if around > 1 else math.inf
    each = r / (1 + 1 / share)
    for place, (token, count) in enumerate(heaps):
        angle = math.tau * (place + 0.5 * (around in (2, 4))) / around
        out = (r - each) * (place < around)
        yield from piece(looks, token, x + out * math.sin(angle), y - out * math.cos(angle), each * 0.96, count)


def card(looks: Looks, seen: Card, x: float, y: float, width: float, height: float, low: bool = False) -> list[Item]:
    """A card's face if it is known, else its back. One that is known but lies facedown keeps the rim of its back.

    `low` moves the face's text down, out from under a piece.
    """
    kind = [each.name for each in looks.rules.cards].index(seen.kind)
    back = looks.colour(seen.kind) or _BACKS[kind % len(_BACKS)]
    if seen.face is None:
        pattern = Shape("diamond", x, y, width * 0.4, width * 0.4, (mixed(back, PAPER, 0.4),))
        return [Shape("rounded", x, y, width, height, (back,), mixed(back, INK, 0.45)), pattern]
    fill = next(filter(None, map(looks.colour, seen.face.split())), PAPER)
    face = Shape("rounded", x, y, width, height, (fill,), EDGE if seen.faceup else back, 1 if seen.faceup else 3)
    y += 0.3 * height * low
    if glyph := looks.hint("symbol", seen.face):
        return [face, *symbol(glyph, x, y, width / (8 if low else 4), ink_on(fill))]
    text, room = spoken(looks.label(seen.face)), width - 6
    size = max(
        7,
        min(
            size_to_fit(word, width / (2.2 if len(text) < 3 and not low else 4.4), room, True)
            for word in text.split() or [""]
        ),
    )
    lines = (
        wrapped(text, size, room + 0.1, most=2, bold=True) if " " in text else [shortened(text, size, room + 0.1, True)]
    )
    return [
        face,
        *(
            Text(line, x, y + (n - (len(lines) - 1) / 2) * size * 1.1, size, ink_on(fill), True)
            for n, line in enumerate(lines)
        ),
    ]
