"""Lowers shuffling and dealing as sequences of single draws, and the sort that keeps the state vector canonical."""

from __future__ import annotations

from rulesrun.dsl import ir

from ..core.algebra import (
    ONE,
    ZERO,
    add,
    both,
    empty_set,
    equal,
    full_set,
    less,
    load,
    maximum,
    minimum,
    negate,
    num,
    pack,
    sub,
    var,
)
from ..core.bit_masks import flags_and, shift_right
from ..core.expressions import Expr, Field
from ..core.filters import filter_set
from ..core.program import ActionGroup, ActionRange
from ..core.sets import bit, intersect, is_nonempty, minus, union
from .cards import CardLowering
from .piles import cards_in, first_or_last_card
from .properties import event_detail
from .scope import Scope
from .stops import draw_card, emit_stop


def shuffle(cards: CardLowering, which: Expr) -> None:
    """Redraw each card's face without replacement from the faces that the cards had, so that no card has to move."""
    scope, code, storage, layout = cards.scope, cards.code, cards.storage, cards.layout
    name, faces = f"shuffle {storage.kind.name}", max(storage.hidden_face, 1)
    bag = next((field for field in layout.fields if field.name == name), None)
    bag = bag or layout.add_number_field(name, [0] * faces, 0, storage.radix, clamped=True)
    scope.game.secrets.add(bag)
    which, faces_left = code.snapshot(which), code.new_variable("faces left", empty_set(faces))
    with code.for_each(which) as card:
        face = code.snapshot(load(storage.face, card))
        code.store(bag, add(load(bag, face), ONE), face)
        code.store(faces_left, union(load(faces_left), bit(face, faces)))
        code.store(storage.seen, ZERO, card)
        code.store(storage.faceup, ZERO, card)
        cards.clear_marks(card)
    scope.emit("shuffle", cards.at, name=storage.kind.name)
    numbers = scope.game.allocate_actions(
        name, ActionRange(cards.at, "shuffle", storage.kind.name, 0, faces, ((cards.type, faces, 0),))
    )
    with code.for_each(which) as card:
        each, drawn, then = var(0, faces - 1), code.new_local("face", 0, faces - 1), code.new_block()
        levels, weight = ((each, load(faces_left)),), maximum(load(bag, each), ONE)
        emit_stop(
            scope,
            cards.at,
            name,
            [ActionGroup(ONE, levels, add(each, num(numbers)), weight, ((drawn, each),), then)],
            then,
        )
        code.current = then
        code.store(storage.face, load(drawn), card)
        code.store(bag, sub(load(bag, load(drawn)), ONE), load(drawn))
        with code.when(equal(load(bag, load(drawn)), ZERO)):
            code.store(faces_left, minus(load(faces_left), bit(load(drawn), faces)))
    if any(
        layout.viewers(layout.stride + n) for n, at in enumerate(layout.piles) if at.pile.cards == storage.kind.name
    ):
        with cards.for_each(
            filter_set(which, lambda card: less(ZERO, cards.viewers(load(storage.place, card))))
        ) as card:
            viewers = cards.viewers(load(storage.place, card))
            code.store(storage.seen, viewers, card)
            scope.emit("see", cards.at, event_detail(layout, cards.type, card), seen_by=viewers)
    if cards.has_unordered_piles:
        cards.mark_unsorted()


