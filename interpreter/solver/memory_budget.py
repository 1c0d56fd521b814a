"""How much memory the enumeration may use, and how its arrays grow towards that budget."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

GROWTH_FACTOR = 8
CGROUP_LIMIT_FILES = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def physical_memory() -> int | None:
    """The bytes of memory in this machine or container, or None if the system does not say."""
    sizes = []
    with suppress(AttributeError, ValueError, OSError):
        sizes.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for path in CGROUP_LIMIT_FILES:
        with suppress(ValueError, OSError):
            sizes.append(int(Path(path).read_text(encoding="ascii")))
    return min((size for size in sizes if size > 0), default=None)


def grow_array(array: NDArray[Any], rows: int, max_rows: int) -> NDArray[Any]:
    """The array, or a copy with at least `rows` rows.

    Sizes are `max_rows` divided by a power of the growth factor, so the last copy is of a small array.
    """
    if len(array) >= rows:
        return array
    size = max(max_rows, rows)
    while size // GROWTH_FACTOR >= rows:
        size //= GROWTH_FACTOR
    grown = np.empty((size, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown
