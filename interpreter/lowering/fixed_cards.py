"""Lowers the operations on single cards whose faces are fixed. Each takes constant time, but for a stack's shifting."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.algebra import ONE, ZERO, add, cond, either, equal, less, load, negate, num, sub
from ..core.bit_masks import flags_and, flags_or
from ..core.expressions import Expr, Field
from ..core.sets import as_singleton, bit, intersect, is_nonempty, minus, only_if, union
from .bindings import hold_cards, known_pile
from .card_ranks import fixed_of, rank_of, stack_cell, with_face
from .cards import CardLowering
from .piles import cards_in, first_or_last_card, is_stacked
from .scope import Scope


def card_lowering(scope: Scope, type: ir.Type, at: Span) -> CardLowering:
    """The operations on a kind of card, in the form that it is stored in."""
    return (FixedCardLowering if scope.layout.cards[type.of].fixed else CardLowering)(scope, type, at)


class FixedCardLowering(CardLowering):
    def __init__(self, scope: Scope, type: ir.Type, at: Span) -> None:
        super().__init__(scope, type, at)
        self.fixed = fixed_of(self.storage)

    def hold(self, cards: Expr) -> Expr:
        return hold_cards(self.scope, self.storage, "held", cards)

    @contextmanager
    def for_each(self, cards: Expr) -> Iterator[Expr]:
        code = self.code
        if as_singleton(cards):
            with code.for_each(cards) as card:
                yield card
            return
        left = code.new_variable("remaining", cards)
        self.fixed.held.add(left)
        with code.repeat(is_nonempty(load(left))):
            card = code.snapshot(first_or_last_card(self.storage, load(left)))
            code.store(left, minus(load(left), bit(card, left.width)))
            yield card

    def move(self, card: Expr, to: Expr, under: bool = False) -> None:
        pile = known_pile(self.scope, self.storage, card)
        card, to = self.code.snapshot(card), self.code.snapshot(to)
        if pile:
            return self.move_from(pile, card, to, under)
        place, height = self._current_position(card)
        with self.code.when(is_stacked(self.layout, place)):
            self._unstack(place, height)
        self.carry(card, place, to, under)

    def move_from(self, place: Expr, card: Expr, to: Expr, under: bool = False) -> None:
        """Move a card from a place where `stacks` does not list it, or no longer does."""
        self._require_in_play(place)
        self.keep_rank(card)
        self.carry(card, place, to, under)

    def pop(self, place: Expr) -> Expr:
        """Take the top card off the list of a stack that has one."""
        code, size = self.code, self.size_of(place)
        card = code.snapshot(self.card_at(place, sub(size, ONE)))
        self._mark_top(card, present=False)
        self.resize(place, sub(size, ONE))
        return card

    def carry(self, card: Expr, place: Expr, to: Expr, under: bool) -> None:
        code, storage = self.code, self.storage
        self.fixed.located.clear()
        self._forget_on_leaving(card, place, to)
        self._update_index(card, place, present=False)
        code.store(storage.height, ZERO, card)
        with code.when(is_stacked(self.layout, to)):
            size = code.snapshot(self.size_of(to))
            self.unmark_top(to)
            if under:
                with self.counting(size) as nth:
                    height = code.snapshot(sub(size, nth))
                    self.restack(code.snapshot(self.card_at(to, sub(height, ONE))), to, height)
            self.stack(card, to, ZERO if under else size)
            code.store(self.fixed.sizes, add(size, ONE), sub(to, num(self.layout.spare)))
            self._mark_top(self.card_at(to, size) if under else card, present=True)
        self.put(card, to)
        self.scope.emit("pass", self.at, (self.type, ZERO), (self.type, ZERO))
        self.mark_unsorted()

    def swap(self, one: Expr, other: Expr) -> None:
        code = self.code
        one, other = code.snapshot(one), code.snapshot(other)
        self.fixed.located.clear()
        super().swap(one, other)
        for card in (one, other):
            self._mark_top(card, present=False)
        for card in (one, other):
            self.settle(card, load(self.storage.place, card), load(self.storage.height, card))

    def show(self, cards: Expr, seats: Expr) -> None:
        """Nothing depends on the order in which cards are shown."""
        cards, seats = self.code.snapshot(cards), self.code.snapshot(seats)
        with self.code.for_each(cards) as card:
            self._reveal(card, cards, seats)
            self.scope.emit("show", self.at, (self.type, ZERO), (ir.NUMBER, ZERO))

    def flip(self, card: Expr, faceup: bool) -> None:
        card = self.code.snapshot(card)
        self.keep_rank(card)
        super().flip(card, faceup)

    def keep_rank(self, card: Expr) -> None:
        """Call before changing anything that a card is sorted by."""
        self.code.store(self.fixed.ranks, rank_of(self.storage, card), card)
        self.code.store(self.fixed.stamps, load(self.fixed.epoch), card)

    def size_of(self, place: Expr) -> Expr:
        return load(self.fixed.sizes, sub(place, num(self.layout.spare)))

    def card_at(self, place: Expr, height: Expr) -> Expr:
        return load(self.fixed.stacks, stack_cell(self.storage, place, height))

    def stack(self, card: Expr, place: Expr, height: Expr) -> None:
        self.code.store(self.fixed.stacks, card, stack_cell(self.storage, place, height))
        self.code.store(self.storage.height, height, card)

    def restack(self, card: Expr, place: Expr, height: Expr) -> None:
        """Give a card another height in its stack."""
        self.keep_rank(card)
        self.stack(card, place, height)

    def settle(self, card: Expr, place: Expr, height: Expr) -> None:
        """List a card that has taken the position of another, if that is in a stack."""
        with self.code.when(is_stacked(self.layout, place)):
            self.code.store(self.fixed.stacks, card, stack_cell(self.storage, place, height))
            with self.code.when(equal(add(height, ONE), self.size_of(place))):
                self._mark_top(card, present=True)

    def unmark_top(self, place: Expr) -> None:
        with self.code.when(less(ZERO, self.size_of(place))):
            self._mark_top(self.card_at(place, sub(self.size_of(place), ONE)), present=False)

    def resize(self, place: Expr, size: Expr) -> None:
        """Set the size of a stack whose former top card is no longer marked."""
        size = self.code.snapshot(size)
        self.code.store(self.fixed.sizes, size, sub(place, num(self.layout.spare)))
        with self.code.when(less(ZERO, size)):
            self._mark_top(self.card_at(place, sub(size, ONE)), present=True)

    def put(self, card: Expr, place: Expr) -> None:
        """Give a card a place, and all that follows from that but a height."""
        self._set_place(card, place)

    def new_counter(self, name: str, start: Expr = ZERO) -> Field:
        """A local for a number of cards."""
        return self.code.new_variable(name, start, 0, self.storage.radix, clamped=True)

    @contextmanager
    def counting(self, limit: Expr, start: Expr = ZERO) -> Iterator[Expr]:
        """Loop over the numbers from `start` to below a number of cards."""
        counter, limit = self.new_counter("nth", start), self.code.snapshot(limit)
        with self.code.repeat(less(load(counter), limit)):
            yield load(counter)
            self.code.store(counter, add(load(counter), ONE))

    def _mark_top(self, card: Expr, present: bool) -> None:
        change = union if present else minus
        self.code.store(self.fixed.tops, change(load(self.fixed.tops), bit(card, self.storage.radix)))

    def _unstack(self, place: Expr, height: Expr) -> None:
        self.unmark_top(place)
        last = self.code.snapshot(sub(self.size_of(place), ONE))
        with self.counting(last, height) as nth:
            self.restack(self.code.snapshot(self.card_at(place, add(nth, ONE))), place, nth)
        self.resize(place, last)

    def _current_position(self, card: Expr) -> tuple[Expr, Expr]:
        self.keep_rank(card)
        return super()._current_position(card)

    def _require_in_play(self, place: Expr) -> None:
        if self.layout.can_lose_cards(self.type.of):
            super()._require_in_play(place)

    def add_viewers(self, card: Expr, place: Expr) -> None:
        if self.fixed.tracks_seen:
            super().add_viewers(card, place)

    def _twins_of(self, card: Expr, place: Expr) -> Expr:
        """The cards in a place with the same face as one of them, itself included."""
        if not self.fixed.has_twins:
            return bit(card, self.storage.radix)
        alike = with_face(self.storage, load(self.storage.face, card))
        return intersect(cards_in(self.layout, self.storage, place), alike)

    def _reveal(self, card: Expr, cards: Expr, seats: Expr) -> Expr:
        place = load(self.storage.place, card)
        if not self.fixed.tracks_seen:
            return place
        with self.code.when(self.in_unordered_pile(place)), self.code.for_each(self._twins_of(card, place)) as twin:
            self.keep_rank(twin)
        return super()._reveal(card, cards, seats)

    def _forget_on_leaving(self, card: Expr, place: Expr, to: Expr) -> None:
        """As in the ordinary lowering, but it passes over the cards that cannot change."""
        code, storage = self.code, self.storage
        if not self.fixed.tracks_seen:
            return
        with code.when(self.in_unordered_pile(place)), code.when(negate(equal(self.viewers(place), self.everybody))):
            viewers = code.snapshot(self.viewers(place))
            watching = code.snapshot(
                cond(load(storage.faceup, card), self.everybody, flags_or(viewers, self.viewers(to)))
            )
            others = only_if(negate(equal(watching, self.everybody)), cards_in(self.layout, storage, place))
            with (
                code.for_each(union(others, self._twins_of(card, place))) as other,
                code.when(negate(load(storage.faceup, other))),
            ):
                self.keep_rank(other)
                sure = either(equal(other, card), negate(self._have_same_face(other, card)))
                code.store(storage.seen, flags_and(load(storage.seen, other), cond(sure, watching, viewers)), other)
