"""SIMD vectorisation of folds: a filter, gather or reduction is evaluated for all members of a set at once.

Each possible member has a lane, and conditions become masks (if-conversion), so there is no loop to mispredict.
The result, and any fault, must be that of the scalar loop; a fold for which that cannot be had is left to the loop.
"""

from __future__ import annotations

from ..core.algebra import ONE, both, is_zero
from ..core.expressions import Checked, Cond, Const, Expr, Fault, Fold, Let, Load, Lookup, Op, Var
from .builder import IntType
from .cost_model import is_cheap
from .emitter import Emitter
from .values import Value
from .vectors import MAX_LANES, NotVectorisable, Vector, VectorOps, bits_for, lanes_for

MIN_MEMBERS = 5
MAX_WORDS = 4  # Of a set that is gathered.
_INSTRUCTIONS = {"and": "and", "or": "or", "lt": "icmp slt", "eq": "icmp eq"}


def fold(emit: Emitter, expr: Fold, members: Value, start: Value) -> Value | None:
    """The result of a fold; or None, with nothing emitted, if it cannot be vectorised."""
    if (
        not MIN_MEMBERS <= expr.members.width <= MAX_LANES
        or expr.width > 64 * MAX_WORDS
        or not (found := _reduction(expr))
    ):
        return None
    builder = emit.builder
    lines, cse_cache, label = len(builder.lines), builder.cse_cache.copy(), builder.label
    try:
        return _FoldVectoriser(emit, expr.member, expr.members.width).fold(*found, members, start)
    except NotVectorisable:
        del builder.lines[lines:]
        builder.cse_cache, builder.label = cse_cache, label
        return None


def _reduction(expr: Fold) -> tuple[str, Expr] | None:
    """The operator with which a fold's step adds a term to the total, and that term."""
    match expr.step:
        case Op("or" | "add" | "min" | "max" as how, (total, term)) if total == expr.total:
            return None if expr.total.id in term.free else (how, term)
    return None


def _guarded_bit(term: Expr) -> tuple[Expr, Expr]:
    """Match a set of at most one number: the condition under which it has that number, and the number."""
    match term:
        case Op("bit", (number,)):
            return ONE, number
        case Cond(test, then, otherwise) if is_zero(otherwise):
            inner, number = _guarded_bit(then)
            return both(test, inner), number
    raise NotVectorisable


