"""Partial evaluation: an expression that depends on one small number becomes a table, worked out while compiling."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.algebra import fault_unless, lookup, pack, with_summaries
from ..core.evaluator import Evaluator, FaultError
from ..core.expressions import Const, Expr, Fault, Load, Op, Trial, Untried, Var, Walk, subexpressions
from ..lowering.passes.loop_fusion import has_fork
from .cost_model import has_loop, is_wide

MAX_NODES, MAX_COST = 30_000, 2_000_000  # For all entries together: a few hundredths of a second.
MAX_TABLE_BYTES = 1 << 17
FEW_VALUES, FEW_NODES = 4, 6  # A function of so few values, such as seats, is worth a table even without a loop.


def tabulate(expr: Expr) -> Expr | None:
    """The same as lookups in tables, or None if that is not possible or would be no quicker."""
    if len(expr.free) + len(expr.reads) != 1 or (given := _input(expr)) is None or given.low < 0:
        return None
    size = given.high + 1
    if size * expr.size > MAX_NODES or size * expr.cost > MAX_COST or size * expr.width > 8 * MAX_TABLE_BYTES:
        return None
    if not (has_loop(expr) or (expr.size >= FEW_NODES and (size <= FEW_VALUES or is_wide(expr)))):
        return None
    outcomes = _outcomes(expr, given)
    usual = next((each for each in outcomes if isinstance(each, int)), None)
    if usual is None:
        return None
    table = _look_up([each if isinstance(each, int) else usual for each in outcomes], given, expr.width)
    for fault in dict.fromkeys(each for each in outcomes if isinstance(each, Fault)):
        table = fault_unless(lookup([int(each != fault) for each in outcomes], given), fault, table)
    return table


def _input(expr: Expr) -> Var | Load | None:
    """The variable or the field of one cell that an expression depends on, if that is a number."""
    free, inner = expr.free, expr
    while not isinstance(inner, Var | Load | Trial | Untried):
        inner = next(each for each in subexpressions(inner) if each.reads or each.free & free)
    if isinstance(inner, Trial | Untried) or inner.width or (isinstance(inner, Load) and len(inner.field.initial) > 1):
        return None
    return inner


def _outcomes(expr: Expr, given: Var | Load) -> list[int | Fault]:
    """By the value of the input. Below its bounds, the outcome is that of its lowest value."""
    evaluator = Evaluator()
    place = evaluator.place(given.id if isinstance(given, Var) else given.field)
    function, outcomes = evaluator.function(expr), list[int | Fault]()
    for value in range(given.high + 1):
        evaluator.initial[place] = max(value, given.low)
        try:
            outcomes.append(function(evaluator.initial))
        except FaultError as error:
            outcomes.append(error.fault)
    return outcomes


def _look_up(values: Sequence[int], index: Expr, width: int) -> Expr:
    if width > 128 and all(each.bit_count() <= 1 for each in values):
        return _singleton([each.bit_length() - 1 if each else width for each in values], index, width)
    return lookup(values, index, width)


def _singleton(members: Sequence[int], index: Expr, width: int) -> Expr:
    """The set of one member from a table, in which `width` stands for none. `bit` would make it a table of sets."""
    return with_summaries(Op("bit", (lookup(members, index),), width=width))


def tabulate_walk(walk: Walk) -> Expr | None:
    """A walk of an exact length from one space of a wide board, where no link forks, as a table of its one end."""
    origin, through, steps, width = walk.origin, walk.through, walk.least, walk.width
    if width <= 128 or walk.gates or walk.faults or steps != walk.most or not isinstance(through, Const):
        return None
    if not (isinstance(origin, Op) and origin.op == "bit") or (start := origin.operands[0]).low < 0:
        return None
    starts, lengths = start.high + 1, steps.high + 1
    if 2 * len(walk.links) * starts * lengths > MAX_TABLE_BYTES or has_fork(walk.links):
        return None
    table: list[int] = []
    for links in walk.links:
        following = dict(links.pairs)
        passing = {thing: end for thing, end in links.pairs if through.value >> thing & 1}
        ends = [min(thing, width) for thing in range(starts)]
        for length in range(lengths):
            table += ends
            ends = [(passing if length else following).get(thing, width) for thing in ends]
    return _singleton(table, pack(pack(walk.which, steps, lengths), start, starts), width)
