"""Finds, by abstract interpretation, a superset of the actions that a seat can ever have at a stop.

The state is unknown, and the seat and the loop variables are known. So a number becomes an interval, and a set becomes
the members that it may have, with a bound on how many it has at once.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import NamedTuple

from ..core.evaluator import walk_ends
from ..core.expressions import Checked, Cond, Const, Expr, Fold, Let, Load, Lookup, Op, Var, Walk, members
from ..core.program import ActionGroup, Stop

MAX_WORK = 1_000_000  # Nodes visited for one seat at one stop. After that, only their static bounds are used.
_MAX_WALK = 64
_EXACT: dict[str, Callable[[int, int], int]] = {
    "div": lambda a, b: a // b if b else 0, "mod": lambda a, b: a % b if b else 0,
    "eq": operator.eq, "and": operator.and_, "or": operator.or_, "minus": lambda a, b: a & ~b,
    "shr": operator.rshift,
}  # fmt: skip
_MONOTONIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "min": min, "max": max, "lt": operator.lt,
}  # fmt: skip


class Interval(NamedTuple):
    low: int
    high: int


class PossibleSet(NamedTuple):
    """A set that has all of `must`, nothing outside `may`, and at most `most` members."""

    must: int
    may: int
    most: int


Abstract = Interval | PossibleSet
Names = Mapping[int, Abstract]


class ActionFamily(NamedTuple):
    """Actions of which at most `most` are legal at once."""

    actions: set[int]
    most: int


def action_families(stop: Stop, seat: int) -> Iterator[ActionFamily]:
    """One family for each way to bind all but the last level of a group. Seats count from 0."""
    interpreter = _AbstractInterpreter(stop.seat, seat)
    deciding = interpreter.number(stop.seat, {})
    for group in stop.groups if deciding.low <= seat <= deciding.high else ():
        if interpreter.number(group.when, {}).high:
            yield from _families(interpreter, group, {})


def _families(interpreter: _AbstractInterpreter, group: ActionGroup, names: Names) -> Iterator[ActionFamily]:
    bindings, most = [names], 1
    if group.levels:
        variable, bits = group.levels[len(names)]
        found = interpreter.set(bits, names)
        bindings, most = [{**names, variable.id: Interval(each, each)} for each in members(found.may)], found.most
    if len(names) + 1 < len(group.levels):
        yield from (family for each in bindings for family in _families(interpreter, group, each))
    else:
        spans = {interpreter.number(group.action, each) for each in bindings}
        yield ActionFamily({action for low, high in spans for action in range(low, high + 1)}, most)


def _possible(must: int, may: int, most: int) -> PossibleSet:
    return PossibleSet(must, may, min(most, may.bit_count()))


def _join(a: Abstract, b: Abstract) -> Abstract:
    if isinstance(a, Interval) and isinstance(b, Interval):
        return Interval(min(a.low, b.low), max(a.high, b.high))
    assert isinstance(a, PossibleSet) and isinstance(b, PossibleSet)
    return PossibleSet(a.must & b.must, a.may | b.may, max(a.most, b.most))


def _exactly(value: int, width: int) -> Abstract:
    return PossibleSet(value, value, value.bit_count()) if width else Interval(value, value)


def _span(number: Interval, width: int) -> int:
    """The set of those numbers of an interval that lie below a width."""
    low, high = max(number.low, 0), min(number.high, width - 1)
    return (2 << high) - (1 << low) if low <= high else 0


class _AbstractInterpreter:
    def __init__(self, decider: Expr, seat: int) -> None:
        self._decider, self._seat, self._work = decider, seat, 0

    def number(self, expr: Expr, names: Names) -> Interval:
        found = self._value(expr, names)
        assert isinstance(found, Interval)
        return found

    def set(self, expr: Expr, names: Names) -> PossibleSet:
        found = self._value(expr, names)
        assert isinstance(found, PossibleSet)
        return found

    def _value(self, expr: Expr, names: Names) -> Abstract:
        self._work += 1
        found = self._narrowed(expr, names) if self._work < MAX_WORK or expr.size < 16 else None
        if isinstance(found, Interval):
            low, high = max(found.low, expr.low), min(found.high, expr.high)
            found = Interval(low, high) if low <= high else None
        if found is None:
            return PossibleSet(0, (1 << expr.width) - 1, expr.width) if expr.width else Interval(expr.low, expr.high)
        return found

    def _narrowed(self, expr: Expr, names: Names) -> Abstract | None:
        """None where nothing is known but the expression's own bounds."""
        match expr:
            case Const(value):
                return _exactly(value, expr.width)
            case Var(id):
                return names.get(id)
            case Load() if expr == self._decider:
                return Interval(self._seat, self._seat)
            case Lookup(table):
                low, high = self.number(expr.index, names)
                entries = table[low : high + 1]
                if not expr.width:
                    return Interval(min(entries), max(entries))
                return reduce(_join, (_exactly(each, expr.width) for each in entries))
            case Checked():
                return self._value(expr.value, names)
            case Let():
                return self._value(expr.body, {**names, expr.var.id: self._value(expr.value, names)})
            case Cond():
                low, high = self.number(expr.test, names)
                arms = [expr.then] * (low != 0 or high != 0) + [expr.otherwise] * (low <= 0 <= high)
                return reduce(_join, (self._value(each, names) for each in arms))
            case Op():
                return self._on_sets(expr, names) if expr.operands[0].width else self._on_numbers(expr, names)
            case Fold() if expr.width:
                return self._fold(expr, names)
            case Walk():
                return self._walk(expr, names)
        return None

    def _on_numbers(self, expr: Op, names: Names) -> Abstract | None:
        a, b = (
            self.number(expr.operands[0], names),
            self.number(expr.operands[-1], names) if expr.operands[1:] else None,
        )
        if expr.op == "bit":
            span = _span(a, expr.width)
            return _possible(span if a.low == a.high else 0, span, 1)
        if b is None:
            return Interval(1 - a.high, 1 - a.low) if expr.op == "not" else None
        if expr.op in _MONOTONIC:
            corners = [int(_MONOTONIC[expr.op](x, y)) for x in a for y in b]
            return Interval(min(corners), max(corners))
        if expr.op in _EXACT and a.low == a.high and b.low == b.high:
            return _exactly(int(_EXACT[expr.op](a.low, b.low)), 0)
        if (expr.op == "eq" and (a.high < b.low or b.high < a.low)) or (expr.op == "and" and 0 in (a.high, b.high)):
            return Interval(0, 0)
        return None

    def _on_sets(self, expr: Op, names: Names) -> Abstract | None:
        a = self.set(expr.operands[0], names)
        match expr.op:
            case "any":
                return Interval(int(a.must > 0), int(a.may > 0))
            case "count":
                return Interval(a.must.bit_count(), a.most)
            case "first" if a.must and a.must == a.may:
                return _exactly(members(a.must)[0], 0)
            case "has":
                number = self.number(expr.operands[1], names)
                span = _span(number, expr.operands[0].width)
                return Interval(int(number.low == number.high and a.must & span > 0), int(a.may & span > 0))
            case "and" | "or" | "minus":
                b = self.set(expr.operands[1], names)
                if expr.op == "and":
                    return _possible(a.must & b.must, a.may & b.may, min(a.most, b.most))
                if expr.op == "or":
                    return _possible(a.must | b.must, a.may | b.may, a.most + b.most)
                return _possible(a.must & ~b.may, a.may & ~b.must, a.most)
        return None

    def _fold(self, expr: Fold, names: Names) -> Abstract:
        over, total = self.set(expr.members, names), self._value(expr.start, names)
        for each in members(over.may):
            after = self._value(expr.step, {**names, expr.member.id: Interval(each, each), expr.total.id: total})
            total = after if over.must >> each & 1 else _join(total, after)
        return total

    def _walk(self, expr: Walk, names: Names) -> PossibleSet:
        which, least = self.number(expr.which, names), self.number(expr.least, names)
        origin, through = self.set(expr.origin, names), self.set(expr.through, names)
        graphs = expr.links[which.low : which.high + 1]
        most = self.number(expr.most, names).high if expr.most else graphs[0].size + _MAX_WALK
        ends = (walk_ends(each, origin.may, through.may, min(least.low, _MAX_WALK), most) for each in graphs)
        never_forks = all(bits.bit_count() <= 1 for each in graphs for bits in each.successors)
        is_exact = expr.least == expr.most or least.low == most
        return _possible(0, reduce(operator.or_, ends), origin.most if never_forks and is_exact else expr.width)
