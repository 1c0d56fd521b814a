"""Paints the inside of a space: its number, symbol and label, and the pieces, cards and counters on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from ..layout.board_layout import PlacedSpace
from ..output.canvas import CanvasItem, Primitive, Text, disc
from ..output.palette import INK, OUTLINE, PAPER, text_colour_on
from ..output.text_metrics import fit_font_size, text_width, truncate
from .corridors import FLOOR, PRINTED_WALL, paint_corridors
from .named_things import paint_space_name
from .pieces_and_cards import paint_card, paint_pieces, piece_colour, piece_initials
from .shapes import paint_block, paint_noted_shape
from .styles import SpaceStyle, Stylesheet
from .symbols import paint_picture, paint_symbol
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
    counts = ", ".join(position.counts.get(space, ()))
    ink = text_colour_on(style.fills[0])
    if len(style.fills) > 1:
        yield disc(spot.x, spot.y, 0.84 * spot.radius, PAPER)
        ink = INK
    if space in position.shapes:
        yield from paint_noted_shape(position.shapes, space, spot.x, spot.y, 2 * spot.radius, is_bare=not pieces)
        style, tag = SpaceStyle(style.fills), SpaceNumber()
    tiles = [card for card in cards if card.face and styles.sides_of_tile(card.kind, card.face, 0) is not None]
    if tiles or (styles.sides_of_space(space) and not cards):
        yield from _paint_with_corridors(styles, space, spot, style, tiles)
        if others := [card for card in cards if card not in tiles]:
            yield from _paint_with_cards(styles, replace(spot, radius=0.6 * spot.radius), others, pieces, "")
        elif pieces:
            yield from paint_pieces(styles, pieces, spot.x, spot.y, spot.radius * (0.5 if len(pieces) < 2 else 0.8))
        yield from _paint_corner_counts(spot, counts)
    elif len(pieces) == 1 and pieces[0].kind in styles.block_kinds and not cards:
        colour, letters = piece_colour(styles, pieces[0]), piece_initials(styles, pieces[0])
        yield from paint_block(spot.x, spot.y, 2 * spot.radius, colour, letters)
        yield from _paint_corner_counts(spot, counts)
    elif cards:
        yield from _paint_with_cards(styles, spot, cards, pieces, counts)
    elif styles.rules.board.spaces[space].word is not None:
        yield from _paint_named(styles, space, spot, style, ink, pieces, counts)
    elif pieces or (counts and not style.symbols):
        yield from _paint_with_pieces(styles, spot, style, tag, ink, pieces, counts)
    else:
        yield from _paint_empty(styles, spot, style, tag, ink)
        yield from _paint_corner_counts(spot, counts)


def is_crowded(pieces: Sequence[VisiblePiece]) -> bool:
    """Whether pieces leave no room for a space's label."""
    return len(set(pieces)) > 4


def _small_font_size(spot: PlacedSpace) -> float:
    return min(13, max(8.5, 0.34 * spot.radius))


def _label_width(spot: PlacedSpace) -> float:
    return spot.radius * (1.8 if spot.outline == "square" else 1.45)


def _paint_empty(
    styles: Stylesheet, spot: PlacedSpace, style: SpaceStyle, tag: SpaceNumber, ink: str
) -> Iterator[CanvasItem]:
    x, y, r = spot.x, spot.y, spot.radius
    if any(style.pictures):
        # A picture speaks for itself, and needs a pale ground: a red apple would be lost on a red space.
        low = 0.16 * r * bool(tag.text)
        size = r * (0.62 if tag.text else 0.74)
        yield disc(x, y + low, size, PAPER)
        yield from _paint_symbols(styles, style, x, y + low, 0.6 * size, INK)
        high = r * (0.7 if len(style.fills) == 1 else 0.58)  # Several colours make a rim.
        yield from _fit_text(tag.text, x, y - high, _small_font_size(spot), r, ink, tag.is_number)
    elif style.symbols:
        yield from _fit_text(
            tag.text, x, y - 0.6 * r, _small_font_size(spot) + 1.5 * tag.is_number, r, ink, tag.is_number
        )
        size = r * (0.28 if tag.text and style.label else 0.36 if tag.text or style.label else 0.5)
        yield from _paint_symbols(
            styles, style, x, y + r * (0.16 * bool(tag.text) - 0.2 * bool(style.label)), size, ink
        )
        yield from _fit_text(style.label, x, y + 0.5 * r, _small_font_size(spot), _label_width(spot), ink)
    else:
        size = (0.62 if tag.is_number else 0.42) * r
        yield from _fit_text(tag.text, x, y - 0.2 * r * bool(style.label), size, _label_width(spot), ink, tag.is_number)
        below, room = (0.45 * r, _label_width(spot)) if tag.text else (0, 1.8 * r)
        yield from _fit_text(style.label, x, y + below, _small_font_size(spot), room, ink)


