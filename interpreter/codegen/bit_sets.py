"""Bit sets of up to 128 members, in registers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from .builder import Cell, Code, Variable
from .values import Operand, Value

BYTES = 0x0101010101010101
_NTH_IN_BYTE = [[*(bit for bit in range(8) if byte >> bit & 1), *[0] * 8][n] for n in range(8) for byte in range(256)]


class Holder(Protocol):
    """A variable. What `get` gives holds good until the next `set`."""

    def get(self) -> Value: ...
    def set(self, value: Value) -> None: ...


class Sets:
    """Writes the operations on sets of one width. `wide.WideSets` has the same ones for more than 128 members."""

    def __init__(self, code: Code, width: int) -> None:
        self.code, self.width = code, width
        self.full = (1 << width) - 1
        self.cell = Cell.holding(0, self.full)
        self.bits = 64 if width <= 64 else 128

    def constant(self, bits: int) -> Value:
        return self.code.constant(bits, self.bits)

    def look_up(self, table: Sequence[int], index: Value) -> Value:
        if index.const is not None or min(table) == max(table):
            return self.constant(table[index.const or 0])
        return self.code.load(self.code.table(self.cell.pack(table)), index, self.cell)

    def from_words(self, words: Sequence[Value]) -> Value:
        """The set of some 64-bit words, lowest first."""
        return words[0] if self.bits == 64 else words[0].to(128) | words[1].to(128) << 64

    def variable(self, start: Value) -> Holder:
        return Variable(self.code, start, self.bits)

    def kept(self, bits: Value) -> Value:
        """The same set, safe from later changes to the field or variable that it was read from."""
        return bits

    def union(self, a: Value, b: Value) -> Value:
        return a | b

    def common(self, a: Value, b: Value) -> Value:
        return a & b

    def minus(self, a: Value, b: Value) -> Value:
        return a & ~b

    def same(self, a: Value, b: Value) -> Value:
        return a.equals(b)

    def any(self, bits: Value) -> Value:
        return bits.truth() if bits.member is None else self.code.constant(1, 1)

    def bit(self, number: Value) -> Value:
        """The set of just a number, which is within the width."""
        known: Value | None = self.code.facts.get(("bit", number.ref, self.bits))
        bits = self.constant(1) << number if known is None else known
        return Value(self.code, bits.ref, bits.bits, bits.const, number.to(64))

    def has(self, bits: Value, number: Value) -> Value:
        """Whether a number, which is within the width or the register, is a member."""
        if bits.member is not None:
            return bits.member.equals(number)
        return (bits & self.bit(number)).truth()

    def count(self, bits: Value) -> Value:
        if bits.const is not None or bits.member is not None:
            return self.code.constant(1 if bits.const is None else bits.const.bit_count())
        return self.code.intrinsic(f"ctpop.i{self.bits}", self.bits, bits).to(64)

    def lowest(self, bits: Value) -> Value:
        """The lowest member of a set that is not empty."""
        if bits.member is not None:
            return bits.member
        if bits.const is not None:
            return self.code.constant(max(0, (bits.const & -bits.const).bit_length() - 1))
        return self.code.intrinsic(f"cttz.i{self.bits}", self.bits, bits, self.code.constant(1, 1)).to(64)

    def first(self, bits: Value) -> Value:
        """The lowest member, or 0."""
        if bits.member is not None or bits.const is not None:
            return self.lowest(bits)
        return (
            self.code.intrinsic(f"cttz.i{self.bits}", self.bits, bits, self.code.constant(0, 1)).to(64) & self.bits - 1
        )

    def nth(self, bits: Value, n: Value) -> Value:
        """The member that has n members below it. There is one."""
        code = self.code
        if bits.const:
            listed = [member for member in range(self.width) if bits.const >> member & 1]
            return n + listed[0] if listed[-1] - listed[0] < len(listed) else code.look_up(listed, n)
        if bits.member is not None:
            return bits.member
        if self.bits == 64:
            return nth_in_word(code, bits, n)
        low, high = bits.to(64), (bits >> 64).to(64)
        below = Sets(code, 64).count(low)
        early = n < below
        return nth_in_word(code, code.select(early, low, high), code.select(early, n, n - below)) + code.select(
            early, 0, 64
        )

    @contextmanager
    def each(self, bits: Value) -> Iterator[Value]:
        """Repeat what is written inside for each member, lowest first."""
        if bits.member is not None:
            yield bits.member
            return
        left = Variable(self.code, bits, self.bits)
        with self.code.loop() as done:
            now = left.get()
            self.code.leave_if(~now.truth(), done)
            left.set(now & now - 1)
            yield self.lowest(now)

    def shifted(self, bits: Value, by: int) -> Value:
        """Each member with a number added. Some may come to lie past the width, for `common` to drop."""
        return self.constant(0) if abs(by) >= self.bits else bits << by if by >= 0 else bits >> -by


def deposit(code: Code, bits: Operand, places: Operand) -> Value:
    """The low bits of a word, spread out over the members of another. Only where `Target.deposits`."""
    return code.intrinsic("x86.bmi.pdep.64", 64, code.value(bits), code.value(places))


def nth_in_word(code: Code, word: Value, n: Value) -> Value:
    """The member of a 64-bit set that has n members below it."""
    if code.module.target.deposits:
        single = deposit(code, code.constant(1) << n, word)
        member = Sets(code, 64).lowest(single)
        code.facts["bit", member.ref, 64] = single  # It is ready a few cycles before the member is.
        return member
    # Count each byte's members at once, find the byte where the running total passes n, and look the rest up.
    counts = word - (word >> 1 & 0x55 * BYTES)
    counts = (counts & 0x33 * BYTES) + (counts >> 2 & 0x33 * BYTES)
    totals = (counts + (counts >> 4) & 0x0F * BYTES) * BYTES
    passed = ((n * BYTES | 0x80 * BYTES) - totals & 0x80 * BYTES) >> 7
    start = passed * BYTES >> 56 << 3
    left = n - (totals << 8 >> start & 0xFF)
    return start + code.look_up(_NTH_IN_BYTE, left << 8 | word >> start & 0xFF)
