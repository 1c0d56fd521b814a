"""Interval arithmetic for the core's operators: the bounds of a result, given the bounds of its operands.

The verifier checks the bounds that `algebra` claims against these, so the two deliberately share no code.
"""

from __future__ import annotations

from typing import NamedTuple, assert_never

from .expressions import Expr, Fold, Op, Var


class Interval(NamedTuple):
    """The integers from `low` to `high`, both included."""

    low: int
    high: int

    def is_within(self, outer: Interval) -> bool:
        return outer.low <= self.low and self.high <= outer.high

    def __str__(self) -> str:
        return f"{self.low}..{self.high}"


def bounds_of(expr: Expr) -> Interval:
    """The bounds that an expression claims."""
    return Interval(expr.low, expr.high)


def hull(*values: int) -> Interval:
    return Interval(min(values), max(values))


def operation_bounds(expr: Op) -> Interval:
    """The bounds of an operation that gives a number, from those of its operands alone."""
    width, a, b = expr.operands[0].width, bounds_of(expr.operands[0]), bounds_of(expr.operands[-1])
    match expr.op:
        case "add":
            return Interval(a.low + b.low, a.high + b.high)
        case "sub":
            return Interval(a.low - b.high, a.high - b.low)
        case "mul":
            return hull(*(x * y for x in a for y in b))
        case "div":
            # A quotient is extreme at the ends of the divisor's range, or where the divisor is nearest to 0.
            divisors = [y for y in (*b, -1, 0, 1) if b.low <= y <= b.high]
            return hull(*(x // y if y else 0 for x in a for y in divisors))
        case "mod":
            return hull(0, b.low + 1 if b.low < 0 else 0, b.high - 1 if b.high > 0 else 0)
        case "min":
            return Interval(min(a.low, b.low), min(a.high, b.high))
        case "max":
            return Interval(max(a.low, b.low), max(a.high, b.high))
        case "lt":
            return Interval(int(a.high < b.low), int(a.low < b.high))
        case "eq":
            return Interval(0, int(bool(width) or max(a.low, b.low) <= min(a.high, b.high)))
        case "shl":  # Anything but 0 overflows at 64 places, so more than that need not be computed.
            return Interval(a.low << min(b.low, 64), a.high << min(b.high, 64))
        case "shr":
            return Interval(a.low >> b.high, a.high >> b.low)
        case "and":
            return Interval(0, min(a.high, b.high))
        case "or":
            return Interval(0, (1 << (a.high | b.high).bit_length()) - 1)
        case "minus":
            return Interval(0, a.high)
        case "not":
            return Interval(1 - a.high, 1 - a.low)
        case "has" | "any":
            return Interval(0, 1)
        case "count":
            return Interval(0, width)
        case "first":
            return Interval(0, width - 1)
        case "bit":
            raise ValueError("`bit` gives a set, not a number")
        case _:
            assert_never(expr.op)


def accumulator_bounds(fold: Fold) -> Interval:
    """The bounds of a fold's running total.

    A sum is bounded by the number of its terms. Any other step is bounded by induction, from the total's own bounds.
    """
    start = bounds_of(fold.start)
    match fold.step:
        case Op("add", (Var(id), term)) if id == fold.total.id:
            terms = fold.members.width
            return Interval(start.low + terms * min(term.low, 0), start.high + terms * max(term.high, 0))
    return hull(*start, *bounds_of(fold.step))
