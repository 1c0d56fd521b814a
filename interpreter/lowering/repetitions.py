"""Lowers `this position has occurred N times`.

As each turn starts, a fingerprint of the position goes into a ring buffer in the state vector. It is a Zobrist hash,
summed where that is usually XORed, and so needs nothing new in the core.
"""

from __future__ import annotations

import operator
import random
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import NamedTuple

from rulesrun.dsl import ir, limits

from ..core.algebra import (
    ONE,
    ZERO,
    add,
    both,
    cond,
    div,
    equal,
    evaluate_once,
    full_set,
    load,
    lookup,
    mod,
    mul,
    num,
    pack,
    sub,
    var,
)
from ..core.expressions import Expr, Field
from ..core.layout import CardStorage, StateLayout
from ..core.sets import fold
from .builder import BlockBuilder
from .turn_order import following_seat

_LANES = 32  # Loops over at most this many cells are vectorised.
_SUM_BITS = 60  # The seats' keys fit in the bits that are left.


class History(NamedTuple):
    """The fingerprints of the latest turns' positions, of which `latest` is the cell of this turn's."""

    fingerprints: Field
    latest: Field
    is_turn_over: Field


class PieceHash(NamedTuple):
    """The sum of the keys of one kind of interchangeable pieces, by their codes. Each move keeps it up to date."""

    total: Field
    keys: list[int]


