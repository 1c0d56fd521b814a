"""The array of limits that a running game reads. This module does not import LLVM, so it is quick to load."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..core.program import STEP_LIMIT, Program

TURNS_INDEX, STEPS_INDEX = range(2)


def limits_of(program: Program) -> NDArray[np.int64]:
    """The limits of turns and of steps in a turn. Kernels reread them, so filling it with 0 stalls every game."""
    return np.array([program.turn_limit, STEP_LIMIT], np.int64)
