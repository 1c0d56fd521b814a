"""Dead-store elimination: drops stores and binds to locals that are never read, unless their values can fault."""

from __future__ import annotations

from dataclasses import replace

from ...core.program import Program
from .liveness import Liveness


def eliminate_dead_stores(program: Program) -> Program:
    """The program without its dead stores, and with each stop's `live` narrowed to the locals live there."""
    liveness = Liveness(program.blocks, program.locals)
    return replace(program, blocks=tuple(liveness.transfer(block)[0] for block in program.blocks))
