"""Peephole rewrites of expressions, just before they are compiled. Each keeps the value, and any fault.

The reference interpreter runs the expressions as they were lowered, so the tests that compare engines check these.
"""

from __future__ import annotations

from ..core.algebra import (
    ONE,
    both,
    cond,
    either,
    equal,
    evaluate_once,
    full_set,
    is_zero,
    let,
    num,
    op,
    var,
    with_summaries,
)
from ..core.expressions import Cond, Const, Expr, Fold, Let, Lookup, Op, Var, Walk, subexpressions, with_subexpressions
from ..core.filters import filter_by_variable
from ..core.sets import as_singleton, bit, intersect, is_nonempty, minus, only_if, union
from .cost_model import MAX_SPECULATED_NODES, has_loop, is_cheap, may_loop
from .tabulation import tabulate, tabulate_walk

_SET_OPERATIONS = {"and": intersect, "or": union, "minus": minus}


class Simplifier:
    """Rewrites each node once, from the leaves up, so that what was shared stays shared."""

    def __init__(self) -> None:
        self._done: dict[int, tuple[Expr, Expr]] = {}  # Holding on to the original keeps its id from being used again.

    def __call__(self, expr: Expr) -> Expr:
        if expr.size < 4:
            return expr
        if id(expr) not in self._done:
            self._done[id(expr)] = expr, tabulate(expr) or self._rewrite(expr)
        return self._done[id(expr)][1]

    def _rewrite(self, original: Expr) -> Expr:
        before = subexpressions(original)
        parts = [self(each) for each in before]
        expr = original if all(a is b for a, b in zip(before, parts, strict=True)) else _rebuilt(original, parts)
        match expr:
            case Op("and", (members, Cond(test, Const() as then, otherwise))) if has_loop(members):
                if then == full_set(then.width) and is_zero(otherwise) and not members.faults:
                    return only_if(test, members)
            case Op("eq" | "lt", (Cond(test, Lookup() as then, Lookup() as otherwise), Const() as other)):
                return cond(test, *(op(expr.op, arm, other, high=1) for arm in (then, otherwise)))
            case Cond(Cond(first, Const(1), second), Const(1), third) if not (expr.width or is_cheap(second)):
                return _either_in_a_row(first, second, third)
            case Op("has", (Const(bits), member)) if bits.bit_count() == 1 and expr.operands[0].width > 128:
                return equal(member, num(bits.bit_length() - 1))
            case Op("any", (Let(name, value, body),)) if not body.faults and as_singleton(body):
                return let(name, value, is_nonempty(body))
            case Fold(members, start, member, total, Op("or", (so_far, Cond(test, Op("bit", (kept,)), otherwise)))):
                is_filter = is_zero(start) and is_zero(otherwise) and (so_far, kept) == (total, member)
                if is_filter and total.id not in test.free and members.width == expr.width == member.high + 1:
                    has_changed = not isinstance(original, Fold) or original.step is not expr.step
                    return _filter(members, member, test, has_changed) or expr
            case Walk():
                return tabulate_walk(expr) or expr
        return expr


def _rebuilt(expr: Expr, parts: list[Expr]) -> Expr:
    if isinstance(expr, Cond):
        return cond(*parts)
    if isinstance(expr, Op) and expr.width and expr.op in _SET_OPERATIONS and not any(each.faults for each in parts):
        return _SET_OPERATIONS[expr.op](*parts)
    return with_summaries(with_subexpressions(expr, parts))


def _either_in_a_row(first: Expr, second: Expr, third: Expr) -> Expr:
    """`first or (second or third)`. Nested this way, each test can reuse what those before it worked out."""
    if isinstance(second, Cond) and second.then == ONE:
        return either(first, _either_in_a_row(second.test, second.otherwise, third))
    return either(first, either(second, third))


def _filter(members: Expr, each: Var, test: Expr, has_changed: bool) -> Expr | None:
    """A quicker way to the members that pass a test, if there is one."""
    if members.width > 128 and not members.faults and (found := as_singleton(members)):
        return let(each, found[1], only_if(both(found[0], test), bit(each, members.width)))
    if isinstance(test, Cond) and test.then == ONE and not test.test.faults:
        first, second = test.test, test.otherwise
        if second.size > MAX_SPECULATED_NODES and not has_loop(first):
            return evaluate_once(members, lambda held: _filter_by_either(held, each, first, second))
    if (has_changed or may_loop(test)) and not test.faults:
        return evaluate_once(members, lambda held: filter_by_variable(held, each, test))
    return None


def _filter_by_either(members: Expr, each: Var, cheap: Expr, costly: Expr) -> Expr:
    """Find all that pass the cheap test at once, and loop only over the rest."""

    def with_the_rest(passed: Expr) -> Expr:
        total = var(width=members.width)
        step = union(total, only_if(costly, bit(each, members.width)))
        return with_summaries(Fold(minus(members, passed), passed, each, total, step, width=members.width))

    return evaluate_once(filter_by_variable(members, each, cheap), with_the_rest)
