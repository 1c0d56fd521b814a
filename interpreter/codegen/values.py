"""SSA values. Operators on them emit instructions, with constant folding and common-subexpression elimination."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Literal

POINTER = 0  # The `bits` of an address.
Comparison = Literal["eq", "ne", "slt", "ult"]

_FOLDS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "udiv": operator.floordiv,
    "urem": operator.mod,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": lambda a, b: a << min(b, 128),
    "lshr": operator.rshift,
}
_COMMUTATIVE = ("add", "mul", "and", "or", "xor")


def type_of(bits: int) -> str:
    """LLVM's name for a whole number of so many bits, or for an address."""
    return "ptr" if bits == POINTER else f"i{bits}"


@dataclass(eq=False, slots=True)
class Value:
    """A Boolean (1 bit), a number (64), a set (64 or 128) or an address. `const` is its unsigned value, if known.

    The narrower operand of an operator is zero-extended. `//`, `%` and `>>` are unsigned, and `~` of a Boolean is its
    negation. For a set known to be a singleton, `only_member` is its member. For the singleton of a number that may lie
    a little past the width (making the set empty), `unchecked_member` is that number and its upper bound.
    """

    builder: InstructionBuilder
    ref: str
    bits: int
    const: int | None = None
    only_member: Value | None = None
    unchecked_member: tuple[Value, int] | None = None

    def __str__(self) -> str:
        return f"{type_of(self.bits)} {self.ref}"

    def __bool__(self) -> bool:
        raise TypeError("a value is not known until the code runs")

    @property
    def signed(self) -> int | None:
        """A constant number, with its sign."""
        return self.const if self.const is None or self.const < 1 << 63 else self.const - (1 << 64)

    def cast(self, bits: int, signed: bool = False) -> Value:
        """The same value, truncated or extended."""
        if bits == self.bits:
            return self
        if self.const is not None and not signed:
            return self.builder.constant(self.const, bits)
        how = "trunc" if bits < self.bits else "sext" if signed else "zext"
        return self.builder.write_pure(f"{how} {self} to i{bits}", bits)

    def as_bool(self) -> Value:
        """Whether it is other than 0."""
        return self if self.bits == 1 else self.builder.compare("ne", self, 0)

    def equals(self, other: Operand) -> Value:
        return self.builder.compare("eq", self, other)

    def __lt__(self, other: Operand) -> Value:
        return self.builder.compare("slt", self, other)

    def __gt__(self, other: Operand) -> Value:
        return self.builder.compare("slt", other, self)

    def __add__(self, other: Operand) -> Value:
        return self.builder.binary("add", self, other)

    def __sub__(self, other: Operand) -> Value:
        return self.builder.binary("sub", self, other)

    def __neg__(self) -> Value:
        return self.builder.binary("sub", 0, self)

    def __mul__(self, other: Operand) -> Value:
        return self.builder.binary("mul", self, other)

    def __floordiv__(self, other: Operand) -> Value:
        return self.builder.binary("udiv", self, other)

    def __mod__(self, other: Operand) -> Value:
        return self.builder.binary("urem", self, other)

    def __and__(self, other: Operand) -> Value:
        return self.builder.binary("and", self, other)

    def __or__(self, other: Operand) -> Value:
        return self.builder.binary("or", self, other)

    def __xor__(self, other: Operand) -> Value:
        return self.builder.binary("xor", self, other)

    def __invert__(self) -> Value:
        return self ^ self.builder.constant(-1, self.bits)

    def __lshift__(self, other: Operand) -> Value:
        return self.builder.binary("shl", self, other)

    def __rshift__(self, other: Operand) -> Value:
        return self.builder.binary("lshr", self, other)


Operand = Value | int


class InstructionBuilder:
    """The lines of one function, as text: llvmlite's own builder is untyped, and would be most of the compile time.

    `cse_cache` holds the values that are available on every path to the current line, so that none is computed twice.
    """

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.cse_cache: dict[Hashable, Any] = {}
        self._names = 0

    def new_name(self) -> str:
        """A name that is new in this function."""
        self._names += 1
        return f"v{self._names}"

    def write(self, instruction: str, bits: int) -> Value:
        """Write an instruction that has a result."""
        ref = "%" + self.new_name()
        self.lines.append(f"{ref} = {instruction}")
        return Value(self, ref, bits)

    def write_pure(self, instruction: str, bits: int) -> Value:
        """Write an instruction that depends only on its operands, unless its result is already in the CSE cache."""
        known: Value | None = self.cse_cache.get(instruction)
        if known is None:
            known = self.cse_cache[instruction] = self.write(instruction, bits)
        return known

    def constant(self, number: int, bits: int = 64) -> Value:
        number &= (1 << bits) - 1
        return Value(self, str(number), bits, number)

    def value(self, operand: Operand, bits: int = 64) -> Value:
        """An operand as a value of so many bits."""
        return self.constant(operand, bits) if isinstance(operand, int) else operand.cast(bits)

    def binary(self, op: str, left: Operand, right: Operand) -> Value:
        a, b = self._same_width(left, right, 1 if op in ("and", "or", "xor") else 64)
        if a.const is not None and op in _COMMUTATIVE:
            a, b = b, a
        if a.const is not None and b.const is not None and op in _FOLDS:
            return self.constant(_FOLDS[op](a.const, b.const), a.bits)
        full = (1 << a.bits) - 1
        if b.const == {"mul": 1, "udiv": 1, "sdiv": 1, "and": full, "urem": -1, "srem": -1}.get(op, 0):
            return a
        if b.const == {"mul": 0, "and": 0, "or": full}.get(op, -1):
            return b
        if a.const == 0 and op in ("shl", "lshr"):
            return a
        return self.write_pure(f"{op} {a}, {b.ref}", a.bits)

    def compare(self, how: Comparison, left: Operand, right: Operand) -> Value:
        a, b = self._same_width(left, right, 64 if how == "slt" else 1)
        if a.ref == b.ref:
            return self.constant(how == "eq", 1)
        if a.const is None or b.const is None:
            return self.write_pure(f"icmp {how} {a}, {b.ref}", 1)
        flip = 1 << a.bits - 1 if how == "slt" else 0
        return self.constant(how == "ne" if how in ("eq", "ne") else a.const ^ flip < b.const ^ flip, 1)

    def select(self, test: Value, then: Operand, otherwise: Operand) -> Value:
        """One value or the other, without a branch."""
        test = test.as_bool()
        a, b = self._same_width(then, otherwise, 1)
        if test.const is not None or a.ref == b.ref:
            return a if test.const else b
        return self.write_pure(f"select {test}, {a}, {b}", a.bits)

    def _same_width(self, left: Operand, right: Operand, least: int) -> tuple[Value, Value]:
        bits = max(64 if isinstance(each, int) else each.bits for each in (left, right))
        if bits != POINTER:
            bits = max(bits, least)
        return self.value(left, bits), self.value(right, bits)