def _paint_named(
    styles: Stylesheet,
    space: int,
    spot: PlacedSpace,
    style: SpaceStyle,
    ink: str,
    pieces: Sequence[VisiblePiece],
    counts: str,
) -> Iterator[CanvasItem]:
    x, y, r = spot.x, spot.y, spot.radius
    yield from paint_space_name(spot, style.label, styles.space_values.get(space, ()), ink, not counts)
    if pieces:
        yield from paint_pieces(styles, pieces, x, y + 0.18 * r, (0.36 if len(pieces) == 1 else 0.5) * r)
    else:
        yield from _paint_symbols(styles, style, x, y + 0.18 * r, 0.25 * r, ink)
    if counts:
        yield Primitive("rounded", x, y + 0.76 * r, 1.8 * r, 0.38 * r, (PAPER,), OUTLINE, 0.8)
        yield from _fit_text(counts, x, y + 0.76 * r, 0.28 * r, 1.7 * r, INK, bold=True)


def _paint_with_corridors(
    styles: Stylesheet, space: int, spot: PlacedSpace, style: SpaceStyle, tiles: Sequence[VisibleCard]
) -> Iterator[CanvasItem]:
    """A tile fills its space, so that corridors meet. The space's symbol goes in a corner, which is always wall."""
    x, y, r = spot.x, spot.y, spot.radius
    if tiles:
        yield from paint_card(styles, tiles[0], x, y, 2 * r, 2 * r)
        yield from _paint_symbols(styles, style, x - 0.75 * r, y - 0.75 * r, 0.15 * r, PAPER)
        return
    yield from paint_corridors(styles.sides_of_space(space), x, y, 2 * r, PRINTED_WALL)
    if any(map(styles.is_colour, styles.marks_of(space))):
        yield disc(x, y, 0.42 * r, style.fills[0], FLOOR)
    yield from _paint_symbols(styles, style, x, y, 0.34 * r, INK)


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
    yield from _paint_corner_counts(spot, counts)


def _paint_corner_counts(spot: PlacedSpace, counts: str) -> Iterator[CanvasItem]:
    """On a plate as wide as they need, clear of the middle of the space."""
    if counts:
        r, size = spot.radius, _small_font_size(spot)
        width = min(1.9 * r, max(0.6 * r, text_width(counts, size, bold=True) + 6))
        x, y = spot.x + 0.95 * r - width / 2, spot.y - 0.7 * r
        yield Primitive("rounded", x, y, width, max(0.5 * r, 1.3 * size), (PAPER,), OUTLINE)
        yield from _fit_text(counts, x, y, size, width - 4, INK, bold=True)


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
    if any(style.pictures):
        above, below = above * tag.is_number, ""
    below = counts if pieces and counts else below
    room = r * (0.5 if above and below else 0.62 if above or below else 0.76 if len(set(pieces)) < 2 else 0.94)
    middle = y + 0.22 * r * (bool(above) - bool(below))
    if pieces:
        yield from paint_pieces(styles, pieces, x, middle, room)
    else:
        yield disc(x, middle, room * 0.9, PAPER, OUTLINE)
        yield from _fit_text(counts, x, middle, 1.1 * room, 1.6 * room, INK, bold=True)
    if style.symbols and not is_crowded(pieces):
        corner = (x - 0.7 * r, y - 0.62 * r)
        yield disc(*corner, 0.3 * r, PAPER, OUTLINE, 0.8)
        yield from _paint_symbols(styles, style, *corner, 0.17 * r, INK)
    yield from _fit_text(above, x, y - 0.7 * r, _small_font_size(spot), r, ink, tag.is_number)
    yield from _fit_text(below, x, y + 0.64 * r, _small_font_size(spot), _label_width(spot) * 0.85, ink)


def paint_landings(
    styles: Stylesheet, spot: PlacedSpace, style: SpaceStyle, tag: str, landings: float
) -> Iterator[CanvasItem]:
    x, y, r = spot.x, spot.y, spot.radius
    ink = text_colour_on(style.fills[0])
    yield from _fit_text(tag, x, y - 0.58 * r, min(12, max(8, 0.32 * r)), r, ink)
    yield from _fit_text(format_landings(landings), x, y, min(20, 0.5 * r), 1.6 * r, ink, bold=True)
    yield from _paint_symbols(styles, style, x, y + 0.58 * r, 0.2 * r, ink)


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


def _paint_symbols(
    styles: Stylesheet, style: SpaceStyle, x: float, y: float, r: float, colour: str
) -> Iterator[CanvasItem]:
    shown = style.symbols[:3]
    r *= (1, 1, 0.8, 0.6)[len(shown)]
    for place, (name, picture) in enumerate(zip_longest(shown, style.pictures[:3], fillvalue="")):
        middle = x + (place - (len(shown) - 1) / 2) * 2.3 * r
        yield from paint_picture(styles, picture, middle, y, 2.7 * r, paint_symbol(name, middle, y, r, colour))
