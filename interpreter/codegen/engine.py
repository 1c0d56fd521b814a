"""Runs of games in machine code, read back as tallies."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..core.program import Program
from ..runtime.tallies import GameFaulted, Tally, Watch, bot_at
from .builder import Module
from .control_flow import limits_of
from .cost_model import suits_seats
from .jit import Target
from .kernels.playouts import LENGTHS, Playouts, Sheet
from .rng import source_keys


def llvm_text(program: Program) -> str:
    """The LLVM IR of the kernel that plays random games on this processor, before LLVM's own passes."""
    return str(_playout_kernel(program, [None] * program.players, False, Watch(), None).code.module)


def _playout_kernel(
    program: Program, strategies: Sequence[int | None], rotate: bool, watch: Watch, target: Target | None
) -> Playouts:
    """Build the kernel, specialised for each seat if that keeps it quick to compile."""
    kernel = Playouts(Module(target), program, strategies, rotate, watch, by_seat=False)
    if suits_seats(program, len(kernel.code.lines)):
        return Playouts(Module(target), program, strategies, rotate, watch, by_seat=True)
    return kernel


class NativeEngine:
    """One program, compiled for one list of strategies (None: random play) and one thing to watch."""

    def __init__(
        self,
        program: Program,
        strategies: Sequence[int | None],
        rotate: bool = False,
        watch: Watch | None = None,
        target: Target | None = None,
    ) -> None:
        self.program, self.rotate, self.watch = program, rotate, watch or Watch()
        kernel = _playout_kernel(program, strategies, rotate, self.watch, target)
        self.sheet, self.faults, self.stalls, self.width = kernel.sheet, kernel.faults, kernel.stalls, kernel.width
        self.compiled = kernel.code.module.compiled()

    def play(self, seed: int, first: int, count: int, limits: NDArray[np.int64] | None = None) -> Tally:
        """Play `count` games from number `first`. Another thread can cut them short through `limits`."""
        sheet, watch = self.sheet, self.watch
        counts = np.zeros(sheet.size + 2 * len(self.stalls), np.int64)
        long_games, finishers = np.empty(count, np.int64), np.empty(count * watch.finishers, np.int64)
        records = np.zeros((count * watch.records, self.width), np.int64)
        limits = limits_of(self.program) if limits is None else limits
        arguments = limits, source_keys(self.program, seed), first, count, counts, long_games, finishers, records
        result = self.compiled.call("play", self.compiled.workspace(), *arguments)
        if result < 0:
            raise GameFaulted(int(counts[sheet.game]), self.faults[-1 - result])
        tally = Tally(games=count, decisions=int(counts[sheet.decisions]), choices=int(counts[sheet.choices]))
        for phase in range(self.program.players if self.rotate else 1):
            self._read_phase(tally, phase, counts[sheet.phases + phase * sheet.row :][: sheet.row])
        tally.lengths = _counted(counts[sheet.lengths :][:LENGTHS]) + _listed(long_games[: counts[sheet.long_games]])
        tally.events = _counted(counts[sheet.events : sheet.landings])
        tally.landings = _counted(counts[sheet.landings : sheet.stalls])
        for landing, times in _listed(finishers[: counts[sheet.finishers]]).items():
            piece, event = divmod(landing, len(self.program.events))
            tally.finishers[self.program.events[event].types[1].of, piece] += times
        for stall, (times, game) in zip(self.stalls, counts[sheet.stalls :].reshape(-1, 2).tolist(), strict=True):
            if times:
                tally.stalls[stall], tally.first_stalled[stall] = times, game
        tally.pages = [records] if watch.records else []
        return tally

    def _read_phase(self, tally: Tally, phase: int, row: NDArray[np.int64]) -> None:
        draws, decided = int(row[Sheet.DRAWS]), int(row[Sheet.FINISHED] - row[Sheet.DRAWS])
        tally.draws += draws
        tally.losses += int(row[Sheet.LOSSES])
        for seat, words in enumerate(row[Sheet.SEATS :].reshape(-1, Sheet.SEAT)):
            seated = seat, bot_at(seat, phase + 1, self.program.players, self.rotate)
            wins = tally.wins[seated] = int(words[Sheet.WINS])
            if self.program.payoffs is None:
                tally.payoffs[seated], tally.squares[seated] = 2 * wins - decided, decided
            else:
                tally.payoffs[seated], tally.squares[seated] = _long(words[Sheet.SUM :]), _long(words[Sheet.SQUARES :])


def _long(words: NDArray[np.int64]) -> int:
    return int.from_bytes(words[:2].tobytes(), sys.byteorder, signed=True)


def _counted(counts: NDArray[np.int64]) -> Counter[int]:
    (places,) = counts.nonzero()
    return Counter(dict(zip(places.tolist(), counts[places].tolist(), strict=True)))


def _listed(items: NDArray[np.int64]) -> Counter[int]:
    values, counts = np.unique(items, return_counts=True)
    return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))
