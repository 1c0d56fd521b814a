"""Pieces: pawns that fold and stand, and flat tokens where there are many alike."""

from collections.abc import Iterator

from rulesrun.dsl import ir

from ...diagrams.output.canvas import Point, disc
from ...diagrams.output.palette import INK, MUTED_INK, PAPER, text_colour_on
from ...diagrams.paint.pieces_and_cards import piece_colour
from ...diagrams.paint.symbols import paint_symbol
from ...diagrams.paint.visible_position import VisiblePiece
from ...english import without_underscores
from ..output.figure import Box, Figure, Item, Placed, fit_text, fold_line, rectangle
from .cards import are_laid_as_shapes
from .part import Part, PartGroup
from .styles import KitStyles, paint_badge

_MOST_STANDING = 4  # Alike pieces of one player. More are quicker to cut as tokens.
_FOLDING = "Cut out each strip, fold it on the dashed lines like a tent, and glue one end over the other as a base."


def piece_groups(styles: KitStyles) -> Iterator[PartGroup]:
    rules = styles.rules
    has_shapes = any(are_laid_as_shapes(styles, kind) for kind in rules.cards)
    given = {node.piece.type.of for node in rules.walk() if isinstance(node, ir.Give)}
    for kind in (each for each in rules.pieces if not (has_shapes and each.name in styles.block_kinds)):
        stands = bool(kind.copies_by_name) or kind.copies <= _MOST_STANDING
        turns_over = not stands and kind.name in given and rules.players == 2
        parts = []
        for seat in range(1, rules.players + 1) if kind.per_player else [0]:
            for name, copies in zip([rules.words[word] for word in kind.names] or [""], kind.counts, strict=True):
                piece = VisiblePiece(seat, kind.name, name)
                token = _paint_token(styles, piece)
                back = _paint_token(styles, VisiblePiece(3 - seat, kind.name, name)) if turns_over else None
                front = _paint_pawn(styles, piece) if stands else token
                picture = styles.piece_picture(kind.name, name, seat)
                parts += [Part(_label(styles, piece), copies, front, back, picture, token)] * bool(copies)
        how = _FOLDING if stands else "Cut along the marks." + " Turn one over when it changes sides." * turns_over
        yield PartGroup(styles.vocabulary.label(kind.name), how, tuple(parts), is_grid=True)


def _label(styles: KitStyles, piece: VisiblePiece) -> str:
    noun = styles.vocabulary.label(piece.name, piece.kind) if piece.name else styles.vocabulary.label(piece.kind)
    return f"{styles.seat_name(piece.seat)} {noun}" if piece.seat else without_underscores(noun)


def _paint_emblem(styles: KitStyles, piece: VisiblePiece, at: Point, radius: float) -> Iterator[Item]:
    """A white disc with its picture, symbol or letters, and its owner's letters if there is no other sign of them."""
    seat = styles.seats[piece.seat - 1] if piece.seat and styles.seats else ""
    symbol = next(filter(None, (styles.hint("symbol", name) for name in (piece.name, piece.kind, seat))), "")
    picture = styles.piece_picture(piece.kind, piece.name, piece.seat)
    owner = styles.seat_letters(piece.seat) if piece.seat else styles.letters(piece.name)
    # Without colour, two players' pieces must still be told apart at a glance.
    darkest = (
        min((1, 2), key=lambda seat: sum(bytes.fromhex(styles.seat_colour(seat)[1:])))
        if styles.rules.players == 2
        else None
    )
    yield disc(*at, radius, PAPER, INK, radius * (0.24 if styles.low_ink and piece.seat == darkest else 0.04))
    if sign := styles.paint(picture, at, 1.5 * radius) or paint_symbol(symbol, *at, 0.7 * radius, INK):
        yield from sign
        yield from paint_badge(owner, (at[0] + 0.74 * radius, at[1] - 0.8 * radius), 0.36 * radius)
    else:
        letters = owner if not piece.name and owner else (piece.name or piece.kind)[:2].capitalize()
        yield from fit_text(letters, at, 1.5 * radius, 1.4 * radius, 1.25 * radius)


def _paint_token(styles: KitStyles, piece: VisiblePiece) -> Figure:
    side = 0.8 * styles.piece_size
    middle, radius = side / 2, 0.46 * side
    token = Figure(side, side, [disc(middle, middle, radius, styles.fill(piece_colour(styles, piece)), INK, 0.25)])
    if piece.name or len(styles.rules.pieces) > 1:
        ink = text_colour_on(styles.fill(piece_colour(styles, piece)))
        noun = styles.vocabulary.label(piece.name or piece.kind)
        token.add(*_paint_emblem(styles, piece, (middle, 0.41 * side), 0.52 * radius))
        token.add(*fit_text(noun, (middle, 0.78 * side), 0.56 * side, 0.16 * side, 0.13 * side, ink))
    else:
        token.add(*_paint_emblem(styles, piece, (middle, middle), 0.62 * radius))
    return token


def _paint_pawn(styles: KitStyles, piece: VisiblePiece) -> Figure:
    """From the top: a flap, the far side upside down, the near side, and another flap."""
    width, tall, flap = (share * styles.piece_size for share in (0.72, 1.12, 0.56))
    fill = styles.fill(piece_colour(styles, piece))
    side = Figure(width, tall, [rectangle(Box(0, 0, width, tall), fill)])
    side.add(*_paint_emblem(styles, piece, (width / 2, 0.38 * tall), 0.41 * width))
    label = _label(styles, piece)
    side.add(*fit_text(label, (width / 2, 0.82 * tall), 0.9 * width, 0.28 * tall, 0.19 * width, text_colour_on(fill)))
    pawn = Figure(
        width, 2 * (tall + flap), [Placed(side, width, flap + tall, degrees=180), Placed(side, 0, flap + tall)]
    )
    pawn.add(*(fold_line((0, y), (width, y)) for y in (flap, flap + tall, flap + 2 * tall)))
    pawn.add(*fit_text("glue", (width / 2, flap / 2), 0.8 * width, flap, 0.15 * width, MUTED_INK, bold=False))
    return pawn
