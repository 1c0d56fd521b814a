"""Bit sets (bitboards) of up to 128 members, held in integer registers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from .builder import FunctionBuilder, IntType, Variable
from .values import Operand, Value

EACH_BYTE = 0x0101010101010101
_NTH_IN_BYTE = [[*(bit for bit in range(8) if byte >> bit & 1), *[0] * 8][n] for n in range(8) for byte in range(256)]


class Mutable(Protocol):
    """A variable. A value from `get` is valid only until the next `set`."""

    def get(self) -> Value: ...
    def set(self, value: Value) -> None: ...


class BitSetOps:
    """Emits the operations on sets of one width. `WideBitSetOps` has the same ones for more than 128 members."""

    def __init__(self, builder: FunctionBuilder, width: int) -> None:
        self.builder, self.width = builder, width
        self.full = (1 << width) - 1
        self.dtype = IntType.smallest(0, self.full)
        self.bits = 64 if width <= 64 else 128

    def constant(self, bits: int) -> Value:
        return self.builder.constant(bits, self.bits)

    def look_up(self, table: Sequence[int], index: Value) -> Value:
        if index.const is not None or min(table) == max(table):
            return self.constant(table[index.const or 0])
        return self.builder.load(self.builder.table(self.dtype.pack(table)), index, self.dtype)

    def from_words(self, words: Sequence[Value]) -> Value:
        """The set of some 64-bit words, lowest first."""
        return words[0] if self.bits == 64 else words[0].cast(128) | words[1].cast(128) << 64

    def variable(self, start: Value) -> Mutable:
        return Variable(self.builder, start, self.bits)

    def snapshot(self, bits: Value) -> Value:
        """The same set, unaffected by later stores to the field or variable that it was read from."""
        return bits

    def union(self, a: Value, b: Value) -> Value:
        return a | b

    def intersection(self, a: Value, b: Value) -> Value:
        return a & b

    def difference(self, a: Value, b: Value) -> Value:
        return a & ~b

    def equal(self, a: Value, b: Value) -> Value:
        return a.equals(b)

    def any(self, bits: Value) -> Value:
        return bits.as_bool() if bits.only_member is None else self.builder.constant(1, 1)

    def bit(self, number: Value) -> Value:
        """The singleton set of a number, which must be below the width."""
        known: Value | None = self.builder.cse_cache.get(("bit", number.ref, self.bits))
        bits = self.constant(1) << number if known is None else known
        return Value(self.builder, bits.ref, bits.bits, bits.const, number.cast(64))

    def has(self, bits: Value, number: Value) -> Value:
        """Whether a number is a member. It must be below the width, or the register's width."""
        if bits.only_member is not None:
            return bits.only_member.equals(number)
        return (bits & self.bit(number)).as_bool()

    def count(self, bits: Value) -> Value:
        if bits.const is not None or bits.only_member is not None:
            return self.builder.constant(1 if bits.const is None else bits.const.bit_count())
        return self.builder.intrinsic(f"ctpop.i{self.bits}", self.bits, bits).cast(64)

    def lowest(self, bits: Value) -> Value:
        """The lowest member of a set that is not empty."""
        if bits.only_member is not None:
            return bits.only_member
        if bits.const is not None:
            return self.builder.constant(max(0, (bits.const & -bits.const).bit_length() - 1))
        return self.builder.intrinsic(f"cttz.i{self.bits}", self.bits, bits, self.builder.constant(1, 1)).cast(64)

    def first(self, bits: Value) -> Value:
        """The lowest member, or 0."""
        if bits.only_member is not None or bits.const is not None:
            return self.lowest(bits)
        return (
            self.builder.intrinsic(f"cttz.i{self.bits}", self.bits, bits, self.builder.constant(0, 1)).cast(64)
            & self.bits - 1
        )

    def nth(self, bits: Value, n: Value) -> Value:
        """Select: the member that has n members below it, which must exist."""
        builder = self.builder
        if bits.const:
            listed = [member for member in range(self.width) if bits.const >> member & 1]
            return n + listed[0] if listed[-1] - listed[0] < len(listed) else builder.look_up(listed, n)
        if bits.only_member is not None:
            return bits.only_member
        if self.bits == 64:
            return nth_in_word(builder, bits, n)
        low, high = bits.cast(64), (bits >> 64).cast(64)
        below = BitSetOps(builder, 64).count(low)
        early = n < below
        return nth_in_word(
            builder, builder.select(early, low, high), builder.select(early, n, n - below)
        ) + builder.select(early, 0, 64)

    @contextmanager
    def for_each(self, bits: Value) -> Iterator[Value]:
        """Loop over the members, lowest first."""
        if bits.only_member is not None:
            yield bits.only_member
            return
        left = Variable(self.builder, bits, self.bits)
        with self.builder.loop() as done:
            now = left.get()
            self.builder.jump_if(~now.as_bool(), done)
            left.set(now & now - 1)
            yield self.lowest(now)

    def shift(self, bits: Value, by: int) -> Value:
        """Add `by` to each member. Some may end up past the width, so the caller must mask the result."""
        return self.constant(0) if abs(by) >= self.bits else bits << by if by >= 0 else bits >> -by


def pdep(builder: FunctionBuilder, bits: Operand, mask: Operand) -> Value:
    """x86's parallel bit deposit: scatter the low bits of `bits` over `mask`. It needs `Target.has_pdep`."""
    return builder.intrinsic("x86.bmi.pdep.64", 64, builder.value(bits), builder.value(mask))


def nth_in_word(builder: FunctionBuilder, word: Value, n: Value) -> Value:
    """Select in a 64-bit word: by `pdep` where that is fast, and else by broadword (SWAR) arithmetic."""
    if builder.module.target.has_pdep:
        single = pdep(builder, builder.constant(1) << n, word)
        member = BitSetOps(builder, 64).lowest(single)
        builder.cse_cache["bit", member.ref, 64] = single  # It is ready a few cycles before the member is.
        return member
    # Count each byte's members at once, find the byte where the running total passes n, and look the rest up.
    counts = word - (word >> 1 & 0x55 * EACH_BYTE)
    counts = (counts & 0x33 * EACH_BYTE) + (counts >> 2 & 0x33 * EACH_BYTE)
    totals = (counts + (counts >> 4) & 0x0F * EACH_BYTE) * EACH_BYTE
    passed = ((n * EACH_BYTE | 0x80 * EACH_BYTE) - totals & 0x80 * EACH_BYTE) >> 7
    start = passed * EACH_BYTE >> 56 << 3
    left = n - (totals << 8 >> start & 0xFF)
    return start + builder.look_up(_NTH_IN_BYTE, left << 8 | word >> start & 0xFF)
