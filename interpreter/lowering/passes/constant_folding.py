"""Constant folding of setup, by partial evaluation: what is the same in every game runs once, at compile time.

A program goes in, and out comes a later entry point for it. A game started there plays as one started at block 0,
except that the events before that point are not emitted.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Container
from contextlib import suppress
from typing import NamedTuple

from ...core.evaluator import Evaluator, FaultError, Function
from ...core.expressions import Expr, Field
from ...core.program import STEP_LIMIT, Branch, CountStep, Emit, Jump, NewTurn, Program, Store
from .cfg import back_edges

MAX_WORK = 250_000  # Nodes of expressions and statements: about a tenth of a second.


class FoldedSetup(NamedTuple):
    """A block that every game reaches, with the cells, the count of steps and the events on first getting there."""

    block: int
    cells: dict[Field, tuple[int, ...]]
    steps: int
    events: Counter[int]


class _StopFolding(Exception):
    pass


def fold_setup(program: Program, observed: Container[int], watched: Container[Field] = ()) -> FoldedSetup:
    """Run up to the first stop, turn, fault, `observed` event or store to a `watched` field.

    The entry point is never inside a loop.
    """
    fields = (*program.fields, *program.scratch)
    evaluator, functions = Evaluator(fields), dict[int, Function]()
    cells, number, steps, work = evaluator.initial, 0, 0, 0
    unused = {field for field in (*program.locals, *program.scratch) if len(field.initial) == 1}
    loops, events = back_edges(program.blocks), Counter[int]()

    def evaluate(expr: Expr) -> int:
        nonlocal work
        work += expr.size + expr.cost // 16
        if work > MAX_WORK:
            raise _StopFolding
        if id(expr) not in functions:
            functions[id(expr)] = evaluator.function(expr)
        return functions[id(expr)](cells)

    def snapshot() -> FoldedSetup:
        values = {f: tuple(cells[(at := evaluator.place(f)) : at + len(f.initial)]) for f in fields if f not in unused}
        return FoldedSetup(number, values, steps, events.copy())

    found = snapshot()
    with suppress(_StopFolding, FaultError):
        while work <= MAX_WORK and steps <= STEP_LIMIT:
            if number > found.block and not any(header < number <= latch for latch, header in loops):
                found = snapshot()
            block = program.blocks[number]
            for statement in block.statements:
                if isinstance(statement, NewTurn) or (isinstance(statement, Emit) and statement.event in observed):
                    raise _StopFolding
                if isinstance(statement, Store):
                    if statement.field in watched:
                        raise _StopFolding
                    unused.discard(statement.field)
                    place = evaluator.place(statement.field) + evaluate(statement.index)
                    cells[place] = evaluate(statement.value)
                if isinstance(statement, Emit):
                    events[statement.event] += 1
                steps += isinstance(statement, CountStep)
            work += 1 + len(block.statements)
            match block.exit:
                case Jump(to):
                    number = to
                case Branch(test, then, otherwise):
                    number = then if evaluate(test) else otherwise
                case _:
                    break
    return found
