"""Floating-point numbers in a function that is being written."""

from __future__ import annotations

import struct
from dataclasses import dataclass

from .builder import Code
from .values import Operand, Value


@dataclass(frozen=True)
class Real:
    """A double. Arithmetic on it writes instructions."""

    code: Code
    ref: str

    @classmethod
    def of(cls, code: Code, number: Real | float) -> Real:
        return number if isinstance(number, Real) else cls(code, f"0x{struct.pack('>d', number).hex()}")

    @classmethod
    def converted(cls, code: Code, number: Value) -> Real:
        return cls(code, code.write(f"sitofp {number} to double", 64).ref)

    def __add__(self, other: Real | float) -> Real:
        return self._with("fadd", other)

    def __sub__(self, other: Real | float) -> Real:
        return self._with("fsub", other)

    def __mul__(self, other: Real | float) -> Real:
        return self._with("fmul", other)

    def __abs__(self) -> Real:
        self.code.module.declarations.add("declare double @llvm.fabs.f64(double)")
        return Real(self.code, self.code.write(f"call double @llvm.fabs.f64(double {self.ref})", 64).ref)

    def __gt__(self, other: Real | float) -> Value:
        return self.code.write(f"fcmp ogt double {self.ref}, {Real.of(self.code, other).ref}", 1)

    def unless(self, test: Value, other: Real | float) -> Real:
        """This number, or the other if the test holds."""
        arms = f"double {Real.of(self.code, other).ref}, double {self.ref}"
        return Real(self.code, self.code.write(f"select {test.truth()}, {arms}", 64).ref)

    def _with(self, op: str, other: Real | float) -> Real:
        return Real(self.code, self.code.write(f"{op} double {self.ref}, {Real.of(self.code, other).ref}", 64).ref)


class Reals:
    """An array of doubles at an address."""

    def __init__(self, code: Code, base: Value) -> None:
        self.code, self.base = code, base

    def __getitem__(self, index: Operand) -> Real:
        return Real(self.code, self.code.write(f"load double, {self.code.address(self.base, index)}", 64).ref)

    def __setitem__(self, index: Operand, number: Real | float) -> None:
        self.code.lines.append(f"store double {Real.of(self.code, number).ref}, {self.code.address(self.base, index)}")


class RealVariable:
    """A double that changes as the code runs."""

    def __init__(self, code: Code, start: Real | float) -> None:
        self._cell = Reals(code, code.local("double"))
        self.set(start)

    def get(self) -> Real:
        return self._cell[0]

    def set(self, number: Real | float) -> None:
        self._cell[0] = number
