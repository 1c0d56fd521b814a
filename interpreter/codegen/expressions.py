"""Compiles the core's expressions, with common-subexpression elimination (CSE) and loop-invariant code motion.

An expression's value is reused while the fields that it reads keep their versions and its variables their values.
Anything that can fault is evaluated only where the reference interpreter would evaluate it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import assert_never

from ..core import algebra
from ..core.expressions import (
    INT32_MAX,
    Checked,
    Cond,
    Const,
    Distance,
    Expr,
    Fault,
    Field,
    Fold,
    Let,
    Load,
    Lookup,
    Op,
    Trial,
    Untried,
    Var,
    Walk,
    members,
)
from ..core.sets import as_singleton, bit
from . import vectorise
from .bit_sets import BitSetOps, Mutable
from .builder import Variable
from .cost_model import is_cheap, loop_invariants
from .memory import FieldMemory
from .simplifier import Simplifier
from .trials import TrialCompiler
from .values import Value
from .walks import reachability, traversal
from .wide_bit_sets import WideBitSetOps, bit_set_ops

MAX_UNROLLED_NODES = 200
(UNTRIED,) = algebra.UNTRIED.free  # Its id among the variables.


def _added_member(fold: Fold) -> tuple[Expr, Expr] | None:
    """For a fold that adds at most one member at each step: whether it does, and which."""
    match fold.step:
        case Op("or", (total, term)) if total == fold.total and fold.total.id not in term.free:
            unguarded = term.then if isinstance(term, Cond) else term
            return None if unguarded.faults else as_singleton(term)
    return None


class ExpressionCompiler:
    """Emits expressions over the fields in `cells`. `fault_label` gives the label to jump to on a fault."""

    def __init__(self, cells: FieldMemory, fault_label: Callable[[Fault], str]) -> None:
        self.cells, self.builder, self.fault_label = cells, cells.builder, fault_label
        self.bound: dict[int, Value] = {}
        self._memos: dict[int, tuple[Variable, Mutable]] = {}
        self._simplifier, self._trials = Simplifier(), TrialCompiler()
        self._is_nested = self._is_in_trial = False

    def for_trial(self, cells: FieldMemory, fault_label: Callable[[Fault], str]) -> ExpressionCompiler:
        """A compiler for the function of an outlined trial."""
        inner = ExpressionCompiler(cells, fault_label)
        inner._trials, inner._is_nested, inner._is_in_trial = self._trials, True, True
        return inner

    def simplified(self, expr: Expr) -> Expr:
        """The form in which an expression is compiled. The parts of one that is being compiled have it already."""
        return expr if self._is_nested else self._simplifier(expr)

    def __call__(self, expr: Expr) -> Value:
        """The value of an expression at the current line. A number from 0 to 1 may come as a 1-bit value."""
        return self._cached(expr) if self._is_nested else self.compile(self._simplifier(expr))

    def compile(self, simplified: Expr) -> Value:
        """The value of an expression from `simplified`, or of a part of one."""
        was_nested, self._is_nested = self._is_nested, True
        try:
            return self._cached(simplified)
        finally:
            self._is_nested = was_nested

    def store(self, field: Field, index: Expr, value: Expr) -> None:
        """Write a cell. A wide set that gains or loses at most one member is changed in place."""
        if field.width > 128 and not (index.faults or value.faults):
            sets, itself = WideBitSetOps(self.builder, field.width), algebra.load(field, index)
            if value == itself:
                return
            if isinstance(value, Op) and value.op in ("or", "minus") and value.operands[0] == itself:  # noqa: SIM102
                if found := as_singleton(value.operands[1]):
                    change = sets.insert if value.op == "or" else sets.remove
                    change(self(itself), self.number(found[1]), self(found[0]))
                    self.cells.invalidate([field])
                    return
        if field.clamped and len(field.initial) > 1 and field.high < INT32_MAX:
            # An invariant keeps each of these counts within its bounds, so one that goes up by one needs no clamp.
            counted = algebra.add(algebra.load(field, index), algebra.ONE)
            value = counted if value == algebra.minimum(counted, algebra.num(field.high)) else value
        self.cells.store(field, self.number(index), self(value))

    def _cached(self, expr: Expr) -> Value:
        if expr.size < 4:
            return self._value(expr)
        versions = self.cells.versions
        operands = [self.bound[id].ref for id in expr.free]
        key = (id(expr), *[versions.get(field, 0) for field in expr.reads], *operands)
        if key not in self.builder.cse_cache:
            known = expr, self._memoised(expr)  # Holding on to the expression keeps its id from being used again.
            self.builder.cse_cache[key] = known
        value: Value = self.builder.cse_cache[key][1]
        return value

    def number(self, expr: Expr) -> Value:
        return self(expr).cast(64)

    def sets(self, width: int) -> BitSetOps:
        return bit_set_ops(self.builder, width)

    @contextmanager
    def bind(self, values: Mapping[int, Value]) -> Iterator[None]:
        """Bind variables, by id, to values for the code written inside."""
        before, self.bound = self.bound, {**self.bound, **values}
        yield
        self.bound = before

    @contextmanager
    def hoist_invariants(self, exprs: Iterable[Expr]) -> Iterator[None]:
        """Wrap a loop that stores nothing, so that the loop-invariant parts of `exprs` are evaluated once.

        A cheap part is evaluated now. Any other is memoised on first use, so that it faults only where it would have.
        """
        outer, self._memos = self._memos, dict(self._memos)
        for expr in loop_invariants(map(self.simplified, exprs), self.bound.keys()):
            if is_cheap(expr):
                self.compile(expr)
            elif id(expr) not in self._memos:
                self._memos[id(expr)] = (
                    Variable(self.builder, 0, 1),
                    self._variable(expr, self(Const(0, width=expr.width))),
                )
        yield
        self._memos = outer

    def _variable(self, expr: Expr, start: Value) -> Mutable:
        return self.sets(expr.width).variable(start) if expr.width else Variable(self.builder, start)

    def _memoised(self, expr: Expr) -> Value:
        if id(expr) not in self._memos:
            return self._value(expr)
        known, value = self._memos[id(expr)]
        with self.builder.if_then(~known.get()):
            value.set(self._value(expr))
            known.set(1)
        return value.get()

    def _value(self, expr: Expr) -> Value:
        builder = self.builder
        match expr:
            case Const(value):
                return self.sets(expr.width).constant(value) if expr.width else builder.constant(value)
            case Var(id):
                return self.bound[id]
            case Untried():
                return self.bound[UNTRIED]
            case Load(field):
                return self.cells.load(field, self.number(expr.index))
            case Lookup(table):
                return (self.sets(expr.width) if expr.width else builder).look_up(table, self.number(expr.index))
            case Op("and", (among, Op("minus", (Const() as every, Walk() as walk)))) if self._may_stop_early(walk):
                sets = self.sets(expr.width)
                wanted = sets.intersection(self(among), self(every))
                return sets.difference(wanted, traversal.spread(self, walk, wanted))
            case Op("has", (Walk() as walk, member)) if self._may_stop_early(walk) and not member.faults:
                return reachability.flood_reaches(self, walk, bit(member, walk.width))
            case Op("eq", (Distance() as distance, Const(size))) if size == distance.origin.width and (
                self._is_in_trial and reachability.can_keep_witnesses(distance)
            ):
                return ~reachability.is_connected(self, distance)
            case Op():
                values = [self(operand) for operand in expr.operands]
                return self._on_sets(expr, *values) if expr.operands[0].width else self._on_numbers(expr, *values)
            case Cond():
                return self._cond(expr)
            case Let():
                with self.bind({expr.var.id: self(expr.value)}):
                    return self(expr.body)
            case Fold():
                return self._fold(expr)
            case Checked():
                number, inner = self.number(expr.value), expr.value
                if inner.low < expr.low or inner.high > expr.high:
                    outside = builder.compare("ult", expr.high - expr.low, number - expr.low)
                    builder.jump_if(outside, self.fault_label(expr.fault), rare=True)
                    if outside.const:  # What follows is never reached, but is written, and relies on the bounds.
                        return builder.constant(expr.low)
                return number
            case Walk():
                return traversal.spread(self, expr)
            case Distance():
                return traversal.distance(self, expr)
            case Trial():
                before = self._memos, self._is_in_trial
                self._memos, self._is_in_trial = {}, True  # The memos hold values from the state outside.
                result = self._trials.run(self, expr)
                self._memos, self._is_in_trial = before
                return result
            case _:
                assert_never(expr)

    def _may_stop_early(self, walk: Walk) -> bool:
        """A flood that a loop works out only once is better asked as a whole."""
        return reachability.is_flood(walk) and id(walk) not in self._memos

    def _cond(self, expr: Cond) -> Value:
        test = self(expr.test).as_bool()
        if test.const is None and expr.width <= 128 and is_cheap(expr.then) and is_cheap(expr.otherwise):
            return self.builder.select(test, self(expr.then), self(expr.otherwise))
        return self.builder.if_else(test, lambda: self(expr.then), lambda: self(expr.otherwise))

    def _fold(self, expr: Fold) -> Value:
        member_set, start = self(expr.members), self(expr.start)
        if member_set.const is not None and member_set.const.bit_count() * expr.step.size <= MAX_UNROLLED_NODES:
            for each in members(member_set.const):
                with self.bind({expr.member.id: self.builder.constant(each), expr.total.id: start}):
                    start = self(expr.step)
            return start
        if isinstance(expr.members, Op) and expr.members.op == "bit":
            (number,) = expr.members.operands
            inside, member = self._range_check(number, self(number), expr.members.width)
            with self.bind({expr.member.id: member, expr.total.id: start}):
                if is_cheap(expr.step):
                    return self.builder.select(inside, self(expr.step), start)
                return self.builder.if_else(inside, lambda: self(expr.step), lambda: start)
        if expr.members.width < vectorise.MIN_MEMBERS and expr.width <= 128 and is_cheap(expr.step):
            for each in range(expr.members.width):
                with self.bind({expr.member.id: self.builder.constant(each), expr.total.id: start}):
                    start = self.builder.select(member_set & 1 << each, self(expr.step), start)
            return start
        if (vectorised := vectorise.fold(self, expr, member_set, start)) is not None:
            return vectorised
        total, added = self._variable(expr, start), _added_member(expr) if expr.width > 128 else None
        with (
            self.hoist_invariants(added or [expr.step]),
            self.sets(expr.members.width).for_each(member_set) as member,
            self.bind({expr.member.id: member, expr.total.id: total.get()}),
        ):
            if added:
                when, new = self(added[0]), self.number(added[1])
                WideBitSetOps(self.builder, expr.width).insert(total.get(), new, when)
            else:
                total.set(self(expr.step))
        return total.get()

    def _on_sets(self, expr: Op, a: Value, *others: Value) -> Value:
        sets = self.sets(expr.operands[0].width)
        if expr.op == "has":
            inside, number = self._range_check(expr.operands[1], others[0], sets.bits or sets.width)
            return inside & sets.has(a, number)
        operations: dict[str, Callable[..., Value]] = {
            "and": sets.intersection, "or": sets.union, "minus": sets.difference, "eq": sets.equal,
            "any": sets.any, "count": sets.count, "first": sets.first,
        }  # fmt: skip
        return operations[expr.op](a, *others)

    def _on_numbers(self, expr: Op, a: Value, *others: Value) -> Value:
        builder = self.builder
        if expr.op == "not":
            return ~a.as_bool()
        if expr.op == "bit":
            return self._bit(self.sets(expr.width), expr.operands[0], a.cast(64))
        (b,) = others
        match expr.op:
            case "add" | "sub" | "mul" | "and" | "or":
                return builder.binary(expr.op, a, b)
            case "minus":
                return a & ~b.cast(max(a.bits, b.bits))
            case "lt":
                return a < b
            case "eq":
                return a.equals(b)
            case "min":
                return builder.select(a < b, a, b)
            case "max":
                return builder.select(a < b, b, a)
            case "shl" | "shr":
                places = b if expr.operands[1].high < 64 else builder.select(b < 63, b, 63)
                return a << places if expr.op == "shl" else a >> places
            case _:
                return self._divide(expr, a.cast(64), b.cast(64))

    def _bit(self, sets: BitSetOps, expr: Expr, number: Value) -> Value:
        inside, safe = self._range_check(expr, number, sets.width)
        if inside.const is not None:
            return sets.bit(number) if inside.const else sets.constant(0)
        if expr.low >= 0 and expr.high < sets.bits:
            bits = sets.bit(number) & sets.constant(sets.full)
        else:
            bits = self.builder.select(inside, sets.bit(safe), sets.constant(0))
        if expr.low >= 0 and expr.high < 2 * sets.width + 8:
            return Value(self.builder, bits.ref, bits.bits, unchecked_member=(number, expr.high))
        return Value(
            self.builder,
            bits.ref,
            bits.bits,
            unchecked_member=(self.builder.select(inside, number, sets.width), sets.width),
        )

    def _divide(self, expr: Op, a: Value, b: Value) -> Value:
        builder, (top, bottom) = self.builder, expr.operands
        by_zero = b.equals(0) if bottom.low <= 0 <= bottom.high else builder.constant(0, 1)
        b = builder.select(by_zero, 1, b)
        if top.low >= 0 and bottom.low >= 0:
            if expr.op == "mod" and top.high < 2 * bottom.low:
                return builder.select(a < b, a, a - b)
            return builder.select(by_zero, 0, a // b if expr.op == "div" else a % b)
        # Processors truncate towards 0, so correct that to floor division.
        rest = builder.binary("srem", a, b)
        went_up = rest.as_bool() & ((rest ^ b) < 0)
        if expr.op == "mod":
            return builder.select(went_up, rest + b, rest)
        return builder.select(by_zero, 0, builder.binary("sdiv", a, b) - went_up)

    def _range_check(self, expr: Expr, number: Value, width: int) -> tuple[Value, Value]:
        """Whether a number is from 0 to below `width`; and the number if so, else 0."""
        if expr.low >= 0 and expr.high < width:
            return self.builder.constant(1, 1), number.cast(64)
        inside = self.builder.compare("ult", number, width)
        return inside, self.builder.select(inside, number, 0)
