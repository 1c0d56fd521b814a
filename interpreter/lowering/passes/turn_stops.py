"""Puts a stop with no actions before each turn, so that a kernel can halt and resume between two turns."""

from __future__ import annotations

from dataclasses import replace

from ...core.algebra import ZERO
from ...core.program import Block, NewTurn, Program, Stop
from .simplify_cfg import simplify_blocks

BETWEEN_TURNS = "between turns"  # The `script` of these stops.


def add_turn_stops(program: Program) -> Program:
    """The program plays as before, but its blocks have other numbers."""
    blocks = list(program.blocks)
    for number, block in enumerate(program.blocks):
        for place, statement in reversed(list(enumerate(block.statements))):
            if isinstance(statement, NewTurn):
                stop = Stop(statement.stall.at, ZERO, None, (), len(blocks), BETWEEN_TURNS, program.locals)
                blocks.append(Block(blocks[number].statements[place:], blocks[number].exit))
                blocks[number] = Block(block.statements[:place], stop)
    return replace(program, blocks=simplify_blocks(blocks))
