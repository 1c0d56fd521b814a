"""Lowers shuffling, dealing and moving many cards whose faces are fixed. Each takes time in proportion to the cards."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.algebra import (
    ONE,
    ZERO,
    add,
    at_most,
    both,
    clamp,
    div,
    equal,
    less,
    load,
    maximum,
    minimum,
    mod,
    negate,
    num,
    pack,
    sub,
    var,
)
from ..core.expressions import Const, Expr, Field, Load, members
from ..core.program import ActionGroup, ActionRange, CountStep, Stall
from ..core.sets import as_singleton, bit, has, intersect, is_nonempty, minus, set_of
from .card_places import ANY_SPACE, Places, places_of, places_within
from .card_ranks import card_in, radix_for, rank_of, with_card
from .fixed_cards import FixedCardLowering
from .piles import cards_in, is_stacked
from .stops import draw_card, emit_stop


def move_all(cards: FixedCardLowering, which: Expr, to: Expr, under: bool, loop_at: Span) -> None:
    """Move some cards one by one, in their order. `to` is not a space, and does not depend on where cards lie."""
    code, layout, storage = cards.code, cards.layout, cards.storage
    which, places = _snapshot(cards, which)
    is_loose = all(_is_loose(cards, each) for each in places.possible | places_within(layout, storage, to))
    with code.when(is_nonempty(which)):
        to = code.snapshot(to)
        if is_loose and not (cards.fixed.tracks_seen and cards.fixed.has_twins):
            loop = code.for_each(which)
        else:
            loop = _listed_cards(cards, _list_cards(cards, which, places, unstack=True))
        with loop as card:
            code.add(CountStep(Stall("steps", loop_at)))
            cards.move_from(_place_of(cards, card, places), card, to, under)


def deal(cards: FixedCardLowering, which: Expr, targets: Expr, type: ir.Type, each: Expr | None) -> Expr:
    """As `dealing.deal`."""
    code, storage, layout, fixed = cards.code, cards.storage, cards.layout, cards.fixed
    is_whole_pile = isinstance(which, Load) and which.field is storage.contents
    reached = frozenset() if type.sort == "space" else _piles_among(cards, targets)
    which, places = _snapshot(cards, which)
    left, source = code.new_variable("undealt", which), places.sole
    loose = [each for each in places.possible if _is_loose(cards, each)]
    from_top = source is not None and is_whole_pile and not loose and reached.isdisjoint(places.possible)
    by_lot = source is not None and len(loose) == len(places.possible) and layout.gone not in loose
    if not (from_top or by_lot):
        waiting = _list_cards(cards, which, places)
        if loose:  # A draw may take another card than the listed one, but from the same pile.
            with cards.counting(load(waiting)) as nth:
                code.store(fixed.spots, load(storage.place, load(fixed.order, nth)), nth)
    most = ONE if type.sort == "space" else num(storage.radix)
    rounds, done = most if each is None else maximum(minimum(each, most), ZERO), code.new_block()
    with _round_robin(cards, targets, rounds) as target:
        to = target if type.sort == "space" else add(target, num(layout.stride))
        if source is not None and (from_top or by_lot):
            code.jump_if(equal(cards.size_of(source), ZERO) if from_top else negate(is_nonempty(load(left))), done)
            card = cards.pop(source) if from_top else draw_card(cards, load(left), source)
            cards.move_from(source, card, to)
        else:
            code.jump_if(equal(load(waiting), ZERO), done)
            code.store(waiting, sub(load(waiting), ONE))
            dealt = code.new_variable("dealt", load(fixed.order, load(waiting)), 0, storage.radix - 1)
            pile = code.snapshot(clamp(load(fixed.spots, load(waiting)), 0, storage.place.high))
            if loose and cards.has_unordered_piles:
                with code.when(cards.in_unordered_pile(pile)):
                    among = code.snapshot(intersect(load(left), cards_in(layout, storage, pile)))
                    code.store(dealt, draw_card(cards, among, pile))
            cards.move(card := load(dealt), to)
        code.store(left, minus(load(left), bit(card, storage.radix)))
    code.fall_through(done)
    return load(left)


@contextmanager
def _round_robin(cards: FixedCardLowering, targets: Expr, rounds: Expr) -> Iterator[Expr]:
    """Loop over the members of a set, so many times round."""
    code, sole = cards.code, None if targets.faults else as_singleton(targets)
    targets = bit(code.snapshot(sole[1]), targets.width) if sole and sole[0] == ONE else code.snapshot(targets)
    with nullcontext() if rounds == ONE else cards.counting(rounds), code.for_each(targets) as target:
        known = members(targets.value) if isinstance(targets, Const) else ()
        yield clamp(target, known[0], known[-1]) if known else target


def shuffle(cards: FixedCardLowering, which: Expr) -> None:
    """Draw a card for each position in turn. The ordinary lowering draws a face for each, in the order of rank."""
    scope, code, storage, layout, fixed = cards.scope, cards.code, cards.storage, cards.layout, cards.fixed
    which, places = _snapshot(cards, which)
    total, heights = load(_list_cards(cards, which, places)), radix_for(storage.height.high)
    is_sorted = code.new_variable("is sorted", ONE, 0, 1)
    with cards.counting(total) as nth:
        card = code.snapshot(load(fixed.order, nth))
        code.store(fixed.keys, with_card(storage, rank_of(storage, card), card), nth)
        code.store(fixed.spots, pack(load(storage.place, card), load(storage.height, card), heights), card)
        code.store(is_sorted, both(load(is_sorted), at_most(load(fixed.keys, sub(nth, ONE)), load(fixed.keys, nth))))
    with code.when(negate(load(is_sorted))):
        _sort_keys(cards, total)
    code.store(fixed.tops, minus(load(fixed.tops), which))
    if places.sole is None:
        with _each_pile(cards, places) as pile:
            code.store(storage.contents, minus(cards_in(layout, storage, pile), which), sub(pile, num(layout.spare)))
        if storage.covered and ANY_SPACE in places.possible:
            with cards.counting(total) as nth:
                space = load(storage.place, load(fixed.order, nth))
                code.store(storage.covered, minus(load(storage.covered), bit(space, layout.board_width)))
    scope.emit("shuffle", cards.at, name=storage.kind.name)
    left = code.new_variable("undrawn", which)
    with cards.counting(total) as nth:
        key = code.snapshot(load(fixed.keys, nth))
        old, card = code.snapshot(card_in(storage, key)), _draw_from(cards, left)
        spot = code.snapshot(load(fixed.spots, old))
        place = places.sole or code.snapshot(clamp(div(spot, num(heights)), 0, storage.place.high))
        height = code.snapshot(mod(spot, num(heights)))
        code.store(fixed.successors, card, old)
        code.store(fixed.labels, sub(num(storage.radix - 1), old), card)
        code.store(fixed.ranks, div(key, num(radix_for(storage.radix - 1))), card)
        code.store(fixed.stamps, load(fixed.epoch), card)
        code.store(storage.height, height, card)
        if fixed.tracks_seen:
            code.store(storage.seen, ZERO, card)
        if not storage.faceup.is_constant:
            code.store(storage.faceup, ZERO, card)
        cards.clear_marks(card)
        cards.settle(card, place, height)
        if places.sole is None:
            cards.put(card, place)
        else:
            cards.add_viewers(card, place)
        if any(layout.viewers(each) for each in places.possible if each != ANY_SPACE):
            with code.when(less(ZERO, cards.viewers(place))):
                scope.emit("see", cards.at, (cards.type, ZERO))
    code.fall_through(renaming := code.new_block())
    code.fall_through(code.new_block())
    fixed.renamings.append((renaming, which))
    if cards.has_unordered_piles:
        cards.mark_unsorted()


def _draw_from(cards: FixedCardLowering, left: Field) -> Expr:
    """Chance takes a card out of a set. Copies are neighbours, so each face covers the same draws as by its weight."""
    scope, code, storage = cards.scope, cards.code, cards.storage
    name, faces = f"shuffle {storage.kind.name}", max(storage.hidden_face, 1)
    wanted = ActionRange(cards.at, "shuffle", storage.kind.name, 0, faces, ((cards.type, faces, 0),))
    each, drawn, then = var(0, storage.radix - 1), code.new_local("drawn", 0, storage.radix - 1), code.new_block()
    action = add(load(storage.face, each), num(scope.game.allocate_actions(name, wanted)))
    emit_stop(
        scope, cards.at, name, [ActionGroup(ONE, ((each, load(left)),), action, ONE, ((drawn, each),), then)], then
    )
    code.current = then
    code.store(left, minus(load(left), bit(load(drawn), storage.radix)))
    return load(drawn)


def _sort_keys(cards: FixedCardLowering, total: Expr) -> None:
    """Shell sort, with Knuth's gaps."""
    code, keys = cards.code, cards.fixed.keys
    gap = cards.new_counter("gap", ONE)
    with code.repeat(less(load(gap), div(total, num(9)))):
        code.store(gap, pack(load(gap), ONE, 3))
    with code.repeat(less(ZERO, load(gap))):
        with cards.counting(total, load(gap)) as nth:
            key, hole = code.snapshot(load(keys, nth)), cards.new_counter("hole", nth)
            before = sub(load(hole), load(gap))
            with code.repeat(both(at_most(ZERO, before), less(key, load(keys, before)))):
                code.store(keys, load(keys, before), load(hole))
                code.store(hole, before)
            code.store(keys, key, load(hole))
        code.store(gap, div(load(gap), num(3)))