class Histories:
    """One history for each set of counters that the rules leave out of a position. Most games have none."""

    def __init__(self, layout: StateLayout, rules: ir.Rules) -> None:
        self.layout, self.fields = layout, tuple(layout.fields)
        asking = (*rules.definitions, *rules.strategies, *rules.measures, *rules.examples, *rules.drawing.highlights)
        nodes = (*layout.nodes, *(node for each in asking for node in each.walk()))
        size = min(limits.REMEMBERED_TURNS, -(-rules.turn_limit // _LANES) * _LANES)
        self.by_exceptions = {
            apart: History(
                layout.add_number_field("positions", [-1] * size, -1, 1 << _SUM_BITS + 1),
                layout.add_number_field("latest position", [0], 0, size - 1),
                layout.add_number_field("turn over", [1], 0, 1),
            )
            for apart in dict.fromkeys(node.apart_from for node in nodes if isinstance(node, ir.Occurrences))
        }
        counted = {name: each.counts for name, each in layout.pieces.items() if each.counts and self.by_exceptions}
        hasher, pieces = _Hasher(0, "pieces"), sum(sum(counts.initial) for counts in counted.values())
        self.piece_hashes: dict[str, PieceHash] = {}
        for name, counts in counted.items():
            keys = hasher.keys(len(counts.initial), _SUM_BITS - 1 - pieces.bit_length())
            keys[layout.gone :: layout.stride] = [0] * (len(keys) // layout.stride)
            start, most = sum(map(operator.mul, keys, counts.initial)), max(keys) * sum(counts.initial)
            self.piece_hashes[name] = PieceHash(layout.add_number_field(f"{name} hash", [start], 0, most, True), keys)

    def note_move(self, code: BlockBuilder, kind: str, source: Expr, target: Expr) -> None:
        """An interchangeable piece has changed from one code to another."""
        if kind in self.piece_hashes:
            total, keys = self.piece_hashes[kind]
            code.store(total, add(load(total), sub(lookup(keys, target), lookup(keys, source))))

    def _whole_fingerprint(self, apart: tuple[str, ...]) -> Expr:
        pieces = (load(each.total) for each in self.piece_hashes.values())
        return _total([_fingerprint(self.layout, self.fields, apart), *pieces])

    def start_turn(self, code: BlockBuilder) -> None:
        for apart, history in self.by_exceptions.items():
            code.store(history.latest, mod(add(load(history.latest), ONE), num(len(history.fingerprints.initial))))
            whole = add(self._whole_fingerprint(apart), self._seat_key(apart, load(self.layout.seat)))
            code.store(history.fingerprints, whole, load(history.latest))
            code.store(history.is_turn_over, ZERO)

    def end_turn(self, code: BlockBuilder) -> None:
        for history in self.by_exceptions.values():
            code.store(history.is_turn_over, ONE)

    def occurrences(self, node: ir.Occurrences) -> Expr:
        """Once the turn has changed the position, or is over, the position is the one that the next turn will have."""
        layout, apart, history = self.layout, node.apart_from, self.by_exceptions[node.apart_from]

        def count(table: Expr) -> Expr:
            yours = add(table, self._seat_key(apart, load(layout.seat)))
            is_noted = both(
                equal(load(history.is_turn_over), ZERO), equal(yours, load(history.fingerprints, load(history.latest)))
            )
            wanted = cond(is_noted, yours, add(table, self._seat_key(apart, following_seat(layout))))
            return add(sub(ONE, is_noted), evaluate_once(wanted, lambda held: _count_equal(history.fingerprints, held)))

        return evaluate_once(self._whole_fingerprint(apart), count)

    def _seat_key(self, apart: tuple[str, ...], seat: Expr) -> Expr:
        keys = random.Random("seats")
        return (
            ZERO if "turn" in apart else lookup([keys.getrandbits(_SUM_BITS) for _ in range(self.layout.players)], seat)
        )


def _count_equal(field: Field, wanted: Expr) -> Expr:
    def is_equal(start: int, lane: Expr) -> Expr:
        return equal(load(field, add(lane, num(start))), wanted)

    starts = range(0, len(field.initial), _LANES)
    return reduce(add, (_sum(full_set(_LANES), partial(is_equal, start)) for start in starts))


def _total(terms: Iterable[Expr]) -> Expr:
    return reduce(add, [ZERO, *terms])


def _sum(members: Expr, term: Callable[[Expr], Expr]) -> Expr:
    """The sum over a set of a term that is never negative."""
    most = term(var(0, members.width - 1)).high * members.width
    return fold(members, ZERO, lambda total, member: add(total, term(member)), 0, most)


def _fingerprint(layout: StateLayout, fields: tuple[Field, ...], apart: tuple[str, ...]) -> Expr:
    """A hash of all that is on the table but interchangeable pieces and the counters in `apart`.

    Who has seen what is no part of it.
    """
    stores = (*layout.cards.values(), *(each for each in layout.pieces.values() if each.counts))
    left_out = {each for storage in stores for each in vars(storage).values() if isinstance(each, Field)}
    left_out |= {field for name, field in layout.counters.items() if name in apart}
    left_out |= {each for each in (layout.seat, layout.next_seat, layout.ended, layout.drawn, layout.winners) if each}
    terms = sum(len(field.initial) * max(field.width, 4) for field in fields if field not in left_out)
    terms += sum(len(field.initial) for field in left_out)
    hasher = _Hasher(_SUM_BITS - 1 - terms.bit_length())
    parts = [
        hasher.of_sets(field) if field.width else hasher.of_numbers(field) for field in fields if field not in left_out
    ]
    parts += [hasher.of_cards(storage) for storage in layout.cards.values()]
    return _total(parts)


class _Hasher:
    """Makes sums of terms of at most `bits` bits each, from keys that are the same every time."""

    def __init__(self, bits: int, seed: str = "positions") -> None:
        self.bits, self.random = bits, random.Random(seed)

    def keys(self, count: int, bits: int) -> list[int]:
        return [self.random.getrandbits(bits) | 1 for _ in range(count)]

    def of_sets(self, field: Field) -> Expr:
        keys = self.keys(len(field.initial) * field.width, self.bits)

        def of_cell(cell: Expr) -> Expr:
            return _sum(load(field, cell), lambda member: lookup(keys, pack(cell, member, field.width)))

        return _sum(full_set(len(field.initial)), of_cell)

    def of_numbers(self, field: Field) -> Expr:
        """Each byte of each cell has a key to be multiplied by."""
        size, digits = len(field.initial), -(-(field.high - field.low).bit_length() // 8)
        keys = [self.keys(size, self.bits - 8) for _ in range(digits)]

        def term(cell: Expr) -> Expr:
            value = sub(load(field, cell), num(field.low))
            products = (mul(mod(div(value, num(256**n)), num(256)), lookup(keys[n], cell)) for n in range(digits))
            return _total(products)

        return _sum(full_set(size), term)

    def of_cards(self, storage: CardStorage) -> Expr:
        """The cells of cards come in no fixed order, so a card's term depends only on its face and where it lies."""
        half = self.bits // 2
        faces, places = self.keys(2 * storage.face.high + 2, half), self.keys(storage.place.high + 1, half)
        heights = self.keys(storage.height.high + 1, half)

        def term(card: Expr) -> Expr:
            where = mul(lookup(places, load(storage.place, card)), lookup(heights, load(storage.height, card)))
            what = lookup(faces, pack(load(storage.face, card), load(storage.faceup, card), 2))
            return mul(what, mod(where, num((1 << half) - 1)))

        return _sum(full_set(storage.radix), term)
