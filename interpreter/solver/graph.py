"""The state graph of a game in compressed sparse row form: a node for each position, and an edge for each move."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..codegen.kernels.enumeration import FIRINGS, TOTAL_WEIGHT, TURNS, WEIGHT
from ..codegen.memory import PackedLayout, int_type_of
from ..core.expressions import Field
from ..core.program import OVER, Program
from .kernels import Flags, Floats, Indices, edge_matrix
from .key_table import KeyTable


@dataclass(frozen=True)
class StateGraph:
    """Node 0 is a virtual start, whose only move leads to the first position.

    By node: `table_rows` has the row of its packed position in `table`; `movers` has the deciding seat, or one of the
    negative codes of `codegen.kernels.enumeration`; and its moves run from its entry in `starts` to the next. By move:
    `targets` has the node that it leads to, and `labels` its row in `label_table`.
    """

    program: Program
    rules: tuple[str, ...]
    table: KeyTable
    table_rows: Indices
    movers: NDArray[np.int8]
    starts: Indices
    targets: Indices
    labels: Indices
    label_table: NDArray[np.int64]

    @property
    def nodes(self) -> int:
        return len(self.movers)

    @cached_property
    def degrees(self) -> Indices:
        return np.diff(self.starts)

    @cached_property
    def ends(self) -> NDArray[np.intp]:
        """The nodes where the game is won, lost or drawn."""
        return np.flatnonzero(self.movers == OVER)

    @property
    def has_choice(self) -> Flags:
        """For each node, whether a seat has more than one legal action there."""
        return np.logical_and(self.movers >= 0, self.degrees > 1)

    @property
    def label_chances(self) -> Floats:
        return np.asarray(self.label_table[:, WEIGHT] / self.label_table[:, TOTAL_WEIGHT])

    @property
    def label_turns(self) -> Floats:
        return self.label_table[:, TURNS].astype(float)

    @property
    def label_firings(self) -> NDArray[np.int64]:
        """For each label, how often each of `rules` fired."""
        return self.label_table[:, FIRINGS : FIRINGS + len(self.rules)]

    @property
    def label_sights(self) -> NDArray[np.int64]:
        """For each label and seat, a hash of what the seat saw, or 0 for nothing. No columns unless recorded."""
        return self.label_table[:, FIRINGS + len(self.rules) :]

    def by_move(self, values: NDArray[Any]) -> NDArray[Any]:
        """Repeats each node's value for every move that leaves the node."""
        return np.repeat(values, self.degrees)

    def chances(self) -> csr_array:
        """The transition matrix. A node with only one move left takes it for certain."""
        chances = self.label_chances[self.labels]
        chances[self.starts[:-1][self.degrees == 1]] = 1
        return edge_matrix(chances, self.targets, self.starts)

    def filter_moves(self, moves: Flags) -> StateGraph:
        """The same nodes with only the flagged moves."""
        before = np.zeros(len(moves) + 1, np.int32)
        np.cumsum(moves, out=before[1:])
        return replace(self, starts=before[self.starts], targets=self.targets[moves], labels=self.labels[moves])

    def chosen_moves(self, choices: Indices) -> Flags:
        """Flags the move that each node chooses by index, or all of its moves where the index is -1."""
        moves = self.by_move(choices < 0)
        moves[(self.starts[:-1] + choices)[choices >= 0]] = True
        return moves

    def field_at_ends(self, field: Field) -> NDArray[np.int64]:
        """A row for each of `ends`, with the cells of a field."""
        cell, start = int_type_of(field), PackedLayout(self.program).offsets[field]
        data = self.table.keys[self.table_rows[self.ends], start : start + cell.size * len(field.initial)]
        return data.view(f"{'i' if cell.signed else 'u'}{cell.size}").astype(np.int64)

    def wins(self) -> NDArray[np.int64]:
        """A row for each of `ends`, with 1 for each seat that has won."""
        return self.field_at_ends(self.program.winners) >> np.arange(self.program.players) & 1

    def payoffs(self) -> NDArray[np.int64]:
        """A row for each of `ends`, with a column for each seat."""
        if self.program.payoffs:
            return self.field_at_ends(self.program.payoffs)
        return (2 * self.wins() - 1) * (1 - self.field_at_ends(self.program.drawn))
