"""Live-variable analysis of locals: a backward dataflow analysis, iterated to a fixed point.

It is strong liveness: a store to a dead local does not make its operands live, unless its value can fault. A local may
be an array, and a store to one of its cells then leaves it live.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ...core.expressions import Expr, Field
from ...core.program import Block, Branch, Emit, Statement, Stop, Store
from .cfg import reverse_postorder, successors

Live = frozenset[Field]


class Liveness:
    """`live_in` has, for each block, the locals that are live on entering it.

    Two arguments stand for code that is yet to be written. `defined` gives locals that will be assigned on entering
    a block, and `extra_successor` a further block whose live locals count as a block's own.
    """

    def __init__(
        self,
        blocks: Sequence[Block],
        locals: Iterable[Field],
        defined: Mapping[int, Live] | None = None,
        extra_successor: Mapping[int, int] | None = None,
    ) -> None:
        self.locals = frozenset(locals)
        self.live_in: list[Live] = [frozenset()] * len(blocks)
        order, changed = reverse_postorder(blocks)[::-1], True
        while changed:
            changed = False
            for number in order:
                live = self.transfer(blocks[number])[1] - (defined or {}).get(number, frozenset())
                if extra_successor and number in extra_successor:
                    live |= self.live_in[extra_successor[number]]
                if live != self.live_in[number]:
                    self.live_in[number], changed = live, True

    def _reads(self, exprs: Iterable[Expr | None]) -> Live:
        return self.locals.intersection(field for expr in exprs if expr for field in expr.reads)

    def transfer(self, block: Block) -> tuple[Block, Live]:
        """The transfer function: a block without its dead stores, and the locals live on entering it."""
        exit = block.exit
        if isinstance(exit, Stop):
            exit = self._transfer_stop(exit)
            # Dice and shuffles always have an outcome, so their `empty` edge is never taken.
            bound = {field for group in exit.groups if group.then == exit.empty for field, _ in group.binds}
            live = exit.live | self.live_in[exit.empty] - bound
        else:
            live = self._reads([exit.test] if isinstance(exit, Branch) else [])
            live = live.union(*(self.live_in[each] for each in successors(exit)))
        statements: list[Statement] = []
        for statement in reversed(block.statements):
            if isinstance(statement, Store):
                if statement.field in self.locals and statement.field not in live and not statement.value.faults:
                    continue
                overwritten = {statement.field} if len(statement.field.initial) == 1 else ()
                live = live.difference(overwritten) | self._reads([statement.index, statement.value])
            elif isinstance(statement, Emit):
                details = (each for d in statement.details for each in (d.value, d.seen_by, d.blind))
                live |= self._reads([statement.seen_by, *details])
            statements.append(statement)
        return Block(statements[::-1], exit), live

    def _transfer_stop(self, stop: Stop) -> Stop:
        live, groups = self._reads([stop.seat]), []
        for group in stop.groups:
            after = self.live_in[group.then]
            binds = tuple((field, value) for field, value in group.binds if field in after)
            used = [group.when, group.action, group.weight, *(each for _, each in (*group.levels, *binds))]
            live |= after.difference(field for field, _ in binds) | self._reads(used)
            live |= self._reads(score for scores in group.scores for score in scores)
            groups.append(replace(group, binds=binds))
        return replace(stop, groups=tuple(groups), live=live)
