"""What lies off the board: each seat's counters and piles, and the table's."""

from collections.abc import Sequence
from itertools import groupby

from ...runtime.labels import many, spoken
from ..output.figure import Figure, Shape, Text, disc, flowed, paragraph, stacked
from ..output.palette import FAINT, INK, PANEL, RULE
from . import tokens
from .position import Card, Holding
from .styles import Looks

_PAD = 10
_CARD = (46, 56)


def table_figure(looks: Looks, holdings: Sequence[Holding], room: float) -> Figure:
    held = [each for each in holdings if each.notes or each.piles]
    across = len(held) if len(held) <= 4 else 3
    width = min(340, (room + _PAD) / max(1, across) - _PAD)
    insides = [_holding(looks, each, width - 2 * _PAD) for each in held]
    mats = []
    for place, inside in enumerate(insides):
        row = insides[place - place % across :][:across]
        height = max(each.height for each in row) + 2 * _PAD
        mat = Figure(width, height, [Shape("rounded", width / 2, height / 2, width, height, (PANEL,), RULE)])
        mat.put(inside, _PAD, _PAD)
        mats.append(mat)
    return flowed(mats, room + 1, _PAD)


def cards_figure(looks: Looks, holdings: Sequence[Holding], room: float) -> Figure:
    """Every card in the box, face up, of the kinds that the holdings do not show in full."""
    hidden = {card.kind for each in holdings for _, cards in each.piles for card in cards if card.face is None}
    words = looks.rules.words
    kinds = {
        kind.name: [Card(kind.name, words[face.word], True) for face in kind.faces for _ in range(face.copies)]
        for kind in looks.rules.cards
        if kind.name in hidden or not holdings
    }
    return stacked((_pile(looks, "in the box", cards, room) for cards in kinds.values() if cards), 10)


def _holding(looks: Looks, holding: Holding, room: float) -> Figure:
    heading = Figure(items=[disc(6, 8, 6, looks.seat_colour(holding.seat), INK, 0.8)] if holding.seat else [])
    name = looks.seat_name(holding.seat) if holding.seat else "on the table"
    heading.put(paragraph(name, 12.5, room - 18, bold=True, most=1), 18 if holding.seat else 0, 0)
    notes = stacked((paragraph(note, 11.5, room, most=6) for note in holding.notes), 1)
    return stacked([heading, notes, *(_pile(looks, name, cards, room) for name, cards in holding.piles)], 5)


def _pile(looks: Looks, name: str, cards: Sequence[Card], room: float) -> Figure:
    """A long pile shows each run of like cards once, with its length. What would take many rows is listed in words."""
    runs = [(card, len(list(run))) for card, run in groupby(cards)]
    heaps = [(card, 1) for card in cards] if len(cards) <= 6 else runs
    kind = spoken(cards[0].kind) if cards else ""
    about = "empty" if not cards else str(len(cards)) if kind in spoken(name) else many(len(cards), kind)
    heading = paragraph(f"{spoken(name)}: {about}", 11.5, room, most=2)
    if len(heaps) * _CARD[0] > 2 * room:
        faces = ", ".join(spoken(card.face or "hidden") + f" ×{count}" * (count > 1) for card, count in runs)
        return stacked([heading, paragraph(faces, 11, room, FAINT, most=20)], 1)
    shown = []
    for card, count in heaps:
        figure = Figure(*_CARD, tokens.card(looks, card, _CARD[0] / 2, _CARD[1] / 2, *_CARD))
        if count > 1:
            figure.height += 14
            figure.add(Text(f"×{count}", _CARD[0] / 2, _CARD[1] + 9, 10.5, FAINT))
        shown.append(figure)
    return stacked([heading, flowed(shown, room, 4)], 3)
