"""Vectors of small numbers or truths, with a lane for each possible member of a set."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from .builder import Cell, Code
from .values import Value

FEWEST_LANES, MOST_LANES = 8, 64
MOST_REGISTERS = 8  # For one vector. Past this, a loop over the members that are there does better.


class Unfit(Exception):
    """Something cannot be done in lanes, or not with profit on this processor."""


class Vector(NamedTuple):
    """Lanes of truths (1 bit) or signed numbers."""

    ref: str
    bits: int


def bits_for(*numbers: int) -> int:
    """The narrowest lane that holds some numbers."""
    return 8 * Cell.holding(min(-1, *numbers), max(0, *numbers)).size


def lanes_for(count: int) -> int:
    return max(FEWEST_LANES, 1 << (count - 1).bit_length())


class Vectors:
    """Writes operations on vectors with at least `width` lanes. None of them can trap, whatever spare lanes hold."""

    def __init__(self, code: Code, width: int) -> None:
        self.code, self.count = code, lanes_for(width)

    def type(self, bits: int) -> str:
        if bits > 64 or self.count * bits > MOST_REGISTERS * self.code.module.target.vector_bits:
            raise Unfit
        return f"<{self.count} x i{bits}>"

    def constant(self, numbers: Iterable[int]) -> Vector:
        listed = [*numbers, *[0] * self.count][: self.count]
        bits = bits_for(*listed)
        return Vector(f"<{', '.join(f'i{bits} {number}' for number in listed)}>", bits)

    def splat(self, value: Value | int, bits: int) -> Vector:
        """The same in every lane."""
        value, kind = self.code.value(value, bits), self.type(bits)
        if value.const is not None:
            return Vector(f"splat ({value})", bits)
        first = self._pure(f"insertelement {kind} poison, {value}, i64 0", bits)
        return self._pure(
            f"shufflevector {kind} {first.ref}, {kind} poison, <{self.count} x i32> zeroinitializer", bits
        )

    def load(self, address: Value, cell: Cell, bits: int) -> Vector:
        """Consecutive cells. There must be memory for all the lanes, though it need not have been written."""
        kind = self.type(8 * cell.size)
        loaded = self.code.write(f"load {kind}, {address}, align 1", 64)
        return self.to(self._pure(f"freeze {kind} {loaded.ref}", 8 * cell.size), bits, cell.signed)

    def permute(self, address: Value, length: int, cell: Cell, index: Vector, bits: int) -> Vector:
        """Each lane's own entry in a run of up to 64 bytes."""
        if not self.code.module.target.permutes or length > 64 or cell.size > 1:
            raise Unfit
        # One instruction looks up 32 lanes in 16 bytes.
        rows, lanes, halves = Vectors(self.code, 16), Vectors(self.code, 32), []
        for first in range(0, self.count, 32):
            part, found = lanes._part(self, self.to(index, 8), first), lanes.splat(0, 8)
            for start in range(0, length, 16):
                row = lanes._part(rows, rows.load(self.code.address(address, start, 1), cell, 8))
                early = lanes.binary("icmp slt", part, lanes.splat(start, 8))
                found = lanes.select(early, found, lanes.call("x86.avx2.pshuf.b", row, part))
            halves.append(found)
        return self.to(self._shuffled(lanes, halves[0], halves[-1], range(self.count)), bits, cell.signed)

    def to(self, vector: Vector, bits: int, signed: bool = True) -> Vector:
        if bits == vector.bits:
            return vector
        how = "trunc" if bits < vector.bits else "sext" if signed and vector.bits > 1 else "zext"
        return self._pure(f"{how} {self._typed(vector)} to {self.type(bits)}", bits)

    def binary(self, op: str, a: Vector, b: Vector, bits: int = 1) -> Vector:
        """An instruction or a comparison, in lanes as wide as the operands and `bits`."""
        bits = max(bits, a.bits, b.bits)
        written = f"{op} {self._typed(self.to(a, bits))}, {self.to(b, bits).ref}"
        return self._pure(written, 1 if op.startswith("icmp") else bits)

    def call(self, name: str, a: Vector, b: Vector) -> Vector:
        """One of LLVM's functions of two vectors. A `*` in its name stands for their type."""
        bits = max(a.bits, b.bits)
        kind, name = self.type(bits), name.replace("*", f"v{self.count}i{bits}")
        self.code.module.declarations.add(f"declare {kind} @llvm.{name}({kind}, {kind})")
        return self._pure(
            f"call {kind} @llvm.{name}({kind} {self.to(a, bits).ref}, {kind} {self.to(b, bits).ref})", bits
        )

    def shift(self, op: str, a: Vector, by: Vector, bits: int) -> Vector:
        bits = max(8, bits, a.bits, by.bits)
        return self.binary(op, a, self.call("umin.*", by, self.splat(bits - 1, bits)))

    def truth(self, vector: Vector) -> Vector:
        return vector if vector.bits == 1 else self.binary("icmp ne", vector, self.splat(0, vector.bits))

    def invert(self, vector: Vector) -> Vector:
        return self.binary("xor", vector, self.splat(-1, vector.bits))

    def select(self, test: Vector, a: Vector, b: Vector) -> Vector:
        bits = max(a.bits, b.bits)
        arms = ", ".join(self._typed(self.to(each, bits)) for each in (a, b))
        return self._pure(f"select {self._typed(test)}, {arms}", bits)

    def from_set(self, members: Value) -> Vector:
        return self._pure(f"bitcast {members.to(self.count)} to {self.type(1)}", 1)

    def to_set(self, truths: Vector) -> Value:
        return self.code.pure(f"bitcast {self._typed(truths)} to i{self.count}", self.count).to(64)

    def reduce(self, how: str, vector: Vector, signed: bool) -> Value:
        """All the lanes joined by `add`, `or`, `smin` or `smax`."""
        bits, name = vector.bits, f"llvm.vector.reduce.{how}.v{self.count}i{vector.bits}"
        self.code.module.declarations.add(f"declare i{bits} @{name}({self.type(bits)})")
        return self.code.pure(f"call i{bits} @{name}({self._typed(vector)})", bits).to(64, signed)

    def _part(self, source: Vectors, vector: Vector, first: int = 0) -> Vector:
        """The lanes of a vector of another length, from `first` on and round again."""
        return self._shuffled(source, vector, vector, [(first + lane) % source.count for lane in range(self.count)])

    def _shuffled(self, source: Vectors, a: Vector, b: Vector, picks: Iterable[int]) -> Vector:
        listed = f"<{self.count} x i32> <{', '.join(f'i32 {pick}' for pick in picks)}>"
        return self._pure(f"shufflevector {source._typed(a)}, {source._typed(b)}, {listed}", a.bits)

    def _typed(self, vector: Vector) -> str:
        return f"{self.type(vector.bits)} {vector.ref}"

    def _pure(self, instruction: str, bits: int) -> Vector:
        return Vector(self.code.pure(instruction, bits).ref, bits)
