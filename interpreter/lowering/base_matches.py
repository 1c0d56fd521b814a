"""The matches that descriptions start from: all things of a type, a list of things, or a union of matches."""

from __future__ import annotations

from typing import assert_never

from rulesrun.dsl import ir

from ..core.algebra import ONE, any_of, full_set, less, load, num
from ..core.expressions import Expr
from ..core.filters import filter_set
from ..core.sets import bit, complement, set_of, union_of
from . import arithmetic, properties
from .matches import BitSetMatch, Matches, MultisetMatch
from .placings import placings_that_pass
from .scope import Scope


def match_every(scope: Scope, type: ir.Type) -> Matches:
    layout = scope.layout
    match type.sort:
        case "piece":
            storage, gone = layout.pieces[type.of], num(layout.gone)

            def in_play(piece: Expr) -> Expr:
                return less(properties.place_of(layout, type, piece), gone) if storage.perishable else ONE

            return (
                MultisetMatch(storage, in_play)
                if storage.counts
                else BitSetMatch(filter_set(full_set(layout.width(type)), in_play))
            )
        case "card":
            cards = layout.cards[type.of]
            lost = layout.can_lose_cards(type.of)
            return BitSetMatch(complement(load(cards.contents, ONE)) if lost else full_set(cards.radix))
        case "pile":
            piles = (n for n, at in enumerate(layout.piles) if at.pile.cards == type.of)
            return BitSetMatch(set_of(piles, layout.width(type)))
        case "space":
            return BitSetMatch(set_of(range(layout.spare), layout.board_width))
        case "placing":
            every = placings_that_pass(layout.placings, lambda _: ONE)
            return BitSetMatch(every.as_bit_set(layout.placings.width))
        case "player":
            return BitSetMatch(properties.players_still_in(layout))
        case "word" | "wheel" | "link" | "truth" | "number" | "die" | "set":
            return BitSetMatch(full_set(layout.width(type)))
        case _:
            assert_never(type.sort)


def match_listed(scope: Scope, type: ir.Type, values: list[Expr], node: ir.Things) -> Matches:
    layout = scope.layout
    if type.sort == "number":
        return match_any_of(scope, node, [arithmetic.number_range(node.at, each, each) for each in values])
    if type.sort == "piece" and layout.pieces[type.of].counts:
        return MultisetMatch(
            layout.pieces[type.of], lambda piece: any_of(arithmetic.are_same(scope, type, piece, v) for v in values)
        )
    width = layout.width(type)
    return BitSetMatch(union_of((bit(each, width) for each in values), width))


def match_any_of(scope: Scope, node: ir.Things, matches: list[Matches]) -> Matches:
    multisets = [each for each in matches if isinstance(each, MultisetMatch)]
    if multisets:
        return MultisetMatch(multisets[0].storage, lambda piece: any_of(multiset.test(piece) for multiset in multisets))
    bit_sets = [each for each in matches if isinstance(each, BitSetMatch)]
    if node.type.sort == "number":
        return arithmetic.union_of_numbers(scope, node.at, bit_sets)
    return BitSetMatch(union_of((each.members for each in bit_sets), scope.layout.width(node.type)))
