"""The core's blocks as instructions. A kernel subclasses `Flow` to say what happens at stops, events and ends."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from math import inf
from threading import RLock
from typing import assert_never

import numpy as np
from numpy.typing import NDArray

from ..core.expressions import Fault
from ..core.program import STEP_LIMIT, Branch, Emit, Jump, NewTurn, Over, Program, Stall, Stop, Store, Tick
from ..lowering.passes.cfg import back_edges
from .builder import Code, Variable
from .expressions import Expressions
from .memory import Cells
from .values import Value
from .worklist import Agenda

_DEEPENED = RLock()  # All threads share the recursion limit, and each must put back the one that it found.


def limits_of(program: Program) -> NDArray[np.int64]:
    """The limits of turns and steps. Running code reads them afresh: fill them with 0 and every game stalls."""
    return np.array([program.turn_limit, STEP_LIMIT], np.int64)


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
        self._faults: dict[Fault, int] = {}
        self._stalls: dict[Stall, int] = {}
        self.by_seat = by_seat and not resumable
        self._loops = {0, *(header for _, header in back_edges(program.blocks))}
        self._begun: set[tuple[int, int | None]] = set()
        self._agenda = Agenda(self.cells)

    @property
    def faults(self) -> list[Fault]:
        return list(self._faults)

    @property
    def stalls(self) -> list[Stall]:
        return list(self._stalls)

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
        if self.by_seat and seat is None:
            return self.shared(("any seat", block), lambda: self._dispatch(block), block - 0.5)
        if block in self._loops or (block, seat) in self._begun:
            return self._seated(block, seat)
        return self._agenda.knowing((block, seat), block, lambda: self._block(block, seat))

    def resume(self, block: Value) -> None:
        """Jump to the stop of a block, or to the end, as `cells.read` gives it. The flow must be `resumable`."""
        blocks = enumerate(self.program.blocks)
        labels = {n: self._stop(n, each.exit) for n, each in blocks if isinstance(each.exit, Stop)}
        self.code.switch(block, {**labels, -1: self._end(None)})

    def shared(self, key: Hashable, write: Callable[[], None], order: float = inf) -> str:
        """The label of lines that are written once, however many places jump to them."""
        return self._agenda.afresh(key, order, write)

    def finish(self) -> None:
        """Write all that has been jumped to."""
        with _DEEPENED:
            limit = sys.getrecursionlimit()
            sys.setrecursionlimit(10 * limit)  # An expression takes more frames here than it did to lower.
            try:
                self._agenda.run()
            finally:
                sys.setrecursionlimit(limit)

    def _seated(self, block: int, seat: int | None) -> str:
        return self.shared((block, seat), lambda: self._block(block, seat), block)

    def _dispatch(self, block: int) -> None:
        labels = {seat: self._seated(block, seat) for seat in range(self.program.players)}
        self.code.switch(self.cells.load(self.program.seat), labels)

    def _block(self, number: int, seat: int | None) -> None:
        self._begun.add((number, seat))
        if seat is not None:
            self.cells.assume(self.program.seat, 0, self.code.constant(seat))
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
        return self.shared(("stop", number), lambda: self.at_stop(number, stop), number + 0.25)

    def _end(self, stall: Stall | None) -> str:
        number = None if stall is None else self._stalls.setdefault(stall, len(self._stalls))
        return self.shared(stall, lambda: self.at_end(number))

    def _faulted(self, fault: Fault) -> str:
        number = self._faults.setdefault(fault, len(self._faults))
        return self.shared(fault, lambda: self.at_fault(number))
