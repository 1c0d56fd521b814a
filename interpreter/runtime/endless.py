"""Proves that a game can no longer end, by a bounded search of the positions that it can still reach."""

from __future__ import annotations

from ..core.evaluator import FaultError
from .machine import LoggedEvent, Machine, MachineState

MAX_MOVES = 3000
_MAX_TURNS_IN_A_MOVE = 1000


class _Cycle(Exception):
    pass


class _CycleDetector(list[LoggedEvent]):
    """A log that keeps nothing, and raises when two turns of one move begin alike: no stop will ever come."""

    def __init__(self, machine: Machine, state: MachineState) -> None:
        self._machine, self._state = machine, state
        self._seen: set[tuple[int, ...]] = set()

    def append(self, logged: LoggedEvent) -> None:
        if self._machine.program.events[logged.event].kind == "turn":
            if (position := self._machine.state_vector(self._state)) in self._seen:
                raise _Cycle
            self._seen.add(position)


def can_never_end(machine: Machine, position: tuple[int, ...], first_action: int | None = None) -> bool:
    """Whether no choices and no luck lead from a position to an end or a fault. False if too many would need trying."""
    pending, seen, moves = [position], set[tuple[int, ...]](), 0
    while pending:
        here = machine.resume(pending.pop())
        options = [each for each in here.legal_actions if first_action in (None, each.action)]
        first_action, moves = None, moves + len(options)
        if moves > MAX_MOVES:
            return False
        for legal in options:
            state = MachineState(list(here.cells), turns=machine.program.turn_limit - _MAX_TURNS_IN_A_MOVE)
            state.log = _CycleDetector(machine, state)
            try:
                machine.apply(state, legal)
            except _Cycle:
                continue
            except FaultError:
                return False
            if not state.legal_actions:
                return False
            if (after := machine.state_vector(state)) not in seen:
                seen.add(after)
                pending.append(after)
    return True
