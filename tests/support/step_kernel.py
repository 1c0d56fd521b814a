"""A kernel that goes from one packed position to the next, one action at a time, so that tests can see each."""

from __future__ import annotations

import numpy as np

from rulesrun.interpreter.codegen.builder import Module, Variable
from rulesrun.interpreter.codegen.control_flow import GameKernel
from rulesrun.interpreter.codegen.jit import Target
from rulesrun.interpreter.codegen.legal_actions import LegalActions
from rulesrun.interpreter.codegen.limits import limits_of
from rulesrun.interpreter.codegen.values import POINTER
from rulesrun.interpreter.core.evaluator import FaultError
from rulesrun.interpreter.core.program import OVER, ActionGroup, Program, Stall, Stop

START, STAY = -2, -1


class StepKernel(GameKernel):
    """Writes `step(workspace, limits, position, clock, nth)`, which changes the position and the clock in place.

    It starts a game, stays, or takes the `nth` legal action. It returns the count of those at the stop reached, or
    0 at the end. The clock is the count of turns, that of steps, and one more than the number of a stall.
    """

    def __init__(self, module: Module, program: Program) -> None:
        builder = module.add_entry("step", POINTER, POINTER, POINTER, 64)
        limits, self.position, self.clock, nth = builder.parameters
        super().__init__(builder, program, limits, resumable=True)
        self.nth = Variable(builder, nth)
        self.turns.set(builder.load(self.clock, 0))
        self.steps.set(builder.load(self.clock, 1))
        with builder.if_then(nth.equals(START)):
            self.cells.reset()
            self.goto(0)
        self.resume(self.cells.unpack_from(self.position))
        self.finish()

    def on_stop(self, number: int, stop: Stop) -> None:
        builder, nth, legal = self.builder, self.nth.get(), LegalActions(self, stop, self._on_take)
        with builder.if_then(nth > STAY):
            legal.draw(lambda count: nth % count, weighted=False)
        count = legal.count()
        builder.jump_if(count.equals(0), self.label(stop.empty))
        self.cells.pack_into(self.position, number, stop.live)
        self._store_clock(0)
        builder.ret(count)

    def on_end(self, stall: int | None) -> None:
        self.cells.pack_into(self.position, OVER)
        self._store_clock(0 if stall is None else stall + 1)
        self.builder.ret(0)

    def _on_take(self, group: ActionGroup) -> None:
        self.nth.set(STAY)

    def _store_clock(self, stall: int) -> None:
        for place, value in enumerate([self.turns.get(), self.steps.get(), self.builder.constant(stall)]):
            self.builder.store(self.clock, place, value)


class Stepper:
    """One game at a time in machine code, driven from Python. A fault in the rules is raised as `Faulted`."""

    def __init__(self, program: Program, target: Target | None = None) -> None:
        module = Module(target)
        self._kernel = StepKernel(module, program)
        self._compiled = module.compile()
        self._packed = np.zeros(self._kernel.cells.packing.size, np.uint8)
        self._clock = np.zeros(3, np.int64)
        self._arguments = self._compiled.new_workspace(), limits_of(program), self._packed, self._clock

    def start(self) -> int:
        """Begin a game, and give the count of actions at its first stop."""
        self._clock.fill(0)
        return self.take(START)

    def resume(self, position: tuple[int, ...]) -> int:
        """Stand at a position with no turns counted, and give its count of actions."""
        self._clock.fill(0)
        self._packed[:] = np.frombuffer(self._kernel.cells.packing.pack(position), np.uint8)
        return self.take(STAY)

    def take(self, nth: int) -> int:
        """Take an action by its place among them, and give the count of actions at the next stop."""
        result = self._compiled.call("step", *self._arguments, nth)
        if result < 0:
            raise FaultError(self._kernel.faults[-1 - result])
        return result

    @property
    def position(self) -> tuple[int, ...]:
        return self._kernel.cells.packing.unpack(self._packed.tobytes())

    @property
    def turns(self) -> int:
        return int(self._clock[0])

    @property
    def stall(self) -> Stall | None:
        return self._kernel.stalls[self._clock[2] - 1] if self._clock[2] else None
