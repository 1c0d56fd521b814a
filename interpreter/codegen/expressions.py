"""The core's expressions as instructions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import assert_never

from ..core import algebra
from ..core.expressions import (
    Checked,
    Cond,
    Const,
    Distance,
    Expr,
    Fault,
    Fold,
    Let,
    Load,
    Lookup,
    Op,
    Spread,
    Untried,
    Var,
    members,
)
from . import vectorise
from .bit_sets import Holder, Sets
from .builder import Variable
from .cost_model import is_cheap, steady_parts
from .memory import Cells
from .values import Value
from .walks import traversal
from .wide_bit_sets import sets_of

UNROLLED = 200
(UNTRIED,) = algebra.UNTRIED.free  # Its id among the variables.


class Expressions:
    """Writes expressions over some cells. `faulted` gives the label to jump to on a fault."""

    def __init__(self, cells: Cells, faulted: Callable[[Fault], str]) -> None:
        self.cells, self.code, self.faulted = cells, cells.code, faulted
        self.bound: dict[int, Value] = {}
        self._memos: dict[int, tuple[Variable, Holder]] = {}

    def __call__(self, expr: Expr) -> Value:
        """The value of an expression at the current line. A number from 0 to 1 may come as a truth."""
        if expr.size < 4:
            return self._value(expr)
        versions = self.cells.versions
        bindings = [self.bound[id].ref for id in expr.free]
        key = (id(expr), *[versions.get(field, 0) for field in expr.reads], *bindings)
        if key not in self.code.facts:
            known = expr, self._recalled(expr)  # Holding on to the expression keeps its id from being used again.
            self.code.facts[key] = known
        value: Value = self.code.facts[key][1]
        return value

    def number(self, expr: Expr) -> Value:
        return self(expr).to(64)

    def sets(self, width: int) -> Sets:
        return sets_of(self.code, width)

    @contextmanager
    def binding(self, values: Mapping[int, Value]) -> Iterator[None]:
        """Give variables, by id, their values for what is written inside."""
        before, self.bound = self.bound, {**self.bound, **values}
        yield
        self.bound = before

    @contextmanager
    def looping_over(self, exprs: Iterable[Expr]) -> Iterator[None]:
        """Around a loop that stores nothing: whatever in these expressions is the same each time is worked out once.

        If that is cheap it is done now, and else when it is first needed, so that it faults only where it would have.
        """
        outer, self._memos = self._memos, dict(self._memos)
        for expr in steady_parts(exprs, self.bound.keys()):
            if is_cheap(expr):
                self(expr)
            elif id(expr) not in self._memos:
                self._memos[id(expr)] = (
                    Variable(self.code, 0, 1),
                    self._variable(expr, self(Const(0, width=expr.width))),
                )
        yield
        self._memos = outer

    def _variable(self, expr: Expr, start: Value) -> Holder:
        return self.sets(expr.width).variable(start) if expr.width else Variable(self.code, start)

    def _recalled(self, expr: Expr) -> Value:
        if id(expr) not in self._memos:
            return self._value(expr)
        known, value = self._memos[id(expr)]
        with self.code.when(~known.get()):
            value.set(self._value(expr))
            known.set(1)
        return value.get()

    def _value(self, expr: Expr) -> Value:
        code = self.code
        match expr:
            case Const(value):
                return self.sets(expr.width).constant(value) if expr.width else code.constant(value)
            case Var(id):
                return self.bound[id]
            case Untried():
                return self.bound[UNTRIED]
            case Load(field):
                return self.cells.load(field, self.number(expr.index))
            case Lookup(table):
                return (self.sets(expr.width) if expr.width else code).look_up(table, self.number(expr.index))
            case Op():
                values = [self(operand) for operand in expr.operands]
                return self._on_sets(expr, *values) if expr.operands[0].width else self._on_numbers(expr, *values)
            case Cond():
                return self._cond(expr)
            case Let():
                with self.binding({expr.var.id: self(expr.value)}):
                    return self(expr.body)
            case Fold():
                return self._fold(expr)
            case Checked():
                number, inner = self.number(expr.value), expr.value
                if inner.low < expr.low or inner.high > expr.high:
                    outside = code.compare("ult", expr.high - expr.low, number - expr.low)
                    code.leave_if(outside, self.faulted(expr.fault), rare=True)
                    if outside.const:  # What follows is never reached, but is written, and relies on the bounds.
                        return code.constant(expr.low)
                return number
            case Spread():
                return traversal.spread(self, expr)
            case Distance():
                return traversal.distance(self, expr)
            case _:
                assert_never(expr)

    def _cond(self, expr: Cond) -> Value:
        test = self(expr.test).truth()
        if test.const is None and expr.width <= 128 and is_cheap(expr.then) and is_cheap(expr.otherwise):
            return self.code.select(test, self(expr.then), self(expr.otherwise))
        return self.code.either(test, lambda: self(expr.then), lambda: self(expr.otherwise))

    def _fold(self, expr: Fold) -> Value:
        things, start = self(expr.members), self(expr.start)
        if things.const is not None and things.const.bit_count() * expr.step.size <= UNROLLED:
            for each in members(things.const):
                with self.binding({expr.member.id: self.code.constant(each), expr.total.id: start}):
                    start = self(expr.step)
            return start
        if isinstance(expr.members, Op) and expr.members.op == "bit":
            (number,) = expr.members.operands
            inside, member = self._within(number, self(number), expr.members.width)
            with self.binding({expr.member.id: member, expr.total.id: start}):
                if is_cheap(expr.step):
                    return self.code.select(inside, self(expr.step), start)
                return self.code.either(inside, lambda: self(expr.step), lambda: start)
        if expr.members.width < vectorise.FEWEST_MEMBERS and expr.width <= 128 and is_cheap(expr.step):
            for each in range(expr.members.width):
                with self.binding({expr.member.id: self.code.constant(each), expr.total.id: start}):
                    start = self.code.select(things & 1 << each, self(expr.step), start)
            return start
        if (at_once := vectorise.fold(self, expr, things, start)) is not None:
            return at_once
        total = self._variable(expr, start)
        with (
            self.looping_over([expr.step]),
            self.sets(expr.members.width).each(things) as member,
            self.binding({expr.member.id: member, expr.total.id: total.get()}),
        ):
            total.set(self(expr.step))
        return total.get()

    def _on_sets(self, expr: Op, a: Value, *others: Value) -> Value:
        sets = self.sets(expr.operands[0].width)
        if expr.op == "has":
            inside, number = self._within(expr.operands[1], others[0], sets.bits or sets.width)
            return inside & sets.has(a, number)
        operations: dict[str, Callable[..., Value]] = {
            "and": sets.common, "or": sets.union, "minus": sets.minus, "eq": sets.same,
            "any": sets.any, "count": sets.count, "first": sets.first,
        }  # fmt: skip
        return operations[expr.op](a, *others)

    def _on_numbers(self, expr: Op, a: Value, *others: Value) -> Value:
        code = self.code
        if expr.op == "not":
            return ~a.truth()
        if expr.op == "bit":
            return self._bit(self.sets(expr.width), expr.operands[0], a.to(64))
        (b,) = others
        match expr.op:
            case "add" | "sub" | "mul" | "and" | "or":
                return code.binary(expr.op, a, b)
            case "minus":
                return a & ~b.to(max(a.bits, b.bits))
            case "lt":
                return a < b
            case "eq":
                return a.equals(b)
            case "min":
                return code.select(a < b, a, b)
            case "max":
                return code.select(a < b, b, a)
            case "shl" | "shr":
                places = b if expr.operands[1].high < 64 else code.select(b < 63, b, 63)
                return a << places if expr.op == "shl" else a >> places
            case _:
                return self._divide(expr, a.to(64), b.to(64))

    def _bit(self, sets: Sets, expr: Expr, number: Value) -> Value:
        inside, safe = self._within(expr, number, sets.width)
        if inside.const is not None:
            return sets.bit(number) if inside.const else sets.constant(0)
        if expr.low >= 0 and expr.high < sets.bits:
            bits = sets.bit(number) & sets.constant(sets.full)
        else:
            bits = self.code.select(inside, sets.bit(safe), sets.constant(0))
        if expr.low >= 0 and expr.high < 2 * sets.width + 8:
            return Value(self.code, bits.ref, bits.bits, near=(number, expr.high))
        return Value(self.code, bits.ref, bits.bits, near=(self.code.select(inside, number, sets.width), sets.width))

    def _divide(self, expr: Op, a: Value, b: Value) -> Value:
        code, (top, bottom) = self.code, expr.operands
        by_zero = b.equals(0) if bottom.low <= 0 <= bottom.high else code.constant(0, 1)
        b = code.select(by_zero, 1, b)
        if top.low >= 0 and bottom.low >= 0:
            if expr.op == "mod" and top.high < 2 * bottom.low:
                return code.select(a < b, a, a - b)
            return code.select(by_zero, 0, a // b if expr.op == "div" else a % b)
        # Processors round towards 0, so step down once where that went up.
        rest = code.binary("srem", a, b)
        went_up = rest.truth() & ((rest ^ b) < 0)
        if expr.op == "mod":
            return code.select(went_up, rest + b, rest)
        return code.select(by_zero, 0, code.binary("sdiv", a, b) - went_up)

    def _within(self, expr: Expr, number: Value, width: int) -> tuple[Value, Value]:
        """Whether a number is from 0 to below `width`, and the number if so, else 0."""
        if expr.low >= 0 and expr.high < width:
            return self.code.constant(1, 1), number.to(64)
        inside = self.code.compare("ult", number, width)
        return inside, self.code.select(inside, number, 0)
