"""Folds that filter, gather or total, worked out for all members at once: no loop, so no branch to guess wrong."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.algebra import YES, both, is_zero
from ..core.expressions import Checked, Cond, Const, Expr, Fault, Fold, Let, Load, Lookup, Op, Var
from .builder import Cell
from .cost_model import is_cheap
from .values import Value
from .vectors import MOST_LANES, Unfit, Vector, Vectors, bits_for, lanes_for

if TYPE_CHECKING:
    from .expressions import Expressions

FEWEST_MEMBERS = 5
MOST_WORDS = 4  # Of a set that is gathered.
_INSTRUCTIONS = {"and": "and", "or": "or", "lt": "icmp slt", "eq": "icmp eq"}


def fold(emit: Expressions, expr: Fold, members: Value, start: Value) -> Value | None:
    """The result of a fold; or None, with nothing written, if it needs a loop."""
    if (
        not FEWEST_MEMBERS <= expr.members.width <= MOST_LANES
        or expr.width > 64 * MOST_WORDS
        or not (found := _term(expr))
    ):
        return None
    code = emit.code
    lines, facts, label = len(code.lines), code.facts.copy(), code.label
    try:
        return _Lanes(emit, expr.member, expr.members.width).fold(*found, members, start)
    except Unfit:
        del code.lines[lines:]
        code.facts, code.label = facts, label
        return None


def _term(expr: Fold) -> tuple[str, Expr] | None:
    """How a step joins something to the total, and what."""
    match expr.step:
        case Op("or" | "add" | "min" | "max" as how, (total, term)) if total == expr.total:
            return None if expr.total.id in term.free else (how, term)
    return None


def _guarded_bit(term: Expr) -> tuple[Expr, Expr]:
    """For a set of at most one number: when it has it, and the number."""
    match term:
        case Op("bit", (number,)):
            return YES, number
        case Cond(test, then, otherwise) if is_zero(otherwise):
            inner, number = _guarded_bit(then)
            return both(test, inner), number
    raise Unfit


class _Lanes:
    """Evaluates expressions of one member. `live` marks the lanes in which a loop would have evaluated them too."""

    def __init__(self, emit: Expressions, member: Var, width: int) -> None:
        self.emit, self.code, self.member, self.vectors = emit, emit.code, member, Vectors(emit.code, width)
        self.bound = {member.id: self.vectors.constant(range(width))}
        self.fault: Fault | None = None

    def fold(self, how: str, term: Expr, members: Value, start: Value) -> Value:
        vectors, code = self.vectors, self.code
        live = vectors.from_set(members)
        if term.width:
            return self.emit.sets(term.width).union(start, self._gather(term, members, live))
        values = self.number(term, live)
        times, idle = (vectors.count if how == "add" else 1), {"min": term.high, "max": term.low}.get(how, 0)
        bits = bits_for(term.low * times, term.high * times)
        values = vectors.select(live, values, vectors.splat(idle, bits))
        total = vectors.reduce({"min": "smin", "max": "smax"}.get(how, how), values, signed=True)
        if how in ("add", "or"):
            return code.binary(how, start, total)
        return code.select(members.truth() & (total < start if how == "min" else total > start), total, start)

    def _gather(self, term: Expr, members: Value, live: Vector) -> Value:
        vectors, (test, number) = self.vectors, _guarded_bit(term)
        passing = self.truth(test, live)
        if number == self.member and self.member.high < term.width <= 64:
            return members & vectors.to_set(passing)
        live = vectors.binary("and", live, passing)
        index, words = self.number(number, live), []
        for first in range(0, term.width, 64):
            width = min(64, term.width - first)
            shifted = vectors.binary(
                "sub", index, vectors.splat(first, bits_for(number.low - first, number.high, first))
            )
            inside = vectors.binary("and", live, self._within(shifted, width))
            single = vectors.shift("shl", vectors.to(inside, lanes_for(width)), shifted, 8)
            words.append(vectors.reduce("or", single, signed=False))
        return self.emit.sets(term.width).from_words(words)

    def truth(self, expr: Expr, live: Vector) -> Vector:
        return self.vectors.truth(self.number(expr, live))

    def number(self, expr: Expr, live: Vector) -> Vector:
        vectors, bits = self.vectors, bits_for(expr.low, expr.high)
        if self._is_steady(expr):
            return vectors.splat(self.emit(expr), 1 if 0 <= expr.low <= expr.high <= 1 else bits)
        match expr:
            case Var(id):
                return self.bound[id]
            case Load(field, index) if len(field.initial) > 1:
                place, cell = self.emit.cells.place(field)
                if (offset := self._offset(index)) is not None:
                    return vectors.load(self.code.address(place, offset, cell.size), cell, bits)
                return vectors.permute(place, len(field.initial), cell, self.number(index, live), bits)
            case Lookup(table, index) if index == self.member:
                return vectors.constant(table)
            case Lookup():
                return self._look_up(expr, self.number(expr.index, live))
            case Cond():
                test = self.truth(expr.test, live)
                then = self.number(expr.then, vectors.binary("and", live, test))
                otherwise = self.number(expr.otherwise, vectors.binary("and", live, vectors.invert(test)))
                return vectors.select(test, then, otherwise)
            case Let(name, value, body) if not value.width:
                self.bound[name.id] = self.number(value, live)
                return self.number(body, live)
            case Checked(_, fault) if self.fault in (None, fault):  # Of two faults, which came first is not known.
                self.fault = fault
                return self._checked(expr, bits, live)
            case Op("has", (members, number)) if self._is_steady(members) and members.width <= 64:
                return self._has(members, number, live)
            case Op("any", (Fold(Op("bit", (number,))) as inner,)) if is_zero(inner.start) and (found := _term(inner)):
                return self._any(inner, number, found[1], live)
            case Op(_, operands) if not operands[0].width:
                return self._arithmetic(expr, bits, *[self.number(operand, live) for operand in operands])
        raise Unfit

    def _is_steady(self, expr: Expr) -> bool:
        return expr.free.isdisjoint(self.bound) and (isinstance(expr, Var) or is_cheap(expr))

    def _checked(self, expr: Checked, bits: int, live: Vector) -> Vector:
        vectors, code = self.vectors, self.code
        if self._is_steady(expr.value):
            steady = self.emit.number(expr.value)
            fails = code.compare("ult", expr.high - expr.low, steady - expr.low) & vectors.to_set(live).truth()
            number = vectors.splat(steady, bits)
        else:
            number = self.number(expr.value, live)
            below = vectors.binary("icmp slt", number, vectors.splat(expr.low, bits))
            above = vectors.binary("icmp sgt", number, vectors.splat(expr.high, bits))
            fails = vectors.to_set(vectors.binary("and", live, vectors.binary("or", below, above))).truth()
        code.leave_if(fails, self.emit.faulted(expr.fault), rare=True)
        return vectors.to(number, bits)

    def _offset(self, index: Expr) -> Value | None:
        """What an index adds to the member, if that is the same for all."""
        if index == self.member:
            return self.code.constant(0)
        if isinstance(index, Op) and index.op == "add":
            for this, that in (index.operands, index.operands[::-1]):
                if this == self.member and self._is_steady(that):
                    return self.emit.number(that)
        return None

    def _look_up(self, expr: Lookup, index: Vector) -> Vector:
        vectors, table, bits = self.vectors, expr.table, bits_for(expr.low, expr.high)
        steps = [n for n in range(expr.index.low + 1, len(table)) if table[n] != table[n - 1]]
        if len(steps) > (2 if self.code.module.target.permutes and len(table) <= 64 and bits == 8 else 6):
            cell = Cell.holding(min(table), max(table))
            data = cell.pack(table).ljust(64, b"\0")
            return vectors.permute(self.code.table(data), len(table), cell, index, bits)
        found = vectors.splat(table[expr.index.low], bits)
        for step in steps:
            early = vectors.binary("icmp slt", index, vectors.splat(step, bits_for(step)))
            found = vectors.select(early, found, vectors.splat(table[step], bits))
        return found

    def _has(self, members: Expr, number: Expr, live: Vector) -> Vector:
        vectors = self.vectors
        if number == self.member:
            return vectors.from_set(self.emit(members))
        index = self.number(number, live)
        bits = max(lanes_for(members.width), index.bits)
        shifted = vectors.shift("lshr", vectors.splat(self.emit(members), bits), index, bits)
        return vectors.binary("and", vectors.to(shifted, 1), self._within(index, members.width))

    def _any(self, inner: Fold, number: Expr, term: Expr, live: Vector) -> Vector:
        """Whether the one thing at some place passes a test."""
        test, kept = _guarded_bit(term)
        if kept != inner.member or term.width <= inner.member.high:
            raise Unfit
        index = self.bound[inner.member.id] = self.number(number, live)
        inside = self._within(index, inner.members.width)
        return self.vectors.binary("and", inside, self.truth(test, self.vectors.binary("and", live, inside)))

    def _within(self, number: Vector, width: int) -> Vector:
        return self.vectors.binary("icmp ult", number, self.vectors.splat(width, bits_for(width)))

    def _arithmetic(self, expr: Op, bits: int, a: Vector, *others: Vector) -> Vector:
        vectors = self.vectors
        if expr.op == "not":
            return vectors.invert(vectors.truth(a))
        (b,), (top, bottom) = others, expr.operands
        match expr.op:
            case "and" | "or" | "lt" | "eq":
                return vectors.binary(_INSTRUCTIONS[expr.op], a, b, 8 if expr.op == "lt" else 1)
            case "add" | "sub" | "mul":
                return vectors.binary(expr.op, a, b, bits)
            case "minus":
                return vectors.binary("and", a, vectors.invert(vectors.to(b, max(a.bits, b.bits))))
            case "min" | "max":
                return vectors.to(vectors.call(f"s{expr.op}.*", vectors.to(a, max(8, a.bits)), b), bits)
            case "shl" | "shr":
                return vectors.shift("shl" if expr.op == "shl" else "lshr", a, b, bits)
            case "div" | "mod" if top.low >= 0 and isinstance(bottom, Const) and bottom.value > 0:
                return vectors.binary("udiv" if expr.op == "div" else "urem", a, b, 8)
        raise Unfit
