"""The part of setup that is the same in every game, played once at compile time."""

from __future__ import annotations

from collections.abc import Container
from contextlib import suppress
from typing import NamedTuple

from ...core.evaluate import Evaluator, Faulted, Function
from ...core.expressions import Expr, Field
from ...core.program import Branch, Emit, Jump, NewTurn, Program, Store, Tick
from ...lowering.flow import successors

MOST_WORK = 50_000  # Nodes of expressions and statements: a few hundredths of a second, and fewer than STEP_LIMIT.


class Opening(NamedTuple):
    """A block that every game reaches, with the cells and the count of steps that it has on first getting there."""

    block: int
    cells: dict[Field, tuple[int, ...]]
    steps: int


class _Enough(Exception):
    pass


def opening_of(program: Program, counted: Container[int]) -> Opening:
    """As far as play goes without a stop, a turn, a fault or one of the `counted` events, but not into a loop."""
    fields = (*program.fields, *program.scratch)
    evaluator, functions = Evaluator(fields), dict[int, Function]()
    cells, number, steps, work = evaluator.initial, 0, 0, 0
    backward = [(to, n) for n, block in enumerate(program.blocks) for to in successors(block.exit) if to <= n]

    def value(expr: Expr) -> int:
        nonlocal work
        work += expr.size + expr.work // 16
        if work > MOST_WORK:
            raise _Enough
        if id(expr) not in functions:
            functions[id(expr)] = evaluator.function(expr)
        return functions[id(expr)](cells)

    def here() -> Opening:
        return Opening(number, {f: tuple(cells[evaluator.place(f) :][: len(f.initial)]) for f in fields}, steps)

    found = here()
    with suppress(_Enough, Faulted):
        while work <= MOST_WORK:
            if number > found.block and not any(to < number <= start for to, start in backward):
                found = here()
            block = program.blocks[number]
            for statement in block.statements:
                if isinstance(statement, NewTurn) or (isinstance(statement, Emit) and statement.event in counted):
                    raise _Enough
                if isinstance(statement, Store):
                    place = evaluator.place(statement.field) + value(statement.index)
                    cells[place] = value(statement.value)
                steps += isinstance(statement, Tick)
            work += 1 + len(block.statements)
            match block.exit:
                case Jump(to):
                    number = to
                case Branch(test, then, otherwise):
                    number = then if value(test) else otherwise
                case _:
                    break
    return found
