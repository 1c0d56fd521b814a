"""Plays games in machine code up to chosen points, and on from the positions reached there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulesrun.dsl import ir

from ..codegen.builder import Module
from ..codegen.kernels import continuations as words
from ..codegen.limits import limits_of
from ..codegen.memory import int_type_of
from ..codegen.rng import source_keys
from ..core.expressions import Field
from ..runtime.game import Game
from .batches import core_count

Integers = NDArray[np.int64]
Positions = NDArray[np.uint8]  # A packed position in each row.
_CHUNKS_A_THREAD = 4


@dataclass(frozen=True)
class Outcomes:
    """An entry for each game that was played. `seats`, `options` and `positions` are those at a halt."""

    finished: NDArray[np.bool_]
    halted: NDArray[np.bool_]
    turns: Integers
    choices: Integers  # Decisions with more than one legal action.
    winners: Integers  # A bit for each seat.
    payoffs: Integers  # A column for each seat.
    actions: Integers  # The number of the action that was forced.
    seats: Integers
    options: Integers
    positions: Positions


class Continuations:
    """A game compiled for one strategy a seat (None: random play). Results depend on the seed and game numbers only."""

    def __init__(self, game: Game, strategies: Sequence[int | None], seed: int, jobs: int | None) -> None:
        module = Module()
        kernel = words.ContinuationKernel(module, game.program, strategies)
        self.game, self._packing, self._width = game, kernel.cells.packing, kernel.width
        self._compiled, self._threads = module.compile(), jobs or core_count()
        self.reseed(seed)
        self.on_played: Callable[[int], None] = lambda games: None

    def reseed(self, seed: int) -> None:
        self.seed, self._keys = seed, source_keys(self.game.program, seed)

    @property
    def position_bytes(self) -> int:
        return self._packing.size

    def play(self, games: Integers, halt_turns: ArrayLike = -1, halt_choices: ArrayLike = -1) -> Outcomes:
        """Play games by their numbers, to the end or until so many turns or real choices have gone by."""
        columns = {words.POSITION: -1, words.HALT_TURNS: halt_turns, words.HALT_CHOICES: halt_choices}
        return self._run(games, columns, np.zeros((0, self.position_bytes), np.uint8), halts=True)

    def play_on(
        self, positions: Positions, rows: Integers, turns: Integers, games: Integers, forced: ArrayLike = -1
    ) -> Outcomes:
        """Play to the end from some rows of `positions`, on the dice of `games`. `forced` counts the legal actions."""
        columns = {words.POSITION: rows, words.TURNS: turns, words.FORCED: forced}
        return self._run(games, columns, np.ascontiguousarray(positions), halts=False)

    def cells(self, positions: Positions, field: Field) -> NDArray[np.integer]:
        """A view of a field of numbers, with a row for each position."""
        dtype, start = int_type_of(field), self._packing.offsets[field]
        data = positions[:, start : start + dtype.size * len(field.initial)]
        return data.view(f"{'i' if dtype.signed else 'u'}{dtype.size}")

    def redeal(self, positions: Positions, rng: np.random.Generator) -> None:
        """In each position, shuffle again the cards that nobody has seen.

        Otherwise the order of a pack would count as known. Where a kind is shuffled in several places, its packs may be
        separate, so cards then keep to their pile.
        """
        layout = self.game.layout
        for name, cards in layout.cards.items():
            shuffles = sum(isinstance(node, ir.Shuffle) and node.cards.type.of == name for node in layout.nodes)
            if not (shuffles and cards.size):
                continue
            faces, places = self.cells(positions, cards.face), self.cells(positions, cards.place).astype(np.int64)
            pools = np.where(places >= layout.spare, places, 0) * (shuffles > 1)
            pools = np.where(self.cells(positions, cards.seen) == 0, pools, -1 - np.arange(cards.size))
            in_order, shuffled = np.argsort(pools, kind="stable"), np.argsort(pools + rng.random(pools.shape) / 2)
            np.put_along_axis(faces, in_order, np.take_along_axis(faces, shuffled, 1), 1)

    def _run(self, games: Integers, columns: dict[int, ArrayLike], positions: Positions, halts: bool) -> Outcomes:
        tasks = np.zeros((len(games), self._width), np.int64)
        for column, values in {words.FORCED: -1, words.HALT_TURNS: -1, words.HALT_CHOICES: -1, **columns}.items():
            tasks[:, column] = values
        tasks[:, words.GAME] = games
        halted, limits = np.zeros((len(games) * halts, self.position_bytes), np.uint8), limits_of(self.game.program)

        def run(chunk: slice) -> None:
            arguments = limits, self._keys, tasks[chunk], len(tasks[chunk]), positions, halted[chunk]
            self._compiled.call("play_on", self._compiled.new_workspace(), *arguments)

        size = len(games) // (self._threads * _CHUNKS_A_THREAD if self._threads > 1 else 1) + 1
        with ThreadPoolExecutor(self._threads) as pool:
            try:
                running = [pool.submit(run, slice(start, start + size)) for start in range(0, len(games), size)]
                while wait(running, 0.1).not_done:  # A timeout lets Ctrl-C through on every system.
                    self.on_played(0)
                for each in running:
                    each.result()
            finally:
                limits.fill(0)
        self.on_played(len(games))
        status, found = tasks[:, words.STATUS], tasks.T
        return Outcomes(
            status == words.FINISHED, status == words.HALTED, found[words.TURNS], found[words.CHOICES],
            found[words.WINNERS], tasks[:, words.PAYOFFS :], found[words.ACTION], found[words.SEAT],
            found[words.OPTIONS], halted,
        )  # fmt: skip
