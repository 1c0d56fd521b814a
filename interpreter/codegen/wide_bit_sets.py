"""Bit sets of more than 128 members, as arrays of 64-bit words that small outlined functions work on.

LLVM would take many seconds to compile integers this wide. Each operation has its own buffer for its result.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from .bit_sets import BitSetOps, Mutable, nth_in_word
from .builder import FunctionBuilder, Variable
from .values import POINTER, Value


def bit_set_ops(builder: FunctionBuilder, width: int) -> BitSetOps:
    """The operations on sets of a width."""
    return BitSetOps(builder, width) if width <= 128 else WideBitSetOps(builder, width)


class _WideVariable:
    def __init__(self, sets: WideBitSetOps) -> None:
        self._sets, self._address = sets, sets.allocate()

    def get(self) -> Value:
        # A new name each time, since the CSE cache is keyed by names and the contents may have changed.
        return self._sets.builder.write(f"getelementptr i8, {self._address}, i64 0", POINTER)

    def set(self, value: Value) -> None:
        self._sets.builder.copy(self._address, value, self._sets.dtype.size)


class WideBitSetOps(BitSetOps):
    """Set operations in which a set's value is the address of its words."""

    def __init__(self, builder: FunctionBuilder, width: int) -> None:
        super().__init__(builder, width)
        self.bits, self.words = POINTER, self.dtype.size // 8

    def allocate(self) -> Value:
        """The address of a new buffer for a set."""
        return self.builder.alloc_workspace(self.dtype.size)

    def constant(self, bits: int) -> Value:
        return Value(self.builder, self.builder.module.table(self.dtype.pack([bits])), POINTER, bits)

    def from_words(self, words: Sequence[Value]) -> Value:
        address = self.allocate()
        for index, word in enumerate(words):
            self.builder.store(address, index, word)
        return address

    def variable(self, start: Value) -> Mutable:
        variable = _WideVariable(self)
        variable.set(start)
        return variable

    def snapshot(self, bits: Value) -> Value:
        return bits if bits.const is not None else self.variable(bits).get()

    def union(self, a: Value, b: Value) -> Value:
        if a.const is not None and b.const is not None:
            return self.constant(a.const | b.const)
        return a if b.const == 0 else b if a.const == 0 else self._map_words("union", lambda x, y: x | y, a, b)

    def intersection(self, a: Value, b: Value) -> Value:
        if a.const is not None and b.const is not None:
            return self.constant(a.const & b.const)
        return a if a.const == 0 else b if b.const == 0 else self._map_words("common", lambda x, y: x & y, a, b)

    def difference(self, a: Value, b: Value) -> Value:
        if b.const is not None:
            return self.intersection(a, self.constant(self.full & ~b.const))
        return self._map_words("minus", lambda x, y: x & ~y, a, b)

    def equal(self, a: Value, b: Value) -> Value:
        return ~self._sum_words("differ", lambda builder, x, y: (x ^ y).as_bool(), a, b).as_bool()

    def any(self, bits: Value) -> Value:
        if bits.const is not None or bits.only_member is not None:
            return self.builder.constant(bits.const != 0, 1)
        return self._sum_words("any", lambda builder, word: word.as_bool(), bits).as_bool()

    def count(self, bits: Value) -> Value:
        if bits.const is not None or bits.only_member is not None:
            return super().count(bits)
        return self._sum_words("count", lambda builder, word: BitSetOps(builder, 64).count(word), bits)

    def bit(self, number: Value) -> Value:
        if number.const is not None:
            return self.constant(1 << number.const & self.full)
        address = self.variable(self.constant(0)).get()
        self.insert(address, number)
        return Value(self.builder, address.ref, POINTER, None, number.cast(64))

    def insert(self, address: Value, number: Value) -> None:
        """Add a member, in place, to the set at an address."""
        builder = self.builder
        builder.store(address, number >> 6, builder.load(address, number >> 6) | builder.constant(1) << (number & 63))

    def has(self, bits: Value, number: Value) -> Value:
        if bits.only_member is not None:
            return bits.only_member.equals(number)
        return (self.builder.load(bits, number >> 6) >> (number & 63) & 1).as_bool()

    def lowest(self, bits: Value) -> Value:
        return self.first(bits)

    def first(self, bits: Value) -> Value:
        if bits.const is not None or bits.only_member is not None:
            return super().lowest(bits)
        return self.nth(bits, self.builder.constant(0))

    def nth(self, bits: Value, n: Value) -> Value:
        def body(builder: FunctionBuilder, bits: Value, n: Value) -> int:
            left = Variable(builder, n)
            with builder.for_range(self.words) as index:
                word, n = builder.load(bits, index), left.get()
                count = BitSetOps(builder, 64).count(word)
                with builder.if_then(n < count):
                    builder.ret(index * 64 + nth_in_word(builder, word, n))
                left.set(n - count)
            return 0

        return self.builder.call_outlined(f"nth{self.words}", body, bits, n.cast(64))

    @contextmanager
    def for_each(self, bits: Value) -> Iterator[Value]:
        if bits.only_member is not None:
            yield bits.only_member
            return
        builder = self.builder
        with (
            builder.for_range(self.words) as index,
            BitSetOps(builder, 64).for_each(builder.load(bits, index)) as member,
        ):
            yield index * 64 + member

    def shift(self, bits: Value, by: int) -> Value:
        words, offset = divmod(by, 64)

        def body(builder: FunctionBuilder, result: Value, bits: Value) -> None:
            def word(index: Value) -> Value:
                inside = builder.compare("ult", index, self.words)
                return builder.select(inside, builder.load(bits, builder.select(inside, index, 0)), 0)

            with builder.for_range(self.words) as index:
                moved = word(index - words) << offset
                builder.store(result, index, moved | word(index - words - 1) >> 64 - offset if offset else moved)

        result = self.allocate()
        self.builder.call_outlined(f"shift{self.words}_{by}", body, result, bits)
        return result

    def shift_by(self, bits: Value, by: Value) -> Value:
        """As `shift`, by a distance that is known only at run time. `by` has 64 added for each word."""

        def body(builder: FunctionBuilder, result: Value, bits: Value, by: Value) -> None:
            def word(index: Value) -> Value:
                inside = builder.compare("ult", index, self.words)
                return builder.select(inside, builder.load(bits, builder.select(inside, index, 0)), 0)

            words, offset = (by >> 6) - self.words, by & 63
            with builder.for_range(self.words) as index:
                carried = word(index - words - 1) >> 1 >> (offset ^ 63)
                builder.store(result, index, word(index - words) << offset | carried)

        result = self.allocate()
        self.builder.call_outlined(f"shift_by{self.words}", body, result, bits, by)
        return result

    def _map_words(self, name: str, combine: Callable[[Value, Value], Value], a: Value, b: Value) -> Value:
        def body(builder: FunctionBuilder, result: Value, a: Value, b: Value) -> None:
            with builder.for_range(self.words) as index:
                builder.store(result, index, combine(builder.load(a, index), builder.load(b, index)))

        result = self.allocate()
        self.builder.call_outlined(f"{name}{self.words}", body, result, a, b)
        return result

    def _sum_words(self, name: str, term: Callable[..., Value], *operands: Value) -> Value:
        def body(builder: FunctionBuilder, *operands: Value) -> Value:
            total = Variable(builder, 0)
            with builder.for_range(self.words) as index:
                total.set(total.get() + term(builder, *[builder.load(each, index) for each in operands]))
            return total.get()

        return self.builder.call_outlined(f"{name}{self.words}", body, *operands)
