"""Static analysis of an expression for a set of cards: in which places its members can lie."""

from __future__ import annotations

from typing import NamedTuple

from ..core.algebra import add, is_zero, load, num
from ..core.expressions import Cond, Const, Expr, Fold, Let, Load, Op, Var
from ..core.layout import CardStorage, StateLayout
from ..core.sets import complement, intersect

ANY_SPACE = -1


class Places(NamedTuple):
    """The `possible` places, among which `ANY_SPACE` stands for the spaces. All the cards are in the `sole` place."""

    possible: frozenset[int]
    sole: Expr | None = None


def all_places(layout: StateLayout, storage: CardStorage) -> frozenset[int]:
    """Every place where a card of a kind can ever be."""
    piles = (layout.stride + n for n, at in enumerate(layout.piles) if at.pile.cards == storage.kind.name)
    lost = [layout.gone] * layout.can_lose_cards(storage.kind.name)
    return frozenset([*[ANY_SPACE] * bool(storage.on), layout.spare, *lost, *piles])


def places_within(layout: StateLayout, storage: CardStorage, place: Expr) -> frozenset[int]:
    """What the bounds of an expression for one place allow."""
    numbers = range(place.low, place.high + 1)
    return frozenset(
        each
        for each in all_places(layout, storage)
        if (place.low < layout.spare if each == ANY_SPACE else each in numbers)
    )


def places_of(layout: StateLayout, storage: CardStorage, cards: Expr) -> Places:
    anywhere = Places(all_places(layout, storage))

    def of(expr: Expr, names: dict[int, Places]) -> Places:
        match expr:
            case _ if is_zero(expr):
                return Places(frozenset())
            case Var(id):
                return names.get(id, anywhere)
            case Load(field, index) if field is storage.contents:
                place = add(index, num(layout.spare))
                is_safe = place.free <= cards.free and not place.faults
                return Places(places_within(layout, storage, place), place if is_safe else None)
            case Op("bit", (Op("add", (Load(field), _)),)) if field is storage.on:
                return Places(frozenset({ANY_SPACE}))
            case Op("and", (a, b)):
                one, other = of(a, names), of(b, names)
                return Places(one.possible & other.possible, one.sole or other.sole)
            case Op("minus", (a, Load(field, Const(index)))) if field is storage.contents:
                found = of(a, names)
                return found._replace(possible=found.possible - {layout.spare + index})
            case Op("minus", (a, _)):
                return of(a, names)
            case Op("or", (a, b)) | Cond(_, a, b):
                return _either(of(a, names), of(b, names))
            case Let(name, value, body):
                return of(body, {**names, name.id: of(value, names)} if value.width == cards.width else names)
            case Fold(members, start, member, total, Op("or", (so_far, term))) if so_far == total:
                match term:
                    case Cond(_, Op("bit", (kept,)), otherwise) if kept == member and is_zero(otherwise):
                        found = of(members, names) if members.width == cards.width else anywhere
                    case _:
                        found = of(term, names)
                return _either(of(start, names), found)
        return anywhere

    return of(cards, {})


def without_test_of_play(layout: StateLayout, storage: CardStorage, cards: Expr) -> Expr:
    """The same set, without the test that its cards are in play if they are sure to be."""
    in_play = complement(load(storage.contents, num(layout.gone - layout.spare)))
    if not (isinstance(cards, Op) and cards.op == "and"):
        return cards
    one, other = cards.operands
    if one == in_play and layout.gone not in places_of(layout, storage, other).possible:
        return other
    return intersect(without_test_of_play(layout, storage, one), other)


def _either(one: Places, other: Places) -> Places:
    if not (one.possible and other.possible):
        return one if one.possible else other
    return Places(one.possible | other.possible, one.sole if one.sole == other.sole else None)
