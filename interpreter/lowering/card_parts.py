"""Lowers the showing of one part of some cards, such as their colour."""

from __future__ import annotations

from functools import reduce

from rulesrun.dsl import ir

from ..core.algebra import ONE, ZERO, add, load, lookup
from ..core.bit_masks import flags_and, flags_or
from ..core.expressions import Expr
from ..core.program import EventDetail
from .cards import CardLowering
from .properties import event_detail


def show_part(cards: CardLowering, name: str, which: Expr, seats: Expr) -> None:
    """A seat that has been shown enough parts to tell the face has seen the card."""
    code, storage, layout = cards.code, cards.storage, cards.layout
    parts = layout.card_parts[cards.type.of]
    part, seats = parts[name], code.snapshot(seats)
    telling = [part] if len(part.values) == storage.hidden_face else list(parts.values())
    tells_face = len(set(zip(*(each.of_face for each in telling), strict=True))) == storage.hidden_face
    with cards.for_each(code.snapshot(which)) as card:
        cards.require_position(card, f"nobody could tell whose {name} was shown")
        code.store(part.shown, flags_or(load(part.shown, card), seats), card)
        if tells_face:
            knowing = reduce(flags_and, (load(each.shown, card) for each in telling))
            code.store(storage.seen, flags_or(load(storage.seen, card), knowing), card)
        value = add(lookup(part.of_face, load(storage.face, card)), ONE)
        detail = EventDetail(value, flags_or(load(storage.seen, card), load(part.shown, card)), ZERO)
        shown = event_detail(layout, cards.type, card)
        cards.scope.emit("show", cards.at, shown, (ir.NUMBER, seats), (ir.NUMBER, detail), name=name)
