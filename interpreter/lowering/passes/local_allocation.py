"""Local allocation: a local that is live at some stop stays in the state vector, and the rest become scratch.

It relies on each stop's `live`, so it comes after dead-store elimination.
"""

from __future__ import annotations

from dataclasses import replace

from ...core.expressions import Field
from ...core.program import Block, Program, Stop


def allocate_locals(program: Program) -> Program:
    """The program with the smallest state vector, and without the `Stop.names` whose values it no longer holds."""
    stops = [block.exit for block in program.blocks if isinstance(block.exit, Stop)]
    persistent = frozenset(local for stop in stops for local in stop.live)
    temporary = program.locals - persistent
    return replace(
        program,
        fields=tuple(field for field in program.fields if field not in temporary),
        locals=persistent,
        scratch=(*program.scratch, *(field for field in program.fields if field in temporary)),
        blocks=tuple(_drop_dead_names(block, program.locals) for block in program.blocks),
    )


def _drop_dead_names(block: Block, locals: frozenset[Field]) -> Block:
    if not isinstance(stop := block.exit, Stop):
        return block
    names, tainted = (
        tuple((name, value) for name, value in each if value.reads & locals <= stop.live)
        for each in (stop.names, stop.tainted_names)
    )
    return Block(block.statements, replace(stop, names=names, tainted_names=tainted))
