"""What lies off the board: each seat's counters and piles, and the table's."""

from collections.abc import Sequence
from itertools import groupby

from ...english import format_count, without_underscores
from ..output.canvas import Canvas, Primitive, Text, disc, flow, paragraph, stack
from ..output.palette import BORDER, INK, MUTED_INK, PANEL
from ..output.text_metrics import count_glyphs
from .pieces_and_cards import paint_card, shape_colour
from .puzzles import paint_puzzle
from .shapes import paint_shape
from .styles import Stylesheet
from .symbols import paint_picture, paint_symbol
from .visible_position import Holding, VisibleCard

_PADDING = 10
_CARD_SIZE = (46, 56)
_SIZE_WITH_VALUES = (72, 92)
_MOST_ROWS_IN_BOX = 6
_ENDING_HEIGHT = 64


def paint_holdings(styles: Stylesheet, holdings: Sequence[Holding], max_width: float) -> Canvas:
    held = [each for each in holdings if each.notes or each.piles or each.puzzles]
    across = len(held) if len(held) <= 4 else 3
    width = min(340, (max_width + _PADDING) / max(1, across) - _PADDING)
    insides = [_paint_holding(styles, each, width - 2 * _PADDING) for each in held]
    mats = []
    for place, inside in enumerate(insides):
        row = insides[place - place % across :][:across]
        height = max(each.height for each in row) + 2 * _PADDING
        mat = Canvas(width, height, [Primitive("rounded", width / 2, height / 2, width, height, (PANEL,), BORDER)])
        mat.put(inside, _PADDING, _PADDING)
        mats.append(mat)
    return flow(mats, max_width + 1, _PADDING)


def paint_card_inventory(styles: Stylesheet, holdings: Sequence[Holding], max_width: float) -> Canvas:
    """Every card in the box, face up, of the kinds that the holdings do not show in full."""
    hidden = {card.kind for each in holdings for _, cards in each.piles for card in cards if card.face is None}
    words = styles.rules.words
    kinds = {
        kind.name: [VisibleCard(kind.name, words[face.word], True) for face in kind.faces for _ in range(face.copies)]
        for kind in styles.rules.cards
        if kind.name in hidden or not holdings
    }
    return stack((_paint_pile(styles, "in the box", cards, max_width, True) for cards in kinds.values() if cards), 10)


def paint_ending(styles: Stylesheet, max_width: float) -> Canvas:
    """The author's picture and words for a game that has been won."""
    whole = Canvas()
    if ending := styles.rules.drawing.ending:
        glyphs = 1 if ending.picture in styles.images else count_glyphs(ending.picture)
        side = _ENDING_HEIGHT * min(glyphs, 4) if ending.picture else 0
        star = paint_symbol("star", side / 2, _ENDING_HEIGHT / 2, 0.35 * _ENDING_HEIGHT, MUTED_INK) if side else []
        picture = paint_picture(styles, ending.picture, side / 2, _ENDING_HEIGHT / 2, side, star)
        words = paragraph(ending.words, 15, max_width - side - _PADDING, bold=True, max_lines=6)
        whole.put(Canvas(side, _ENDING_HEIGHT if side else 0, picture), 0, 0)
        whole.put(words, side and side + _PADDING, max(0, (whole.height - words.height) / 2))
    return whole


def _paint_holding(styles: Stylesheet, holding: Holding, max_width: float) -> Canvas:
    heading = Canvas(items=[disc(6, 8, 6, styles.seat_colour(holding.seat), INK, 0.8)] if holding.seat else [])
    name = styles.seat_name(holding.seat) if holding.seat else "on the table"
    heading.put(paragraph(name, 12.5, max_width - 18, bold=True, max_lines=1), 18 if holding.seat else 0, 0)
    notes = stack((paragraph(note, 11.5, max_width, max_lines=6) for note in holding.notes), 1)
    puzzles = flow((paint_puzzle(styles, each, holding.seat) for each in holding.puzzles), max_width, 8)
    return stack(
        [heading, notes, puzzles, *(_paint_pile(styles, name, cards, max_width) for name, cards in holding.piles)], 5
    )


def _paint_pile(
    styles: Stylesheet, name: str, cards: Sequence[VisibleCard], max_width: float, is_box: bool = False
) -> Canvas:
    """A long pile shows each run of like cards once, with its length. What would take many rows is listed in words."""
    runs = [(card, len(list(run))) for card, run in groupby(cards)]
    has_values = any((card.kind, card.face) in styles.card_values for card in cards)
    size = _SIZE_WITH_VALUES if has_values else _CARD_SIZE
    heaps = [(card, 1) for card in cards] if len(cards) <= 6 else runs
    kind = without_underscores(cards[0].kind) if cards else ""
    about = (
        "empty"
        if not cards
        else str(len(cards))
        if kind in without_underscores(name)
        else format_count(len(cards), kind)
    )
    heading = paragraph(f"{without_underscores(name)}: {about}", 11.5, max_width, max_lines=2)
    shaped = [card.face for card in cards if card.face and card.face in styles.shapes]
    if shaped and len(shaped) == len(cards):
        shapes = (paint_shape(styles.shapes[face], shape_colour(styles, face)) for face in shaped)
        return stack([heading, flow(shapes, max_width, 8)], 4)
    if len(heaps) * size[0] > (_MOST_ROWS_IN_BOX if has_values and is_box else 2) * max_width:
        faces = ", ".join(
            without_underscores(card.face or "hidden") + f" ×{count}" * (count > 1) for card, count in runs
        )
        return stack([heading, paragraph(faces, 11, max_width, MUTED_INK, max_lines=20)], 1)
    shown = []
    for card, count in heaps:
        canvas = Canvas(*size, paint_card(styles, card, size[0] / 2, size[1] / 2, *size))
        if card.note:
            note = paragraph(card.note, 8, _CARD_SIZE[0], MUTED_INK, max_lines=3)
            canvas = stack([canvas, note], 1)
        if count > 1:
            canvas.height += 14
            canvas.add(Text(f"×{count}", size[0] / 2, size[1] + 9, 10.5, MUTED_INK))
        shown.append(canvas)
    return stack([heading, flow(shown, max_width, 4)], 3)
