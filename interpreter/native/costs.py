"""Guesses at what expressions cost, to run and to compile."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set

from ..core.expressions import Distance, Expr, Fold, Op, Spread, parts
from ..core.program import Branch, Program, Stop, Store

SPECULATED = 40  # Up to this many nodes cost less than a branch that goes the wrong way.
SEATED = 4500  # Up to this many nodes, over all seats, compile in about half a second.


def is_cheap(expr: Expr) -> bool:
    """Whether to work an expression out even if it may not be needed."""
    return not expr.faults and expr.size <= SPECULATED and not _loops(expr)


def _loops(expr: Expr) -> bool:
    match expr:
        case _ if expr.width > 128:
            return True
        case Fold(members=Op("bit")):
            pass
        case Fold() | Distance():
            return True
        case Spread(most=most) if most is None or most.high > 2:
            return True
    return any(map(_loops, parts(expr)))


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


def is_small(program: Program, strategies: Iterable[int | None] = ()) -> bool:
    """Whether a copy of the blocks for each seat would still be quick to compile."""
    exprs: list[Expr] = []
    used = {each for each in strategies if each is not None}
    for block in program.blocks:
        exprs += [part for each in block.statements if isinstance(each, Store) for part in (each.index, each.value)]
        if isinstance(block.exit, Branch):
            exprs.append(block.exit.test)
        for group in block.exit.groups if isinstance(block.exit, Stop) else ():
            exprs += [part for _, part in (*group.levels, *group.binds)]
            exprs += [score for strategy in used if group.scores for score in group.scores[strategy]]
    wide = any(field.width > 128 for field in program.fields)
    return program.players == 1 or (not wide and sum(expr.size for expr in exprs) * program.players <= SEATED)
