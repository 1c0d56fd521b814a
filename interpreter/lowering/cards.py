"""Lowers moving, swapping, showing and flipping cards, and keeps the record of which seats have seen each."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.algebra import ONE, ZERO, add, both, checked, cond, either, equal, less, load, negate, num, sub
from ..core.bit_masks import flags_and, flags_minus, flags_or
from ..core.expressions import Expr, Fault
from ..core.filters import filter_set
from ..core.layout import CardStorage
from ..core.program import EventDetail
from ..core.sets import as_singleton, bit, count, has, minus, union
from .piles import cards_in, first_or_last_card, is_stacked, is_top, lookup_by_place
from .properties import card_detail, seats_that_know
from .scope import Scope


class CardLowering:
    """Emits the operations on one kind of card for one statement of the rules."""

    def __init__(self, scope: Scope, type: ir.Type, at: Span) -> None:
        self.scope, self.type, self.at = scope, type, at
        self.code, self.layout = scope.code, scope.layout
        self.storage: CardStorage = scope.layout.cards[type.of]
        self.everybody = num((1 << self.layout.players) - 1)
        piles = [at.pile for at in self.layout.piles if at.pile.cards == type.of]
        self.has_unordered_piles = any(not pile.ordered for pile in piles)

    def viewers(self, place: Expr) -> Expr:
        return lookup_by_place(self.layout, self.layout.viewers, place)

    def in_unordered_pile(self, place: Expr) -> Expr:
        layout = self.layout
        loose = lookup_by_place(layout, lambda each: each != layout.gone and layout.is_unordered(each), place)
        return loose if self.has_unordered_piles else ZERO

    def hold(self, cards: Expr) -> Expr:
        """A card, or a set of them, as it is now and in a form that stays right if the rules go on to shuffle."""
        return self.code.snapshot(cards)

    @contextmanager
    def for_each(self, cards: Expr) -> Iterator[Expr]:
        with self.code.for_each(cards, lambda left: first_or_last_card(self.storage, left)) as card:
            yield card

    def move(self, card: Expr, to: Expr, under: bool = False) -> None:
        card, to = self.code.snapshot(card), self.code.snapshot(to)
        origin = self._current_position(card)
        self._forget_on_leaving(card, origin[0], to)
        self._remove(card, *origin)
        self._insert_at(card, to, under)
        now = load(self.storage.place, card), load(self.storage.height, card)
        self.scope.emit("pass", self.at, self._event_detail(card, *origin), self._event_detail(card, *now))
        self.mark_unsorted()

    def swap(self, one: Expr, other: Expr) -> None:
        code, storage = self.code, self.storage
        one, other = code.snapshot(one), code.snapshot(other)
        here, there = self._current_position(one), self._current_position(other)
        self._forget_on_leaving(one, here[0], there[0])
        self._forget_on_leaving(other, there[0], here[0])
        for card, (place, _) in ((one, here), (other, there)):
            self._update_index(card, place, present=False)
        for card, (place, height) in ((one, there), (other, here)):
            code.store(storage.height, height, card)
            self._set_place(card, place)
        self.scope.emit("swap", self.at, self._event_detail(one, *here), self._event_detail(other, *there))
        self.mark_unsorted()

    def show(self, cards: Expr, seats: Expr) -> None:
        code, storage = self.code, self.storage
        cards, seats = (
            (cards if as_singleton(cards) and cards.reads <= code.stable else code.snapshot(cards)),
            code.snapshot(seats),
        )
        with self.for_each(cards) as card:
            place = self._reveal(card, cards, seats)
            seen_by = flags_or(seats_that_know(self.layout, storage, card), seats)
            shown = card_detail(storage, place, load(storage.height, card), load(storage.face, card), seen_by)
            self.scope.emit("show", self.at, (self.type, shown), (ir.NUMBER, seats))

    def flip(self, card: Expr, faceup: bool) -> None:
        code, storage = self.code, self.storage
        card = code.snapshot(card)
        if faceup:
            self._reveal(card, bit(card, storage.radix), self.everybody)
        details = self.everybody if faceup else code.snapshot(seats_that_know(self.layout, storage, card))
        turns = code.snapshot(negate(equal(load(storage.faceup, card), num(faceup))))
        code.store(storage.faceup, num(faceup), card)
        place, height, face = (load(field, card) for field in (storage.place, storage.height, storage.face))
        with code.when(turns):
            shown = card_detail(storage, place, height, face, details)
            self.scope.emit("flip", self.at, (self.type, shown), (ir.TRUTH, num(faceup)))
        with code.when(self.in_unordered_pile(place)):
            self.mark_unsorted()

    def require_position(self, card: Expr, consequence: str) -> None:
        """Fault if a card lies where nothing but its face tells it from the others."""
        is_loose = lookup_by_place(self.layout, self.layout.is_unordered, load(self.storage.place, card))
        message = f"this {self.type.of} is out of play or in a pile with no order, so {consequence}"
        self.code.snapshot(checked(is_loose, 0, 0, Fault(self.at, message, "declare its pile `in order`", self.scope)))

    def add_viewers(self, card: Expr, place: Expr) -> None:
        """Mark a card as seen by the seats that see a place."""
        self.code.store(self.storage.seen, flags_or(load(self.storage.seen, card), self.viewers(place)), card)

    def clear_marks(self, card: Expr) -> None:
        """Put a card's counters back to their start, and forget which of its parts were shown."""
        for field in self.layout.card_marks(self.type.of):
            self.code.store(field, num(field.initial[0]), card)

    def mark_unsorted(self) -> None:
        """Flag the cards for `sort_cards` before the next turn. What setup alone does is the same in every game."""
        if self.scope.in_setup and not self.has_unordered_piles:
            return
        untidy = self.scope.game.needs_sorting
        if self.type.of not in untidy:
            untidy[self.type.of] = self.layout.add_number_field(f"{self.type.of} untidy", [0], 0, 1)
        self.code.store(untidy[self.type.of], ONE)

    def _reveal(self, card: Expr, cards: Expr, seats: Expr) -> Expr:
        """Mark `card`, one of `cards` that are shown together, as seen by `seats`. Returns its place."""
        code, storage = self.code, self.storage
        place = code.snapshot(load(storage.place, card))
        with code.when(self.in_unordered_pile(place)):
            # A seat must not learn whether this is the copy that it saw before, or another with the same face.
            twins = filter_set(
                minus(cards_in(self.layout, storage, place), cards), lambda c: self._have_same_face(c, card)
            )
            with code.for_each(twins) as twin, code.when(negate(load(storage.faceup, twin))):
                forgotten = flags_minus(seats, self.viewers(place))
                code.store(storage.seen, flags_minus(load(storage.seen, twin), forgotten), twin)
            self.mark_unsorted()
        code.store(storage.seen, flags_or(load(storage.seen, card), seats), card)
        return place

    def _have_same_face(self, one: Expr, other: Expr) -> Expr:
        return equal(load(self.storage.face, one), load(self.storage.face, other))

    def _current_position(self, card: Expr) -> tuple[Expr, Expr]:
        """A card's place and height as they are now, with a fault if it is out of play."""
        place = self.code.snapshot(load(self.storage.place, card))
        self._require_in_play(place)
        return place, self.code.snapshot(load(self.storage.height, card))

    def _require_in_play(self, place: Expr) -> None:
        fault = Fault(
            self.at, f"this {self.type.of} is no longer in play", "do this before it is taken out of play", self.scope
        )
        self.code.snapshot(checked(equal(place, num(self.layout.gone)), 0, 0, fault))

    def _event_detail(self, card: Expr, place: Expr, height: Expr) -> tuple[ir.Type, EventDetail]:
        storage = self.storage
        return self.type, card_detail(storage, place, height, load(storage.face, card), load(storage.seen, card))

    def _forget_on_leaving(self, card: Expr, place: Expr, to: Expr) -> None:
        """Update `seen` as a card leaves an unordered pile, so that no seat's record depends on what it cannot see."""
        code, storage = self.code, self.storage
        with code.when(self.in_unordered_pile(place)):
            viewers = code.snapshot(self.viewers(place))
            watching = code.snapshot(
                cond(load(storage.faceup, card), self.everybody, flags_or(viewers, self.viewers(to)))
            )
            with (
                code.for_each(cards_in(self.layout, storage, place)) as other,
                code.when(negate(load(storage.faceup, other))),
            ):
                sure = either(equal(other, card), negate(self._have_same_face(other, card)))
                code.store(storage.seen, flags_and(load(storage.seen, other), cond(sure, watching, viewers)), other)

    def _remove(self, card: Expr, place: Expr, height: Expr) -> None:
        code, storage = self.code, self.storage
        with code.when(both(is_stacked(self.layout, place), negate(is_top(self.layout, storage, card)))):
            self._shift_heights(
                filter_set(cards_in(self.layout, storage, place), lambda c: less(height, load(storage.height, c))), -1
            )
        self._update_index(card, place, present=False)

    def _insert_at(self, card: Expr, place: Expr, under: bool) -> None:
        stacked, below = is_stacked(self.layout, place), cards_in(self.layout, self.storage, place)
        if under:
            with self.code.when(stacked):
                self._shift_heights(below, 1)
        self.code.store(self.storage.height, ZERO if under else cond(stacked, count(below), ZERO), card)
        self._set_place(card, place)

    def _shift_heights(self, cards: Expr, by: int) -> None:
        with self.code.for_each(cards) as card:
            self.code.store(self.storage.height, add(load(self.storage.height, card), num(by)), card)

    def _set_place(self, card: Expr, place: Expr) -> None:
        self.code.store(self.storage.place, place, card)
        self.add_viewers(card, place)
        self._update_index(card, place, present=True)
        if self.layout.card_marks(self.type.of):
            with self.code.when(lookup_by_place(self.layout, self.layout.is_unordered, place)):
                self.clear_marks(card)

    def _update_index(self, card: Expr, place: Expr, present: bool) -> None:
        """Add a card to, or remove it from, the index of what each place holds."""
        code, storage, spare = self.code, self.storage, num(self.layout.spare)
        change = union if present else minus
        if storage.on and storage.covered:
            with code.when(less(place, spare)):
                if present:
                    message = f"there is a {self.type.of} on that space already"
                    fault = Fault(
                        self.at, message, "a space holds one of each kind of card: use a pile for more", self.scope
                    )
                    taken = both(
                        has(load(storage.covered), place), negate(equal(load(storage.on, place), add(card, ONE)))
                    )
                    code.snapshot(checked(taken, 0, 0, fault))
                code.store(storage.on, add(card, ONE) if present else ZERO, place)
                code.store(storage.covered, change(load(storage.covered), bit(place, self.layout.board_width)))
        with code.when(negate(less(place, spare))):
            cards = change(cards_in(self.layout, storage, place), bit(card, storage.radix))
            code.store(storage.contents, cards, sub(place, spare))
