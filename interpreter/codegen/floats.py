"""Floating point in a function that is being built: doubles to compute with, and singles to hand to numpy."""

from __future__ import annotations

import struct
from collections.abc import Callable
from dataclasses import dataclass

from .builder import FunctionBuilder, IntType
from .values import Operand, Value

_LANES = 16  # Singles that are written at once.


@dataclass(frozen=True)
class Float:
    """A double. Arithmetic on it emits instructions."""

    builder: FunctionBuilder
    ref: str

    @classmethod
    def of(cls, builder: FunctionBuilder, number: Float | float) -> Float:
        return number if isinstance(number, Float) else cls(builder, f"0x{struct.pack('>d', number).hex()}")

    @classmethod
    def from_int(cls, builder: FunctionBuilder, number: Value) -> Float:
        return cls(builder, builder.write(f"sitofp {number} to double", 64).ref)

    def __add__(self, other: Float | float) -> Float:
        return self._binary("fadd", other)

    def __sub__(self, other: Float | float) -> Float:
        return self._binary("fsub", other)

    def __mul__(self, other: Float | float) -> Float:
        return self._binary("fmul", other)

    def __abs__(self) -> Float:
        self.builder.module.declarations.add("declare double @llvm.fabs.f64(double)")
        return Float(self.builder, self.builder.write(f"call double @llvm.fabs.f64(double {self.ref})", 64).ref)

    def __gt__(self, other: Float | float) -> Value:
        return self.builder.write(f"fcmp ogt double {self.ref}, {Float.of(self.builder, other).ref}", 1)

    def replace_if(self, test: Value, other: Float | float) -> Float:
        """This number, or `other` if the test holds."""
        arms = f"double {Float.of(self.builder, other).ref}, double {self.ref}"
        return Float(self.builder, self.builder.write(f"select {test.as_bool()}, {arms}", 64).ref)

    def _binary(self, op: str, other: Float | float) -> Float:
        return Float(
            self.builder, self.builder.write(f"{op} double {self.ref}, {Float.of(self.builder, other).ref}", 64).ref
        )


class FloatArray:
    """An array of doubles at an address."""

    def __init__(self, builder: FunctionBuilder, base: Value) -> None:
        self.builder, self.base = builder, base

    def __getitem__(self, index: Operand) -> Float:
        return Float(self.builder, self.builder.write(f"load double, {self.builder.address(self.base, index)}", 64).ref)

    def __setitem__(self, index: Operand, number: Float | float) -> None:
        self.builder.lines.append(
            f"store double {Float.of(self.builder, number).ref}, {self.builder.address(self.base, index)}"
        )


class FloatVariable:
    """A mutable double."""

    def __init__(self, builder: FunctionBuilder, start: Float | float) -> None:
        self._slot = FloatArray(builder, builder.alloca("double"))
        self.set(start)

    def get(self) -> Float:
        return self._slot[0]

    def set(self, number: Float | float) -> None:
        self._slot[0] = number


def store_single(builder: FunctionBuilder, base: Value, index: Operand, number: Operand, add: bool = False) -> None:
    """Write a whole number into an array of singles, or add it to what is there."""
    address, single = builder.address(base, index, 4), builder.write(f"sitofp {builder.value(number)} to float", 32)
    if add:
        single = builder.write(f"fadd float {builder.write(f'load float, {address}', 32).ref}, {single.ref}", 32)
    builder.lines.append(f"store float {single.ref}, {address}")


def convert_to_singles(builder: FunctionBuilder, target: Value, source: Value, dtype: IntType, count: int) -> None:
    """Write an array of whole numbers as singles, a vector at a time."""

    def convert(first: Operand, lanes: int) -> None:
        kind, how = f"<{lanes} x i{8 * dtype.size}>", "sitofp" if dtype.signed else "uitofp"
        whole = builder.write(f"load {kind}, {builder.address(source, first, dtype.size)}, align 1", 64)
        singles = builder.write(f"{how} {kind} {whole.ref} to <{lanes} x float>", 64)
        builder.lines.append(f"store <{lanes} x float> {singles.ref}, {builder.address(target, first, 4)}, align 4")

    _in_vectors(builder, count, convert)


def fill_singles(builder: FunctionBuilder, target: Value, bits: Operand, count: int) -> None:
    """Fill an array with one single, given by its 32 bits."""

    def fill(first: Operand, lanes: int) -> None:
        kind = f"<{lanes} x i32>"
        one = builder.write(f"insertelement {kind} poison, {builder.value(bits, 32)}, i64 0", 64)
        every = builder.write(f"shufflevector {kind} {one.ref}, {kind} poison, {kind} zeroinitializer", 64)
        builder.lines.append(f"store {kind} {every.ref}, {builder.address(target, first, 4)}, align 4")

    _in_vectors(builder, count, fill)


def _in_vectors(builder: FunctionBuilder, count: int, write: Callable[[Operand, int], None]) -> None:
    """Cover `count` elements by `write(first, lanes)`. The last vector may overlap the one before."""
    lanes = min(_LANES, 1 << max(count.bit_length() - 1, 0))
    if count > 8 * lanes:
        with builder.for_range(count // lanes) as vector:
            write(vector * lanes, lanes)
    else:
        for first in range(0, count - lanes + 1, lanes):
            write(first, lanes)
    if count % lanes:
        write(count - lanes, lanes)
