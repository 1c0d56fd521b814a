"""Every rewrite of the core. Each keeps the game the same: the same legal actions, events, faults and results.

`PASSES` run on every program, in order. Three more only pay off in machine code, so kernels ask for them by name:
`fold_setup`, `fuse_levels` and `list_members`. `cfg` and `liveness` are the analyses that the passes share.
"""

from __future__ import annotations

from collections.abc import Callable

from ...core.program import Program
from .constant_folding import fold_setup
from .cost_guards import guard_costs
from .dead_store_elimination import eliminate_dead_stores
from .local_allocation import allocate_locals
from .loop_fusion import fuse_levels
from .member_lists import list_members
from .simplify_cfg import simplify_cfg

__all__ = ["PASSES", "fold_setup", "fuse_levels", "list_members", "run_passes"]

PASSES: tuple[Callable[[Program], Program], ...] = (
    simplify_cfg,
    eliminate_dead_stores,
    simplify_cfg,  # Dropping stores empties some branches...
    eliminate_dead_stores,  # ...whose tests then need no locals either.
    simplify_cfg,
    allocate_locals,
    guard_costs,  # The one exception: it adds a fault where the game would all but hang.
)


def run_passes(program: Program) -> Program:
    """Apply each of `PASSES` in turn. No pass changes the program that it is given."""
    for rewrite in PASSES:
        program = rewrite(program)
    return program
