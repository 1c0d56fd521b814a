"""Steps one game at a time in machine code, for the states behind `run`, `play`, examples, the API and the adapters."""

from __future__ import annotations

import ctypes
import struct
import threading
from array import array
from typing import Any

from ..core.program import Program, Stall
from ..runtime.machine import LegalAction, Machine, MachineState
from .builder import Module
from .jit import Target
from .kernels import stepping
from .kernels.stepping import GROUP, HEADER_WORDS, MEMBERS, NO_ROOM, RELIST, WEIGHT, ScoreKernel, StepKernel
from .limits import limits_of
from .memory import PackedLayout

_HEADER = struct.Struct(f"{HEADER_WORDS}q")
_FIRST_CAPACITY, _MAX_CAPACITY = 1 << 12, 1 << 25  # In words.
_NOTHING_TRIED: frozenset[int] = frozenset()


class PackedState(MachineState):
    """A machine state that is kept as a step record. Its cells and legal actions are unpacked when first read."""

    __slots__ = ("action_numbers", "block", "record", "seat", "stepper")
    action_numbers: list[int]
    block: int
    record: bytes
    seat: int  # Who decides, from 1; or else 0.
    stepper: NativeStepper

    def decider(self, machine: Machine) -> int | None:
        return self.seat or None

    def __getattr__(self, name: str) -> Any:
        if name == "cells":
            self.cells = self.stepper.cells_of(self.record)
            return self.cells
        if name == "legal_actions":
            self.legal_actions = self.stepper.legal_actions_of(self.record)
            return self.legal_actions
        raise AttributeError(name)


class _ThreadMemory(threading.local):
    """A thread's own workspace and output buffer, with their addresses."""

    def __init__(self, workspace_bytes: int) -> None:
        self._workspace = ctypes.create_string_buffer(workspace_bytes + 8)
        self.resize(_FIRST_CAPACITY)

    def resize(self, capacity: int) -> None:
        output = (ctypes.c_int64 * capacity)()
        self.parts = ctypes.addressof(self._workspace), ctypes.addressof(output), capacity, memoryview(output).cast("B")


class NativeStepper:
    """Does what `Machine.apply` and `Machine.preferred_actions` do. It gives None where they would raise a fault."""

    def __init__(self, machine: Machine, target: Target | None = None) -> None:
        self._machine, self._target, program = machine, target, machine.program
        module = Module(target)
        self._stalls: list[Stall | None] = [None, *StepKernel(module, program).stalls]
        self._compiled, self._limits = module.compile(), limits_of(program)
        self._limits_address = self._limits.ctypes.data
        word = ctypes.c_int64
        self._step = self._compiled.function("step", word, word, ctypes.c_char_p, word, word, word)
        self._packing, self._row_words = PackedLayout(program), stepping.row_words(program)
        self._log_start = _HEADER.size + self._packing.size
        self._groups = [group for block in machine.stops for group in machine.groups_at(block)]
        self._memory = _ThreadMemory(module.workspace_size)
        self._scorers: dict[int, _Scorer] = {}

    def step(self, state: MachineState, index: int) -> tuple[MachineState, bytes] | None:
        """The state after the legal action at this index, and the packed events on the way."""
        packed = state if isinstance(state, PackedState) else self._pack(state)
        if packed is None or (new := self._run(packed.record, index)) is None:
            return None
        if new.turns == packed.turns:
            new.tried = packed.tried | {packed.action_numbers[index]} if packed.seat else packed.tried
        record = new.record
        return new, record[self._log_start : len(record) - 8 * self._row_words * len(new.action_numbers)]

    def preferred_indices(self, state: MachineState, strategy: int) -> list[int] | None:
        """The indices of the legal actions that a strategy likes best."""
        packed = state if isinstance(state, PackedState) else self._pack(state)
        if packed is None:
            return None
        if strategy not in self._scorers:
            self._scorers[strategy] = _Scorer(self._machine.program, strategy, self._target)
        ranks = len(self._machine.stops[packed.block].groups[0].scores[strategy])
        return self._scorers[strategy].narrow(packed, ranks)

    def cells_of(self, record: bytes) -> list[int]:
        return self._machine.working_cells(self._packing.unpack(record[_HEADER.size : self._log_start]))

    def legal_actions_of(self, record: bytes) -> list[LegalAction]:
        words, legal = memoryview(record).cast("q").tolist(), []
        for row in range(words[stepping.ROWS_START], len(words), self._row_words):
            group = self._groups[words[row + GROUP]]
            bound = tuple(words[row + MEMBERS : row + MEMBERS + len(group.places)])
            legal.append(LegalAction(words[row], words[row + WEIGHT], group, bound))
        return legal

    def _pack(self, state: MachineState) -> PackedState | None:
        header = _HEADER.pack(state.block, 0, state.turns, state.steps, 0, 0)
        packed = self._run(header + self._packing.pack(self._machine.state_vector(state)), RELIST)
        if packed:
            packed.tried = state.tried
        return packed

    def _run(self, record: bytes, index: int) -> PackedState | None:
        workspace, output, capacity, view = self._memory.parts
        has_room = 8 * capacity > self._log_start
        length = self._step(workspace, self._limits_address, record, index, output, capacity) if has_room else NO_ROOM
        if length <= 0:
            if length != NO_ROOM or capacity >= _MAX_CAPACITY:
                return None
            self._memory.resize(4 * capacity)
            return self._run(record, index)
        new = PackedState.__new__(PackedState)
        new.record = record = view[: 8 * length].tobytes()
        new.block, new.seat, new.turns, new.steps, stall, rows_start = _HEADER.unpack_from(record)
        new.action_numbers = memoryview(record).cast("q")[rows_start :: self._row_words].tolist()
        new.stepper, new.stall, new.tried, new.log = self, self._stalls[stall], _NOTHING_TRIED, None
        return new


class _Scorer:
    """One strategy's scores in machine code."""

    def __init__(self, program: Program, strategy: int, target: Target | None) -> None:
        module = Module(target)
        ScoreKernel(module, program, strategy)
        self._compiled, self._memory = module.compile(), _ThreadMemory(module.workspace_size)
        word = ctypes.c_int64
        self._score = self._compiled.function("score", word, ctypes.c_char_p, word, word, word, word)

    def narrow(self, state: PackedState, ranks: int) -> list[int] | None:
        kept, numbers = list(range(len(state.action_numbers))), state.action_numbers
        for rank in range(ranks):
            indices, scores = array("q", kept), array("q", [numbers[index] not in state.tried for index in kept])
            arguments = rank, indices.buffer_info()[0], len(kept), scores.buffer_info()[0]
            if self._score(self._memory.parts[0], state.record, *arguments) == stepping.FAULTED:
                return None
            best = max(scores)
            kept = [index for index, score in zip(kept, scores, strict=True) if score == best]
        return kept
