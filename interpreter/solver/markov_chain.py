"""Absorbing Markov chains: expected totals and expected visits, solved one strongly connected component at a time.

In: a transition matrix. Out: a number for each node. Each component is solved by Gauss-Seidel sweeps in machine code,
or by `elimination` if those do not converge.
"""

from __future__ import annotations

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from .kernels import Flags, Floats, OnProgress
from .strong_components import SccOrder


class MarkovChain:
    """Each row of the transition matrix adds up to 1, or is empty where the game ends.

    `in_closed_class` flags the nodes of closed classes, which play never leaves. They are treated as absorbing.
    """

    def __init__(self, chances: csr_array, on_progress: OnProgress) -> None:
        self._sccs, self._on_progress = SccOrder.of(chances), on_progress
        matrix, bounds = self._sccs.matrix, self._sccs.bounds
        firsts, degrees = matrix.indptr[bounds], np.diff(matrix.indptr)
        closed = np.diff(firsts) > 0
        closed[closed] = np.minimum.reduceat(matrix.indices, firsts[:-1][closed]) >= bounds[:-1][closed]
        in_closed_class = np.repeat(closed, np.diff(bounds))
        if in_closed_class.any():
            matrix.data[np.repeat(in_closed_class, degrees)] = 0
        self.in_closed_class: Flags = self._sccs.to_original_order(in_closed_class)

    def expected_totals(self, gains: Floats) -> Floats:
        """For play from each node, the expected sum of the gains of the nodes visited, that one included."""
        return self._solve(self._sccs, gains)

    def expected_visits(self) -> Floats:
        """The expected number of visits to each node, in play from node 0."""
        start = np.zeros(len(self.in_closed_class))
        start[0] = 1
        return self._solve(self._sccs.reversed(), start)

    def _solve(self, system: SccOrder, rhs: Floats) -> Floats:
        rhs, values, matrix = rhs[system.order], np.zeros(len(rhs)), system.matrix
        for nodes in system.sweep("settle", [matrix.data, rhs, values], self._on_progress):
            from .elimination import eliminate  # Seldom needed, and scipy.sparse.linalg is slow to import.

            transposed = system is not self._sccs
            own = slice(len(rhs) - nodes.stop, len(rhs) - nodes.start) if transposed else nodes
            exit_chances = self._sccs.matrix[own, : own.start].sum(axis=1)
            component_rhs = rhs[nodes] + matrix[nodes, : nodes.start] @ values[: nodes.start]
            waiting = partial(self._on_progress, nodes.start)
            values[nodes] = eliminate(
                matrix[nodes, nodes],
                exit_chances[::-1] if transposed else exit_chances,
                component_rhs,
                transposed,
                waiting,
            )
        return system.to_original_order(values)