def _list_cards(cards: FixedCardLowering, which: Expr, places: Places, unstack: bool = False) -> Field:
    """List some cards in `order`, by place, height, face and rank. Returns the local that counts them.

    With `unstack`, the stacks close up over them.
    """
    code, storage, layout, order = cards.code, cards.storage, cards.layout, cards.fixed.order
    total = cards.new_counter("listed")

    def append_if_wanted(card: Expr) -> None:
        code.store(order, card, load(total))
        code.store(total, add(load(total), has(which, card)))

    if storage.on and storage.covered and ANY_SPACE in places.possible:
        with code.for_each(load(storage.covered)) as space:
            append_if_wanted(code.snapshot(maximum(sub(load(storage.on, space), ONE), ZERO)))
    piles = places.possible - {ANY_SPACE}
    with _each_pile(cards, places) as pile:
        here = code.snapshot(intersect(which, cards_in(layout, storage, pile)))
        with code.when(is_nonempty(here)):
            if not all(_is_loose(cards, each) for each in piles):
                with code.when(is_stacked(layout, pile)):
                    kept = cards.new_counter("kept")
                    if unstack:
                        cards.unmark_top(pile)
                    with cards.counting(cards.size_of(pile)) as height:
                        append_if_wanted(card := code.snapshot(cards.card_at(pile, height)))
                        with code.when(negate(has(which, card)) if unstack else ZERO):
                            cards.restack(card, pile, load(kept))
                            code.store(kept, add(load(kept), ONE))
                    if unstack:
                        cards.resize(pile, load(kept))
            if any(_is_loose(cards, each) for each in piles):
                with code.when(negate(is_stacked(layout, pile))):
                    _list_loose(cards, here, total)
    return total


