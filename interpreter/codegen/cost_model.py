"""Heuristic estimates of what expressions cost, to run and to compile."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set

from ..core.expressions import Distance, Expr, Fold, Op, Trial, Walk, subexpressions
from ..core.program import Program

MAX_SPECULATED_NODES = 64  # Up to this many nodes cost less than a mispredicted branch.
MAX_PER_SEAT_LINES = 5500  # Up to this many lines compile in under half a second.


def is_cheap(expr: Expr) -> bool:
    """Whether an expression is safe and cheap enough to evaluate speculatively."""
    return not expr.faults and expr.size <= MAX_SPECULATED_NODES and not may_loop(expr) and not is_wide(expr)


def is_wide(expr: Expr) -> bool:
    """Whether an expression works on a set that does not fit in registers."""
    return expr.width > 128 or any(map(is_wide, subexpressions(expr)))


def has_loop(expr: Expr) -> bool:
    """Whether an expression holds a Fold."""
    return expr.cost > expr.size


def may_loop(expr: Expr) -> bool:
    """Whether evaluating an expression may take a loop over members or links."""
    match expr:
        case Fold(members=Op("bit")):
            pass
        case Fold() | Distance() | Trial():
            return True
        case Walk(most=most) if most is None or most.high > 2:
            return True
    return any(map(may_loop, subexpressions(expr)))


def loop_invariants(exprs: Iterable[Expr], bound: Set[int]) -> Iterator[Expr]:
    """The largest sub-expressions, of a size worth hoisting, whose free variables are all in `bound`."""
    pending, seen = list(exprs), set[int]()
    while pending:
        expr = pending.pop()
        if expr.size >= 4 and id(expr) not in seen:
            seen.add(id(expr))
            if expr.free <= bound:
                yield expr
            elif not isinstance(expr, Trial):
                pending += subexpressions(expr)


def can_specialise_per_seat(program: Program, lines: int) -> bool:
    """Whether a kernel of this many lines would still compile quickly with a copy of its blocks for each seat."""
    return lines * program.players <= MAX_PER_SEAT_LINES and not any(field.width > 128 for field in program.fields)
