"""Expressions that order cards with fixed faces as the ordinary lowering would, without ever sorting them."""

from __future__ import annotations

from ..core.algebra import (
    ZERO,
    add,
    all_of,
    clamp,
    cond,
    equal,
    evaluate_once,
    load,
    lookup,
    maximum,
    minimum,
    mod,
    num,
    pack,
)
from ..core.expressions import Expr, Field
from ..core.filters import filter_set
from ..core.fixed_faces import FixedFaces
from ..core.layout import CardStorage
from ..core.sets import as_singleton, fold, intersect


def fixed_of(storage: CardStorage) -> FixedFaces:
    assert storage.fixed
    return storage.fixed


def radix_for(high: int) -> int:
    """The least power of two above a number, so that packing and unpacking are shifts."""
    return 1 << high.bit_length()


def sort_fields(storage: CardStorage, tracks_seen: bool) -> list[Field]:
    """What cards are sorted by, before their numbers. Those go by face, so the face is needed only before others."""
    lesser = [storage.faceup] * (not storage.faceup.is_constant) + [storage.seen] * tracks_seen
    return [storage.place, storage.height, *([storage.face, *lesser] if lesser else [])]


def with_card(storage: CardStorage, key: Expr, card: Expr) -> Expr:
    """A key with a card's number as its last digit."""
    return pack(key, card, radix_for(storage.radix - 1))


def card_in(storage: CardStorage, key: Expr) -> Expr:
    """The last digit of `with_card`."""
    return clamp(mod(key, num(radix_for(storage.radix - 1))), 0, storage.radix - 1)


def rank_of(storage: CardStorage, card: Expr) -> Expr:
    fixed = fixed_of(storage)
    key: Expr = ZERO
    for field in sort_fields(storage, fixed.tracks_seen):
        key = pack(key, load(field, card), radix_for(field.high))
    has_changed = equal(load(fixed.stamps, card), load(fixed.epoch))
    return cond(has_changed, load(fixed.ranks, card), with_card(storage, key, card))


def by_rank(storage: CardStorage, cards: Expr, last: bool = False) -> Expr:
    """The one of some cards that has the lowest rank, or the highest."""
    if found := as_singleton(cards):
        return found[1]
    beyond, better = with_card(storage, num(fixed_of(storage).ranks.high + 1), ZERO).high, maximum if last else minimum

    def step(so_far: Expr, card: Expr) -> Expr:
        return better(so_far, with_card(storage, rank_of(storage, card), card))

    return card_in(storage, fold(cards, ZERO if last else num(beyond), step, 0, beyond))


def with_face(storage: CardStorage, face: Expr) -> Expr:
    """The set of all the cards with a face."""
    return lookup(fixed_of(storage).face_sets, face, storage.radix)


def stack_cell(storage: CardStorage, place: Expr, height: Expr) -> Expr:
    """The index in `stacks` for a height in a stack."""
    starts = fixed_of(storage).stack_starts
    return add(
        lookup([starts.get(each, min(starts.values())) for each in range(storage.place.high + 1)], place), height
    )


def by_position(storage: CardStorage, cards: Expr, last: bool) -> Expr:
    """The first or last of some cards by place, height, face and rank."""
    heights, better = radix_for(storage.height.high), maximum if last else minimum
    beyond = with_card(storage, num((storage.place.high + 1) * heights), ZERO).high

    def step(so_far: Expr, card: Expr) -> Expr:
        return better(
            so_far, with_card(storage, pack(load(storage.place, card), load(storage.height, card), heights), card)
        )

    def of_set(held: Expr) -> Expr:
        best = card_in(storage, fold(held, ZERO if last else num(beyond), step, 0, beyond))
        return (
            evaluate_once(best, lambda card: _among_twins(storage, held, card, last))
            if fixed_of(storage).has_twins
            else best
        )

    return evaluate_once(cards, of_set)


def _among_twins(storage: CardStorage, cards: Expr, card: Expr, last: bool) -> Expr:
    """Of the cards with the same place, height and face as one of them, the first or last by rank."""

    def lies_alike(other: Expr) -> Expr:
        return all_of(equal(load(field, other), load(field, card)) for field in (storage.place, storage.height))

    return by_rank(
        storage, filter_set(intersect(cards, with_face(storage, load(storage.face, card))), lies_alike), last
    )
