"""The optimal policy of a game, as a table from positions to actions. It is computed once for each game."""

from __future__ import annotations

from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..codegen.kernels.hash_table import write_find
from ..codegen.memory import PackedLayout
from ..runtime.game import Game
from . import precheck
from .enumeration import enumerate_states
from .errors import TooLarge
from .graph import StateGraph
from .hidden_information import check_perfect_information, may_have_secrets
from .kernels import Indices, compile_kernel
from .key_table import KeyTable
from .objectives import ObjectiveName, infer_objective
from .policy_iteration import optimal_choices
from .progress import ProgressReporter

POLICY_CACHE: WeakKeyDictionary[Game, Policy] = WeakKeyDictionary()


class Policy:
    """For every position, the index among its legal actions of the one that best play takes."""

    def __init__(self, table: KeyTable, choices: Indices, packing: PackedLayout, aim: ObjectiveName) -> None:
        self._table, self._choices, self._packing, self.aim = table, choices, packing, aim
        self._lookup = compile_kernel(partial(write_find, size=packing.size))

    def choices(self, keys: NDArray[np.uint8]) -> Indices:
        """For rows that each begin with a packed position of this game; -1 where no seat decides."""
        numbers, keys = np.empty(len(keys), np.int64), np.ascontiguousarray(keys)
        arguments = *self._table.arguments, keys, keys.shape[1], len(keys), numbers
        self._lookup.call("find", self._lookup.new_workspace(), *arguments)
        return np.where(numbers < 0, np.int32(-1), self._choices[numbers])

    def choice(self, position: tuple[int, ...]) -> int:
        (place,) = self.choices(np.frombuffer(self._packing.pack(position), np.uint8)[None])
        if place < 0:
            raise ValueError("no seat decides in this position, or it is not one of this game's")
        return int(place)


def solve_best_play(game: Game, limit: int, reporter: ProgressReporter) -> tuple[Policy, StateGraph]:
    """The optimal policy, and the state graph with the seats' moves restricted to that policy."""
    precheck.check_at_most_two_sides(game)
    record_sights = may_have_secrets(game)
    try:
        graph = enumerate_states(game, [None] * game.players, limit, reporter.finding(limit), record_sights)
    except TooLarge:
        if record_sights:
            precheck.check_nothing_hidden(game)
        raise
    on_progress = reporter.solving(graph.nodes - 1)
    check_perfect_information(game, graph, partial(on_progress, 0))
    aim = infer_objective(game, graph.payoffs(), np.unique(graph.movers[graph.has_choice]).tolist())
    choices = optimal_choices(graph, aim, on_progress) if graph.has_choice.any() else np.where(graph.movers < 0, -1, 0)
    numbered = np.empty(graph.nodes, np.int32)
    numbered[graph.table_rows] = choices
    POLICY_CACHE[game] = policy = Policy(graph.table, numbered, PackedLayout(game.program), aim.name)
    return policy, graph.filter_moves(graph.chosen_moves(choices))
