"""The matches that descriptions start from: all things of a type, a list of things, or a union of matches."""

from __future__ import annotations

from typing import assert_never

from rulesrun.dsl import ir

from ..core.algebra import YES, any_of, full, less, load, num
from ..core.expressions import Expr
from ..core.filters import where
from ..core.sets import bit, others, set_of, union_of
from . import arithmetic, facts
from .matches import Crowd, Few, Match
from .scope import Scope


def every(scope: Scope, type: ir.Type) -> Match:
    layout = scope.layout
    match type.sort:
        case "piece":
            store, gone = layout.pieces[type.of], num(layout.gone)

            def in_play(piece: Expr) -> Expr:
                return less(facts.place_of(layout, type, piece), gone) if store.perishable else YES

            return Crowd(store, in_play) if store.counts else Few(where(full(layout.width(type)), in_play))
        case "card":
            cards = layout.cards[type.of]
            lost = not cards.size or any(
                isinstance(n, ir.Take) and n.for_good and n.thing.type == type for n in layout.nodes
            )
            return Few(others(load(cards.holds, YES)) if lost else full(cards.radix))
        case "pile":
            piles = (n for n, at in enumerate(layout.piles) if at.pile.cards == type.of)
            return Few(set_of(piles, layout.width(type)))
        case "space":
            return Few(set_of(range(layout.spare), layout.board_width))
        case "player":
            return Few(facts.seated_players(layout))
        case "word" | "wheel" | "truth" | "number":
            return Few(full(layout.width(type)))
        case _:
            assert_never(type.sort)


def listed(scope: Scope, type: ir.Type, values: list[Expr], node: ir.Things) -> Match:
    layout = scope.layout
    if type.sort == "number":
        return joined(scope, node, [arithmetic.numbers(node.at, each, each) for each in values])
    if type.sort == "piece" and layout.pieces[type.of].counts:
        return Crowd(
            layout.pieces[type.of], lambda piece: any_of(arithmetic.same(scope, type, piece, v) for v in values)
        )
    width = layout.width(type)
    return Few(union_of((bit(each, width) for each in values), width))


def joined(scope: Scope, node: ir.Things, matches: list[Match]) -> Match:
    crowds = [each for each in matches if isinstance(each, Crowd)]
    if crowds:
        return Crowd(crowds[0].store, lambda piece: any_of(crowd.test(piece) for crowd in crowds))
    few = [each for each in matches if isinstance(each, Few)]
    if node.type.sort == "number":
        return arithmetic.joined(scope, node.at, few)
    return Few(union_of((each.members for each in few), scope.layout.width(node.type)))
