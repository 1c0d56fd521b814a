"""Lowers a choice among sets to one stop, with one action for each set that the chooser can tell from the others.

The things on offer are first sorted into slots by what the chooser sees of them, so that action numbers give nothing
away. Interchangeable things then stand side by side, and a slot may be taken only with its *twin*, the alike one before
it. The stop's nested levels then list each distinct set once.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from rulesrun.dsl import ir

from ..core.algebra import (
    ONE,
    ZERO,
    add,
    at_most,
    both,
    checked,
    clamp,
    cond,
    div,
    empty_set,
    equal,
    evaluate_once,
    less,
    load,
    lookup,
    minimum,
    mod,
    mul,
    num,
    pack,
    sub,
    var,
)
from ..core.bit_masks import flags_and, flags_or, has_flag, shift_left, shift_right
from ..core.expressions import Expr, Fault, Var
from ..core.filters import filter_set
from ..core.program import ActionGroup, ActionRange, Candidates, EventDetail
from ..core.sets import bit, complement, count, first, fold, intersect, minus, only_if, union, union_of, union_over
from ..core.subset_numbering import MAX_MASK_SLOTS, SubsetNumbering
from . import descriptions
from .bindings import bind, multiset_storage
from .card_options import CardAddresses, visible_pile
from .card_places import places_of
from .card_ranks import by_rank
from .cards import CardLowering
from .piles import first_or_last_card
from .properties import event_detail
from .scope import Scope
from .set_values import below, gather, thing_of
from .stops import draw_card

MAX_SORTED = 64
_CHUNK = 6  # Slots to a level of a mask, so that the level's bit set is one word.
_WORD_BITS = 60
Levels = tuple[tuple[Var, Expr], ...]


class _Slots:
    """Emits the code that sorts the things on offer into slots. Things that all differ are their own slots."""

    def __init__(self, scope: Scope, operand: ir.Operand, most: int) -> None:
        self.scope, self.operand, self.type = scope, operand, operand.things.type
        code, multiset = scope.code, multiset_storage(scope, operand.things.type)
        things = gather(scope, self.type, descriptions.lower_things(scope, operand.things))
        if self.type.sort == "die":
            things = filter_set(things, lambda die: less(ZERO, self.key(die)))
        self.is_in_sight = self.type.sort == "card" and self._lie_in_sight(things)
        self.things, self.width = code.snapshot(things, "on offer"), things.width
        self.numbering = SubsetNumbering.fitting(self.width, most)
        self.is_sorted = bool(multiset) or self.type.sort in ("card", "die") or self.numbering.slots < self.width
        if self.is_sorted:
            total = multiset.kind.copies * len(multiset.identities) if multiset else self.width
            self.numbering = SubsetNumbering.fitting(max(min(total, MAX_SORTED), 1), most)
        self.size = self.numbering.slots
        self.filled, self.twins = self._sort() if self.is_sorted else (self.things, empty_set(self.size))

    def key(self, member: Expr) -> Expr:
        """What the chooser sees of a thing, as the code that an action would have for it alone."""
        scope = self.scope
        if self.type.sort == "card":
            return CardAddresses(CardLowering(scope, self.type, self.operand.at), scope.you).of(member)
        if self.type.sort == "die":
            return load(scope.layout.dice[self.type.of], member)
        return thing_of(scope.layout, self.type, member)

    def member(self, slot: Expr) -> Expr:
        if not self.is_sorted:
            return slot
        index, shift = self._position(slot)
        word = load(self._words[0])
        for nth, field in enumerate(self._words[1:], 1):
            word = cond(equal(index, num(nth)), load(field), word)
        return minimum(flags_and(shift_right(word, shift), num((1 << self._bits) - 1)), num(self.width - 1))

    def members(self, slots: Expr) -> Expr:
        return (
            union_over(slots, self.width, lambda slot: bit(self.member(slot), self.width)) if self.is_sorted else slots
        )

    def candidates(self, first_action: int) -> Candidates:
        def code(slot: Expr) -> Expr:
            return cond(less(slot, self.count), self.key(self.member(slot)), num(-1)) if self.is_sorted else slot

        slot = var(0, self.size - 1)
        return Candidates(first_action, slot, code(slot))

    def _lie_in_sight(self, cards: Expr) -> bool:
        """Whether some cards have fixed faces, and are sure to lie in one unordered pile that the chooser sees."""
        lowering = CardLowering(self.scope, self.type, self.operand.at)
        if not lowering.storage.fixed:
            return False
        places = places_of(lowering.layout, lowering.storage, cards)
        return visible_pile(CardAddresses(lowering, self.scope.you), places) is not None

    def _position(self, slot: Expr) -> tuple[Expr, Expr]:
        """Which word holds a slot's member, and from which bit."""
        per_word = num(_WORD_BITS // self._bits)
        return div(slot, per_word), mul(mod(slot, per_word), num(self._bits))

    def _sort(self) -> tuple[Expr, Expr]:
        """A selection sort into words of packed members. Returns the slots that are filled, and those with a twin."""
        code, size = self.scope.code, self.size
        message = f"there are more than {size} things to choose this set from"
        hint = "describe fewer, or bound its size: a set of `up to 3` can come from more things than one of `any` size"
        self.count = code.snapshot(checked(count(self.things), 0, size, Fault(self.operand.at, message, hint)))
        self._bits = max((self.width - 1).bit_length(), 1)
        words = -(-size // (_WORD_BITS // self._bits))
        self._words = [code.new_variable("slots", ZERO, 0, (1 << _WORD_BITS) - 1) for _ in range(words)]
        twins, slot = code.new_variable("twins", empty_set(size)), code.new_variable("slot", ZERO, 0, size, True)
        previous = code.new_variable("previous", num(-1), -1, self.key(var(0, self.width - 1)).high)
        with code.for_each(self.things, self._lowest if self.type.sort == "card" else first) as member:
            key, (index, shift) = code.snapshot(self.key(member)), self._position(load(slot))
            for nth, word in enumerate(self._words):
                with code.when(equal(index, num(nth))):
                    code.store(word, flags_or(load(word), shift_left(member, shift)))
            code.store(twins, union(load(twins), only_if(equal(key, load(previous)), bit(load(slot), size))))
            code.store(previous, key)
            code.store(slot, add(load(slot), ONE))
        return below(self.count, size), load(twins)

    def _lowest(self, cards: Expr) -> Expr:
        storage = self.scope.layout.cards[self.type.of]
        if storage.fixed and self.is_in_sight and not storage.fixed.has_twins:
            return first(cards)
        beyond = (self.key(var(0, self.width - 1)).high + 1) * self.width
        best = fold(
            cards, num(beyond), lambda low, card: minimum(low, pack(self.key(card), card, self.width)), 0, beyond
        )
        if not storage.fixed:
            return mod(best, num(self.width))
        lowest = div(best, num(self.width))
        return evaluate_once(lowest, lambda key: by_rank(storage, filter_set(cards, lambda c: equal(self.key(c), key))))


def _as_flags(slots: Expr) -> Expr:
    return fold(slots, ZERO, lambda flags, slot: flags_or(flags, shift_left(ONE, slot)), 0, (1 << slots.width) - 1)


def _chunks_where(test: Callable[[int, int], bool], argument: Expr, bits: int) -> Expr:
    """The set of the values of `bits` bits that pass a test with an argument, as a table over the argument."""
    rows = range(argument.high + 1)
    return lookup([sum(test(value, row) << value for value in range(1 << bits)) for row in rows], argument, 1 << bits)


class SetOffer:
    """Lowers an offer whose one operand is a set: its action group, and the name that taking an action binds."""

    def __init__(self, scope: Scope, node: ir.Choose, index: int) -> None:
        self.scope, self.node, self.index, self.offer = scope, node, index, node.offers[index]
        (self.operand,), code = self.offer.operands, scope.code
        least, most = (
            each and code.snapshot(descriptions.value(scope, each)) for each in (self.operand.least, self.operand.most)
        )
        self.slots = _Slots(scope, self.operand, most.high if most else MAX_MASK_SLOTS)
        self.least, self.most = least or ZERO, most or num(self.slots.size)
        self.field = code.new_local(self.operand.local.name, width=self.slots.width, stable=True)
        if scope.secret or self.slots.type.sort == "card":
            scope.game.secrets.add(self.field)
        self.action_sets = [self._ranked() if self.slots.numbering.size else self._masked()]
        self.then = code.new_block()

    def groups(self) -> list[ActionGroup]:
        scope, numbering, ((levels, number),) = self.scope, self.slots.numbering, self.action_sets
        operands = ((self.operand.local.type, numbering.total, 0),)
        wanted = ActionRange(self.node.at, "choose", self.offer.label, 0, numbering.total, operands, numbering)
        start = scope.game.allocate_actions((self.node.id, self.index, numbering), wanted)
        *outer, (last, members) = levels
        if self.operand.condition:
            variables, condition = [each for each, _ in outer], self.operand.condition
            members = filter_set(members, lambda member: self._about([*variables, member], scope, condition))
        variables, advised = [each for each, _ in levels], replace(scope, in_strategy=True)
        scores = tuple(
            tuple(
                self._about(variables, advised, each.score) if each.offer in (None, self.index) else ZERO
                for each in strategy.preferences
                if each.choice == self.node.id
            )
            for strategy in scope.game.rules.strategies
        )
        allowed = descriptions.value(scope, self.offer.condition) if self.offer.condition else ONE
        when = both(allowed, both(at_most(ZERO, self.most), at_most(self.least, self.most)))
        action, binds = add(clamp(number, 0, numbering.total - 1), num(start)), ((self.field, self._chosen(variables)),)
        levels = (*outer, (last, members))
        return [ActionGroup(when, levels, action, ONE, binds, self.then, scores, self.slots.candidates(start))]

    def taken(self) -> Scope:
        """Emit what directly follows taking an action, and return the scope for the offer's body."""
        scope, local = self.scope, self.operand.local
        chosen = self._draw_unseen(load(self.field)) if self.slots.type.sort == "card" else load(self.field)
        scope = bind(scope, local, chosen)
        details = self._details(scope.values[local.id])
        scope.emit("choose", self.node.at, *details, name=self.offer.label, seen_by=scope.audience())
        return scope

    def _about(self, variables: Sequence[Expr], scope: Scope, node: ir.Value) -> Expr:
        local = self.operand.local
        return evaluate_once(
            self._chosen(variables), lambda held: descriptions.value(scope.with_value(local, held), node)
        )

    def _chosen(self, variables: Sequence[Expr]) -> Expr:
        """The set that the levels' variables stand for."""
        size = self.slots.size
        if self.slots.numbering.size:
            return self.slots.members(union_of((bit(each, size) for each in variables), size))
        shifted = (
            lookup([value << _CHUNK * nth for value in range(each.high + 1)], each, size)
            for nth, each in enumerate(variables)
        )
        return self.slots.members(union_of(shifted, size))

    def _masked(self) -> tuple[Levels, Expr]:
        """A level for each few slots, whose members are their masks. Returns the levels and the set's number."""
        code, size = self.scope.code, self.slots.size
        filled = (
            sub(shift_left(ONE, self.slots.count), ONE)
            if self.slots.is_sorted
            else code.snapshot(_as_flags(self.slots.filled))
        )
        twins = code.snapshot(_as_flags(self.slots.twins))
        levels: list[tuple[Var, Expr]] = []
        number: Expr = ZERO
        taken: Expr = ZERO
        for start in range(0, size, _CHUNK):
            bits = min(_CHUNK, size - start)
            free, paired = (flags_and(shift_right(each, num(start)), num((1 << bits) - 1)) for each in (filled, twins))
            carry = has_flag(levels[-1][0], num(_CHUNK - 1)) if levels else ZERO
            allowed = [
                _chunks_where(lambda mask, row: not mask & ~row, free, bits),
                _chunks_where(
                    lambda mask, row: not mask & row >> 1 & ~(mask << 1 | row & 1), pack(paired, carry, 2), bits
                ),
                _chunks_where(lambda mask, row: mask.bit_count() <= row, clamp(sub(self.most, taken), 0, bits), bits),
            ]
            missing = clamp(sub(sub(self.least, taken), num(size - start - bits)), 0, bits + 1)
            level = _chunks_where(lambda mask, row: mask.bit_count() >= row, missing, bits)
            for each in allowed:
                level = intersect(level, each)
            levels.append((var(0, (1 << bits) - 1), level))
            number = add(number, mul(levels[-1][0], num(1 << start)))
            taken = add(taken, lookup([mask.bit_count() for mask in range(1 << bits)], levels[-1][0]))
        return tuple(levels), number

    def _ranked(self) -> tuple[Levels, Expr]:
        """A level for each member, in rising slots. One slot past the last stands for no member."""
        code, numbering, size = self.scope.code, self.slots.numbering, self.slots.size

        def widened(slots: Expr) -> Expr:
            return code.snapshot(union_over(slots, size + 1, lambda slot: bit(slot, size + 1)))

        filled = below(self.slots.count, size + 1) if self.slots.is_sorted else widened(self.slots.filled)
        twins = widened(self.slots.twins)
        levels: list[tuple[Var, Expr]] = []
        number: Expr = ZERO
        for nth in range(numbering.size):
            after = add(levels[-1][0], ONE) if levels else ZERO
            later = intersect(filled, complement(below(after, size + 1)))
            level = only_if(less(num(nth), self.most), minus(later, minus(twins, bit(after, size + 1))))
            level = union(level, only_if(at_most(self.least, num(nth)), bit(num(size), size + 1)))
            if levels:  # Once a set has ended, it stays ended.
                level = union(level, only_if(equal(levels[-1][0], num(size)), bit(num(size), size + 1)))
            levels.append((var(0, size), level))
            number = add(number, lookup([numbering.term(nth, slot) for slot in range(size)], levels[-1][0]))
        return tuple(levels), number

    def _draw_unseen(self, chosen: Expr) -> Expr:
        """For each chosen card that the chooser cannot tell from others in its pile, chance says which it is."""
        scope, code, slots = self.scope, self.scope.code, self.slots
        cards = CardLowering(scope, slots.type, self.operand.at)
        addresses = CardAddresses(cards, scope.you)
        unseen = filter_set(chosen, lambda card: addresses.needs_draw(addresses.of(card)))
        if slots.is_in_sight or not unseen.reads:
            return chosen
        unseen = code.snapshot(unseen)
        drawn = code.new_variable(self.operand.local.name, minus(chosen, unseen))
        with cards.for_each(unseen) as card:
            alike = code.snapshot(addresses.at(minus(slots.things, load(drawn)))(addresses.of(card)))
            code.store(drawn, union(load(drawn), bit(draw_card(cards, alike), slots.width)))
        return load(drawn)

    def _details(self, chosen: Expr) -> list[tuple[ir.Type, Expr | EventDetail]]:
        """The event's details: the size of the set, and then its members. Those past its size are 0."""
        code, layout, type = self.scope.code, self.scope.layout, self.slots.type
        size, left = code.snapshot(count(chosen)), chosen
        details: list[tuple[ir.Type, Expr | EventDetail]] = [(self.operand.local.type, size)]
        for nth in range(min(self.slots.size, max(self.most.high, 0))):
            member = code.snapshot(
                first_or_last_card(layout.cards[type.of], left) if type.sort == "card" else first(left)
            )
            left = code.snapshot(minus(left, bit(member, left.width)))
            detail, is_there = event_detail(layout, type, thing_of(layout, type, member))[1], less(num(nth), size)
            seen_by, blind = (each and cond(is_there, each, ZERO) for each in (detail.seen_by, detail.blind))
            details.append((type, EventDetail(cond(is_there, detail.value, ZERO), seen_by, blind)))
        return details
