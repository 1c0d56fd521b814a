"""Shortens a chain by the positions that only one move leads to, such as those between the two dice of a throw."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from .kernels import Flags, Floats, Tick, matrix_of
from .markov_chain import Chain

WORTHWHILE = 0.4  # The share of nodes that must go.


def chain_of(chances: csr_array, tick: Tick) -> Chain | Shortened:
    """The chain with these chances, shortened for as long as that pays."""
    degrees = np.diff(chances.indptr)
    passing = (np.bincount(chances.indices, minlength=len(degrees)) == 1) & (degrees > 0)
    passing[chances.indices[np.repeat(passing, degrees)]] = False  # No two that go together may be neighbours.
    return Shortened(chances, passing, tick) if passing.mean() > WORTHWHILE else Chain(chances, tick)


class Shortened:
    """Gives what `Chain` would, from a chain in which each move to a `passing` node is joined to the moves after it."""

    def __init__(self, chances: csr_array, passing: Flags, tick: Tick) -> None:
        self._passing, self._kept = passing, ~passing
        rows = chances[self._kept]
        self._inward, self._outward = rows[:, passing], chances[passing][:, self._kept]
        joined = rows[:, self._kept] + self._inward @ self._outward
        del rows
        scale = len(passing) / joined.shape[0]
        self._rest = chain_of(matrix_of(joined.data, joined.indices, joined.indptr), lambda n: tick(round(n * scale)))
        self._free = ~self._rest.trapped
        self.trapped: Flags = self._merged(self._rest.trapped, self._inward.T @ self._rest.trapped > 0)

    def totals(self, gains: Floats) -> Floats:
        passed = gains[self._passing]
        kept = self._rest.totals(gains[self._kept] + self._inward @ passed * self._free)
        return self._merged(kept, passed + self._outward @ kept * ~self.trapped[self._passing])

    def visits(self) -> Floats:
        kept = self._rest.visits()
        return self._merged(kept, self._inward.T @ (kept * self._free))

    def _merged(self, kept: np.ndarray, passed: np.ndarray) -> np.ndarray:
        values = np.empty(len(self._kept), kept.dtype)
        values[self._kept], values[self._passing] = kept, passed
        return values
