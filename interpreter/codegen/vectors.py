"""SIMD vectors of small integers or Booleans, with a lane for each possible member of a set."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from .builder import FunctionBuilder, IntType
from .values import Value

MIN_LANES, MAX_LANES = 8, 64
MAX_REGISTERS = 8  # For one vector. Past this, a loop over the members that are there does better.


class NotVectorisable(Exception):
    """An expression cannot be vectorised, or would be no faster for it on this processor."""


class Vector(NamedTuple):
    """Lanes of Booleans (1 bit) or signed integers."""

    ref: str
    bits: int


def bits_for(*numbers: int) -> int:
    """The width in bits of the narrowest signed lane that holds all these numbers."""
    return 8 * IntType.smallest(min(-1, *numbers), max(0, *numbers)).size


def lanes_for(count: int) -> int:
    return max(MIN_LANES, 1 << (count - 1).bit_length())


class VectorOps:
    """Emits operations on vectors with at least `width` lanes. None can trap, whatever the spare lanes hold."""

    def __init__(self, builder: FunctionBuilder, width: int) -> None:
        self.builder, self.count = builder, lanes_for(width)

    def type(self, bits: int) -> str:
        if bits > 64 or self.count * bits > MAX_REGISTERS * self.builder.module.target.vector_bits:
            raise NotVectorisable
        return f"<{self.count} x i{bits}>"

    def constant(self, numbers: Iterable[int]) -> Vector:
        listed = [*numbers, *[0] * self.count][: self.count]
        bits = bits_for(*listed)
        return Vector(f"<{', '.join(f'i{bits} {number}' for number in listed)}>", bits)

    def splat(self, value: Value | int, bits: int) -> Vector:
        """The same in every lane."""
        value, kind = self.builder.value(value, bits), self.type(bits)
        if value.const is not None:
            return Vector(f"splat ({value})", bits)
        first = self._pure(f"insertelement {kind} poison, {value}, i64 0", bits)
        return self._pure(
            f"shufflevector {kind} {first.ref}, {kind} poison, <{self.count} x i32> zeroinitializer", bits
        )

    def load(self, address: Value, dtype: IntType, bits: int) -> Vector:
        """Consecutive cells. There must be memory for all the lanes, though it need not have been written."""
        kind = self.type(8 * dtype.size)
        loaded = self.builder.write(f"load {kind}, {address}, align 1", 64)
        return self.cast(self._pure(f"freeze {kind} {loaded.ref}", 8 * dtype.size), bits, dtype.signed)

    def permute(self, address: Value, length: int, dtype: IntType, index: Vector, bits: int) -> Vector:
        """Gather: each lane's entry in a table of up to 64 bytes, by byte shuffles."""
        if not self.builder.module.target.has_pshufb or length > 64 or dtype.size > 1:
            raise NotVectorisable
        # One instruction looks up 32 lanes in 16 bytes.
        rows, lanes, halves = VectorOps(self.builder, 16), VectorOps(self.builder, 32), []
        for first in range(0, self.count, 32):
            part, found = lanes._part(self, self.cast(index, 8), first), lanes.splat(0, 8)
            for start in range(0, length, 16):
                row = lanes._part(rows, rows.load(self.builder.address(address, start, 1), dtype, 8))
                early = lanes.binary("icmp slt", part, lanes.splat(start, 8))
                found = lanes.select(early, found, lanes.call("x86.avx2.pshuf.b", row, part))
            halves.append(found)
        return self.cast(self._shuffled(lanes, halves[0], halves[-1], range(self.count)), bits, dtype.signed)

    def cast(self, vector: Vector, bits: int, signed: bool = True) -> Vector:
        if bits == vector.bits:
            return vector
        how = "trunc" if bits < vector.bits else "sext" if signed and vector.bits > 1 else "zext"
        return self._pure(f"{how} {self._typed(vector)} to {self.type(bits)}", bits)

    def binary(self, op: str, a: Vector, b: Vector, bits: int = 1) -> Vector:
        """An instruction or a comparison, in lanes as wide as the operands and `bits`."""
        bits = max(bits, a.bits, b.bits)
        written = f"{op} {self._typed(self.cast(a, bits))}, {self.cast(b, bits).ref}"
        return self._pure(written, 1 if op.startswith("icmp") else bits)

    def call(self, name: str, a: Vector, b: Vector) -> Vector:
        """Call an LLVM intrinsic on two vectors. A `*` in its name stands for their type."""
        bits = max(a.bits, b.bits)
        kind, name = self.type(bits), name.replace("*", f"v{self.count}i{bits}")
        self.builder.module.declarations.add(f"declare {kind} @llvm.{name}({kind}, {kind})")
        return self._pure(
            f"call {kind} @llvm.{name}({kind} {self.cast(a, bits).ref}, {kind} {self.cast(b, bits).ref})", bits
        )

    def shift(self, op: str, a: Vector, by: Vector, bits: int) -> Vector:
        bits = max(8, bits, a.bits, by.bits)
        return self.binary(op, a, self.call("umin.*", by, self.splat(bits - 1, bits)))

    def as_bool(self, vector: Vector) -> Vector:
        return vector if vector.bits == 1 else self.binary("icmp ne", vector, self.splat(0, vector.bits))

    def invert(self, vector: Vector) -> Vector:
        return self.binary("xor", vector, self.splat(-1, vector.bits))

    def select(self, test: Vector, a: Vector, b: Vector) -> Vector:
        bits = max(a.bits, b.bits)
        arms = ", ".join(self._typed(self.cast(each, bits)) for each in (a, b))
        return self._pure(f"select {self._typed(test)}, {arms}", bits)

    def from_set(self, members: Value) -> Vector:
        return self._pure(f"bitcast {members.cast(self.count)} to {self.type(1)}", 1)

    def to_set(self, truths: Vector) -> Value:
        return self.builder.write_pure(f"bitcast {self._typed(truths)} to i{self.count}", self.count).cast(64)

    def reduce(self, how: str, vector: Vector, signed: bool) -> Value:
        """Horizontal reduction by `add`, `or`, `smin` or `smax`."""
        bits, name = vector.bits, f"llvm.vector.reduce.{how}.v{self.count}i{vector.bits}"
        self.builder.module.declarations.add(f"declare i{bits} @{name}({self.type(bits)})")
        return self.builder.write_pure(f"call i{bits} @{name}({self._typed(vector)})", bits).cast(64, signed)

    def _part(self, source: VectorOps, vector: Vector, first: int = 0) -> Vector:
        """The lanes of a vector of another length, starting at `first` and wrapping around."""
        return self._shuffled(source, vector, vector, [(first + lane) % source.count for lane in range(self.count)])

    def _shuffled(self, source: VectorOps, a: Vector, b: Vector, picks: Iterable[int]) -> Vector:
        listed = f"<{self.count} x i32> <{', '.join(f'i32 {pick}' for pick in picks)}>"
        return self._pure(f"shufflevector {source._typed(a)}, {source._typed(b)}, {listed}", a.bits)

    def _typed(self, vector: Vector) -> str:
        return f"{self.type(vector.bits)} {vector.ref}"

    def _pure(self, instruction: str, bits: int) -> Vector:
        return Vector(self.builder.write_pure(instruction, bits).ref, bits)
