"""Queries on the control-flow graph of a program's basic blocks."""

from __future__ import annotations

from collections.abc import Sequence

from ...core.program import Block, Branch, Exit, Jump, Stop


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
