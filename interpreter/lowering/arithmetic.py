"""Lowers operators on numbers and truths, and descriptions of numbers."""

from __future__ import annotations

from typing import assert_never

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core import algebra
from ..core.algebra import (
    ONE,
    ZERO,
    add,
    at_most,
    both,
    checked,
    equal,
    evaluate_once,
    fault_unless,
    less,
    lookup,
    negate,
    num,
    unpack,
)
from ..core.expressions import INT32_MAX, INT32_MIN, Expr, Fault
from ..core.sets import bit, minus, union_of, union_over
from .matches import BitSetMatch
from .scope import Scope
from .set_values import contains

MAX_NUMBERS = 4096
DEFAULT_RANGE_WIDTH = 256  # The width of a range whose bounds cannot be inferred from the rules.


def check_overflow(number: Expr, at: Span, scope: Scope) -> Expr:
    """A number, with a fault if it overflows 32 bits."""
    message = f"this number leaves the range from {INT32_MIN:,} to {INT32_MAX:,}"
    return checked(
        number, INT32_MIN, INT32_MAX, Fault(at, message, "keep it smaller, for example with `but at most`", scope)
    )


def are_same(scope: Scope, type: ir.Type, a: Expr, b: Expr) -> Expr:
    """Whether two values of a type are equal."""
    if type.sort == "piece" and scope.layout.pieces[type.of].counts:
        (who, here), (other, there) = (unpack(each, scope.layout.stride) for each in (a, b))
        return both(equal(who, other), equal(here, there))
    return equal(a, b)


def lower_operation(scope: Scope, node: ir.Operation, operands: list[Expr]) -> Expr:
    a, b = operands[0], operands[-1]
    match node.operator:
        case "+" | "-" | "*":
            return check_overflow({"+": add, "-": algebra.sub, "*": algebra.mul}[node.operator](a, b), node.at, scope)
        case "/" | "mod":
            divide = algebra.div if node.operator == "/" else algebra.mod
            fault = Fault(node.at, "this divides by 0", "test first that the number `is not 0`", scope)
            return check_overflow(
                evaluate_once(b, lambda by: fault_unless(negate(equal(by, ZERO)), fault, divide(a, by))), node.at, scope
            )
        case "min" | "max":
            return (algebra.minimum if node.operator == "min" else algebra.maximum)(a, b)
        case "<" | ">":
            return less(a, b) if node.operator == "<" else less(b, a)
        case "<=" | ">=":
            return at_most(a, b) if node.operator == "<=" else at_most(b, a)
        case "is":
            return are_same(scope, node.operands[0].type, a, b)
        case "and" | "or":
            return (both if node.operator == "and" else algebra.either)(a, b)
        case "in":
            return contains(scope.layout, node.operands[0].type, b, a)
        case "not":
            return negate(a)
        case "if":
            return algebra.cond(*operands)
        case _:
            assert_never(node.operator)


def number_range(at: Span, low: Expr, high: Expr, scope: Scope | None = None) -> BitSetMatch:
    """The numbers from `low` to `high` as a bit set. Each needs an action number, so the range must be bounded."""
    base, top = low.low, max(high.high, low.low)
    if top - base >= MAX_NUMBERS:
        base = base if low.high - base < MAX_NUMBERS else 0
        top = top if 0 <= top - base < MAX_NUMBERS else base + DEFAULT_RANGE_WIDTH - 1
        message = f"these numbers go outside {base} to {top}, which is all that there is room for"
        fault = Fault(
            at, message, f"bound them with `but at least` and `but at most`, to {MAX_NUMBERS:,} or fewer", scope
        )
        low, high = checked(low, base, INT32_MAX, fault), checked(high, INT32_MIN, top, fault)
    width = top - base + 1
    below = [(1 << count) - 1 for count in range(width + 1)]

    def under(number: Expr) -> Expr:
        return lookup(below, algebra.clamp(add(number, num(-base)), 0, width), width)

    return BitSetMatch(minus(under(add(high, ONE)), under(low)), base)


def union_of_numbers(scope: Scope, at: Span, sets: list[BitSetMatch]) -> BitSetMatch:
    """The union of sets of numbers, which may have different bases."""
    base = min((each.base for each in sets), default=0)
    width = max((each.base + each.members.width for each in sets), default=1) - base
    if width > MAX_NUMBERS:
        raise scope.game.make_error(
            at, f"these numbers lie more than {MAX_NUMBERS:,} apart", "use labels to choose them"
        )

    def moved(each: BitSetMatch) -> Expr:
        return union_over(each.members, width, lambda member: bit(add(member, num(each.base - base)), width))

    return BitSetMatch(union_of(map(moved, sets), width), base)
