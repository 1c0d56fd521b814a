"""Compiles the core's basic blocks. A kernel subclasses `GameKernel` to say what happens at stops, events and ends."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from math import inf
from threading import RLock
from typing import assert_never

from ..core.expressions import Fault
from ..core.program import Branch, CountStep, Emit, GameOver, Jump, NewTurn, Program, Stall, Stop, Store
from ..lowering.passes.cfg import back_edges
from .builder import FunctionBuilder, Variable
from .expressions import ExpressionCompiler
from .limits import STEPS_INDEX, TURNS_INDEX
from .memory import FieldMemory
from .values import Value
from .worklist import BlockWorklist

_RECURSION_LOCK = RLock()  # All threads share the recursion limit, and each must put back the one that it found.


class GameKernel(ABC):
    """Writes the blocks that `goto` and `resume` can reach, when `finish` is called.

    `limits` is the address of an array from `limits_of`. A subclass sets `turns` and `steps` before it jumps in, and
    its hooks `on_stop`, `on_end` and `on_fault` must end in a jump. `faults` and `stalls` list those that the code can
    report, for Python to look up by number. Only a `resumable` kernel can `resume`. A `per_seat` kernel has a copy of
    the blocks for each seat, specialised so that the current seat is a constant.
    """

    def __init__(
        self, builder: FunctionBuilder, program: Program, limits: Value, resumable: bool = False, per_seat: bool = False
    ) -> None:
        self.builder, self.program, self.limits, self.resumable = builder, program, limits, resumable
        self.cells = FieldMemory(builder, program)
        self.emit = ExpressionCompiler(self.cells, self._fault_label)
        self.turns, self.steps = Variable(builder), Variable(builder)
        self._faults: dict[Fault, int] = {}
        self._stalls: dict[Stall, int] = {}
        self.per_seat = per_seat and not resumable
        self._loop_headers = {0, *(header for _, header in back_edges(program.blocks))}
        self._started: set[tuple[int, int | None]] = set()
        self._worklist = BlockWorklist(self.cells)

    @property
    def faults(self) -> list[Fault]:
        return list(self._faults)

    @property
    def stalls(self) -> list[Stall]:
        return list(self._stalls)

    @abstractmethod
    def on_stop(self, number: int, stop: Stop) -> None:
        """Play has reached the stop that ends block `number`. It may have no legal action: see `LegalActions`."""

    @abstractmethod
    def on_end(self, stall: int | None) -> None:
        """The game is over, or was given up for one of `stalls`. It is called once for each case."""

    def on_fault(self, fault: int) -> None:
        """One of `faults` has happened. Unless overridden, the function returns `-1 - fault`."""
        self.builder.ret(-1 - fault)

    def on_store(self, store: Store) -> None:
        """Carry out a store. This hook must not end in a jump."""
        self.emit.store(store.field, store.index, store.value)

    def on_event(self, statement: Emit) -> None:  # noqa: B027
        """An event happens. This hook must not end in a jump. Details cost nothing unless it evaluates them."""

    def on_turn(self) -> None:  # noqa: B027
        """A turn has been counted. This hook must not end in a jump."""

    def goto(self, block: int) -> None:
        """Jump to the start of a block. Block 0 starts a game, after `cells.reset()`."""
        self.builder.jump(self.label(block))

    def label(self, block: int) -> str:
        """The label for the start of a block. It is valid only for a jump from the current line."""
        seat = self.cells.known_constant(self.program.seat) if self.per_seat else None
        if self.per_seat and seat is None:
            return self.shared_block(("any seat", block), lambda: self._dispatch_on_seat(block), block - 0.5)
        if block in self._loop_headers or (block, seat) in self._started:
            return self._seat_label(block, seat)
        return self._worklist.add_with_context((block, seat), block, lambda: self._write_block(block, seat))

    def resume(self, block: Value) -> None:
        """Jump to the stop of a block from `cells.unpack_from`, or to the end. The kernel must be `resumable`."""
        blocks = enumerate(self.program.blocks)
        labels = {n: self._stop_label(n, each.exit) for n, each in blocks if isinstance(each.exit, Stop)}
        self.builder.switch(block, {**labels, -1: self._end_label(None)})

    def shared_block(self, key: Hashable, write: Callable[[], None], order: float = inf) -> str:
        """The label of code that is written once for each key, however many places jump to it."""
        return self._worklist.add_context_free(key, order, write)

    def finish(self) -> None:
        """Write every block that has been jumped to."""
        with _RECURSION_LOCK:
            limit = sys.getrecursionlimit()
            sys.setrecursionlimit(10 * limit)  # An expression takes more frames here than it did to lower.
            try:
                self._worklist.run()
            finally:
                sys.setrecursionlimit(limit)

    def _seat_label(self, block: int, seat: int | None) -> str:
        return self.shared_block((block, seat), lambda: self._write_block(block, seat), block)

    def _dispatch_on_seat(self, block: int) -> None:
        labels = {seat: self._seat_label(block, seat) for seat in range(self.program.players)}
        self.builder.switch(self.cells.load(self.program.seat), labels)

    def _write_block(self, number: int, seat: int | None) -> None:
        self._started.add((number, seat))
        if seat is not None:
            self.cells.assume(self.program.seat, 0, self.builder.constant(seat))
        builder, emit, block = self.builder, self.emit, self.program.blocks[number]
        for statement in block.statements:
            match statement:
                case Store():
                    self.on_store(statement)
                case Emit():
                    self.on_event(statement)
                case CountStep(stall):
                    self._count_or_stall(self.steps, STEPS_INDEX, stall)
                case NewTurn(stall):
                    self._count_or_stall(self.turns, TURNS_INDEX, stall)
                    self.steps.set(0)
                    self.on_turn()
                case _:
                    assert_never(statement)
        match block.exit:
            case Jump(to):
                self.goto(to)
            case Branch(test, then, otherwise):
                truth = emit(test).as_bool()
                if truth.const is None:
                    builder.branch(truth, self.label(then), self.label(otherwise))
                else:
                    self.goto(then if truth.const else otherwise)
            case Stop() if self.resumable:
                builder.jump(self._stop_label(number, block.exit))
            case Stop():
                self.on_stop(number, block.exit)
            case GameOver():
                builder.jump(self._end_label(None))
            case Stall():
                builder.jump(self._end_label(block.exit))
            case _:
                assert_never(block.exit)

    def _count_or_stall(self, counter: Variable, limit: int, stall: Stall) -> None:
        most = self.builder.write(f"load atomic i64, {self.builder.address(self.limits, limit)} monotonic, align 8", 64)
        count = counter.get()
        self.builder.jump_if(~(count < most), self._end_label(stall), rare=True)
        counter.set(count + 1)

    def _stop_label(self, number: int, stop: Stop) -> str:
        return self.shared_block(("stop", number), lambda: self.on_stop(number, stop), number + 0.25)

    def _end_label(self, stall: Stall | None) -> str:
        number = None if stall is None else self._stalls.setdefault(stall, len(self._stalls))
        return self.shared_block(stall, lambda: self.on_end(number))

    def _fault_label(self, fault: Fault) -> str:
        number = self._faults.setdefault(fault, len(self._faults))
        return self.shared_block(fault, lambda: self.on_fault(number))
