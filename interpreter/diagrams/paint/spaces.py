"""Paints the inside of a space: its number, symbol and label, and the pieces, cards and counters on it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..layout.board_layout import PlacedSpace
from ..output.canvas import CanvasItem, Text, disc
from ..output.palette import INK, OUTLINE, PAPER, text_colour_on
from ..output.text_metrics import fit_font_size, truncate
from .pieces_and_cards import paint_card, paint_pieces
from .styles import SpaceStyle, Stylesheet
from .symbols import paint_symbol
from .visible_position import VisibleCard, VisiblePiece, VisiblePosition

_LARGE_RADIUS = 34  # The radius, in points, from which a space holds pieces and two lines of text.


class SpaceNumber(NamedTuple):
    """A space's own number, which is bold, or else its index in its path."""

    text: str = ""
    is_number: bool = False


def paint_contents(
    styles: Stylesheet, position: VisiblePosition, space: int, spot: PlacedSpace, style: SpaceStyle, tag: SpaceNumber
) -> Iterator[CanvasItem]:
    pieces, cards = position.pieces.get(space, ()), position.cards.get(space, ())
    counts = " ".join(position.counts.get(space, ()))
    ink = text_colour_on(style.fills[0])
    if len(style.fills) > 1:
        yield disc(spot.x, spot.y, 0.84 * spot.radius, PAPER)
        ink = INK
    if cards:
        yield from _paint_with_cards(styles, spot, cards, pieces, counts)
    elif pieces or counts:
        yield from _paint_with_pieces(styles, spot, style, tag, ink, pieces, counts)
    else:
        yield from _paint_empty(spot, style, tag, ink)


def is_crowded(pieces: Sequence[VisiblePiece]) -> bool:
    """Whether pieces leave no room for a space's label."""
    return len(set(pieces)) > 4


def _small_font_size(spot: PlacedSpace) -> float:
    return min(13, max(8.5, 0.34 * spot.radius))


def _label_width(spot: PlacedSpace) -> float:
    return spot.radius * (1.8 if spot.outline == "square" else 1.45)


def _paint_empty(spot: PlacedSpace, style: SpaceStyle, tag: SpaceNumber, ink: str) -> Iterator[CanvasItem]:
    x, y, r = spot.x, spot.y, spot.radius
    if style.symbols:
        yield from _fit_text(
            tag.text, x, y - 0.6 * r, _small_font_size(spot) + 1.5 * tag.is_number, r, ink, tag.is_number
        )
        size = r * (0.28 if tag.text and style.label else 0.36 if tag.text or style.label else 0.5)
        yield from _paint_symbols(style, x, y + r * (0.16 * bool(tag.text) - 0.2 * bool(style.label)), size, ink)
        yield from _fit_text(style.label, x, y + 0.5 * r, _small_font_size(spot), _label_width(spot), ink)
    else:
        size = (0.62 if tag.is_number else 0.42) * r
        yield from _fit_text(tag.text, x, y - 0.2 * r * bool(style.label), size, _label_width(spot), ink, tag.is_number)
        below, room = (0.45 * r, _label_width(spot)) if tag.text else (0, 1.8 * r)
        yield from _fit_text(style.label, x, y + below, _small_font_size(spot), room, ink)


def _paint_with_cards(
    styles: Stylesheet, spot: PlacedSpace, cards: Sequence[VisibleCard], pieces: Sequence[VisiblePiece], counts: str
) -> Iterator[CanvasItem]:
    x, y, r = spot.x, spot.y, spot.radius
    side = (1.65 if spot.outline == "square" else 1.45) * r / (1 + 0.3 * (len(cards) - 1))
    for place, card in enumerate(cards):
        shift = 0.3 * side * (place - (len(cards) - 1) / 2)
        yield from paint_card(styles, card, x + shift, y + shift, side, side, low=bool(pieces))
    if pieces:
        is_known = any(card.face for card in cards)
        yield from paint_pieces(styles, pieces, x, y - 0.22 * r * is_known, r * (0.48 if is_known else 0.6))
    if counts:
        yield disc(x + 0.6 * r, y - 0.6 * r, 0.3 * r, PAPER, OUTLINE)
        yield from _fit_text(counts, x + 0.6 * r, y - 0.6 * r, _small_font_size(spot), 0.55 * r, INK, bold=True)


def _paint_with_pieces(
    styles: Stylesheet,
    spot: PlacedSpace,
    style: SpaceStyle,
    tag: SpaceNumber,
    ink: str,
    pieces: Sequence[VisiblePiece],
    counts: str,
) -> Iterator[CanvasItem]:
    """The more there is on a space, the less of its own text is kept."""
    x, y, r = spot.x, spot.y, spot.radius
    above, below = tag.text if tag.is_number or not style.label else "", style.label
    if is_crowded(pieces) or (r < _LARGE_RADIUS and len(set(pieces)) > 1):
        above = below = ""
    elif r < _LARGE_RADIUS and above:
        below = ""
    below = counts if pieces and counts else below
    room = r * (0.5 if above and below else 0.62 if above or below else 0.76 if len(set(pieces)) < 2 else 0.94)
    middle = y + 0.22 * r * (bool(above) - bool(below))
    if pieces:
        yield from paint_pieces(styles, pieces, x, middle, room)
    else:
        yield disc(x, middle, room * 0.9, PAPER, OUTLINE)
        yield from _fit_text(counts, x, middle, 1.1 * room, 1.6 * room, INK, bold=True)
    yield from _fit_text(above, x, y - 0.7 * r, _small_font_size(spot), r, ink, tag.is_number)
    yield from _fit_text(below, x, y + 0.64 * r, _small_font_size(spot), _label_width(spot) * 0.85, ink)


def paint_landings(spot: PlacedSpace, style: SpaceStyle, tag: str, landings: float) -> Iterator[CanvasItem]:
    x, y, r = spot.x, spot.y, spot.radius
    ink = text_colour_on(style.fills[0])
    yield from _fit_text(tag, x, y - 0.58 * r, min(12, max(8, 0.32 * r)), r, ink)
    yield from _fit_text(format_landings(landings), x, y, min(20, 0.5 * r), 1.6 * r, ink, bold=True)
    yield from _paint_symbols(style, x, y + 0.58 * r, 0.2 * r, ink)


def format_landings(landings: float) -> str:
    """As many digits as a space has room for."""
    if 0 < landings < 0.005:
        return "<.01"
    return f"{landings:.0f}" if landings >= 99.5 or not landings else f"{landings:.{1 if landings >= 9.95 else 2}f}"


def _fit_text(
    text: str, x: float, y: float, size: float, room: float, colour: str, bold: bool = False
) -> Iterator[Text]:
    if text:
        size = max(min(size, 7), fit_font_size(text, size, room, bold))
        yield Text(truncate(text, size, room + 0.1, bold), x, y, size, colour, bold)


def _paint_symbols(style: SpaceStyle, x: float, y: float, r: float, colour: str) -> Iterator[CanvasItem]:
    shown = style.symbols[:3]
    r *= (1, 1, 0.8, 0.6)[len(shown)]
    for place, name in enumerate(shown):
        yield from paint_symbol(name, x + (place - (len(shown) - 1) / 2) * 2.3 * r, y, r, colour)
