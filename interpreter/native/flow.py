"""The core's blocks as instructions. A kernel subclasses `Flow` to say what happens at stops, events and ends."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable
from typing import assert_never

import numpy as np
from numpy.typing import NDArray

from ..core.expressions import Expr, Fault
from ..core.program import STEP_LIMIT, Branch, Emit, Exit, Jump, NewTurn, Over, Program, Stall, Stop, Store, Tick
from .code import Code, Variable
from .expressions import Expressions
from .memory import Cells
from .values import Value

SEATED_SIZE = 2500


def limits_of(program: Program) -> NDArray[np.int64]:
    """The limits of turns and steps. Running code reads them afresh: fill them with 0 and every game stalls."""
    return np.array([program.turn_limit, STEP_LIMIT], np.int64)


def successors(leave: Exit) -> list[int]:
    """The blocks that can come next."""
    match leave:
        case Jump(to):
            return [to]
        case Branch(_, then, otherwise):
            return [then, otherwise]
        case Stop():
            return [*(group.then for group in leave.groups), leave.empty]
        case _:
            return []


def is_small(program: Program) -> bool:
    """Whether a copy of the blocks for each seat would still be quick to compile."""
    return size_of(program) * program.players <= SEATED_SIZE or program.players == 1


def size_of(program: Program) -> int:
    """About how many nodes the blocks have."""
    exprs: list[Expr] = []
    for block in program.blocks:
        exprs += [part for each in block.statements if isinstance(each, Store) for part in (each.index, each.value)]
        if isinstance(block.exit, Branch):
            exprs.append(block.exit.test)
        elif isinstance(block.exit, Stop):
            exprs += [part for group in block.exit.groups for _, part in (*group.levels, *group.binds)]
    return sum(expr.size for expr in exprs)


class Flow(ABC):
    """Writes the blocks that `goto` and `resume` lead to, when `finish` is called. Every hook ends in a jump.

    `limits` is the address of `limits_of`. The kernel sets `turns` and `steps` before it jumps in. `faults` and
    `stalls` list those met, for Python to look up by number. Only a `resumable` flow can `resume`. One that is
    `by_seat` has a copy of the blocks for each seat, in which whose turn it is is a constant.
    """

    def __init__(
        self, code: Code, program: Program, limits: Value, resumable: bool = False, by_seat: bool = False
    ) -> None:
        self.code, self.program, self.limits, self.resumable = code, program, limits, resumable
        self.cells = Cells(code, program)
        self.emit = Expressions(self.cells, self._faulted)
        self.turns, self.steps = Variable(code), Variable(code)
        self.faults: list[Fault] = []
        self.stalls: list[Stall] = []
        self._entries = Counter([0, *(to for block in program.blocks for to in successors(block.exit))])
        self.by_seat = by_seat and not resumable
        self._inlined: set[tuple[int, int | None]] = set()
        self._labels: dict[Hashable, str] = {}
        self._waiting: list[Callable[[], None]] = []

    @abstractmethod
    def at_stop(self, number: int, stop: Stop) -> None:
        """Play has reached the stop that ends a block. It may have no option. See `options.Options`."""

    @abstractmethod
    def at_end(self, stall: int | None) -> None:
        """The game is over, or was given up for one of `stalls`. Written once for each."""

    def at_fault(self, fault: int) -> None:
        """One of `faults` has happened. Unless overridden, the function returns -1 less its number."""
        self.code.give(-1 - fault)

    def at_event(self, emit: Emit) -> None:  # noqa: B027
        """An event happens; this hook and the next do not jump. Its details cost nothing unless evaluated."""

    def at_turn(self) -> None:  # noqa: B027
        """A turn has been counted."""

    def goto(self, block: int) -> None:
        """Jump to the start of a block. Block 0 starts a game, after `cells.reset()`."""
        self.code.jump(self.label(block))

    def label(self, block: int) -> str:
        """Where to jump, from the current line, for the start of a block."""
        seat = self.cells.known(self.program.seat) if self.by_seat else None
        if self._entries[block] == 1 and (block, seat) not in self._inlined:
            self._inlined.add((block, seat))
            return self._later(lambda: self._block(block), alone=True)
        if self.by_seat and seat is None:
            return self.shared(("any seat", block), lambda: self._dispatch(block))
        return self._seated(block, seat)

    def join(self, stop: Stop) -> None:
        """Say that a stop will be left in several ways, so that what follows it is written only once."""
        self._entries.update(successors(stop))

    def resume(self, block: Value) -> None:
        """Jump to the stop of a block, or to the end, as `cells.read` gives it. The flow must be `resumable`."""
        blocks = enumerate(self.program.blocks)
        labels = {n: self._stop(n, each.exit) for n, each in blocks if isinstance(each.exit, Stop)}
        self.code.switch(block, {**labels, -1: self._end(None)})

    def shared(self, key: Hashable, write: Callable[[], None]) -> str:
        """The label of lines that are written once, however many places jump to them."""
        if key not in self._labels:
            self._labels[key] = self._later(write, alone=False)
        return self._labels[key]

    def finish(self) -> None:
        """Write all that has been jumped to."""
        while self._waiting:
            self._waiting.pop()()

    def _seated(self, block: int, seat: int | None) -> str:
        def write() -> None:
            if seat is not None:
                self.cells.assume(self.program.seat, 0, self.code.constant(seat))
            self._block(block)

        return self.shared((block, seat), write)

    def _dispatch(self, block: int) -> None:
        labels = {seat: self._seated(block, seat) for seat in range(self.program.players)}
        self.code.switch(self.cells.load(self.program.seat), labels)

    def _later(self, write: Callable[[], None], alone: bool) -> str:
        """Lines that only the current one jumps to can rely on all that is known here."""
        label, facts, versions = self.code.name(), self.code.facts.copy() if alone else {}, self.cells.versions.copy()

        def run() -> None:
            self.code.place(label)
            self.code.facts, self.cells.versions, self.emit.bound = facts, versions, {}
            write()

        self._waiting.append(run)
        return label

    def _block(self, number: int) -> None:
        code, emit, block = self.code, self.emit, self.program.blocks[number]
        for statement in block.statements:
            match statement:
                case Store(field, index, value):
                    self.cells.store(field, emit.number(index), emit(value))
                case Emit():
                    self.at_event(statement)
                case Tick(stall):
                    self._count(self.steps, 1, stall)
                case NewTurn(stall):
                    self._count(self.turns, 0, stall)
                    self.steps.set(0)
                    self.at_turn()
                case _:
                    assert_never(statement)
        match block.exit:
            case Jump(to):
                self.goto(to)
            case Branch(test, then, otherwise):
                truth = emit(test).truth()
                if truth.const is None:
                    code.branch(truth, self.label(then), self.label(otherwise))
                else:
                    self.goto(then if truth.const else otherwise)
            case Stop() if self.resumable:
                code.jump(self._stop(number, block.exit))
            case Stop():
                self.at_stop(number, block.exit)
            case Over():
                code.jump(self._end(None))
            case Stall():
                code.jump(self._end(block.exit))
            case _:
                assert_never(block.exit)

    def _count(self, counter: Variable, limit: int, stall: Stall) -> None:
        most = self.code.write(f"load atomic i64, {self.code.address(self.limits, limit)} monotonic, align 8", 64)
        count = counter.get()
        self.code.leave_if(~(count < most), self._end(stall), rare=True)
        counter.set(count + 1)

    def _stop(self, number: int, stop: Stop) -> str:
        return self.shared(("stop", number), lambda: self.at_stop(number, stop))

    def _end(self, stall: Stall | None) -> str:
        if stall is not None and stall not in self._labels:
            self.stalls.append(stall)
        number = None if stall is None else self.stalls.index(stall)
        return self.shared(stall, lambda: self.at_end(number))

    def _faulted(self, fault: Fault) -> str:
        number = len(self.faults)
        if fault not in self._labels:
            self.faults.append(fault)
        return self.shared(fault, lambda: self.at_fault(number))
