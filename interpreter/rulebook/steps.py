"""A script as a tree of worded steps, from which both the rulebook's sentences and the flow chart are made."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from rulesrun.dsl import ir

StepKind = Literal[
    "action", "chance", "call", "end", "stop", "authored", "test", "decision", "pick", "menu",
    "loop", "endless", "acting"
]  # fmt: skip


class Branch(NamedTuple):
    label: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Step:
    """`text` is a clause with no capital or full stop, except in an `authored` step, which is the author's own.

    A `test` has the branches for yes and no. A `decision` or `pick` has what follows from it, then perhaps what happens
    if there is nothing to choose. A `menu` has a branch for each action. Loops and `acting` have their body. `stop`
    leaves a loop. `lands` is the type of a piece whose move may set off rules.
    """

    kind: StepKind
    text: str
    branches: tuple[Branch, ...] = ()
    lands: ir.Type | None = None
    is_quiet: bool = False  # The author has marked it as bookkeeping.
    note: str = ""  # A sentence to follow it.


NO_CHOICE = "if you cannot"


def falls_through(steps: tuple[Step, ...]) -> bool:
    """Whether play can get past some steps."""
    if not steps:
        return True
    last = steps[-1]
    if last.kind in ("test", "menu", "decision", "pick", "acting"):
        return any(falls_through(each.steps) for each in last.branches)
    return last.kind not in ("end", "stop")
