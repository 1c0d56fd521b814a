"""Expressions for where cards lie: in which pile or on which space, and how high."""

from __future__ import annotations

from collections.abc import Callable

from ..core.algebra import (
    ONE,
    ZERO,
    add,
    both,
    empty_set,
    equal,
    less,
    load,
    lookup,
    maximum,
    minimum,
    mod,
    negate,
    num,
    pack,
    sub,
)
from ..core.expressions import Expr, Load, Op
from ..core.filters import filter_set
from ..core.fixed_faces import FixedFaces
from ..core.layout import CardStorage, StateLayout
from ..core.sets import as_singleton, bit, count, first, fold, has, intersect, is_nonempty, only_if, set_of, union_over
from .card_ranks import by_position, stack_cell


def lookup_by_place(layout: StateLayout, fact: Callable[[int], int], place: Expr) -> Expr:
    """A constant function of a card's place, as a table lookup."""
    return lookup([int(fact(each)) for each in range(layout.stride + len(layout.piles))], place)


def cards_in(layout: StateLayout, storage: CardStorage, place: Expr) -> Expr:
    """The cards in a place that is not a space."""
    return load(storage.contents, sub(place, num(layout.spare)))


def cards_on(storage: CardStorage, spaces: Expr) -> Expr:
    on = storage.on
    if on is None or storage.covered is None:
        return empty_set(storage.radix)
    if not as_singleton(spaces):
        spaces = intersect(spaces, load(storage.covered))
    return union_over(spaces, storage.radix, lambda space: bit(sub(load(on, space), ONE), storage.radix))


def is_stacked(layout: StateLayout, place: Expr) -> Expr:
    """Whether the cards in a place have heights."""
    return lookup_by_place(layout, lambda each: each >= layout.spare and not layout.is_unordered(each), place)


def is_top(layout: StateLayout, storage: CardStorage, card: Expr) -> Expr:
    if storage.fixed:
        return has(load(storage.fixed.tops), card)
    place = load(storage.place, card)
    above = add(load(storage.height, card), ONE)
    return both(is_stacked(layout, place), equal(above, count(cards_in(layout, storage, place))))


def with_sole_top(layout: StateLayout, storage: CardStorage, cards: Expr) -> Expr:
    """The same set. The top cards of one stack are rewritten as the one card that it lists last."""
    match storage.fixed, cards:
        case FixedFaces() as fixed, Op("and", (Load() as one, Load() as other)):
            pile = {one.field: one, other.field: other}.get(storage.contents)
            if pile and fixed.tops in (one.field, other.field) and not pile.faults:
                size, place = load(fixed.sizes, pile.index), add(pile.index, num(layout.spare))
                top = load(fixed.stacks, stack_cell(storage, place, sub(size, ONE)))
                return only_if(less(ZERO, size), bit(top, storage.radix))
    return cards


def is_empty(layout: StateLayout, storage: CardStorage, place: Expr) -> Expr:
    """Whether a place that is not a space holds no card."""
    if storage.fixed and is_stacked(layout, place) == ONE:
        return equal(load(storage.fixed.sizes, sub(place, num(layout.spare))), ZERO)
    return negate(is_nonempty(cards_in(layout, storage, place)))


def is_end_among(layout: StateLayout, storage: CardStorage, card: Expr, cards: Expr, top: bool) -> Expr:
    """Whether a card lies in a stack, with none of some cards above it; or else none below it."""
    place, height = load(storage.place, card), load(storage.height, card)

    def is_beyond(other: Expr) -> Expr:
        return less(height, load(storage.height, other)) if top else less(load(storage.height, other), height)

    rivals = filter_set(intersect(cards, cards_in(layout, storage, place)), is_beyond)
    return both(is_stacked(layout, place), negate(is_nonempty(rivals)))


def first_or_last_card(storage: CardStorage, cards: Expr, last: bool = False) -> Expr:
    """The first or last of some cards by place, height and face: an order that leaks nothing about their indices."""
    if storage.fixed:
        return by_position(storage, cards, last)
    faces = max(storage.hidden_face, 1)

    def rank(card: Expr) -> Expr:
        address = pack(load(storage.place, card), load(storage.height, card), storage.radix)
        return pack(pack(address, load(storage.face, card), faces), card, storage.radix)

    beyond = (storage.place.high + 1) * storage.radix * faces * storage.radix
    better = maximum if last else minimum
    best = fold(cards, ZERO if last else num(beyond), lambda so_far, card: better(so_far, rank(card)), 0, beyond)
    return mod(best, num(storage.radix))


def piles_named(layout: StateLayout, name: str) -> Expr:
    return set_of((n for n, at in enumerate(layout.piles) if at.pile.name == name), max(len(layout.piles), 1))


def first_pile(layout: StateLayout, name: str) -> Expr:
    return first(piles_named(layout, name))
