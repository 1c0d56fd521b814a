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


def by_place(layout: Layout, fact: Callable[[int], int], place: Expr) -> Expr:
    """A constant function of a card's place, as a table lookup."""
    return lookup([int(fact(each)) for each in range(layout.stride + len(layout.piles))], place)


def held_in(layout: Layout, store: CardStore, place: Expr) -> Expr:
    """The cards in a place that is not a space."""
    return load(store.holds, sub(place, num(layout.spare)))


def cards_on(store: CardStore, spaces: Expr) -> Expr:
    on = store.on
    if on is None or store.covered is None:
        return none(store.radix)
    if not single(spaces):
        spaces = meet(spaces, load(store.covered))
    return gather(spaces, store.radix, lambda space: bit(sub(load(on, space), YES), store.radix))


def is_stacked(layout: Layout, place: Expr) -> Expr:
    """Whether the cards in a place have heights."""
    return by_place(layout, lambda each: each >= layout.spare and not layout.is_loose(each), place)


def is_top(layout: Layout, store: CardStore, card: Expr) -> Expr:
    place = load(store.place, card)
    above = add(load(store.height, card), YES)
    return both(is_stacked(layout, place), equal(above, count(held_in(layout, store, place))))


def is_end_among(layout: Layout, store: CardStore, card: Expr, cards: Expr, top: bool) -> Expr:
    """Whether a card lies in a stack, with none of some cards above it; or else none below it."""
    place, height = load(store.place, card), load(store.height, card)

    def is_beyond(other: Expr) -> Expr:
        return less(height, load(store.height, other)) if top else less(load(store.height, other), height)

    rivals = where(meet(cards, held_in(layout, store, place)), is_beyond)
    return both(is_stacked(layout, place), negate(any_in(rivals)))


def end_of(store: CardStore, cards: Expr, last: bool = False) -> Expr:
    """The first or last of some cards by place, height and face: an order that leaks nothing about their indices."""
    faces = max(store.hidden, 1)

    def rank(card: Expr) -> Expr:
        spot = pack(load(store.place, card), load(store.height, card), store.radix)
        return pack(pack(spot, load(store.face, card), faces), card, store.radix)

    beyond = (store.place.high + 1) * store.radix * faces * store.radix
    better = maximum if last else minimum
    best = fold(cards, NO if last else num(beyond), lambda so_far, card: better(so_far, rank(card)), 0, beyond)
    return mod(best, num(store.radix))


def piles_named(layout: Layout, name: str) -> Expr:
    return set_of((n for n, at in enumerate(layout.piles) if at.pile.name == name), max(len(layout.piles), 1))


def first_pile(layout: Layout, name: str) -> Expr:
    return first(piles_named(layout, name))
