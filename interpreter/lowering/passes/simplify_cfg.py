"""Control-flow graph simplification.

Threads jumps through empty blocks, turns a branch whose arms agree into a jump, merges a block into its only
predecessor, and drops unreachable blocks.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...core.program import Block, Branch, Exit, Jump, Program, Stop
from .cfg import reverse_postorder, successors


def simplify_cfg(program: Program) -> Program:
    """The simplified program, with its blocks numbered in reverse postorder."""
    return replace(program, blocks=simplify_blocks(program.blocks))


def simplify_blocks(old: Sequence[Block]) -> tuple[Block, ...]:
    def skip_empty(number: int) -> int:
        seen = set()
        while not old[number].statements and isinstance(exit := old[number].exit, Jump) and number not in seen:
            seen.add(number)
            number = exit.to
        return number

    blocks = [Block(list(block.statements), _redirect(block.exit, skip_empty)) for block in old]
    order = reverse_postorder(blocks)
    predecessors = Counter([0, *(each for number in order for each in successors(blocks[number].exit))])
    for number in order:
        block = blocks[number]
        while isinstance(block.exit, Jump) and predecessors[block.exit.to] == 1 and block.exit.to != number:
            following = blocks[block.exit.to]
            predecessors[block.exit.to] = 0
            block.statements += following.statements
            block.exit = following.exit
    numbers = {number: new for new, number in enumerate(reverse_postorder(blocks))}
    return tuple(Block(blocks[n].statements, _redirect(blocks[n].exit, numbers.__getitem__)) for n in numbers)


def _redirect(exit: Exit, to: Callable[[int], int]) -> Exit:
    match exit:
        case Jump():
            return Jump(to(exit.to))
        case Branch():
            then, otherwise = to(exit.then), to(exit.otherwise)
            return (
                Jump(then)
                if then == otherwise and not exit.test.faults
                else replace(exit, then=then, otherwise=otherwise)
            )
        case Stop():
            groups = tuple(replace(group, then=to(group.then)) for group in exit.groups)
            return replace(exit, groups=groups, empty=to(exit.empty))
    return exit
