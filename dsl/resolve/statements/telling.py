"""The clauses that say how play is told: `quietly:`, `telling …:`, `asking` and `because`. None changes play."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ... import ir
from ...syntax.tree import Syntax
from ..expressions.subexpressions import resolve_value
from ..scope import Scope


class Line(NamedTuple):
    """A statement of a block, and how the `quietly:` or `telling …:` around it has it told."""

    node: Syntax
    told: ir.Told = "fully"


def flatten_blocks(nodes: Iterable[Syntax], told: ir.Told = "fully") -> Iterator[Line]:
    """Splices the statements under `quietly:` and `telling …:` into the block around them, so no scope is opened."""
    for node in nodes:
        if node.kind != "quiet":
            yield Line(node, told)
        if node.kind in ("quiet", "deed"):
            inner: ir.Told = "quietly" if node.kind == "quiet" or told == "quietly" else "in_deed"
            yield from flatten_blocks(node.child("body").children("statements"), inner)


def resolve_wording(node: Syntax | None, scope: Scope) -> ir.Wording:
    """The texts and values of a `say`, or of a clause that is written like one."""
    sayings = node.children("sayings") if node else ()
    return tuple(each.text if each.kind == "STRING" else resolve_value(each, scope) for each in sayings)
