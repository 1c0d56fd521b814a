"""The random number generator that a bot uses within one decision."""

from __future__ import annotations

import numpy as np

from ..runtime.random_streams import RandomStreams, seat_source
from ..runtime.view import View

Rng = np.random.Generator  # Only `random` is used, whose draws no version of numpy changes.


def decision_rng(view: View, streams: RandomStreams) -> Rng:
    """A generator for one decision, seeded by a single draw from the seat's random stream."""
    return np.random.default_rng(streams.below(seat_source((view.seat or 0) - 1), 1 << 63))


def random_action(view: View, rng: Rng) -> int:
    return view.actions[int(rng.random() * len(view.actions))]
