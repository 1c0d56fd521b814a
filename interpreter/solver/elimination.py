"""Solves a component of a chain that play leaves too seldom for sweeps to settle.

Nodes are eliminated as Grassmann, Taksar and Heyman do: the chance of leaving a node is always a sum of chances, never
1 less the chance of staying. Nothing is subtracted, so a way out of one in 10 ** 100 keeps all its digits.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import gcrotmk

from .kernels import Flags, Floats

SMALL, DENSE = 200, 2500  # Nodes for which a full matrix is always quicker, and for which it is still quick.
PANEL = 128  # Nodes of a full matrix that are eliminated together.
FILL = 4_000_000  # The entries that elimination may add.
REFINEMENTS, RESTARTS, ACCURACY = 8, 1000, 1e-11


@dataclass(frozen=True)
class _System:
    """`leaving * x = given + matrix @ x`. A node's chances are a row of the matrix, or `forward` a column."""

    matrix: csr_array
    leaks: Floats
    given: Floats
    forward: bool

    def leaving(self, kind: type = float) -> Floats:
        return np.asarray(self.leaks + self.matrix.astype(kind).sum(axis=0 if self.forward else 1))


def eliminate(matrix: csr_array, leaks: Floats, given: Floats, forward: bool, tick: Callable[[], None]) -> Floats:
    """Solve `x = given + matrix @ x`, where `leaks` has each node's chance of a move out of the component.

    Raises FloatingPointError rather than give an answer that is not accurate.
    """
    system, spare = _System(_without_loops(matrix), leaks, given, forward), FILL + matrix.nnz
    undoings = []
    with np.errstate(all="ignore"):
        while (gone := _cheap_nodes(system.matrix, spare - system.matrix.nnz)) is not None:
            tick()
            system, undo, kept_entries = _without(system, gone)
            undoings.append(undo)
            spare -= kept_entries
        values = _dense(system) if len(system.given) <= DENSE else _iterated(system, tick)
        for undo in reversed(undoings):
            values = undo(values)
    if not np.isfinite(values).all():
        raise FloatingPointError
    return values


def _without_loops(matrix: csr_array) -> csr_array:
    matrix.sum_duplicates()
    return csr_array(matrix - diags_array(matrix.diagonal()))


def _cheap_nodes(matrix: csr_array, spare: int) -> Flags | None:
    """Nodes, no two of them neighbours, whose elimination adds few entries; None if it no longer pays."""
    nodes = matrix.shape[0]
    if nodes <= SMALL or (nodes <= DENSE and matrix.nnz > nodes * nodes // 20):
        return None
    rows, columns = matrix.nonzero()
    fill = np.bincount(rows, minlength=nodes) * np.bincount(columns, minlength=nodes)
    rank = fill + np.random.default_rng(0).random(nodes) / 2
    gone = fill <= 2 * np.median(fill)
    gone[np.where(rank[rows] < rank[columns], columns, rows)] = False
    return gone if fill[gone].sum() <= spare and gone.sum() > nodes // DENSE else None


def _without(system: _System, gone: Flags) -> tuple[_System, Callable[[Floats], Floats], int]:
    """A smaller system, the way from its answer to this one's, and the entries kept for that."""
    kept, share = ~gone, 1 / system.leaving()[gone]
    rows, outward = system.matrix[kept], system.matrix[gone][:, kept]
    inward, given = rows[:, gone], system.given[gone]
    matrix = _without_loops(rows[:, kept] + inward @ (diags_array(share) @ outward))
    leaks = system.leaks[kept] + (outward.T if system.forward else inward) @ (system.leaks[gone] * share)

    def undo(known: Floats) -> Floats:
        values = np.empty(len(gone))
        values[kept], values[gone] = known, (given + outward @ known) * share
        return values

    return _System(matrix, leaks, system.given[kept] + inward @ (given * share), system.forward), undo, outward.nnz


def _dense(system: _System) -> Floats:
    nodes = len(system.given)
    moves = np.column_stack([(system.matrix.T if system.forward else system.matrix).toarray(), system.leaks])
    leaving = np.empty(nodes)
    for first in range(0, nodes, PANEL):
        end = min(first + PANEL, nodes)
        for k in range(first, end):
            # `@` would wake BLAS's threads for each small product, which is very slow on a busy machine.
            moves[k, k + 1 :] += np.einsum("i,ij", moves[k, first:k], moves[first:k, k + 1 :])
            moves[k + 1 :, k] += np.einsum("ij,j", moves[k + 1 :, first:k], moves[first:k, k].copy())
            leaving[k] = moves[k, k + 1 :].sum()
            moves[k, k + 1 :] /= leaving[k]
        moves[end:, end:] += moves[end:, first:end] @ moves[first:end, end:]
    factors, values = moves[:, :nodes].T if system.forward else moves[:, :nodes], system.given.copy()
    ones = np.ones(nodes)
    early, late = (ones, leaving) if system.forward else (leaving, ones)
    for k in range(nodes):
        values[k] = (values[k] + factors[k, :k] @ values[:k]) / early[k]
    for k in reversed(range(nodes)):
        values[k] = (values[k] + factors[k, k + 1 :] @ values[k + 1 :]) / late[k]
    return values


def _iterated(system: _System, tick: Callable[[], None]) -> Floats:
    """Krylov's method, again and again on what is left over, which is worked out with extra digits."""
    leaving, exact = system.leaving(np.longdouble), system.matrix.astype(np.longdouble)
    operator = diags_array(leaving.astype(float)) - system.matrix
    values = np.zeros(len(leaving), np.longdouble)
    for _ in range(REFINEMENTS):
        left = (system.given + exact @ values - leaving * values).astype(float)
        step, failed = gcrotmk(operator, left, rtol=1e-5, maxiter=RESTARTS, m=12, k=6, callback=lambda _: tick())
        if failed:
            break
        values += step
        if np.abs(step).max() <= ACCURACY * np.abs(values).max():
            return values.astype(float)
    raise FloatingPointError
