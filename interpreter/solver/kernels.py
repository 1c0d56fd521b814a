"""The solver's native kernels that do not depend on the game, each compiled on first use, and their array types."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..codegen.builder import Module
from ..codegen.jit import CompiledModule
from ..codegen.kernels.hash_table import write_rehash
from ..codegen.kernels.strong_components import write_components
from ..codegen.kernels.value_iteration import write_policy_evaluation, write_policy_improvement, write_value_iteration

Floats = NDArray[np.float64]
Indices = NDArray[np.int32]
Flags = NDArray[np.bool_]
OnProgress = Callable[[int], None]  # Called often with the count of positions that the current pass has finished.

_KERNEL_WRITERS = {
    "regrow": write_rehash,
    "components": write_components,
    "settle": write_policy_evaluation,
    "guess": write_value_iteration,
    "improve": write_policy_improvement,
}


def compile_kernel(write: Callable[[Module], object]) -> CompiledModule:
    write(module := Module())
    return module.compile()


@cache
def _kernel(name: str) -> CompiledModule:
    return compile_kernel(_KERNEL_WRITERS[name])


def call_kernel(name: str, *arguments: int | NDArray[Any]) -> int:
    kernel = _kernel(name)
    return kernel.call(name, kernel.new_workspace(), *arguments)


def edge_matrix(entries: NDArray[Any], targets: Indices, starts: Indices) -> csr_array:
    """A square matrix with an entry for each edge, in the order given, and the 32-bit indices that kernels read."""
    matrix = csr_array((entries, targets, starts), shape=(len(starts) - 1,) * 2)
    matrix.indices, matrix.indptr = (np.ascontiguousarray(a, np.int32) for a in (matrix.indices, matrix.indptr))
    return matrix


def inverse_permutation(order: Indices) -> Indices:
    """The index at which each number occurs in `order`."""
    places = np.empty_like(order)
    places[order] = np.arange(len(order), dtype=np.int32)
    return places
