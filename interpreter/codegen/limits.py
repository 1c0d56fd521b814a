"""The limits that a running game keeps to. This module does not import LLVM, so it is quick to load."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..core.program import STEP_LIMIT, Program

TURNS_INDEX, STEPS_INDEX = range(2)

# A bot's belief and its stand-in in machine code share these. Changing one changes the games of bots that forget.
MAX_SHOWINGS = 255  # The showings of a card are counted up to this.
MAX_DEALS = 1000  # A belief lists the deals of its unseen cards if they are no more than this.
DEALS_PER_STEP = 256  # Particles with pools are redealt this many times in all before each step.


def limits_of(program: Program) -> NDArray[np.int64]:
    """The limits of turns and of steps in a turn. Kernels reread them, so filling it with 0 stalls every game."""
    return np.array([program.turn_limit, STEP_LIMIT], np.int64)
