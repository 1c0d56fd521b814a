"""Lowers shuffling and dealing as sequences of single draws, and the sort that keeps the state vector canonical."""

from __future__ import annotations

from rulesrun.dsl import ir

from ..core.algebra import (
    NO,
    YES,
    add,
    both,
    equal,
    full,
    less,
    load,
    maximum,
    minimum,
    negate,
    none,
    num,
    pack,
    sub,
    var,
)
from ..core.expressions import Expr, Field
from ..core.filters import where
from ..core.flags import flags_and, shift_down
from ..core.program import Actions, Group
from ..core.sets import any_in, bit, meet, minus, union
from .cards import Cards
from .facts import detail
from .piles import end_of, held_in
from .scope import Scope
from .stops import draw_card, stop


def shuffle(cards: Cards, which: Expr) -> None:
    """Redraw each card's face without replacement from the faces that the cards had, so that no card has to move."""
    scope, code, store, layout = cards.scope, cards.code, cards.store, cards.layout
    name, faces = f"shuffle {store.kind.name}", max(store.hidden, 1)
    bag = next((field for field in layout.fields if field.name == name), None)
    bag = bag or layout.number(name, [0] * faces, 0, store.radix, clamped=True)
    scope.game.secrets.add(bag)
    which, stocked = code.hold(which), code.variable("stocked", none(faces))
    with code.each(which) as card:
        face = code.hold(load(store.face, card))
        code.store(bag, add(load(bag, face), YES), face)
        code.store(stocked, union(load(stocked), bit(face, faces)))
        code.store(store.seen, NO, card)
        code.store(store.faceup, NO, card)
    scope.emit("shuffle", cards.at, name=store.kind.name)
    numbers = scope.game.actions(
        name, Actions(cards.at, "shuffle", store.kind.name, 0, faces, ((cards.type, faces, 0),))
    )
    with code.each(which) as card:
        each, drawn, then = var(0, faces - 1), code.local("face", 0, faces - 1), code.label()
        levels, weight = ((each, load(stocked)),), maximum(load(bag, each), YES)
        stop(scope, cards.at, name, [Group(YES, levels, add(each, num(numbers)), weight, ((drawn, each),), then)], then)
        code.current = then
        code.store(store.face, load(drawn), card)
        code.store(bag, sub(load(bag, load(drawn)), YES), load(drawn))
        with code.when(equal(load(bag, load(drawn)), NO)):
            code.store(stocked, minus(load(stocked), bit(load(drawn), faces)))
    if any(layout.viewers(layout.stride + n) for n, at in enumerate(layout.piles) if at.pile.cards == store.kind.name):
        with cards.each(where(which, lambda card: less(NO, cards.viewers(load(store.place, card))))) as card:
            viewers = cards.viewers(load(store.place, card))
            code.store(store.seen, viewers, card)
            scope.emit("see", cards.at, detail(layout, cards.type, card), seen_by=viewers)
    if cards.has_loose_piles:
        cards.disturb()


def deal(cards: Cards, which: Expr, places: Expr, type: ir.Type, each: Expr | None) -> None:
    code, store, layout = cards.code, cards.store, cards.layout
    left, places = code.variable("undealt", which), code.hold(places)
    most = YES if type.sort == "space" else num(store.radix)
    wanted = most if each is None else maximum(minimum(each, most), NO)
    rounds = code.variable("rounds", wanted, 0, store.radix, clamped=True)
    with code.repeat(less(NO, load(rounds))) as done:
        code.store(rounds, sub(load(rounds), YES))
        with code.each(places) as place:
            code.leave_if(negate(any_in(load(left))), done)
            card = code.variable("dealt", end_of(store, load(left), last=True), 0, store.radix - 1)
            source = load(store.place, load(card))
            with code.when(cards.in_loose_pile(source)):
                code.store(card, draw_card(cards, code.hold(meet(load(left), held_in(layout, store, source)))))
            code.store(left, minus(load(left), bit(load(card), store.radix)))
            cards.move(load(card), place if type.sort == "space" else add(place, num(layout.stride)))


def tidy(scope: Scope, kind: str, untidy: Field) -> None:
    """Insertion-sort a kind's cards by all their fields, so that equal positions have equal state vectors.

    It runs between turns, when no name refers to a card's index.
    """
    code, layout, store = scope.code, scope.layout, scope.layout.cards[kind]
    fields = store.place, store.height, store.face, store.faceup, store.seen
    sizes = [field.high.bit_length() for field in fields]
    keys = Field(f"{kind} keys", (0,) * store.radix, 0, 0, (1 << sum(sizes)) - 1)
    scope.game.scratch.append(keys)
    every = full(store.radix) if store.size else none(1)
    with code.when(load(untidy)):
        code.store(untidy, NO)
        with code.each(every) as card:
            key: Expr = NO
            for field, size in zip(fields, sizes, strict=True):
                key = pack(key, load(field, card), 1 << size)
            _insert(scope, keys, card, code.hold(key))
        for index in range(len(store.holds.initial) if store.size else 0):
            code.store(store.holds, none(store.radix), num(index))
        with code.each(every) as card:
            key, below = code.hold(load(keys, card)), sum(sizes)
            for field, size in zip(fields, sizes, strict=True):
                below -= size
                code.store(field, flags_and(shift_down(key, num(below)), num((1 << size) - 1)), card)
            place = code.hold(load(store.place, card))
            if store.on:
                with code.when(less(place, num(layout.spare))):
                    code.store(store.on, add(card, YES), place)
            with code.when(negate(less(place, num(layout.spare)))):
                held = union(held_in(layout, store, place), bit(card, store.radix))
                code.store(store.holds, held, sub(place, num(layout.spare)))


def _insert(scope: Scope, keys: Field, count: Expr, key: Expr) -> None:
    """Insert a key among the first `count` keys, which are sorted."""
    code = scope.code
    gap = code.variable("gap", count, 0, len(keys.initial) - 1, clamped=True)
    before = sub(load(gap), YES)
    with code.repeat(both(less(NO, load(gap)), less(key, load(keys, before)))):
        code.store(keys, load(keys, before), load(gap))
        code.store(gap, before)
    code.store(keys, key, load(gap))