def _list_loose(cards: FixedCardLowering, which: Expr, total: Field) -> None:
    """Append cards of one unordered place. They come by face, and an insertion sort puts twins in the order of rank."""
    code, storage, order = cards.code, cards.storage, cards.fixed.order
    start = code.snapshot(load(total))
    with code.for_each(which) as card:
        hole = cards.new_counter("hole", load(total))
        if cards.fixed.has_twins:
            other = load(order, sub(load(hole), ONE))
            is_twin = both(less(start, load(hole)), equal(load(storage.face, other), load(storage.face, card)))
            with code.repeat(both(is_twin, less(rank_of(storage, card), rank_of(storage, other)))):
                code.store(order, other, load(hole))
                code.store(hole, sub(load(hole), ONE))
        code.store(order, card, load(hole))
        code.store(total, add(load(total), ONE))


@contextmanager
def _listed_cards(cards: FixedCardLowering, total: Field) -> Iterator[Expr]:
    with cards.counting(load(total)) as nth:
        yield cards.code.snapshot(load(cards.fixed.order, nth))


@contextmanager
def _each_pile(cards: FixedCardLowering, places: Places) -> Iterator[Expr]:
    """Loop over those of some places that are not spaces."""
    if places.sole is not None:
        yield places.sole
        return
    spare, width = cards.layout.spare, len(cards.storage.contents.initial)
    with cards.code.for_each(set_of((each - spare for each in places.possible - {ANY_SPACE}), width)) as index:
        yield add(index, num(spare))


def _snapshot(cards: FixedCardLowering, which: Expr) -> tuple[Expr, Places]:
    """Some cards as they are now, and where they lie."""
    possible, sole = places_of(cards.layout, cards.storage, which)
    return cards.code.snapshot(which), Places(possible, sole and cards.code.snapshot(sole))


def _place_of(cards: FixedCardLowering, card: Expr, places: Places) -> Expr:
    return places.sole or cards.code.snapshot(load(cards.storage.place, card))


def _is_loose(cards: FixedCardLowering, place: int) -> bool:
    return place != ANY_SPACE and cards.layout.is_unordered(place)


def _piles_among(cards: FixedCardLowering, piles: Expr) -> frozenset[int]:
    """The places that a set of piles may include."""
    stride = cards.layout.stride
    if found := as_singleton(piles):
        return frozenset(range(stride + found[1].low, stride + found[1].high + 1))
    return frozenset(stride + n for n in (members(piles.value) if isinstance(piles, Const) else range(piles.width)))
