"""Queries on the control-flow graph of a program's basic blocks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...core.expressions import Expr, Field
from ...core.program import Block, Branch, Emit, Exit, Jump, Stop, Store


def successors(exit: Exit) -> list[int]:
    """The blocks that an exit can lead to."""
    match exit:
        case Jump():
            return [exit.to]
        case Branch():
            return [exit.then, exit.otherwise]
        case Stop():
            return [*(group.then for group in exit.groups), exit.empty]
    return []


def reverse_postorder(blocks: Sequence[Block]) -> list[int]:
    """The blocks reachable from block 0, each before its successors except along a back edge."""
    order, seen, path = [], {0}, [(0, successors(blocks[0].exit))]
    while path:
        unvisited = path[-1][1]
        if not unvisited:
            order.append(path.pop()[0])
        elif (successor := unvisited.pop()) not in seen:
            seen.add(successor)
            path.append((successor, successors(blocks[successor].exit)))
    return order[::-1]


def back_edges(blocks: Sequence[Block]) -> list[tuple[int, int]]:
    """Each edge (source, target) that does not lead to a later block. Every loop has at least one."""
    return [(n, target) for n, block in enumerate(blocks) for target in successors(block.exit) if target <= n]


def fields_read(blocks: Sequence[Block]) -> frozenset[Field]:
    """The fields that playing through some blocks can read."""
    return frozenset[Field]().union(*(expr.reads for block in blocks for expr in _expressions(block) if expr))


def _expressions(block: Block) -> Iterator[Expr | None]:
    for statement in block.statements:
        if isinstance(statement, Store):
            yield from (statement.index, statement.value)
        elif isinstance(statement, Emit):
            yield statement.seen_by
            yield from (each for d in statement.details for each in (d.value, d.seen_by, d.blind))
    if isinstance(block.exit, Branch):
        yield block.exit.test
    elif isinstance(block.exit, Stop):
        yield block.exit.seat
        for group in block.exit.groups:
            yield from (group.when, group.action, group.weight, *(each for _, each in (*group.levels, *group.binds)))
            yield from (score for scores in group.scores for score in scores)
