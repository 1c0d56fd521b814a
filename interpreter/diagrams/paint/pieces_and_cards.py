"""Paints pieces and cards."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from ...english import without_underscores
from ..output.canvas import CanvasItem, Primitive, PrimitiveKind, Text, disc
from ..output.palette import INK, OUTLINE, PAPER, blend_colours, categorical_colour, text_colour_on
from ..output.text_metrics import fit_font_size, truncate, wrap
from .corridors import TILE_WALL, paint_corridors
from .named_things import paint_card_text
from .shapes import SHAPE_COLOUR, paint_shape_within
from .styles import Stylesheet
from .symbols import paint_picture, paint_symbol
from .visible_position import VisibleCard, VisiblePiece

_CARD_BACKS = ("#8fae8b", "#9db2cf", "#cfae8f")
_PIECE_SHAPES: tuple[PrimitiveKind, ...] = ("circle", "rounded", "hexagon")
_MAX_SHOWN = 9


def piece_colour(styles: Stylesheet, token: VisiblePiece) -> str:
    if token.seat:
        return styles.seat_colour(token.seat)
    names = _piece_names(styles, token.kind)
    return (
        styles.colour(token.name)
        or styles.colour(token.kind)
        or (categorical_colour(names.index(token.name)) if token.name else "#55555e")
    )


def piece_initials(styles: Stylesheet, token: VisiblePiece) -> str:
    """The shortest letters that tell a piece from the others: `Dc` and `Dp` for Doc and Dopey."""
    if token.name:
        label = styles.hint("label", f"{token.name} {token.kind}") or styles.hint("label", token.name)
        return label or _abbreviate(token.name, _piece_names(styles, token.kind))
    if token.seat:
        # Colour alone must not be all that tells whose it is.
        return _abbreviate(styles.seats[token.seat - 1], styles.seats).capitalize() if styles.seats else str(token.seat)
    kinds = [kind.name for kind in styles.rules.pieces]
    return _abbreviate(token.kind, kinds).capitalize() if len(kinds) > 1 else ""


def owner_initials(styles: Stylesheet, token: VisiblePiece) -> str:
    """The letters that say whose a piece is, if another player's has the same picture."""
    pictures = [styles.piece_picture(token.kind, token.name, seat) for seat in range(1, styles.rules.players + 1)]
    is_shared = token.seat > 0 and pictures.count(pictures[token.seat - 1]) > 1
    return piece_initials(styles, VisiblePiece(token.seat, token.kind)) if is_shared else ""


def _piece_names(styles: Stylesheet, kind: str) -> list[str]:
    return [styles.rules.words[word] for each in styles.rules.pieces if each.name == kind for word in each.names]


def _abbreviate(name: str, names: Sequence[str]) -> str:
    rivals = [other for other in names if other != name and other[0].casefold() == name[0].casefold()]
    places = (n for n in range(1, len(name)) if all(other[n : n + 1] != name[n] for other in rivals))
    return name[0] if not rivals else name[0] + name[next(places, -1)]


def paint_piece(
    styles: Stylesheet, token: VisiblePiece, x: float, y: float, r: float, count: int = 1
) -> list[CanvasItem]:
    colour = piece_colour(styles, token)
    form = _PIECE_SHAPES[[kind.name for kind in styles.rules.pieces].index(token.kind) % len(_PIECE_SHAPES)]
    seat = styles.seats[token.seat - 1] if token.seat and styles.seats else ""
    glyph = next(filter(None, (styles.hint("symbol", name) for name in (token.name, token.kind, seat))), "")
    text = (
        piece_initials(styles, token) if count == 1 else f"{piece_initials(styles, token) * bool(token.name)}×{count}"
    )
    r, tall = r * {"rounded": 0.8, "hexagon": 0.9}.get(form, 1), 1.15 if form == "hexagon" else 1
    body = Primitive(form, x, y, 2 * r, 2 * r * tall, (colour,), INK, min(1.4, r / 9))
    halo = Primitive(form, x, y, 2.2 * r, 2.2 * r * tall, (PAPER,))
    tag = _paint_tag(token.tag, x, y + 0.85 * r, r) if token.tag else []
    letters = Text(text, x, y, fit_font_size(text, 1.2 * r, 1.75 * r, bold=True), text_colour_on(colour), True)
    sign: list[CanvasItem] = [letters] if text else []
    if glyph and count == 1:
        sign = paint_symbol(glyph, x, y, 0.58 * r, text_colour_on(colour))
    if picture := styles.piece_picture(token.kind, token.name, token.seat):
        # Letters are still needed where the picture does not tell whose piece it is, or how many there are.
        owner = owner_initials(styles, token)
        if note := " ".join(filter(None, (owner + f"×{count}" * (count > 1), token.tag))):
            tag = _paint_tag(note, x + 0.7 * r * (len(note) < 3), y + 0.6 * r, r)
        sign = paint_picture(styles, picture, x, y, 1.55 * r, sign)
    return [halo, body, *sign, *tag]


def _paint_tag(text: str, x: float, y: float, r: float) -> list[CanvasItem]:
    size = max(0.4 * r, fit_font_size(text, 0.7 * r, 1.8 * r, bold=True))
    plate = Primitive("rounded", x, y, min(2.1 * r, size * (0.6 * len(text) + 0.8)), 1.3 * size, (PAPER,), INK, 0.8)
    return [plate, Text(truncate(text, size, 1.9 * r, True), x, y, size, INK, True)]


