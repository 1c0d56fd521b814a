"""Steps one game at a time in machine code, for the states behind `run`, `play`, examples, the API and the adapters."""

from __future__ import annotations

import ctypes
import struct
import threading
from array import array
from collections.abc import Callable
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
_MAX_READER_WORDS = 1 << 20  # Of the records whose readers are kept, counting one record of each shape.
_NOTHING_TRIED: frozenset[int] = frozenset()
_Reader = Callable[[Any], tuple[Any, ...]]
_new = object.__new__


class PackedState(MachineState):
    """A machine state that is kept as a step record. Its cells and legal actions are unpacked when first read."""

    __slots__ = ("_cells", "_legal_actions", "action_numbers", "block", "record", "seat", "stepper")
    _cells: list[int] | None
    _legal_actions: list[LegalAction] | None
    action_numbers: list[int]
    block: int
    record: bytes
    seat: int  # Who decides, from 1; or else 0.
    stepper: NativeStepper

    def decider(self, machine: Machine) -> int | None:
        return self.seat or None

    @property
    def cells(self) -> list[int]:  # type: ignore[override]
        if self._cells is None:
            self._cells = self.stepper.cells_of(self.record)
        return self._cells

    @property
    def legal_actions(self) -> list[LegalAction]:  # type: ignore[override]
        if self._legal_actions is None:
            self._legal_actions = self.stepper.legal_actions_of(self.record)
        return self._legal_actions


class _ThreadMemory(threading.local):
    """A thread's own workspace, its output buffer, and the words that that holds."""

    def __init__(self, workspace_bytes: int, capacity: int = 0) -> None:
        self.parts = ctypes.create_string_buffer(workspace_bytes + 8), (ctypes.c_int64 * capacity)(), capacity

    def grow(self) -> bool:
        """Enlarge the output buffer, unless it has reached its limit."""
        workspace, _, capacity = self.parts
        if capacity < _MAX_CAPACITY:
            self.parts = workspace, (ctypes.c_int64 * (4 * capacity))(), 4 * capacity
        return capacity < _MAX_CAPACITY


class NativeStepper:
    """Does what `Machine.apply` and `Machine.preferred_actions` do. It gives None where they would raise a fault."""

    def __init__(self, machine: Machine, target: Target | None = None) -> None:
        self._machine, self._target, program = machine, target, machine.program
        module = Module(target)
        self._stalls: list[Stall | None] = [None, *StepKernel(module, program).stalls]
        self._compiled, self._limits = module.compile(is_hot=False), limits_of(program).tobytes()
        self._step = self._compiled.function("step")  # Declaring the parameters would double the cost of a call.
        self._packing, self._row_words = PackedLayout(program), stepping.row_words(program)
        self._log_start = _HEADER.size + self._packing.size
        self._groups = [group for block in machine.stops for group in machine.groups_at(block)]
        self._memory = _ThreadMemory(module.workspace_size, _FIRST_CAPACITY + self._log_start // 8)
        self._readers: dict[int, tuple[_Reader, _Reader]] = {}
        self._reader_words = 0
        self._scorers: dict[int, _Scorer] = {}

    def step(self, state: MachineState, index: int) -> tuple[PackedState, bytes] | None:
        """The state after the legal action at this index, and the packed events on the way.

        Python's own work here is most of a small game's step, so this calls as little as it can.
        """
        old = state if type(state) is PackedState else self.pack(state)
        if old is None:
            return None
        workspace, output, capacity = self._memory.parts
        shape = self._step(workspace, self._limits, old.record, index, output, capacity)
        if shape <= 0:
            return self.step(old, index) if shape == NO_ROOM and self._memory.grow() else None
        read_whole, read_parts = self._readers.get(shape) or self._make_readers(shape)
        new = _new(PackedState)
        (new.record,) = read_whole(output)
        new.block, new.seat, new.turns, new.steps, stall, log, *new.action_numbers = read_parts(output)
        new.stepper, new.stall = self, self._stalls[stall]
        new.log = new._cells = new._legal_actions = None
        if new.turns != old.turns:
            new.tried = _NOTHING_TRIED
        else:
            new.tried = old.tried | {old.action_numbers[index]} if old.seat else old.tried
        return new, log

    def preferred_indices(self, state: MachineState, strategy: int) -> list[int] | None:
        """The indices of the legal actions that a strategy likes best."""
        packed = state if isinstance(state, PackedState) else self.pack(state)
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

    def pack(self, state: MachineState) -> PackedState | None:
        """The same state, with its legal actions listed by machine code."""
        bare = _new(PackedState)
        header = _HEADER.pack(state.block, 0, state.turns, state.steps, 0, 0)
        bare.record = header + self._packing.pack(self._machine.state_vector(state))
        bare.seat, bare.turns, bare.tried = 0, state.turns, state.tried
        listed = self.step(bare, RELIST)
        return listed[0] if listed else None

    def _make_readers(self, shape: int) -> tuple[_Reader, _Reader]:
        """For a record of one shape: a reader of its bytes, and one of its header, events and action numbers."""
        rows_start, length = divmod(shape, 1 << stepping.SHAPE_SHIFT)
        rows = f"q{8 * self._row_words - 8}x" * ((length - rows_start) // self._row_words)
        parts = f"={stepping.ROWS_START}q8x{self._packing.size}x{8 * rows_start - self._log_start}s{rows}"
        readers = struct.Struct(f"{8 * length}s").unpack_from, struct.Struct(parts).unpack_from
        self._reader_words += length - rows_start + HEADER_WORDS
        if self._reader_words > _MAX_READER_WORDS:
            self._readers, self._reader_words = {}, 0
        self._readers[shape] = readers
        return readers


class _Scorer:
    """One strategy's scores in machine code."""

    def __init__(self, program: Program, strategy: int, target: Target | None) -> None:
        module = Module(target)
        ScoreKernel(module, program, strategy)
        self._compiled, self._memory = module.compile(is_hot=False), _ThreadMemory(module.workspace_size)
        word = ctypes.c_int64
        self._score = self._compiled.function("score", ctypes.c_char_p, ctypes.c_char_p, word, word, word, word)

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
