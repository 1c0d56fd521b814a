"""Caller-saved locals: a rule that sets off its own chain again spills its live locals to a stack, and reloads them.

Each spilled local has a stack of `CHAIN_LIMIT` cells, indexed by the chain's depth. Unused cells are kept blank, so
that equal positions have equal state vectors.
"""

from __future__ import annotations

from dataclasses import replace

from ..core.algebra import empty_set, load, num
from ..core.expressions import Field
from ..core.program import CHAIN_LIMIT
from . import triggers
from .passes.cfg import successors
from .passes.liveness import Liveness
from .scope import LoweringContext


def spill_locals(game: LoweringContext, wipe: int) -> None:
    """Fill in the save and restore blocks of each recursive call, and block `wipe`, which clears a stack frame."""
    if not game.chains:
        return
    code, depth = game.code, load(triggers.depth_field(game))
    owned = {
        call: frozenset(code.locals[chain.first_local : chain.end_local])
        for chain in game.chains
        for call in chain.calls
    }
    resumes = {save: successors(code.blocks[restore].exit)[0] for save, restore in owned}
    restored = {restore: chain_locals for (_, restore), chain_locals in owned.items()}
    live_in = Liveness(code.blocks, code.locals, restored, resumes).live_in
    persistent, stacks = any(chain.has_stops for chain in game.chains), dict[Field, Field]()
    for (save, restore), chain_locals in owned.items():
        for local in [each for each in code.locals if each in chain_locals and each in live_in[resumes[save]]]:
            blank = empty_set(local.width) if local.width else num(local.low)
            if local not in stacks:
                stacks[local] = replace(local, name=f"saved {local.name}", initial=(blank.value,) * CHAIN_LIMIT)
                (game.layout.fields if persistent else game.scratch).append(stacks[local])
                for storage in game.layout.cards.values():
                    if storage.fixed and local in storage.fixed.held:
                        storage.fixed.saved.append(stacks[local])
                code.current = wipe
                code.store(stacks[local], blank, depth)
            code.current = save
            code.store(stacks[local], load(local), depth)
            code.current = restore
            code.store(local, load(stacks[local], depth))
            code.store(stacks[local], blank, depth)
