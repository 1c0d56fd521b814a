"""Solves a Markov chain, one strongly connected component after another."""

from __future__ import annotations

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from .kernels import Flags, Floats, Ordered, Tick


class Chain:
    """A matrix whose rows are chances that add up to 1, or are empty.

    `trapped` has the nodes of closed classes, which play never leaves. Here play stops on entering one.
    """

    def __init__(self, chances: csr_array, tick: Tick) -> None:
        self._ordered, self._tick = Ordered.of(chances), tick
        matrix, bounds = self._ordered.matrix, self._ordered.bounds
        firsts, degrees = matrix.indptr[bounds], np.diff(matrix.indptr)
        closed = np.diff(firsts) > 0
        closed[closed] = np.minimum.reduceat(matrix.indices, firsts[:-1][closed]) >= bounds[:-1][closed]
        trapped = np.repeat(closed, np.diff(bounds))
        if trapped.any():
            matrix.data[np.repeat(trapped, degrees)] = 0
        self.trapped: Flags = self._ordered.restored(trapped)

    def totals(self, gains: Floats) -> Floats:
        """For play from each node, the mean sum of the gains of the nodes that it comes to, that one included."""
        return self._solve(self._ordered, gains)

    def visits(self) -> Floats:
        """How often play from node 0 comes to each node, on average."""
        start = np.zeros(len(self.trapped))
        start[0] = 1
        return self._solve(self._ordered.reversed(), start)

    def _solve(self, system: Ordered, given: Floats) -> Floats:
        given, values, matrix = given[system.order], np.zeros(len(given)), system.matrix
        for nodes in system.sweep("settle", [matrix.data, given, values], self._tick):
            from .elimination import eliminate

            forward = system is not self._ordered
            own = slice(len(given) - nodes.stop, len(given) - nodes.start) if forward else nodes
            leaks = self._ordered.matrix[own, : own.start].sum(axis=1)
            fed = given[nodes] + matrix[nodes, : nodes.start] @ values[: nodes.start]
            waiting = partial(self._tick, nodes.start)
            values[nodes] = eliminate(matrix[nodes, nodes], leaks[::-1] if forward else leaks, fed, forward, waiting)
        return system.restored(values)
