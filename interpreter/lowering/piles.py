"""Expressions for where cards lie: in which pile or on which space, and how high."""

from __future__ import annotations

from collections.abc import Callable

from ..core.algebra import (
    NO,
    YES,
    add,
    both,
    equal,
    less,
    load,
    lookup,
    maximum,
    minimum,
    mod,
    negate,
    none,
    num,
    pack,
    sub,
)
from ..core.expressions import Expr
from ..core.filters import where
from ..core.layout import CardStore, Layout
from ..core.sets import any_in, bit, count, first, fold, gather, meet, set_of, single


def lookup_by_place(layout: Layout, fact: Callable[[int], int], place: Expr) -> Expr:
    """A constant function of a card's place, as a table lookup."""
    return lookup([int(fact(each)) for each in range(layout.stride + len(layout.piles))], place)


def cards_in(layout: Layout, storage: CardStore, place: Expr) -> Expr:
    """The cards in a place that is not a space."""
    return load(storage.holds, sub(place, num(layout.spare)))


def cards_on(storage: CardStore, spaces: Expr) -> Expr:
    on = storage.on
    if on is None or storage.covered is None:
        return none(storage.radix)
    if not single(spaces):
        spaces = meet(spaces, load(storage.covered))
    return gather(spaces, storage.radix, lambda space: bit(sub(load(on, space), YES), storage.radix))


def is_stacked(layout: Layout, place: Expr) -> Expr:
    """Whether the cards in a place have heights."""
    return lookup_by_place(layout, lambda each: each >= layout.spare and not layout.is_loose(each), place)


def is_top(layout: Layout, storage: CardStore, card: Expr) -> Expr:
    place = load(storage.place, card)
    above = add(load(storage.height, card), YES)
    return both(is_stacked(layout, place), equal(above, count(cards_in(layout, storage, place))))


def is_end_among(layout: Layout, storage: CardStore, card: Expr, cards: Expr, top: bool) -> Expr:
    """Whether a card lies in a stack, with none of some cards above it; or else none below it."""
    place, height = load(storage.place, card), load(storage.height, card)

    def is_beyond(other: Expr) -> Expr:
        return less(height, load(storage.height, other)) if top else less(load(storage.height, other), height)

    rivals = where(meet(cards, cards_in(layout, storage, place)), is_beyond)
    return both(is_stacked(layout, place), negate(any_in(rivals)))


def first_or_last_card(storage: CardStore, cards: Expr, last: bool = False) -> Expr:
    """The first or last of some cards by place, height and face: an order that leaks nothing about their indices."""
    faces = max(storage.hidden, 1)

    def rank(card: Expr) -> Expr:
        address = pack(load(storage.place, card), load(storage.height, card), storage.radix)
        return pack(pack(address, load(storage.face, card), faces), card, storage.radix)

    beyond = (storage.place.high + 1) * storage.radix * faces * storage.radix
    better = maximum if last else minimum
    best = fold(cards, NO if last else num(beyond), lambda so_far, card: better(so_far, rank(card)), 0, beyond)
    return mod(best, num(storage.radix))


def piles_named(layout: Layout, name: str) -> Expr:
    return set_of((n for n, at in enumerate(layout.piles) if at.pile.name == name), max(len(layout.piles), 1))


def first_pile(layout: Layout, name: str) -> Expr:
    return first(piles_named(layout, name))
