"""Markov chain contraction: removes the nodes that have exactly one incoming move before the chain is solved.

Such nodes are common, for example between the two dice of a throw. A `ContractedChain` takes the same transition matrix
as a `MarkovChain` and must give the same answers, for all of the original nodes.
"""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from .kernels import Flags, Floats, OnProgress, edge_matrix
from .markov_chain import MarkovChain

MIN_CONTRACTED_SHARE = 0.4  # Contracting pays only if it removes more than this share of the nodes.


def build_chain(chances: csr_array, on_progress: OnProgress) -> MarkovChain | ContractedChain:
    """The Markov chain with this transition matrix, contracted repeatedly for as long as that pays."""
    degrees = np.diff(chances.indptr)
    contracted = (np.bincount(chances.indices, minlength=len(degrees)) == 1) & (degrees > 0)
    # Nodes that are removed together must not be neighbours.
    contracted[chances.indices[np.repeat(contracted, degrees)]] = False
    return (
        ContractedChain(chances, contracted, on_progress)
        if contracted.mean() > MIN_CONTRACTED_SHARE
        else MarkovChain(chances, on_progress)
    )


class ContractedChain:
    """Acts as a `MarkovChain`, by solving a smaller one whose moves bypass the `contracted` nodes."""

    def __init__(self, chances: csr_array, contracted: Flags, on_progress: OnProgress) -> None:
        self._contracted, self._kept = contracted, ~contracted
        rows = chances[self._kept]
        self._inward, self._outward = rows[:, contracted], chances[contracted][:, self._kept]
        joined = rows[:, self._kept] + self._inward @ self._outward
        del rows
        scale = len(contracted) / joined.shape[0]
        self._rest = build_chain(
            edge_matrix(joined.data, joined.indices, joined.indptr), lambda n: on_progress(round(n * scale))
        )
        self._free = ~self._rest.in_closed_class
        self.in_closed_class: Flags = self._interleave(
            self._rest.in_closed_class, self._inward.T @ self._rest.in_closed_class > 0
        )

    def expected_totals(self, gains: Floats) -> Floats:
        passed = gains[self._contracted]
        kept = self._rest.expected_totals(gains[self._kept] + self._inward @ passed * self._free)
        return self._interleave(kept, passed + self._outward @ kept * ~self.in_closed_class[self._contracted])

    def expected_visits(self) -> Floats:
        kept = self._rest.expected_visits()
        return self._interleave(kept, self._inward.T @ (kept * self._free))

    def _interleave(self, kept: np.ndarray, passed: np.ndarray) -> np.ndarray:
        values = np.empty(len(self._kept), kept.dtype)
        values[self._kept], values[self._contracted] = kept, passed
        return values
