"""Encodes an information state, which is all that a seat has seen and done, as a vector of fixed size."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from ..runtime.state import State
from .action_numbers import ActionNumbers
from .observations import ObservationEncoder, Vector
from .state_strings import history_lines

MAX_SIZE = 1 << 18
DIGEST_BITS = 64


class RecallEncoder:
    """The observation now; then the observation and the action at each of the seat's decisions; then a digest.

    The digest is of every event that the seat saw. It tells apart histories that differ only in what left no trace.
    """

    def __init__(self, encoder: ObservationEncoder, numbers: ActionNumbers, max_decisions: int) -> None:
        self._encoder, self._numbers, length = encoder, numbers, len(encoder.low)
        self.shapes = {
            "observation": (length,),
            "past_observations": (max_decisions, length),
            "past_actions": (max_decisions, numbers.count),
            "digest": (DIGEST_BITS,),
        }
        self.size = length + max_decisions * (length + numbers.count) + DIGEST_BITS

    def parts_of(self, vector: Vector) -> dict[str, Vector]:
        """Views of a vector's parts, each in its own shape."""
        ends = np.cumsum([np.prod(shape) for shape in self.shapes.values()])
        parts = zip(self.shapes.items(), np.split(vector, ends[:-1]), strict=True)
        return {name: part.reshape(shape) for (name, shape), part in parts}

    def write(
        self, parts: dict[str, Vector], state: State, seat: int | None, decisions: Sequence[tuple[State, int]]
    ) -> None:
        """Fill in zeroed parts. `decisions` has each state in which anybody decided, with the number taken."""
        parts["observation"][:] = self._encoder.observe(state, seat)
        for row, (earlier, number) in enumerate(each for each in decisions if each[0].seat == seat):
            parts["past_observations"][row] = self._encoder.observe(earlier, seat)
            parts["past_actions"][row, number] = 1
        digest = blake2b(repr(history_lines(state, seat)).encode(), digest_size=DIGEST_BITS // 8).digest()
        parts["digest"][:] = np.unpackbits(np.frombuffer(digest, np.uint8))
