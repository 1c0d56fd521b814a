"""Run-time guards on the cost of nested loops, so that a game is stopped only for work that it really has to do.

An expression's `cost` assumes that every set is full: that every card is in every hand. Where that worst case is over
the limit, each loop first counts its members, and faults if they and those of the loops around it would pass the limit.
Any other expression is left as it is, so most games pay nothing.
"""

from __future__ import annotations

from dataclasses import replace

from rulesrun.dsl.diagnostics import Span

from ...core.algebra import ONE, checked, evaluate_once, let, mul, var, with_summaries
from ...core.expressions import Const, Expr, Fault, Fold, subexpressions, with_subexpressions
from ...core.program import ActionGroup, Block, Branch, Exit, Program, Statement, Stop, Store
from ...core.sets import count

MAX_EXPRESSION_COST = 100_000_000
COST_HINT = "nest fewer descriptions inside one another: work out the inner ones first, with `let` or a counter"


def guard_costs(program: Program) -> Program:
    """Guard the expressions that are allowed to fault. The others only repeat parts of those."""
    blocks = (Block([*map(_guard_statement, block.statements)], _guard_exit(block.exit)) for block in program.blocks)
    return replace(program, blocks=tuple(blocks))


def unavoidable_cost(expr: Expr) -> int:
    """An expression's cost if each set that depends on the position has just one member."""
    cost = 1 + sum(map(unavoidable_cost, subexpressions(expr)))
    if isinstance(expr, Fold) and isinstance(expr.members, Const):
        cost += (expr.members.value.bit_count() - 1) * unavoidable_cost(expr.step)
    return cost


def _guard_statement(statement: Statement) -> Statement:
    if (
        isinstance(statement, Store)
        and statement.at
        and statement.value.cost + statement.index.cost > MAX_EXPRESSION_COST
    ):
        index, value = guard_cost(statement.index, statement.at), guard_cost(statement.value, statement.at)
        return replace(statement, index=index, value=value)
    return statement


def _guard_exit(exit: Exit) -> Exit:
    if isinstance(exit, Branch) and exit.at and exit.test.cost > MAX_EXPRESSION_COST:
        return replace(exit, test=guard_cost(exit.test, exit.at))
    if isinstance(exit, Stop):
        return replace(exit, groups=tuple(_guard_group(group, exit.at) for group in exit.groups))
    return exit


def _guard_group(group: ActionGroup, at: Span) -> ActionGroup:
    return replace(
        group,
        when=guard_cost(group.when, at),
        levels=tuple((each, guard_cost(members, at)) for each, members in group.levels),
        scores=tuple(tuple(guard_cost(score, at) for score in scores) for scores in group.scores),
    )


def guard_cost(expr: Expr, at: Span, repeats: Expr = ONE) -> Expr:
    """`expr`, but a fault if evaluating it `repeats` times takes too long. `repeats` counts the loops around it."""
    has_loop = expr.cost > expr.size
    if not has_loop or expr.cost * repeats.high <= MAX_EXPRESSION_COST:
        return expr
    if not isinstance(expr, Fold):
        return with_summaries(
            with_subexpressions(expr, [guard_cost(each, at, repeats) for each in subexpressions(expr)])
        )
    fault = Fault(at, f"working this out takes more than the limit of {MAX_EXPRESSION_COST:,} steps", COST_HINT)

    def guarded_loop(members: Expr) -> Expr:
        rounds = checked(mul(repeats, count(members)), 0, MAX_EXPRESSION_COST // expr.step.size, fault)
        held = var(rounds.low, rounds.high)
        parts = members, guard_cost(expr.start, at, repeats), guard_cost(expr.step, at, held)
        return let(held, rounds, with_summaries(with_subexpressions(expr, parts)))

    return evaluate_once(guard_cost(expr.members, at, repeats), guarded_loop)
