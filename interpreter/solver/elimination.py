"""GTH state elimination (Grassmann, Taksar and Heyman, 1985), for components in which iteration converges too slowly.

In: the transition matrix of one strongly connected component, each node's chance of leaving it, and a right-hand side.
Out: the solution of the linear system. Sparse elimination comes first; what remains is solved as a dense matrix if it
is small, and otherwise by a Krylov method.

The chance of leaving a node is always computed as a sum of chances, never as 1 minus the chance of staying. Nothing is
subtracted, so an exit of one in 10 ** 100 keeps all its digits.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import gcrotmk

from .kernels import Flags, Floats

ALWAYS_DENSE_NODES, MAX_DENSE_NODES = (
    200,
    2500,
)  # The sizes at which a dense matrix is always quicker, and still quick.
PANEL_NODES = 128  # Nodes of a dense matrix that are eliminated together.
MAX_FILL_IN = 4_000_000  # The entries that elimination may add.
MAX_REFINEMENTS, MAX_RESTARTS, TOLERANCE = 8, 1000, 1e-11


@dataclass(frozen=True)
class _LinearSystem:
    """`leaving * x = rhs + matrix @ x`. A node's transitions are a row of the matrix, or a column if `transposed`."""

    matrix: csr_array
    exit_chances: Floats
    rhs: Floats
    transposed: bool

    def leaving(self, kind: type = float) -> Floats:
        return np.asarray(self.exit_chances + self.matrix.astype(kind).sum(axis=0 if self.transposed else 1))


def eliminate(
    matrix: csr_array, exit_chances: Floats, rhs: Floats, transposed: bool, on_progress: Callable[[], None]
) -> Floats:
    """Solve `x = given + matrix @ x`, where `exit_chances` has each node's chance of a move out of the component.

    Raises FloatingPointError rather than give an answer that is not accurate.
    """
    system, fill_budget = (
        _LinearSystem(_drop_self_loops(matrix), exit_chances, rhs, transposed),
        MAX_FILL_IN + matrix.nnz,
    )
    substitutions = []
    with np.errstate(all="ignore"):
        while (eliminated := _select_pivots(system.matrix, fill_budget - system.matrix.nnz)) is not None:
            on_progress()
            system, back_substitute, kept_entries = _eliminate_nodes(system, eliminated)
            substitutions.append(back_substitute)
            fill_budget -= kept_entries
        values = _solve_dense(system) if len(system.rhs) <= MAX_DENSE_NODES else _solve_iteratively(system, on_progress)
        for back_substitute in reversed(substitutions):
            values = back_substitute(values)
    if not np.isfinite(values).all():
        raise FloatingPointError
    return values


def _drop_self_loops(matrix: csr_array) -> csr_array:
    matrix.sum_duplicates()
    return csr_array(matrix - diags_array(matrix.diagonal()))


def _select_pivots(matrix: csr_array, fill_budget: int) -> Flags | None:
    """An independent set of nodes whose elimination causes little fill-in; None if that no longer pays."""
    nodes = matrix.shape[0]
    if nodes <= ALWAYS_DENSE_NODES or (nodes <= MAX_DENSE_NODES and matrix.nnz > nodes * nodes // 20):
        return None
    rows, columns = matrix.nonzero()
    fill = np.bincount(rows, minlength=nodes) * np.bincount(columns, minlength=nodes)
    rank = fill + np.random.default_rng(0).random(nodes) / 2
    eliminated = fill <= 2 * np.median(fill)
    eliminated[np.where(rank[rows] < rank[columns], columns, rows)] = False
    return eliminated if fill[eliminated].sum() <= fill_budget and eliminated.sum() > nodes // MAX_DENSE_NODES else None


def _eliminate_nodes(system: _LinearSystem, eliminated: Flags) -> tuple[_LinearSystem, Callable[[Floats], Floats], int]:
    """The reduced system, the back-substitution from its solution to this one's, and the entries which that keeps."""
    kept, share = ~eliminated, 1 / system.leaving()[eliminated]
    rows, outward = system.matrix[kept], system.matrix[eliminated][:, kept]
    inward, rhs = rows[:, eliminated], system.rhs[eliminated]
    matrix = _drop_self_loops(rows[:, kept] + inward @ (diags_array(share) @ outward))
    exit_chances = system.exit_chances[kept] + (outward.T if system.transposed else inward) @ (
        system.exit_chances[eliminated] * share
    )

    def back_substitute(known: Floats) -> Floats:
        values = np.empty(len(eliminated))
        values[kept], values[eliminated] = known, (rhs + outward @ known) * share
        return values

    return (
        _LinearSystem(matrix, exit_chances, system.rhs[kept] + inward @ (rhs * share), system.transposed),
        back_substitute,
        outward.nnz,
    )


def _solve_dense(system: _LinearSystem) -> Floats:
    """Blocked GTH factorisation, then forward and back substitution."""
    nodes = len(system.rhs)
    moves = np.column_stack([(system.matrix.T if system.transposed else system.matrix).toarray(), system.exit_chances])
    leaving = np.empty(nodes)
    for first in range(0, nodes, PANEL_NODES):
        end = min(first + PANEL_NODES, nodes)
        for k in range(first, end):
            # `@` would wake BLAS's threads for each small product, which is very slow on a busy machine.
            moves[k, k + 1 :] += np.einsum("i,ij", moves[k, first:k], moves[first:k, k + 1 :])
            moves[k + 1 :, k] += np.einsum("ij,j", moves[k + 1 :, first:k], moves[first:k, k].copy())
            leaving[k] = moves[k, k + 1 :].sum()
            moves[k, k + 1 :] /= leaving[k]
        moves[end:, end:] += moves[end:, first:end] @ moves[first:end, end:]
    factors, values = moves[:, :nodes].T if system.transposed else moves[:, :nodes], system.rhs.copy()
    ones = np.ones(nodes)
    early, late = (ones, leaving) if system.transposed else (leaving, ones)
    for k in range(nodes):
        values[k] = (values[k] + factors[k, :k] @ values[:k]) / early[k]
    for k in reversed(range(nodes)):
        values[k] = (values[k] + factors[k, k + 1 :] @ values[k + 1 :]) / late[k]
    return values


def _solve_iteratively(system: _LinearSystem, on_progress: Callable[[], None]) -> Floats:
    """GCROT(m, k) with iterative refinement, whose residuals are computed in extended precision."""
    leaving, exact = system.leaving(np.longdouble), system.matrix.astype(np.longdouble)
    operator = diags_array(leaving.astype(float)) - system.matrix
    values = np.zeros(len(leaving), np.longdouble)
    for _ in range(MAX_REFINEMENTS):
        residual = (system.rhs + exact @ values - leaving * values).astype(float)
        step, failed = gcrotmk(
            operator, residual, rtol=1e-5, maxiter=MAX_RESTARTS, m=12, k=6, callback=lambda _: on_progress()
        )
        if failed:
            break
        values += step
        if np.abs(step).max() <= TOLERANCE * np.abs(values).max():
            return values.astype(float)
    raise FloatingPointError
