"""Finds which locals matter where, drops the work that nothing needs, and straightens out the blocks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from ..core.expressions import Expr, Field
from ..core.program import Block, Branch, Emit, Exit, Jump, Statement, Stop, Store

Live = frozenset[Field]


def successors(exit: Exit) -> list[int]:
    match exit:
        case Jump():
            return [exit.to]
        case Branch():
            return [exit.then, exit.otherwise]
        case Stop():
            return [*(group.then for group in exit.groups), exit.empty]
    return []


def reachable(blocks: list[Block]) -> list[int]:
    """The blocks that play can come to, each before those that follow from it where there is no loop."""
    order, seen, path = [], {0}, [(0, successors(blocks[0].exit))]
    while path:
        waiting = path[-1][1]
        if not waiting:
            order.append(path.pop()[0])
        elif (onward := waiting.pop()) not in seen:
            seen.add(onward)
            path.append((onward, successors(blocks[onward].exit)))
    return order[::-1]


class Liveness:
    """For each block, the locals whose values on entering it can still make a difference.

    `kept` gives blocks on entering which some locals are set in a way not yet written, and `also` further blocks
    whose needs count as a block's own.
    """

    def __init__(
        self,
        blocks: list[Block],
        locals: Iterable[Field],
        kept: Mapping[int, Live] | None = None,
        also: Mapping[int, int] | None = None,
    ) -> None:
        self.blocks, self.locals = blocks, frozenset(locals)
        self.entering: list[Live] = [frozenset()] * len(blocks)
        order, changed = reachable(blocks)[::-1], True
        while changed:
            changed = False
            for number in order:
                live = self._sweep(blocks[number])[1] - (kept or {}).get(number, frozenset())
                if also and number in also:
                    live |= self.entering[also[number]]
                if live != self.entering[number]:
                    self.entering[number], changed = live, True

    def pruned(self) -> list[Block]:
        """The blocks without the stores that nothing reads, and with each stop told what it needs."""
        return [self._sweep(block)[0] for block in self.blocks]

    def _reads(self, exprs: Iterable[Expr | None]) -> Live:
        return self.locals.intersection(field for expr in exprs if expr for field in expr.reads)

    def _sweep(self, block: Block) -> tuple[Block, Live]:
        exit = block.exit
        if isinstance(exit, Stop):
            exit = self._stop(exit)
            # Dice and shuffles always have an option, and name no other way on.
            bound = {field for group in exit.groups if group.then == exit.empty for field, _ in group.binds}
            live = exit.live | self.entering[exit.empty] - bound
        else:
            live = self._reads([exit.test] if isinstance(exit, Branch) else [])
            live = live.union(*(self.entering[each] for each in successors(exit)))
        statements: list[Statement] = []
        for statement in reversed(block.statements):
            if isinstance(statement, Store):
                if statement.field in self.locals and statement.field not in live and not statement.value.faults:
                    continue
                live = live - {statement.field} | self._reads([statement.index, statement.value])
            elif isinstance(statement, Emit):
                details = (each for d in statement.details for each in (d.value, d.seen_by, d.blind))
                live |= self._reads([statement.seen_by, *details])
            statements.append(statement)
        return Block(statements[::-1], exit), live

    def _stop(self, stop: Stop) -> Stop:
        live, groups = self._reads([stop.seat]), []
        for group in stop.groups:
            after = self.entering[group.then]
            binds = tuple((field, value) for field, value in group.binds if field in after)
            used = [group.when, group.action, group.weight, *(each for _, each in (*group.levels, *binds))]
            live |= after.difference(field for field, _ in binds) | self._reads(used)
            live |= self._reads(score for scores in group.scores for score in scores)
            groups.append(replace(group, binds=binds))
        return replace(stop, groups=tuple(groups), live=live)


def straightened(blocks: list[Block]) -> list[Block]:
    """The same program without unreachable blocks, empty blocks, or jumps to a block that nothing else leads to."""

    def onward(number: int) -> int:
        seen = set()
        while not blocks[number].statements and isinstance(exit := blocks[number].exit, Jump) and number not in seen:
            seen.add(number)
            number = exit.to
        return number

    blocks = [Block(list(block.statements), _redirect(block.exit, onward)) for block in blocks]
    order = reachable(blocks)
    entries = Counter([0, *(each for number in order for each in successors(blocks[number].exit))])
    for number in order:
        block = blocks[number]
        while isinstance(block.exit, Jump) and entries[block.exit.to] == 1 and block.exit.to != number:
            following = blocks[block.exit.to]
            entries[block.exit.to] = 0
            block.statements += following.statements
            block.exit = following.exit
    numbers = {old: new for new, old in enumerate(reachable(blocks))}
    return [Block(blocks[old].statements, _redirect(blocks[old].exit, numbers.__getitem__)) for old in numbers]


def _redirect(exit: Exit, to: Callable[[int], int]) -> Exit:
    match exit:
        case Jump():
            return Jump(to(exit.to))
        case Branch():
            then, otherwise = to(exit.then), to(exit.otherwise)
            return Jump(then) if then == otherwise and not exit.test.faults else Branch(exit.test, then, otherwise)
        case Stop():
            groups = tuple(replace(group, then=to(group.then)) for group in exit.groups)
            return replace(exit, groups=groups, empty=to(exit.empty))
    return exit