def deal(cards: CardLowering, which: Expr, places: Expr, type: ir.Type, each: Expr | None) -> Expr:
    """Deal some cards, and return those of them that are left over."""
    code, storage, layout = cards.code, cards.storage, cards.layout
    left, places = code.new_variable("undealt", which), code.snapshot(places)
    most = ONE if type.sort == "space" else num(storage.radix)
    wanted = most if each is None else maximum(minimum(each, most), ZERO)
    rounds = code.new_variable("rounds", wanted, 0, storage.radix, clamped=True)
    with code.repeat(less(ZERO, load(rounds))) as done:
        code.store(rounds, sub(load(rounds), ONE))
        with code.for_each(places) as place:
            code.jump_if(negate(is_nonempty(load(left))), done)
            card = code.new_variable("dealt", first_or_last_card(storage, load(left), last=True), 0, storage.radix - 1)
            source = load(storage.place, load(card))
            with code.when(cards.in_unordered_pile(source)):
                code.store(
                    card, draw_card(cards, code.snapshot(intersect(load(left), cards_in(layout, storage, source))))
                )
            code.store(left, minus(load(left), bit(load(card), storage.radix)))
            cards.move(load(card), place if type.sort == "space" else add(place, num(layout.stride)))
    return load(left)


def sort_cards(scope: Scope, kind: str, untidy: Field) -> None:
    """Insertion-sort a kind's cards by all their fields, so that equal positions have equal state vectors.

    It runs between turns, when no name refers to a card's index.
    """
    code, layout, storage = scope.code, scope.layout, scope.layout.cards[kind]
    if storage.fixed:  # Nothing moves: the cards' ranks lapse, and are worked out from where they lie.
        code.store(storage.fixed.epoch, add(load(storage.fixed.epoch), load(untidy)))
        code.store(untidy, ZERO)
        return
    fields = storage.place, storage.height, storage.face, storage.faceup, storage.seen
    sizes = [field.high.bit_length() for field in fields]
    # Counters are too wide for the key. It ends in the card's old index instead, by which they are fetched.
    copies = {each: Field(f"old {each.name}", each.initial, 0, each.low, each.high) for each in layout.card_marks(kind)}
    index_bits = storage.radix.bit_length() if copies else 0
    keys = Field(f"{kind} keys", (0,) * storage.radix, 0, 0, (1 << sum(sizes) + index_bits) - 1)
    scope.game.scratch += [keys, *copies.values()]
    every = full_set(storage.radix) if storage.size else empty_set(1)
    with code.when(load(untidy)):
        code.store(untidy, ZERO)
        with code.for_each(every) as card:
            key: Expr = ZERO
            for field, size in zip(fields, sizes, strict=True):
                key = pack(key, load(field, card), 1 << size)
            for field, copy in copies.items():
                code.store(copy, load(field, card), card)
            _insert_key(scope, keys, card, code.snapshot(pack(key, card, 1 << index_bits) if copies else key))
        for index in range(len(storage.contents.initial) if storage.size else 0):
            code.store(storage.contents, empty_set(storage.radix), num(index))
        with code.for_each(every) as card:
            key, below = code.snapshot(load(keys, card)), sum(sizes) + index_bits
            for field, copy in copies.items():
                old = minimum(flags_and(key, num((1 << index_bits) - 1)), num(storage.radix - 1))
                code.store(field, load(copy, old), card)
            for field, size in zip(fields, sizes, strict=True):
                below -= size
                code.store(field, flags_and(shift_right(key, num(below)), num((1 << size) - 1)), card)
            place = code.snapshot(load(storage.place, card))
            if storage.on:
                with code.when(less(place, num(layout.spare))):
                    code.store(storage.on, add(card, ONE), place)
            with code.when(negate(less(place, num(layout.spare)))):
                held = union(cards_in(layout, storage, place), bit(card, storage.radix))
                code.store(storage.contents, held, sub(place, num(layout.spare)))


def _insert_key(scope: Scope, keys: Field, count: Expr, key: Expr) -> None:
    """Insert a key among the first `count` keys, which are sorted."""
    code = scope.code
    gap = code.new_variable("gap", count, 0, len(keys.initial) - 1, clamped=True)
    before = sub(load(gap), ONE)
    with code.repeat(both(less(ZERO, load(gap)), less(key, load(keys, before)))):
        code.store(keys, load(keys, before), load(gap))
        code.store(gap, before)
    code.store(keys, key, load(gap))
