"""Memory for a search that does not know how much it will need."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .kernels import call

GROWTH = 8
CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def machine_bytes() -> int | None:
    """The memory of this machine or container. A system that does not say raises MemoryError when it runs out."""
    sizes = []
    with suppress(AttributeError, ValueError, OSError):
        sizes.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for path in CONTAINER_LIMITS:
        with suppress(ValueError, OSError):
            sizes.append(int(Path(path).read_text(encoding="ascii")))
    return min((size for size in sizes if size > 0), default=None)


def widened(array: NDArray[Any], rows: int, most: int) -> NDArray[Any]:
    """The array, or a copy with at least so many rows. Sizes are parts of `most`, so the last copy is a small one."""
    if len(array) >= rows:
        return array
    size = max(most, rows)
    while size // GROWTH >= rows:
        size //= GROWTH
    wider = np.empty((size, *array.shape[1:]), array.dtype)
    wider[: len(array)] = array
    return wider


class Table:
    """The arrays of a `native.kernels.numbering.Numbering`, with a row of bytes for each key."""

    def __init__(self, size: int) -> None:
        self.keys, self.slots, self.bits = np.zeros((1, size), np.uint8), np.zeros(2, np.int64), 1

    @property
    def arguments(self) -> tuple[NDArray[np.uint8], NDArray[np.int64], int]:
        return self.keys, self.slots, self.bits

    def make_room(self, keys: int, most: int) -> None:
        self.keys = widened(self.keys, keys, most)
        if (bits := (keys * 3 // 2).bit_length()) > self.bits:
            slots = np.zeros(1 << bits, np.int64)
            call("regrow", self.slots, len(self.slots), slots, bits)
            self.slots, self.bits = slots, bits
