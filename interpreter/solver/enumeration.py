"""Finds a game's graph in machine code, a batch of moves at a time, or refuses when it grows too large."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..codegen.builder import Module
from ..codegen.control_flow import limits_of
from ..codegen.kernels.enumeration import LABELS, MOVES, OPENED, POSITIONS, START, TOTAL, WAITING, Exploring
from ..codegen.memory import BLOCK
from ..core.evaluate import Faulted
from ..runtime.game import Game
from .errors import TooLarge
from .graph import Graph
from .kernels import ranks
from .memory_budget import Table, machine_bytes, widened

# The most that solving needs at once for a position besides its own bytes, and for a move.
NODE_BYTES, MOVE_BYTES = 110, 48
ALLOWANCE, LEAST_BYTES = 400, 50 * 10**6  # Memory for each position of the limit, and for any limit.
MOST_BYTES = MOVE_BYTES << 30  # Moves are numbered in 32 bits.
FIRST_BATCH, BATCH, BATCH_BYTES = 1 << 10, 1 << 17, 1 << 24


def survey(
    game: Game, strategies: Sequence[int | None], limit: int, found: Callable[[int], None], watched: bool = False
) -> Graph:
    """Every position that seats with these strategies (None: any move) can reach. `watched` notes what each sees."""
    search = _Search(game, strategies, limit, watched)
    # A single move can run to the limit of turns, so Ctrl-C has to be heard by a thread that is not making it.
    with ThreadPoolExecutor(1) as pool:
        try:
            more = True
            while more:
                batch = pool.submit(search.advance)
                while not wait([batch], 0.1).done:
                    found(search.states)
                more = batch.result()
                found(search.states)
        finally:
            search.limits.fill(0)
    return search.graph()


class _Search:
    def __init__(self, game: Game, strategies: Sequence[int | None], limit: int, watched: bool) -> None:
        self.game, self.limit, self.limits = game, limit, limits_of(game.program)
        self.rules = tuple(dict.fromkeys(rule.name for rule in game.rules.rules))
        module = Module()
        self.kernel = Exploring(module, game.program, strategies, self.rules, watched)
        self.compiled = module.compiled()
        self.workspace, self.desk = self.compiled.workspace(), np.zeros(TOTAL + 1, np.int64)
        self.positions, self.legend = Table(self.kernel.positions.size), Table(self.kernel.labels.size)
        self.by_node: list[NDArray[Any]] = [np.zeros(1, kind) for kind in (np.int32, np.int32, np.int8, np.int32)]
        self.by_move: list[NDArray[Any]] = [np.zeros(1, np.int32) for _ in range(2)]
        self.positions.keys[0, : BLOCK.size] = list(BLOCK.pack([START]))
        self.desk[[POSITIONS, WAITING]] = 1
        self.allowed = max(ALLOWANCE * limit, LEAST_BYTES)
        self.available = min((machine_bytes() or 2 * MOST_BYTES) // 2, MOST_BYTES)
        self.costs = self.kernel.positions.size + NODE_BYTES, MOVE_BYTES, 2 * self.kernel.labels.size + 32

    @property
    def states(self) -> int:
        return int(self.desk[POSITIONS]) - 1

    def advance(self) -> bool:
        """Make one batch of moves, and say whether there are more."""
        counts, room = self.desk[[POSITIONS, MOVES, LABELS]].tolist(), min(self.allowed, self.available)
        largest = max(min(BATCH, BATCH_BYTES // max(self.costs)), 1)
        batch = min(counts[1] + FIRST_BATCH, largest)
        nodes, moves, labels = (count + batch + 1 for count in counts)
        most_nodes, most_moves, most_labels = (room // cost + largest + 1 for cost in self.costs)
        most_nodes = min(most_nodes, self.limit + largest + 2)
        self.positions.make_room(nodes, most_nodes)
        self.legend.make_room(labels, most_labels)
        self.by_node = [widened(each, nodes, most_nodes) for each in self.by_node]
        self.by_move = [widened(each, moves, most_moves) for each in self.by_move]
        result = self.compiled.call(
            "explore", self.workspace, self.limits, self.desk, batch,
            *self.positions.arguments, *self.legend.arguments, *self.by_node, *self.by_move,
        )  # fmt: skip
        if result < 0:
            with self.game.faults_located():
                raise Faulted(self.kernel.faults[-1 - result])
        self._check_size()
        return bool(result)

    def graph(self) -> Graph:
        nodes, moves, labels = self.desk[[OPENED, MOVES, LABELS]].tolist()
        _, numbers, movers, starts = (each[:nodes] for each in self.by_node)
        targets, move_labels = (each[:moves] for each in self.by_move)
        return Graph(
            self.game.program, self.rules, self.positions, numbers, movers, np.append(starts, np.int32(moves)),
            ranks(numbers)[targets], move_labels, self.legend.keys[:labels].view(np.int64),
        )  # fmt: skip

    def _check_size(self) -> None:
        needed, ways = int(self.desk[[POSITIONS, MOVES, LABELS]] @ self.costs), ["raise {limit}"]
        if self.states > self.limit:
            message = f"it has more than {self.limit:,} positions, which is the limit"
        elif needed > self.available:
            message = (
                f"its first {self.states:,} positions need {_size(self.available)}, all that this machine can spare"
            )
            ways = []
        elif needed > self.allowed:
            message = (
                f"its first {self.states:,} positions need {_size(self.allowed)}, "
                f"all that the limit of {self.limit:,} allows"
            )
        else:
            return
        raise TooLarge.of(self.game, f"this game is too large to solve: {message}", *ways)


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"