def paint_pieces(
    styles: Stylesheet, tokens: Sequence[VisiblePiece], x: float, y: float, r: float
) -> Iterator[CanvasItem]:
    """Pieces side by side in a circle. Where they would be too small, those that are alike become one with a count."""
    counts = Counter(sorted(tokens))
    heaps = list(counts.items()) if len(tokens) > 4 or r < 7 * len(tokens) else [(token, 1) for token in sorted(tokens)]
    if len(heaps) > _MAX_SHOWN:
        text = f"×{len(tokens)}"
        yield from (
            disc(x, y, r * 0.8, INK),
            Text(text, x, y, fit_font_size(text, r * 0.8, r * 1.4, True), PAPER, True),
        )
        return
    around = len(heaps) - (len(heaps) > 6)
    share = math.sin(math.pi / around) if around > 1 else math.inf
    each = r / (1 + 1 / share)
    for place, (token, count) in enumerate(heaps):
        angle = math.tau * (place + 0.5 * (around in (2, 4))) / around
        out = (r - each) * (place < around)
        yield from paint_piece(styles, token, x + out * math.sin(angle), y - out * math.cos(angle), each * 0.96, count)


def paint_card(
    styles: Stylesheet, seen: VisibleCard, x: float, y: float, width: float, height: float, low: bool = False
) -> list[CanvasItem]:
    """A card's face if it is known, else its back. One that is known but lies facedown keeps the rim of its back.

    `low` moves the face's text down, out from under a piece.
    """
    kind = [each.name for each in styles.rules.cards].index(seen.kind)
    back = styles.colour(seen.kind) or _CARD_BACKS[kind % len(_CARD_BACKS)]
    if seen.face is None:
        pattern = Primitive("diamond", x, y, width * 0.4, width * 0.4, (blend_colours(back, PAPER, 0.4),))
        motif = paint_picture(styles, styles.picture(seen.kind), x, y, 0.5 * width, [pattern])
        return [Primitive("rounded", x, y, width, height, (back,), blend_colours(back, INK, 0.45)), *motif]
    fill = next(filter(None, map(styles.colour, styles.face_words(seen.face))), PAPER)
    if (sides := styles.sides_of_tile(seen.kind, seen.face, seen.facing)) is not None:
        name_on_tile = without_underscores(styles.tile_sign(seen.kind, seen.face))
        middle = _paint_words(name_on_tile, x, y, 0.7 * width, INK, low) if name_on_tile else []
        middle = paint_picture(styles, styles.face_picture(seen.face, seen.kind), x, y, 0.46 * width, middle)
        return [*paint_corridors(sides, x, y, width, styles.colour(seen.kind) or TILE_WALL), *middle]
    if cells := styles.shapes.get(seen.face):
        shape = paint_shape_within(cells, shape_colour(styles, seen.face), x, y, 0.8 * width)
        return [Primitive("rounded", x, y, width, height, (PAPER,), OUTLINE), *shape]
    picture = styles.face_picture(seen.face, seen.kind)
    fill = blend_colours(fill, PAPER, 0.55) if picture else fill
    face = Primitive("rounded", x, y, width, height, (fill,), OUTLINE if seen.faceup else back, 1 if seen.faceup else 3)
    y += 0.3 * height * low
    text, ink = without_underscores(styles.face_label(seen.face, seen.kind)), text_colour_on(fill)
    if height > width and (values := styles.card_values.get((seen.kind, seen.face))):
        top, side = y - height / 2 + 4, 0.3 * height * bool(picture)
        shown = paint_picture(styles, picture, x, top + side / 2, side, []) if picture else []
        return [face, *shown, *paint_card_text(text, values, x, top + side, y + height / 2, width - 6, ink)]
    glyph = styles.hint("symbol", seen.face)
    sign = (
        paint_symbol(glyph, x, y, width / (8 if low else 4), ink)
        if glyph
        else _paint_words(text, x, y, width, ink, low)
    )
    if (rest := styles.face_note(seen.face, seen.kind)) and not low:
        # The picture is that of a suit, say, so the face needs its other words too.
        words = _paint_words(rest, x, y - 0.28 * height, 0.8 * width, ink, low)
        suit = _paint_words(text.replace(rest, "").strip(), x, y + 0.2 * height, width, ink, low)
        return [face, *words, *paint_picture(styles, picture, x, y + 0.2 * height, 0.55 * width, suit)]
    if picture and height > width:
        size = max(6, fit_font_size(text, 9, width - 4))
        name = Text(truncate(text, size, width - 3), x, y + 0.36 * height, size, ink)
        symbol = sign if glyph else []
        return [face, name, *paint_picture(styles, picture, x, y - 0.1 * height, 0.76 * width, symbol)]
    return [face, *paint_picture(styles, picture, x, y, width * (0.38 if low else 0.76), sign)]


def shape_colour(styles: Stylesheet, face: str) -> str:
    return next(filter(None, map(styles.colour, styles.face_words(face))), SHAPE_COLOUR)


def _paint_words(text: str, x: float, y: float, width: float, ink: str, low: bool) -> list[CanvasItem]:
    max_width = width - 6
    size = max(
        7,
        min(
            fit_font_size(word, width / (2.2 if len(text) < 3 and not low else 4.4), max_width, True)
            for word in text.split() or [""]
        ),
    )
    lines = (
        wrap(text, size, max_width + 0.1, max_lines=2, bold=True)
        if " " in text
        else [truncate(text, size, max_width + 0.1, True)]
    )
    return [Text(line, x, y + (n - (len(lines) - 1) / 2) * size * 1.1, size, ink, True) for n, line in enumerate(lines)]
