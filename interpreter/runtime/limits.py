"""The turn and step limits of a game, as an array that running engines poll."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..core.program import STEP_LIMIT, Program


def limits_of(program: Program) -> NDArray[np.int64]:
    """The turn limit and the step limit. Engines reread them as they run, so filling them with 0 cancels every game."""
    return np.array([program.turn_limit, STEP_LIMIT], np.int64)
