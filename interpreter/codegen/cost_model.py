"""Guesses at what expressions cost, to run and to compile."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set

from ..core.expressions import Distance, Expr, Fold, Op, Spread, parts
from ..core.program import Program

SPECULATED = 64  # Up to this many nodes cost less than a branch that goes the wrong way.
SEATED = 5500  # Up to this many lines compile in under half a second.


def is_cheap(expr: Expr) -> bool:
    """Whether to work an expression out even if it may not be needed."""
    return not expr.faults and expr.size <= SPECULATED and not loops(expr) and not _is_wide(expr)


def _is_wide(expr: Expr) -> bool:
    return expr.width > 128 or any(map(_is_wide, parts(expr)))


def loops(expr: Expr) -> bool:
    """Whether working an expression out may take a loop over members or links."""
    match expr:
        case Fold(members=Op("bit")):
            pass
        case Fold() | Distance():
            return True
        case Spread(most=most) if most is None or most.high > 2:
            return True
    return any(map(loops, parts(expr)))


def steady_parts(exprs: Iterable[Expr], bound: Set[int]) -> Iterator[Expr]:
    """The largest parts, worth keeping, that use no variables but those that are bound."""
    waiting, seen = list(exprs), set[int]()
    while waiting:
        expr = waiting.pop()
        if expr.size >= 4 and id(expr) not in seen:
            seen.add(id(expr))
            if expr.free <= bound:
                yield expr
            else:
                waiting += parts(expr)


def suits_seats(program: Program, lines: int) -> bool:
    """Whether a kernel of so many lines would still be quick to compile with a copy of its blocks for each seat."""
    return lines * program.players <= SEATED and not any(field.width > 128 for field in program.fields)
