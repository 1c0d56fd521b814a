"""Lowers moving, swapping, showing and flipping cards, and keeps the record of which seats have seen each."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.algebra import NO, YES, add, both, checked, cond, either, equal, less, load, negate, num, sub
from ..core.expressions import Expr, Fault
from ..core.filters import where
from ..core.flags import flags_and, flags_minus, flags_or
from ..core.layout import CardStore
from ..core.program import Detail
from ..core.sets import bit, count, has, minus, single, union
from .facts import card_detail, witnesses
from .piles import by_place, end_of, held_in, is_stacked, is_top
from .scope import Scope


class Cards:
    """Emits the operations on one kind of card for one statement of the rules."""

    def __init__(self, scope: Scope, type: ir.Type, at: Span) -> None:
        self.scope, self.type, self.at = scope, type, at
        self.code, self.layout = scope.code, scope.layout
        self.store: CardStore = scope.layout.cards[type.of]
        self.everybody = num((1 << self.layout.players) - 1)
        piles = [at.pile for at in self.layout.piles if at.pile.cards == type.of]
        self.has_loose_piles = any(not pile.ordered for pile in piles)

    def viewers(self, place: Expr) -> Expr:
        return by_place(self.layout, self.layout.viewers, place)

    def in_loose_pile(self, place: Expr) -> Expr:
        layout = self.layout
        loose = by_place(layout, lambda each: each != layout.gone and layout.is_loose(each), place)
        return loose if self.has_loose_piles else NO

    @contextmanager
    def each(self, cards: Expr) -> Iterator[Expr]:
        with self.code.each(cards, lambda left: end_of(self.store, left)) as card:
            yield card

    def move(self, card: Expr, to: Expr, under: bool = False) -> None:
        card, to = self.code.hold(card), self.code.hold(to)
        origin = self._origin(card)
        self._lose_track(card, origin[0], to)
        self._lift(card, *origin)
        self._lay(card, to, under)
        now = load(self.store.place, card), load(self.store.height, card)
        self.scope.emit("pass", self.at, self._told(card, *origin), self._told(card, *now))
        self.disturb()

    def swap(self, one: Expr, other: Expr) -> None:
        code, store = self.code, self.store
        one, other = code.hold(one), code.hold(other)
        here, there = self._origin(one), self._origin(other)
        self._lose_track(one, here[0], there[0])
        self._lose_track(other, there[0], here[0])
        for card, (place, _) in ((one, here), (other, there)):
            self._list(card, place, present=False)
        for card, (place, height) in ((one, there), (other, here)):
            code.store(store.height, height, card)
            self._arrive(card, place)
        self.scope.emit("swap", self.at, self._told(one, *here), self._told(other, *there))
        self.disturb()

    def show(self, cards: Expr, seats: Expr) -> None:
        code, store = self.code, self.store
        cards, seats = (cards if single(cards) and cards.reads <= code.steady else code.hold(cards)), code.hold(seats)
        with self.each(cards) as card:
            place = self._reveal(card, cards, seats)
            seen_by = flags_or(witnesses(self.layout, store, card), seats)
            shown = card_detail(store, place, load(store.height, card), load(store.face, card), seen_by)
            self.scope.emit("show", self.at, (self.type, shown), (ir.NUMBER, seats))

    def flip(self, card: Expr, faceup: bool) -> None:
        code, store = self.code, self.store
        card = code.hold(card)
        if faceup:
            self._reveal(card, bit(card, store.radix), self.everybody)
        told = self.everybody if faceup else code.hold(witnesses(self.layout, store, card))
        turns = code.hold(negate(equal(load(store.faceup, card), num(faceup))))
        code.store(store.faceup, num(faceup), card)
        place, height, face = (load(field, card) for field in (store.place, store.height, store.face))
        with code.when(turns):
            shown = card_detail(store, place, height, face, told)
            self.scope.emit("flip", self.at, (self.type, shown), (ir.TRUTH, num(faceup)))
        with code.when(self.in_loose_pile(place)):
            self.disturb()

    def disturb(self) -> None:
        """Flag the cards for `sort_cards` before the next turn. What setup alone does is the same in every game."""
        if self.scope.in_setup and not self.has_loose_piles:
            return
        untidy = self.scope.game.untidy
        if self.type.of not in untidy:
            untidy[self.type.of] = self.layout.number(f"{self.type.of} untidy", [0], 0, 1)
        self.code.store(untidy[self.type.of], YES)

    def _reveal(self, card: Expr, cards: Expr, seats: Expr) -> Expr:
        """Mark `card`, one of `cards` that are shown together, as seen by `seats`. Returns its place."""
        code, store = self.code, self.store
        place = code.hold(load(store.place, card))
        with code.when(self.in_loose_pile(place)):
            # A seat must not learn whether this is the copy that it saw before, or another with the same face.
            twins = where(minus(held_in(self.layout, store, place), cards), lambda c: self._alike(c, card))
            with code.each(twins) as twin, code.when(negate(load(store.faceup, twin))):
                forgotten = flags_minus(seats, self.viewers(place))
                code.store(store.seen, flags_minus(load(store.seen, twin), forgotten), twin)
            self.disturb()
        code.store(store.seen, flags_or(load(store.seen, card), seats), card)
        return place

    def _alike(self, one: Expr, other: Expr) -> Expr:
        return equal(load(self.store.face, one), load(self.store.face, other))

    def _origin(self, card: Expr) -> tuple[Expr, Expr]:
        """A card's place and height as they are now, with a fault if it is out of play."""
        place = self.code.hold(load(self.store.place, card))
        fault = Fault(self.at, f"this {self.type.of} is no longer in play", "do this before it is taken out of play")
        self.code.hold(checked(equal(place, num(self.layout.gone)), 0, 0, fault))
        return place, self.code.hold(load(self.store.height, card))

    def _told(self, card: Expr, place: Expr, height: Expr) -> tuple[ir.Type, Detail]:
        store = self.store
        return self.type, card_detail(store, place, height, load(store.face, card), load(store.seen, card))

    def _lose_track(self, card: Expr, place: Expr, to: Expr) -> None:
        """Update `seen` as a card leaves an unordered pile, so that no seat's record depends on what it cannot see."""
        code, store = self.code, self.store
        with code.when(self.in_loose_pile(place)):
            viewers = code.hold(self.viewers(place))
            watching = code.hold(cond(load(store.faceup, card), self.everybody, flags_or(viewers, self.viewers(to))))
            with code.each(held_in(self.layout, store, place)) as other, code.when(negate(load(store.faceup, other))):
                sure = either(equal(other, card), negate(self._alike(other, card)))
                code.store(store.seen, flags_and(load(store.seen, other), cond(sure, watching, viewers)), other)

    def _lift(self, card: Expr, place: Expr, height: Expr) -> None:
        code, store = self.code, self.store
        with code.when(both(is_stacked(self.layout, place), negate(is_top(self.layout, store, card)))):
            self._shift(where(held_in(self.layout, store, place), lambda c: less(height, load(store.height, c))), -1)
        self._list(card, place, present=False)

    def _lay(self, card: Expr, place: Expr, under: bool) -> None:
        stacked, below = is_stacked(self.layout, place), held_in(self.layout, self.store, place)
        if under:
            with self.code.when(stacked):
                self._shift(below, 1)
        self.code.store(self.store.height, NO if under else cond(stacked, count(below), NO), card)
        self._arrive(card, place)

    def _shift(self, cards: Expr, by: int) -> None:
        with self.code.each(cards) as card:
            self.code.store(self.store.height, add(load(self.store.height, card), num(by)), card)

    def _arrive(self, card: Expr, place: Expr) -> None:
        self.code.store(self.store.place, place, card)
        self.code.store(self.store.seen, flags_or(load(self.store.seen, card), self.viewers(place)), card)
        self._list(card, place, present=True)

    def _list(self, card: Expr, place: Expr, present: bool) -> None:
        """Add a card to, or remove it from, the index of what each place holds."""
        code, store, spare = self.code, self.store, num(self.layout.spare)
        change = union if present else minus
        if store.on and store.covered:
            with code.when(less(place, spare)):
                if present:
                    message = f"there is a {self.type.of} on that space already"
                    fault = Fault(self.at, message, "a space holds one of each kind of card: use a pile for more")
                    taken = both(has(load(store.covered), place), negate(equal(load(store.on, place), add(card, YES))))
                    code.hold(checked(taken, 0, 0, fault))
                code.store(store.on, add(card, YES) if present else NO, place)
                code.store(store.covered, change(load(store.covered), bit(place, self.layout.board_width)))
        with code.when(negate(less(place, spare))):
            cards = change(held_in(self.layout, store, place), bit(card, store.radix))
            code.store(store.holds, cards, sub(place, spare))
