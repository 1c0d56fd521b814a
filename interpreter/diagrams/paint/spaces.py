"""Paints the inside of a space: its number, symbol and label, and the pieces, cards and counters on it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..layout.geometry import Spot
from ..output.figure import Item, Text, disc
from ..output.palette import EDGE, INK, PAPER, ink_on
from ..output.text import shortened, size_to_fit
from . import tokens
from .position import Card, Scene, Token
from .styles import Look, Looks
from .symbols import symbol

_ROOMY = 34  # The radius, in points, from which a space holds pieces and two lines of text.


class Tag(NamedTuple):
    """A space's own number, which is bold, or else its index in its path."""

    text: str = ""
    is_number: bool = False


def contents(looks: Looks, scene: Scene, space: int, spot: Spot, look: Look, tag: Tag) -> Iterator[Item]:
    pieces, cards = scene.pieces.get(space, ()), scene.cards.get(space, ())
    counts = " ".join(scene.counts.get(space, ()))
    ink = ink_on(look.fills[0])
    if len(look.fills) > 1:
        yield disc(spot.x, spot.y, 0.84 * spot.radius, PAPER)
        ink = INK
    if cards:
        yield from _covered(looks, spot, cards, pieces, counts)
    elif pieces or counts:
        yield from _occupied(looks, spot, look, tag, ink, pieces, counts)
    else:
        yield from _empty(spot, look, tag, ink)


def is_crowded(pieces: Sequence[Token]) -> bool:
    """Whether pieces leave no room for a space's label."""
    return len(set(pieces)) > 4


def _small(spot: Spot) -> float:
    return min(13, max(8.5, 0.34 * spot.radius))


def _wide(spot: Spot) -> float:
    return spot.radius * (1.8 if spot.outline == "square" else 1.45)


def _empty(spot: Spot, look: Look, tag: Tag, ink: str) -> Iterator[Item]:
    x, y, r = spot.x, spot.y, spot.radius
    if look.symbols:
        yield from _text(tag.text, x, y - 0.6 * r, _small(spot) + 1.5 * tag.is_number, r, ink, tag.is_number)
        size = r * (0.28 if tag.text and look.label else 0.36 if tag.text or look.label else 0.5)
        yield from _symbols(look, x, y + r * (0.16 * bool(tag.text) - 0.2 * bool(look.label)), size, ink)
        yield from _text(look.label, x, y + 0.5 * r, _small(spot), _wide(spot), ink)
    else:
        size = (0.62 if tag.is_number else 0.42) * r
        yield from _text(tag.text, x, y - 0.2 * r * bool(look.label), size, _wide(spot), ink, tag.is_number)
        below, room = (0.45 * r, _wide(spot)) if tag.text else (0, 1.8 * r)
        yield from _text(look.label, x, y + below, _small(spot), room, ink)


def _covered(looks: Looks, spot: Spot, cards: Sequence[Card], pieces: Sequence[Token], counts: str) -> Iterator[Item]:
    x, y, r = spot.x, spot.y, spot.radius
    side = (1.65 if spot.outline == "square" else 1.45) * r / (1 + 0.3 * (len(cards) - 1))
    for place, card in enumerate(cards):
        shift = 0.3 * side * (place - (len(cards) - 1) / 2)
        yield from tokens.card(looks, card, x + shift, y + shift, side, side, low=bool(pieces))
    if pieces:
        is_known = any(card.face for card in cards)
        yield from tokens.pieces(looks, pieces, x, y - 0.22 * r * is_known, r * (0.48 if is_known else 0.6))
    if counts:
        yield disc(x + 0.6 * r, y - 0.6 * r, 0.3 * r, PAPER, EDGE)
        yield from _text(counts, x + 0.6 * r, y - 0.6 * r, _small(spot), 0.55 * r, INK, bold=True)


def _occupied(
    looks: Looks, spot: Spot, look: Look, tag: Tag, ink: str, pieces: Sequence[Token], counts: str
) -> Iterator[Item]:
    """The more there is on a space, the less of its own text is kept."""
    x, y, r = spot.x, spot.y, spot.radius
    above, below = tag.text if tag.is_number or not look.label else "", look.label
    if is_crowded(pieces) or (r < _ROOMY and len(set(pieces)) > 1):
        above = below = ""
    elif r < _ROOMY and above:
        below = ""
    below = counts if pieces and counts else below
    room = r * (0.5 if above and below else 0.62 if above or below else 0.76 if len(set(pieces)) < 2 else 0.94)
    middle = y + 0.22 * r * (bool(above) - bool(below))
    if pieces:
        yield from tokens.pieces(looks, pieces, x, middle, room)
    else:
        yield disc(x, middle, room * 0.9, PAPER, EDGE)
        yield from _text(counts, x, middle, 1.1 * room, 1.6 * room, INK, bold=True)
    yield from _text(above, x, y - 0.7 * r, _small(spot), r, ink, tag.is_number)
    yield from _text(below, x, y + 0.64 * r, _small(spot), _wide(spot) * 0.85, ink)


def heated(spot: Spot, look: Look, tag: str, landings: float) -> Iterator[Item]:
    x, y, r = spot.x, spot.y, spot.radius
    ink = ink_on(look.fills[0])
    yield from _text(tag, x, y - 0.58 * r, min(12, max(8, 0.32 * r)), r, ink)
    yield from _text(figure_of(landings), x, y, min(20, 0.5 * r), 1.6 * r, ink, bold=True)
    yield from _symbols(look, x, y + 0.58 * r, 0.2 * r, ink)


def figure_of(landings: float) -> str:
    """As many digits as a space has room for."""
    if 0 < landings < 0.005:
        return "<.01"
    return f"{landings:.0f}" if landings >= 99.5 or not landings else f"{landings:.{1 if landings >= 9.95 else 2}f}"


def _text(text: str, x: float, y: float, size: float, room: float, colour: str, bold: bool = False) -> Iterator[Text]:
    if text:
        size = max(min(size, 7), size_to_fit(text, size, room, bold))
        yield Text(shortened(text, size, room + 0.1, bold), x, y, size, colour, bold)


def _symbols(look: Look, x: float, y: float, r: float, colour: str) -> Iterator[Item]:
    shown = look.symbols[:3]
    r *= (1, 1, 0.8, 0.6)[len(shown)]
    for place, name in enumerate(shown):
        yield from symbol(name, x + (place - (len(shown) - 1) / 2) * 2.3 * r, y, r, colour)