class _FoldVectoriser:
    """Evaluates expressions of a fold's member. `mask` marks the lanes that a scalar loop would have evaluated."""

    def __init__(self, emit: Emitter, member: Var, width: int) -> None:
        self.emit, self.builder, self.member, self.vectors = emit, emit.builder, member, VectorOps(emit.builder, width)
        self.bound = {member.id: self.vectors.constant(range(width))}
        self.fault: Fault | None = None

    def fold(self, how: str, term: Expr, members: Value, start: Value) -> Value:
        vectors, builder = self.vectors, self.builder
        mask = vectors.from_set(members)
        if term.width:
            return self.emit.sets(term.width).union(start, self._gather(term, members, mask))
        values = self.number(term, mask)
        times, identity = (vectors.count if how == "add" else 1), {"min": term.high, "max": term.low}.get(how, 0)
        bits = bits_for(term.low * times, term.high * times)
        values = vectors.select(mask, values, vectors.splat(identity, bits))
        total = vectors.reduce({"min": "smin", "max": "smax"}.get(how, how), values, signed=True)
        if how in ("add", "or"):
            return builder.binary(how, start, total)
        return builder.select(members.as_bool() & (total < start if how == "min" else total > start), total, start)

    def _gather(self, term: Expr, members: Value, mask: Vector) -> Value:
        vectors, (test, number) = self.vectors, _guarded_bit(term)
        passing = self.test(test, mask)
        if number == self.member and self.member.high < term.width <= 64:
            return members & vectors.to_set(passing)
        mask = vectors.binary("and", mask, passing)
        index, words = self.number(number, mask), []
        for first in range(0, term.width, 64):
            width = min(64, term.width - first)
            shifted = vectors.binary(
                "sub", index, vectors.splat(first, bits_for(number.low - first, number.high, first))
            )
            inside = vectors.binary("and", mask, self._in_range(shifted, width))
            single = vectors.shift("shl", vectors.cast(inside, lanes_for(width)), shifted, 8)
            words.append(vectors.reduce("or", single, signed=False))
        return self.emit.sets(term.width).from_words(words)

    def test(self, expr: Expr, mask: Vector) -> Vector:
        return self.vectors.as_bool(self.number(expr, mask))

    def number(self, expr: Expr, mask: Vector) -> Vector:
        vectors, bits = self.vectors, bits_for(expr.low, expr.high)
        if self._is_uniform(expr):
            return vectors.splat(self.emit(expr), 1 if 0 <= expr.low <= expr.high <= 1 else bits)
        match expr:
            case Var(id):
                return self.bound[id]
            case Load(field, index) if len(field.initial) > 1:
                place, dtype = self.emit.cells.location(field)
                if (offset := self._offset(index)) is not None:
                    return vectors.load(self.builder.address(place, offset, dtype.size), dtype, bits)
                return vectors.permute(place, len(field.initial), dtype, self.number(index, mask), bits)
            case Lookup(table, index) if index == self.member:
                return vectors.constant(table)
            case Lookup():
                return self._look_up(expr, self.number(expr.index, mask))
            case Cond():
                test = self.test(expr.test, mask)
                then = self.number(expr.then, vectors.binary("and", mask, test))
                otherwise = self.number(expr.otherwise, vectors.binary("and", mask, vectors.invert(test)))
                return vectors.select(test, then, otherwise)
            case Let(name, value, body) if not value.width:
                self.bound[name.id] = self.number(value, mask)
                return self.number(body, mask)
            case Checked(_, fault) if self.fault in (None, fault):  # Lanes cannot tell which of two faults is first.
                self.fault = fault
                return self._checked(expr, bits, mask)
            case Op("has", (members, number)) if self._is_uniform(members) and members.width <= 64:
                return self._has(members, number, mask)
            case Op("any", (Fold(Op("bit", (number,))) as inner,)) if is_zero(inner.start) and (
                found := _reduction(inner)
            ):
                return self._any(inner, number, found[1], mask)
            case Op(_, operands) if not operands[0].width:
                return self._arithmetic(expr, bits, *[self.number(operand, mask) for operand in operands])
        raise NotVectorisable

    def _is_uniform(self, expr: Expr) -> bool:
        return expr.free.isdisjoint(self.bound) and (isinstance(expr, Var) or is_cheap(expr))

    def _checked(self, expr: Checked, bits: int, mask: Vector) -> Vector:
        vectors, builder = self.vectors, self.builder
        if self._is_uniform(expr.value):
            uniform = self.emit.number(expr.value)
            fails = builder.compare("ult", expr.high - expr.low, uniform - expr.low) & vectors.to_set(mask).as_bool()
            number = vectors.splat(uniform, bits)
        else:
            number = self.number(expr.value, mask)
            below = vectors.binary("icmp slt", number, vectors.splat(expr.low, bits))
            above = vectors.binary("icmp sgt", number, vectors.splat(expr.high, bits))
            fails = vectors.to_set(vectors.binary("and", mask, vectors.binary("or", below, above))).as_bool()
        builder.jump_if(fails, self.emit.fault_label(expr.fault), rare=True)
        return vectors.cast(number, bits)

    def _offset(self, index: Expr) -> Value | None:
        """The uniform offset that an index adds to the member, if it has that form."""
        if index == self.member:
            return self.builder.constant(0)
        if isinstance(index, Op) and index.op == "add":
            for this, that in (index.operands, index.operands[::-1]):
                if this == self.member and self._is_uniform(that):
                    return self.emit.number(that)
        return None

    def _look_up(self, expr: Lookup, index: Vector) -> Vector:
        vectors, table, bits = self.vectors, expr.table, bits_for(expr.low, expr.high)
        steps = [n for n in range(expr.index.low + 1, len(table)) if table[n] != table[n - 1]]
        if len(steps) > (2 if self.builder.module.target.has_pshufb and len(table) <= 64 and bits == 8 else 6):
            dtype = IntType.smallest(min(table), max(table))
            data = dtype.pack(table).ljust(64, b"\0")
            return vectors.permute(self.builder.table(data), len(table), dtype, index, bits)
        found = vectors.splat(table[expr.index.low], bits)
        for step in steps:
            early = vectors.binary("icmp slt", index, vectors.splat(step, bits_for(step)))
            found = vectors.select(early, found, vectors.splat(table[step], bits))
        return found

    def _has(self, members: Expr, number: Expr, mask: Vector) -> Vector:
        vectors = self.vectors
        if number == self.member:
            return vectors.from_set(self.emit(members))
        index = self.number(number, mask)
        bits = max(lanes_for(members.width), index.bits)
        shifted = vectors.shift("lshr", vectors.splat(self.emit(members), bits), index, bits)
        return vectors.binary("and", vectors.cast(shifted, 1), self._in_range(index, members.width))

    def _any(self, inner: Fold, number: Expr, term: Expr, mask: Vector) -> Vector:
        """Whether the one thing at some place passes a test."""
        test, kept = _guarded_bit(term)
        if kept != inner.member or term.width <= inner.member.high:
            raise NotVectorisable
        index = self.bound[inner.member.id] = self.number(number, mask)
        inside = self._in_range(index, inner.members.width)
        return self.vectors.binary("and", inside, self.test(test, self.vectors.binary("and", mask, inside)))

    def _in_range(self, number: Vector, width: int) -> Vector:
        return self.vectors.binary("icmp ult", number, self.vectors.splat(width, bits_for(width)))

    def _arithmetic(self, expr: Op, bits: int, a: Vector, *others: Vector) -> Vector:
        vectors = self.vectors
        if expr.op == "not":
            return vectors.invert(vectors.as_bool(a))
        (b,), (top, bottom) = others, expr.operands
        match expr.op:
            case "and" | "or" | "lt" | "eq":
                return vectors.binary(_INSTRUCTIONS[expr.op], a, b, 8 if expr.op == "lt" else 1)
            case "add" | "sub" | "mul":
                return vectors.binary(expr.op, a, b, bits)
            case "minus":
                return vectors.binary("and", a, vectors.invert(vectors.cast(b, max(a.bits, b.bits))))
            case "min" | "max":
                return vectors.cast(vectors.call(f"s{expr.op}.*", vectors.cast(a, max(8, a.bits)), b), bits)
            case "shl" | "shr":
                return vectors.shift("shl" if expr.op == "shl" else "lshr", a, b, bits)
            case "div" | "mod" if top.low >= 0 and isinstance(bottom, Const) and bottom.value > 0:
                return vectors.binary("udiv" if expr.op == "div" else "urem", a, b, 8)
        raise NotVectorisable
