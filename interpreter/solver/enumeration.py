"""State-space enumeration: a native search finds every reachable position and move, a batch of moves at a time.

In: a game and each seat's strategy. Out: a `StateGraph`. The size is checked after every batch, and `TooLarge` is
raised before the position limit or the memory budget is overrun by more than a batch.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulesrun.dsl import ir

from ..codegen.builder import Module
from ..codegen.kernels.enumeration import LABELS, MOVES, OPENED, POSITIONS, START, TOTAL, WAITING, EnumerationKernel
from ..codegen.limits import limits_of
from ..codegen.memory import BLOCK_TYPE
from ..core.evaluator import FaultError
from ..runtime.game import Game
from ..runtime.pace import Pace
from .errors import TooLarge, Unsolvable
from .graph import StateGraph
from .kernels import inverse_permutation
from .key_table import KeyTable
from .memory_budget import grow_array, physical_memory

# Peak bytes while solving: for a position, besides its packed form, and for a move.
NODE_BYTES, MOVE_BYTES = 110, 48
ALLOWED_BYTES_PER_STATE, MIN_BYTES = 400, 50 * 10**6  # The memory budget: per position of the limit, and at least.
MAX_BYTES = MOVE_BYTES << 30  # Moves are numbered in 32 bits.
FIRST_BATCH, MAX_BATCH, BATCH_BYTES = 1 << 10, 1 << 17, 1 << 24


def enumerate_states(
    game: Game,
    strategies: Sequence[int | None],
    limit: int,
    on_progress: Callable[[int], None],
    record_sights: bool = False,
    pace: Pace | None = None,
) -> StateGraph:
    """The graph of all positions reachable under these strategies, where None allows every legal action.

    With `record_sights`, each move is also labelled with what every seat observed; and with a `pace`, with how
    long it takes.
    """
    _refuse_repetitions(game)
    enumerator = _Enumerator(game, strategies, limit, record_sights, pace)
    # One move can run to the turn limit, so the kernel runs in a second thread while this one takes Ctrl-C.
    with ThreadPoolExecutor(1) as pool:
        try:
            more = True
            while more:
                batch = pool.submit(enumerator.advance)
                while not wait([batch], 0.1).done:
                    on_progress(enumerator.states)
                more = batch.result()
                on_progress(enumerator.states)
        finally:
            enumerator.limits.fill(0)
    return enumerator.graph()


def _refuse_repetitions(game: Game) -> None:
    """Every way of reaching a position would count as a position of its own."""
    rules = game.rules
    roots = (*rules.setup, *rules.turn, *rules.procedures, *rules.rules, *rules.definitions, *rules.strategies)
    for node in (node for root in roots for node in root.walk() if isinstance(node, ir.Occurrences)):
        message = "this game cannot be solved, since what happens next depends on the positions that came before"
        raise Unsolvable.of(game, message, "leave out this test in a variant", at=node.at)


class _Enumerator:
    """The compiled enumeration kernel, and the growing arrays that it fills."""

    def __init__(
        self, game: Game, strategies: Sequence[int | None], limit: int, record_sights: bool, pace: Pace | None
    ) -> None:
        self.game, self.limit, self.limits = game, limit, limits_of(game.program)
        self.rules = tuple(dict.fromkeys(rule.name for rule in game.rules.rules))
        module = Module()
        self.kernel = EnumerationKernel(module, game.program, strategies, self.rules, record_sights, pace)
        self.compiled = module.compile()
        self.workspace, self.counters = self.compiled.new_workspace(), np.zeros(TOTAL + 1, np.int64)
        self.positions, self.label_table = KeyTable(self.kernel.positions.size), KeyTable(self.kernel.labels.size)
        self.by_node: list[NDArray[Any]] = [np.zeros(1, kind) for kind in (np.int32, np.int32, np.int8, np.int32)]
        self.by_move: list[NDArray[Any]] = [np.zeros(1, np.int32) for _ in range(2)]
        self.positions.keys[0, : BLOCK_TYPE.size] = list(BLOCK_TYPE.pack([START]))
        self.counters[[POSITIONS, WAITING]] = 1
        self.allowed = max(ALLOWED_BYTES_PER_STATE * limit, MIN_BYTES)
        self.available = min((physical_memory() or 2 * MAX_BYTES) // 2, MAX_BYTES)
        self.costs = self.kernel.positions.size + NODE_BYTES, MOVE_BYTES, 2 * self.kernel.labels.size + 32

    @property
    def states(self) -> int:
        return int(self.counters[POSITIONS]) - 1

    def advance(self) -> bool:
        """Expand one batch of moves. Returns whether any are left."""
        counts, budget = self.counters[[POSITIONS, MOVES, LABELS]].tolist(), min(self.allowed, self.available)
        largest = max(min(MAX_BATCH, BATCH_BYTES // max(self.costs)), 1)
        batch = min(counts[1] + FIRST_BATCH, largest)
        nodes, moves, labels = (count + batch + 1 for count in counts)
        max_nodes, max_moves, max_labels = (budget // cost + largest + 1 for cost in self.costs)
        max_nodes = min(max_nodes, self.limit + largest + 2)
        self.positions.reserve(nodes, max_nodes)
        self.label_table.reserve(labels, max_labels)
        self.by_node = [grow_array(each, nodes, max_nodes) for each in self.by_node]
        self.by_move = [grow_array(each, moves, max_moves) for each in self.by_move]
        result = self.compiled.call(
            "explore", self.workspace, self.limits, self.counters, batch,
            *self.positions.arguments, *self.label_table.arguments, *self.by_node, *self.by_move,
        )  # fmt: skip
        if result < 0:
            with self.game.locating_faults():
                raise FaultError(self.kernel.faults[-1 - result])
        self._check_size()
        return bool(result)

    def graph(self) -> StateGraph:
        nodes, moves, labels = self.counters[[OPENED, MOVES, LABELS]].tolist()
        _, numbers, movers, starts = (each[:nodes] for each in self.by_node)
        targets, move_labels = (each[:moves] for each in self.by_move)
        return StateGraph(
            self.game.program, self.rules, self.positions, numbers, movers, np.append(starts, np.int32(moves)),
            inverse_permutation(numbers)[targets], move_labels, self.label_table.keys[:labels].view(np.int64),
        )  # fmt: skip

    def _check_size(self) -> None:
        needed, remedies = int(self.counters[[POSITIONS, MOVES, LABELS]] @ self.costs), ["raise {limit}"]
        if self.states > self.limit:
            message = f"it has more than {self.limit:,} positions, which is the limit"
        elif needed > self.available:
            message = (
                f"its first {self.states:,} positions need {_format_bytes(self.available)}, "
                "all that this machine can spare"
            )
            remedies = []
        elif needed > self.allowed:
            message = (
                f"its first {self.states:,} positions need {_format_bytes(self.allowed)}, "
                f"all that the limit of {self.limit:,} allows"
            )
        else:
            return
        raise TooLarge.of(self.game, f"this game is too large to solve: {message}", *remedies)


def _format_bytes(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"
