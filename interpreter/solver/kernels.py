"""The machine code that is the same for every game, and the way to call it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..codegen.builder import Module
from ..codegen.jit import Compiled
from ..codegen.kernels.hash_table import write_regrow
from ..codegen.kernels.strong_components import DONE, STUCK, write_components
from ..codegen.kernels.value_iteration import write_guess, write_improve, write_settle

Floats = NDArray[np.float64]
Indices = NDArray[np.int32]
Flags = NDArray[np.bool_]
Tick = Callable[[int], None]  # Told often how many positions the pass under way has settled.

_WRITERS = {
    "regrow": write_regrow,
    "components": write_components,
    "settle": write_settle,
    "guess": write_guess,
    "improve": write_improve,
}


def compiled(write: Callable[[Module], object]) -> Compiled:
    write(module := Module())
    return module.compiled()


@cache
def _kernel(name: str) -> Compiled:
    return compiled(_WRITERS[name])


def call(name: str, *arguments: int | NDArray[Any]) -> int:
    kernel = _kernel(name)
    return kernel.call(name, kernel.workspace(), *arguments)


def matrix_of(entries: NDArray[Any], targets: Indices, starts: Indices) -> csr_array:
    """A square matrix with an entry for each edge, in the order given, and the 32-bit indices that kernels read."""
    matrix = csr_array((entries, targets, starts), shape=(len(starts) - 1,) * 2)
    matrix.indices, matrix.indptr = (np.ascontiguousarray(a, np.int32) for a in (matrix.indices, matrix.indptr))
    return matrix


@dataclass(frozen=True)
class Ordered:
    """A graph renumbered so that each strongly connected component comes after all that it leads to.

    `order` has the old number of each node, and `bounds` the first node of each component and then the count of nodes.
    """

    matrix: csr_array
    order: Indices
    bounds: Indices

    @classmethod
    def of(cls, matrix: csr_array) -> Ordered:
        nodes = matrix.shape[0]
        order, bounds = np.empty(nodes, np.int32), np.empty(nodes + 1, np.int32)
        count = call("components", nodes, matrix.indptr, matrix.indices, order, bounds, *np.zeros((5, nodes), np.int32))
        rows = matrix[order]
        return cls(matrix_of(rows.data, ranks(order)[rows.indices], rows.indptr), order, bounds[: count + 1].copy())

    def reversed(self) -> Ordered:
        """The same, with every edge turned round."""
        last, old = np.int32(len(self.order) - 1), self.matrix
        flipped = matrix_of(old.data[::-1].copy(), last - old.indices[::-1], old.indptr[-1] - old.indptr[::-1]).tocsc()
        turned = matrix_of(flipped.data, flipped.indices, flipped.indptr)
        return Ordered(turned, self.order[::-1], last + 1 - self.bounds[::-1])

    def restored(self, values: NDArray[Any]) -> NDArray[Any]:
        """Something of each node, by its old number."""
        old = np.empty_like(values)
        old[self.order] = values
        return old

    def sweep(self, kernel: str, arrays: list[NDArray[Any]], tick: Tick) -> Iterator[slice]:
        """Run a kernel over the components. Yields the nodes of each that it could not settle, before going on."""
        desk, bounds = np.zeros(2, np.int64), self.bounds
        head = desk, len(bounds) - 1, bounds, self.matrix.indptr, self.matrix.indices
        while (result := call(kernel, *head, *arrays)) != DONE:
            tick(int(bounds[desk[0]]))
            if result == STUCK:
                yield slice(int(bounds[desk[0]]), int(bounds[desk[0] + 1]))
                desk[:] = desk[0] + 1, 0
        tick(len(self.order))


def ranks(order: Indices) -> Indices:
    """The place of each number in an order."""
    places = np.empty_like(order)
    places[order] = np.arange(len(order), dtype=np.int32)
    return places
