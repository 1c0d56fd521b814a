"""Strongly connected components (SCCs) of a sparse graph, in reverse topological order.

In: a square sparse matrix. Out: the same graph renumbered so that every edge stays in its component or leads to an
earlier one. A sweep can then solve one component at a time, knowing the values of all its successors.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..codegen.kernels.strong_components import DONE, STUCK
from .kernels import Indices, OnProgress, call_kernel, edge_matrix, inverse_permutation


@dataclass(frozen=True)
class SccOrder:
    """A graph renumbered so that each component comes after all those that it leads to.

    `order` has the original number of each node. `bounds` has the first node of each component, and then the count of
    nodes.
    """

    matrix: csr_array
    order: Indices
    bounds: Indices

    @classmethod
    def of(cls, matrix: csr_array) -> SccOrder:
        nodes = matrix.shape[0]
        order, bounds = np.empty(nodes, np.int32), np.empty(nodes + 1, np.int32)
        count = call_kernel(
            "components", nodes, matrix.indptr, matrix.indices, order, bounds, *np.zeros((5, nodes), np.int32)
        )
        rows = matrix[order]
        return cls(
            edge_matrix(rows.data, inverse_permutation(order)[rows.indices], rows.indptr),
            order,
            bounds[: count + 1].copy(),
        )

    def reversed(self) -> SccOrder:
        """The transposed graph, with its components in the opposite order."""
        last, old = np.int32(len(self.order) - 1), self.matrix
        flipped = edge_matrix(
            old.data[::-1].copy(), last - old.indices[::-1], old.indptr[-1] - old.indptr[::-1]
        ).tocsc()
        transposed = edge_matrix(flipped.data, flipped.indices, flipped.indptr)
        return SccOrder(transposed, self.order[::-1], last + 1 - self.bounds[::-1])

    def to_original_order(self, values: NDArray[Any]) -> NDArray[Any]:
        """Values by node, rearranged to the original numbering."""
        old = np.empty_like(values)
        old[self.order] = values
        return old

    def sweep(self, kernel: str, arrays: list[NDArray[Any]], on_progress: OnProgress) -> Iterator[slice]:
        """Run a kernel over the components. Yields the nodes of each one that did not converge, before going on."""
        cursor, bounds = np.zeros(2, np.int64), self.bounds
        head = cursor, len(bounds) - 1, bounds, self.matrix.indptr, self.matrix.indices
        while (result := call_kernel(kernel, *head, *arrays)) != DONE:
            on_progress(int(bounds[cursor[0]]))
            if result == STUCK:
                yield slice(int(bounds[cursor[0]]), int(bounds[cursor[0] + 1]))
                cursor[:] = cursor[0] + 1, 0
        on_progress(len(self.order))
