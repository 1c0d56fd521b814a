"""Double-precision values, arrays and variables in a function that is being built."""

from __future__ import annotations

import struct
from dataclasses import dataclass

from .builder import FunctionBuilder
from .values import Operand, Value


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
