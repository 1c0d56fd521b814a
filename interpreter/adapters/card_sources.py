"""Reads from a description of cards which piles they must lie in."""

from __future__ import annotations

from typing import NamedTuple

from rulesrun.dsl import ir


class NamedPile(NamedTuple):
    """A shared pile, or any player's pile of that name, or just the acting player's."""

    pile: str
    is_yours: bool


def named_piles(places: ir.Things) -> list[NamedPile] | None:
    """The piles that a description can match; None if that is known only in play."""
    if isinstance(places, ir.Piles):
        return [NamedPile(places.pile, False)]
    values = places.values if isinstance(places, ir.Listed) else ()
    piles = [each for each in values if isinstance(each, ir.PileOf) and each.key is None]
    if not piles or len(piles) < len(values):
        return None
    return [NamedPile(each.pile, isinstance(each.owner, ir.You)) for each in piles]


def piles_holding(cards: ir.Things) -> list[NamedPile] | None:
    """Piles that hold every card that a description matches; None if it does not say."""
    if not isinstance(cards, ir.Where):
        return None
    tests = [cards.condition]
    while tests:
        match tests.pop():
            case ir.Operation(operator="and", operands=parts):
                tests += parts
            case ir.Lies(thing=ir.Local(id=cards.each.id), places=places) if piles := named_piles(places):
                return piles
    return piles_holding(cards.things)
