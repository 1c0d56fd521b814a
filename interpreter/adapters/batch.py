"""Many games at once for reinforcement learning: numpy arrays go in and out, and machine code does the rest."""

from __future__ import annotations

import ctypes
import operator
import secrets
import threading
from dataclasses import dataclass
from reprlib import repr as brief
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..codegen.builder import Module
from ..codegen.cost_model import can_specialise_per_seat
from ..codegen.kernels import batch_stepping as kernel
from ..codegen.limits import limits_of
from ..codegen.rng import source_keys
from ..runtime.game import Game
from .action_numbers import ActionNumbers
from .native_observations import NativeObserver
from .observations import ObservationEncoder
from .planes import Planes

_FIRST_ROWS = 16  # Legal actions a game, until more are needed.
_pointer: Any = (ctypes.c_ubyte * 0).from_buffer  # To an array's data, several times quicker than `array.ctypes`.


@dataclass(slots=True, eq=False)
class BatchStep:
    """Every array is new, and has a row for each game.

    `rewards`, `terminated` and `truncated` tell of the step just taken. The rest are for the decision that now waits,
    which is in a new game if the old one ended. Seats count from 1, and `rewards` are in seat order.
    """

    observation: NDArray[np.float32]
    action_mask: NDArray[np.bool_]
    seat: NDArray[np.int64]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


class Batch:
    """Made by `rulesrun.to_batch`. Row i plays the games numbered i + 1, i + 1 + size, … of the seed."""

    def __init__(self, game: Game, size: int, seed: int | None, planes: bool, compact: bool) -> None:
        self.game, self.size = game, _whole_number("size", size)
        if self.size < 1:
            raise ValueError(f"a batch has at least 1 game, not {size}")
        self.seed = secrets.randbits(62) if seed is None else _whole_number("seed", seed)
        encoder = ObservationEncoder(game)
        laid_out = Planes(encoder) if planes else None
        self.observation_parts = (laid_out or encoder).parts
        self.observation_shape: tuple[int, ...] = (laid_out or encoder).low.shape
        numbers = ActionNumbers(game, compact)
        self._numbers = numbers.table

        def write(per_seat: bool) -> kernel.BatchKernel:
            observer, count = NativeObserver(encoder, laid_out), numbers.count if compact else None
            return kernel.BatchKernel(Module(), game.program, observer, count, per_seat)

        written = write(per_seat=False)
        if can_specialise_per_seat(game.program, len(written.builder.lines)):
            written = write(per_seat=True)
        self.action_count, self._faults = written.mask_size, written.faults
        self._header_words, self._row_words = written.rows_start, -(-written.row_bytes // 8)
        self._compiled, self._lock = written.builder.module.compile(), threading.Lock()
        self._function = self._compiled.function("step")  # Declaring the parameters would double the cost of a call.
        self._workspace, self._limits = self._compiled.new_workspace(), limits_of(game.program)
        self._settings = np.zeros(kernel.SETTINGS_WORDS, np.int64)
        self._settings[[kernel.SIZE, kernel.LIMITS]] = self.size, self._limits.ctypes.data
        self._settings[kernel.NUMBERS] = 0 if self._numbers is None else self._numbers.ctypes.data
        self._fixed_arguments = _pointer(self._workspace), _pointer(self._settings)
        self._shapes = [(self.size, *each) for each in (self.observation_shape, [self.action_count], [game.players])]
        self._is_started = False

    def reset(self, seed: int | None = None) -> BatchStep:
        """Start a game in every row: with a seed its first games, and otherwise the next ones."""
        with self._lock:
            if seed is not None or not self._is_started:
                self.seed = self.seed if seed is None else _whole_number("seed", seed)
                self._is_started = False
                self._rewind()
            step = self._run(None)
            self._is_started = True
            return step

    def step(self, actions: ArrayLike) -> BatchStep:
        """Take one action in each game. If any is illegal, raise ValueError and change nothing."""
        numbers = np.asarray(actions)
        if numbers.dtype.kind not in "iu":
            raise TypeError(f"actions are whole numbers, not {brief(actions)}")
        if numbers.shape != (self.size,):
            raise ValueError(f"this takes one action for each game, in the shape ({self.size},), not {numbers.shape}")
        with self._lock:
            if not self._is_started:
                raise ValueError("call reset() first")
            return self._run(numbers.astype(np.int64))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a batch cannot be pickled or copied: pickle its game, and call `to_batch` on that")

    def __repr__(self) -> str:
        return f"<Batch of {self.size} games of {self.game.title!r}>"

    def _rewind(self) -> None:
        """Make records that come just before the first games of the seed."""
        self._keys = source_keys(self.game.program, self.seed)
        self._settings[kernel.KEYS] = self._keys.ctypes.data
        records = np.zeros((self.size, self._header_words), np.int64)
        records[:, kernel.GAME] = np.arange(1 - self.size, 1)
        self._allocate(records.ravel(), (self.size + 1) * (self._header_words + _FIRST_ROWS * self._row_words))

    def _allocate(self, records: NDArray[np.int64], words: int) -> None:
        """Make the two arrays of records that steps read and write in turn."""
        old, new = np.zeros(words, np.int64), np.zeros(words, np.int64)
        old[: len(records)] = records
        self._old, self._new = (old, _pointer(old)), (new, _pointer(new))
        self._settings[kernel.CAPACITY] = words

    def _run(self, actions: NDArray[np.int64] | None) -> BatchStep:
        size, (observations, masks, rewards) = self.size, self._shapes
        outputs: tuple[Any, ...] = (
            np.empty(observations, np.float32),
            np.zeros(masks, np.bool_),
            np.empty(size, np.int64),
            np.empty(rewards, np.float32),
            np.empty(size, np.bool_),
            np.empty(size, np.bool_),
        )
        given = None if actions is None else _pointer(actions)
        result = self._function(*self._fixed_arguments, self._old[1], self._new[1], given, *map(_pointer, outputs))
        if result == kernel.DONE:
            self._old, self._new = self._new, self._old
            return BatchStep(*outputs)
        if result == kernel.NO_ROOM:
            self._allocate(self._old[0], 2 * len(self._old[0]))
            return self._run(actions)
        row, number = self._settings[[kernel.FAILED_INDEX, kernel.FAILED_GAME]].tolist()
        if result == kernel.ILLEGAL:
            assert actions is not None
            raise ValueError(f"actions[{row}] is {actions[row]}, which action_mask[{row}] does not allow")
        fault = self._faults[-1 - result]
        raise self.game.error(
            fault.at, f"{fault.message}, in row {row} (game {number} of seed {self.seed})", fault.hint
        )


def _whole_number(name: str, value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"`{name}` is a whole number, not {brief(value)}")
    return operator.index(value)
