"""The storage of the hash table in which the kernels give consecutive numbers to positions and to labels."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .kernels import call_kernel
from .memory_budget import grow_array


class KeyTable:
    """The arrays for `codegen.kernels.hash_table`: a row of bytes for each key, and `2 ** bits` slots."""

    def __init__(self, size: int) -> None:
        self.keys, self.slots, self.bits = np.zeros((1, size), np.uint8), np.zeros(2, np.int64), 1

    @property
    def arguments(self) -> tuple[NDArray[np.uint8], NDArray[np.int64], int]:
        return self.keys, self.slots, self.bits

    def reserve(self, keys: int, max_rows: int) -> None:
        """Make room for this many keys, rehashing to keep the slots at most two thirds full."""
        self.keys = grow_array(self.keys, keys, max_rows)
        if (bits := (keys * 3 // 2).bit_length()) > self.bits:
            slots = np.zeros(1 << bits, np.int64)
            call_kernel("regrow", self.slots, len(self.slots), slots, bits)
            self.slots, self.bits = slots, bits
