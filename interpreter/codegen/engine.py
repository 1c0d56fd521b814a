"""The native engine: plays batches of games in machine code, and reads the counts back as tallies."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..core.program import Program
from ..runtime.measure_sites import BINS
from ..runtime.tallies import GameFaulted, Tally, TallySpec, bot_in_seat
from .builder import Module
from .cost_model import can_specialise_per_seat
from .jit import Target
from .kernels.forgetting import Forgetting
from .kernels.playouts import LENGTH_BINS, CountLayout, PlayoutKernel
from .limits import limits_of
from .rng import source_keys


def llvm_text(program: Program) -> str:
    """The LLVM IR of the kernel that plays random games on this processor, before LLVM's own passes."""
    return str(_playout_kernel(program, [None] * program.players, False, TallySpec(), None).builder.module)


def _playout_kernel(
    program: Program, strategies: Sequence[int | None], rotate: bool, watch: TallySpec, target: Target | None,
    slips: Sequence[float] = (), forgetting: Forgetting | None = None,
) -> PlayoutKernel:  # fmt: skip
    """Build the kernel, specialised for each seat if that keeps it quick to compile."""

    def build(per_seat: bool) -> PlayoutKernel:
        return PlayoutKernel(Module(target), program, strategies, rotate, watch, per_seat, slips, forgetting)

    kernel = build(per_seat=False)
    return build(per_seat=True) if can_specialise_per_seat(program, len(kernel.builder.lines)) else kernel


class NativeEngine:
    """One program, compiled for one list of strategies (None: random play) and one `Watch`."""

    def __init__(
        self,
        program: Program,
        strategies: Sequence[int | None],
        rotate: bool = False,
        watch: TallySpec | None = None,
        target: Target | None = None,
        slips: Sequence[float] = (),
        forgetting: Forgetting | None = None,
    ) -> None:
        self.program, self.rotate, self.watch = program, rotate, watch or TallySpec()
        kernel = _playout_kernel(program, strategies, rotate, self.watch, target, slips, forgetting)
        self.layout, self.faults, self.stalls, self.width = kernel.layout, kernel.faults, kernel.stalls, kernel.width
        self.compiled = kernel.builder.module.compile()

    def play(self, seed: int, first: int, count: int, limits: NDArray[np.int64] | None = None) -> Tally:
        """Play `count` games from number `first`. Another thread can cut them short through `limits`."""
        layout, watch = self.layout, self.watch
        counts = np.zeros(layout.size + 2 * len(self.stalls), np.int64)
        long_games, finishers = np.empty(count, np.int64), np.empty(count * watch.finishers, np.int64)
        records = np.zeros((count * watch.records, self.width), np.int64)
        limits = limits_of(self.program) if limits is None else limits
        arguments = limits, source_keys(self.program, seed), first, count, counts, long_games, finishers, records
        result = self.compiled.call("play", self.compiled.new_workspace(), *arguments)
        if result < 0:
            raise GameFaulted(int(counts[layout.game]), self.faults[-1 - result])
        tally = Tally(games=count, decisions=int(counts[layout.decisions]), choices=int(counts[layout.choices]))
        for phase in range(self.program.players if self.rotate else 1):
            self._read_phase(tally, phase, counts[layout.phases + phase * layout.row :][: layout.row])
        tally.lengths = _from_histogram(counts[layout.lengths :][:LENGTH_BINS]) + _from_samples(
            long_games[: counts[layout.long_games]]
        )
        tally.events = _from_histogram(counts[layout.events : layout.landings])
        tally.landings = _from_histogram(counts[layout.landings : layout.measured])
        for place, times in _from_histogram(counts[layout.measured : layout.stalls]).items():
            tally.measured[divmod(place, BINS)] = times
        for landing, times in _from_samples(finishers[: counts[layout.finishers]]).items():
            piece, event = divmod(landing, len(self.program.events))
            tally.finishers[self.program.events[event].types[1].of, piece] += times
        for stall, (times, game) in zip(self.stalls, counts[layout.stalls :].reshape(-1, 2).tolist(), strict=True):
            if times:
                tally.stalls[stall], tally.first_stalled[stall] = times, game
        tally.record_chunks = [records] if watch.records else []
        return tally

    def _read_phase(self, tally: Tally, phase: int, row: NDArray[np.int64]) -> None:
        draws, decided = int(row[CountLayout.DRAWS]), int(row[CountLayout.FINISHED] - row[CountLayout.DRAWS])
        tally.draws += draws
        tally.losses += int(row[CountLayout.LOSSES])
        for seat, words in enumerate(row[CountLayout.SEATS :].reshape(-1, CountLayout.SEAT)):
            seat_and_bot = seat, bot_in_seat(seat, phase + 1, self.program.players, self.rotate)
            wins = tally.wins[seat_and_bot] = int(words[CountLayout.WINS])
            if self.program.payoffs is None:
                tally.payoffs[seat_and_bot], tally.payoff_squares[seat_and_bot] = 2 * wins - decided, decided
            else:
                tally.payoffs[seat_and_bot] = _int128(words[CountLayout.SUM :])
                tally.payoff_squares[seat_and_bot] = _int128(words[CountLayout.SQUARES :])


def _int128(words: NDArray[np.int64]) -> int:
    return int.from_bytes(words[:2].tobytes(), sys.byteorder, signed=True)


def _from_histogram(counts: NDArray[np.int64]) -> Counter[int]:
    (places,) = counts.nonzero()
    return Counter(dict(zip(places.tolist(), counts[places].tolist(), strict=True)))


def _from_samples(items: NDArray[np.int64]) -> Counter[int]:
    values, counts = np.unique(items, return_counts=True)
    return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))
