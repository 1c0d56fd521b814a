"""Best play as a table from positions to options, worked out once for each game."""

from __future__ import annotations

from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..codegen.kernels.hash_table import write_find
from ..codegen.memory import Packing
from ..runtime.game import Game
from . import precheck
from .enumeration import survey
from .errors import TooLarge
from .graph import Graph
from .hidden_information import may_have_secrets, refuse_secrets
from .kernels import Indices, compiled
from .memory_budget import Table
from .objectives import AimName, aim_of
from .policy_iteration import best_choices
from .progress import Stages

SOLVED: WeakKeyDictionary[Game, Policy] = WeakKeyDictionary()


class Policy:
    """The option that best play takes in every position, by its place among the options."""

    def __init__(self, table: Table, choices: Indices, packing: Packing, aim: AimName) -> None:
        self._table, self._choices, self._packing, self.aim = table, choices, packing, aim
        self._finder = compiled(partial(write_find, size=packing.size))

    def choices(self, keys: NDArray[np.uint8]) -> Indices:
        """For rows that each begin with a packed position of this game; -1 where no seat decides."""
        numbers, keys = np.empty(len(keys), np.int64), np.ascontiguousarray(keys)
        arguments = *self._table.arguments, keys, keys.shape[1], len(keys), numbers
        self._finder.call("find", self._finder.workspace(), *arguments)
        return np.where(numbers < 0, np.int32(-1), self._choices[numbers])

    def choice(self, position: tuple[int, ...]) -> int:
        (place,) = self.choices(np.frombuffer(self._packing.pack(position), np.uint8)[None])
        if place < 0:
            raise ValueError("no seat decides in this position, or it is not one of this game's")
        return int(place)


def best_play(game: Game, limit: int, stages: Stages) -> tuple[Policy, Graph]:
    """The policy, and the graph of all positions in which only its moves are left to the seats."""
    precheck.refuse_rivals(game)
    watched = may_have_secrets(game)
    try:
        graph = survey(game, [None] * game.players, limit, stages.finding(limit), watched)
    except TooLarge:
        if watched:
            precheck.refuse_hidden(game)
        raise
    tick = stages.solving(graph.nodes - 1)
    refuse_secrets(game, graph, partial(tick, 0))
    aim = aim_of(game, graph.payoffs(), np.unique(graph.movers[graph.choosing]).tolist())
    choices = best_choices(graph, aim, tick) if graph.choosing.any() else np.where(graph.movers < 0, -1, 0)
    numbered = np.empty(graph.nodes, np.int32)
    numbered[graph.numbers] = choices
    SOLVED[game] = policy = Policy(graph.table, numbered, Packing(game.program), aim.name)
    return policy, graph.keeping(graph.taken(choices))
