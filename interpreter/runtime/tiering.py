"""Tiered execution: a game's states are stepped by the reference machine at first, and by machine code once that pays.

The switch comes when the reference machine has used about as much time as compiling will, so no game takes much more
than twice as long as it would with the better choice. Both give the same states and events, so the switch never shows.
"""

from __future__ import annotations

from time import process_time
from typing import Protocol

from . import hooks
from .machine import LoggedEvent, Machine, MachineState
from .random_streams import RandomStreams

COMPILE_AFTER_SECONDS = 0.3


class Stepper(Protocol):
    """A quicker way to do what the machine does. None leaves the work to the machine, as at a fault."""

    def step(self, state: MachineState, index: int) -> tuple[MachineState, bytes] | None: ...
    def pack(self, state: MachineState) -> MachineState | None: ...
    def preferred_indices(self, state: MachineState, strategy: int) -> list[int] | None: ...


class TieredMachine:
    """Steps states without changing them. A fault in the rules is raised as `FaultError`, by the reference machine."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.stepper: Stepper | None = None
        self._seconds = 0.0
        self._start: tuple[MachineState, tuple[LoggedEvent, ...]] | None = None

    def compile(self) -> None:
        """Switch to machine code now."""
        self.stepper, self._start = self.stepper or hooks.compile_stepper(self.machine), None

    def start(self, log: list[LoggedEvent]) -> tuple[MachineState, tuple[LoggedEvent, ...]]:
        """The first stop, and the events on the way, which are the same in every game. `log` has those at a fault."""
        if (start := self._start) is None:
            state = self.machine.start(log)
            packed = self.stepper.pack(state) if self.stepper and not state.stall else None
            start = self._start = packed or state, tuple(log)
        return start

    def interpret(self, state: MachineState, index: int, log: list[LoggedEvent] | None) -> MachineState:
        """The state after the legal action at this index, by the reference machine."""
        began = process_time()
        new = MachineState(list(state.cells), state.turns, state.steps, state.tried, log)
        self.machine.apply(new, state.legal_actions[index])
        self._charge(began)
        return new

    def sample_action(self, state: MachineState, streams: RandomStreams, strategy: int | None) -> int:
        """What chance gives at this stop, or what a bot with this strategy picks."""
        machine = self.machine
        if strategy is None or machine.stops[state.block].source is not None:
            return machine.sample_action(state, streams).action
        if self.stepper and (kept := self.stepper.preferred_indices(state, strategy)):
            narrowed = MachineState(state.cells, legal_actions=[state.legal_actions[index] for index in kept])
            return machine.sample_action(narrowed, streams).action
        began = process_time()
        scratch = MachineState(list(state.cells), tried=state.tried, legal_actions=state.legal_actions)
        action = machine.sample_action(scratch, streams, strategy).action
        self._charge(began)
        return action

    def _charge(self, began: float) -> None:
        self._seconds += process_time() - began
        if self._seconds > COMPILE_AFTER_SECONDS:
            self.compile()
