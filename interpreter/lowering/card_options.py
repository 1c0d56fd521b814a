"""The options of a choice among cards: one for each address that some card has, in the order of the addresses."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..core.algebra import (
    ONE,
    ZERO,
    add,
    cond,
    equal,
    evaluate_once,
    full_set,
    less,
    load,
    lookup,
    maximum,
    num,
    sub,
    var,
)
from ..core.bit_masks import has_flag
from ..core.expressions import Const, Expr, Op, Var
from ..core.filters import filter_set
from ..core.sets import bit, count, first, intersect, is_nonempty, union_over
from .card_places import ANY_SPACE, Places, places_of
from .card_ranks import by_rank, fixed_of, with_face
from .cards import CardLowering
from .piles import lookup_by_place
from .properties import seats_that_know

_CARDS_PER_FACE = 4  # With this many, it is quicker to test each face than to visit each card.


class CardAddresses:
    """Maps cards to their codes in `StateLayout.card_addresses`, as a seat sees them or (None) as chance does."""

    def __init__(self, cards: CardLowering, seat: Expr | None) -> None:
        self.cards, self.seat = cards, seat
        self.addresses = cards.layout.card_addresses(cards.type.of)
        self.starts = {address.place: n for n, address in reversed(list(enumerate(self.addresses)))}

    def of(self, card: Expr) -> Expr:
        """A card's address."""
        layout, storage = self.cards.layout, self.cards.storage
        place, face = load(storage.place, card), load(storage.face, card)
        if self.seat is not None:
            knowing = seats_that_know(layout, storage, card)
            if storage.fixed:  # The same for an unordered pile, without the record of who has seen what.
                knowing = cond(load(storage.faceup, card), self.cards.everybody, self.cards.viewers(place))
            face = cond(has_flag(knowing, self.seat), face, num(storage.hidden_face))
        start = lookup_by_place(layout, lambda each: self.starts.get(each, len(self.addresses)), place)
        return add(start, cond(self.cards.in_unordered_pile(place), face, load(storage.height, card)))

    def of_cards(self, cards: Expr) -> Expr:
        """The set of the addresses of some cards."""
        return union_over(cards, len(self.addresses), lambda card: bit(self.of(card), len(self.addresses)))

    def at(self, cards: Expr) -> Callable[[Expr], Expr]:
        """A function from an address to those of some cards that have it."""
        return lambda address: filter_set(cards, lambda card: equal(self.of(card), address))

    def needs_draw(self, address: Expr) -> Expr:
        """Whether an address stands for any unseen card of an unordered pile, so that chance must draw one."""
        layout = self.cards.layout
        hidden = [
            each.face is None
            and layout.is_unordered(each.place)
            and layout.viewers(each.place) != self.cards.everybody.value
            for each in self.addresses
        ]
        return lookup([int(each) for each in hidden], address)


class CardOptions(NamedTuple):
    """One option for `each` member of `level`: the `card` that it takes, its address, and how many cards have that.

    `alike` is the set of those cards. If the card `is_distinct`, it is sure that chance need not draw one of them.
    """

    each: Var
    level: Expr
    card: Expr
    address: Expr
    copies: Expr
    alike: Expr
    is_distinct: bool
    pile: Expr | None = None  # The unordered pile that they are all in.


def card_options(
    addresses: CardAddresses, cards: Expr, pile: Expr | None = None, is_lone_draw: bool = False
) -> CardOptions:
    """`pile` is the unordered pile that holds all the cards, if the caller knows it.

    If chance draws one card and nothing else, an address may have an option for each copy, which covers the same draws.
    """
    layout, storage = addresses.cards.layout, addresses.cards.storage
    places = places_of(layout, storage, cards) if storage.fixed else None
    if places and (pile := pile or visible_pile(addresses, places)):
        return _by_face(addresses, cards, pile, is_lone_draw)
    each, level = var(0, len(addresses.addresses) - 1), addresses.of_cards(cards)
    if places and not any(place != ANY_SPACE and layout.is_unordered(place) for place in places.possible):
        card = _card_at(addresses, each)
        return CardOptions(each, level, card, each, ONE, bit(card, storage.radix), True)
    if storage.fixed:
        storage.fixed.blind_choices.append(addresses.cards.at)
    alike = addresses.at(cards)(each)
    return CardOptions(
        each, level, by_rank(storage, alike) if places else first(alike), each, count(alike), alike, False
    )


def visible_pile(addresses: CardAddresses, places: Places) -> Expr | None:
    """The sole place, if that is sure to be an unordered pile whose faces tell its cards apart for the chooser."""
    layout, seat, pile = addresses.cards.layout, addresses.seat, places.sole
    if pile is None or not all(each >= layout.stride and layout.is_unordered(each) for each in places.possible):
        return None
    if seat is None or all(layout.viewers(each) == addresses.cards.everybody.value for each in places.possible):
        return pile
    own = range(pile.low, pile.high + 1)
    is_own = _without_constants(pile) == _without_constants(seat) and len(own) == seat.high - seat.low + 1
    return pile if is_own and all(layout.viewers(each) >> n & 1 for n, each in enumerate(own, seat.low)) else None


def _without_constants(number: Expr) -> Expr:
    """A sum, less its constant terms."""
    match number:
        case Const():
            return ZERO
        case Op("add", (Const(), rest) | (rest, Const())):
            return _without_constants(rest)
    return number


def _by_face(addresses: CardAddresses, cards: Expr, pile: Expr, is_lone_draw: bool) -> CardOptions:
    layout, storage = addresses.cards.layout, addresses.cards.storage
    last = len(addresses.addresses) - storage.hidden_face
    start = lookup_by_place(layout, lambda each: min(addresses.starts.get(each, 0), last), pile)
    if not fixed_of(storage).has_twins:
        each = var(0, storage.radix - 1)
        return CardOptions(
            each, cards, each, add(start, load(storage.face, each)), ONE, bit(each, storage.radix), True, pile
        )
    if is_lone_draw:
        each = var(0, storage.radix - 1)
        alike = intersect(cards, with_face(storage, face := load(storage.face, each)))
        return CardOptions(each, cards, by_rank(storage, alike), add(start, face), ONE, alike, True, pile)
    faces = storage.hidden_face

    def faces_of(held: Expr) -> Expr:
        if storage.size > 64 and storage.size >= _CARDS_PER_FACE * faces:
            return filter_set(full_set(faces), lambda face: is_nonempty(intersect(held, with_face(storage, face))))
        return union_over(held, faces, lambda card: bit(load(storage.face, card), faces))

    each = var(0, faces - 1)
    alike = intersect(cards, with_face(storage, each))
    return CardOptions(
        each, evaluate_once(cards, faces_of), by_rank(storage, alike), add(start, each), count(alike), alike, True, pile
    )


def _card_at(addresses: CardAddresses, address: Expr) -> Expr:
    """The card that has an address on a space or in a stack."""
    storage, fixed = addresses.cards.storage, fixed_of(addresses.cards.storage)
    cells = [fixed.stack_starts.get(each.place, 0) + each.height for each in addresses.addresses]
    stacked = load(fixed.stacks, lookup(cells, address))
    if storage.on is None:
        return stacked
    return cond(
        less(address, num(len(storage.on.initial))), maximum(sub(load(storage.on, address), ONE), ZERO), stacked
    )
