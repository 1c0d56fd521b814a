"""A particle-filter update with one step of lookahead, and a relaxed score to guide repair. It is the last resort.

In and out: as for `BeliefUpdater.step`, whose survivors these are a subset of. It avoids two traps:

- A wrong hand can reach a stop early, with fewer cards to show, and so survive only to fail where repair cannot help.
- A total that is said before its cards are shown makes a local optimum: a wrong hand with the right total gets worse by
  any single swap. So failures are scored as if any number that the game said would do.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...codegen.kernels.belief_update import ANY_ACTION, FIT_SCALE, WILDCARD
from ...runtime.game import Game
from ...runtime.observations import Observation
from .particles import Numbers, Particles
from .update import BeliefUpdater, UpdateResult


class LookaheadUpdater(BeliefUpdater):
    def __init__(self, game: Game, sights: Sequence[Observation]) -> None:
        super().__init__(game, sights)
        is_said_number = [
            site.kind == "say" and each is not None and each.sort == "number" for site, each in self.describe_tape()
        ]
        self._relaxed = BeliefUpdater(game, sights)
        self._relaxed.tape[np.flatnonzero(is_said_number)] = WILDCARD

    def step(self, particles: Particles, action: int) -> UpdateResult:
        step = super().step(particles, action)
        kept = step.arrived | self._can_go_on(step.particles)
        relaxed = self._relaxed.step(particles, action)
        np.maximum.at(relaxed.fits, relaxed.parent, self._fit_so_far(relaxed.particles))
        return UpdateResult(
            step.particles[kept], step.arrived[kept], relaxed.fits, step.before, step.parent[kept], step.actions[kept]
        )

    def _can_go_on(self, particles: Particles) -> NDArray[np.bool_]:
        """Whether each particle's next step survives, or at least begins with the event that was observed."""
        following = super().step(particles, ANY_ACTION)
        can: NDArray[np.bool_] = following.fits > self._fit_so_far(particles)
        can[following.parent] = True
        return can

    def _fit_so_far(self, particles: Particles) -> Numbers:
        return self.schema.cells(particles.rows, self.schema.lazy.cursor)[:, 0].astype(np.int64) * FIT_SCALE
