"""Recognises a loop over cards with fixed faces whose body only moves or flips each, and lowers it as one operation."""

from __future__ import annotations

from dataclasses import replace

from rulesrun.dsl import ir

from ..core.algebra import add, num, var
from ..core.expressions import Expr, Field
from ..core.program import CountStep, Stall
from . import fixed_dealing
from .card_events import arrival_rules
from .descriptions import lower_bit_set, value
from .fixed_cards import FixedCardLowering
from .scope import Scope


def lower_in_bulk(scope: Scope, node: ir.ForEach) -> bool:
    """Whether the loop was of that kind. If not, nothing has been written."""
    type = node.each.type
    if type.sort != "card" or not scope.layout.cards[type.of].fixed or len(node.body) != 1:
        return False
    (step,) = node.body
    inner = scope if step.told == "fully" or scope.told == "quietly" else replace(scope, told=step.told)
    cards = FixedCardLowering(inner, type, step.at)
    match step:
        case ir.Flip(card=ir.Local(id=node.each.id)):
            with scope.code.for_each(lower_bit_set(scope, node.things)) as card:
                scope.code.add(CountStep(Stall("steps", node.at)))
                cards.flip(card, step.faceup)
            return True
        case ir.Take(thing=ir.Local(id=node.each.id)):
            to: Expr | None = num(scope.layout.gone if step.for_good else scope.layout.spare)
        case ir.Move(thing=ir.Local(id=node.each.id), plays=False) if step.to.type.sort == "pile":
            to = None if arrival_rules(scope, type, step.to) else _fixed_pile(cards, node.each, step.to)
        case _:
            return False
    if to:
        under = isinstance(step, ir.Move) and step.under
        fixed_dealing.move_all(cards, lower_bit_set(scope, node.things), to, under, node.at)
    return to is not None


def _fixed_pile(cards: FixedCardLowering, each: ir.Local, pile: ir.Value) -> Expr | None:
    """The place of a pile, unless which pile it is may depend on the card, or on what moving cards changes."""
    found = value(cards.scope.with_value(each, var(0, cards.storage.radix - 1)), pile)
    parts = *vars(cards.storage).values(), *vars(cards.fixed).values(), *cards.layout.card_marks(cards.type.of)
    changing = {part for part in parts if isinstance(part, Field)}
    return None if found.free or changing & found.reads else add(found, num(cards.layout.stride))
