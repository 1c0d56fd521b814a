"""The block worklist: basic blocks that have been jumped to and not yet written.

A block inherits the CSE cache entries that are available at every jump to it, which is available-expressions
analysis done in one forward pass. Loop headers start with an empty cache.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from ..core.expressions import Field
from .memory import FieldMemory


@dataclass
class _PendingBlock:
    label: str
    write: Callable[[], None]
    cse_cache: dict[Hashable, Any] = field(default_factory=dict)
    versions: dict[Field, int] = field(default_factory=dict)


class BlockWorklist:
    """Writes blocks lowest `order` first, so that all forward jumps to a block are known before it is started."""

    def __init__(self, cells: FieldMemory) -> None:
        self._cells, self._builder = cells, cells.builder
        self._blocks: dict[tuple[bool, Hashable], _PendingBlock] = {}
        self._waiting: list[tuple[float, int, _PendingBlock]] = []

    def add_context_free(self, key: Hashable, order: float, write: Callable[[], None]) -> str:
        """The label of a block that starts with an empty CSE cache, and so can be jumped to at any time."""
        return (self._blocks.get((False, key)) or self._add((False, key), order, write)).label

    def add_with_context(self, key: Hashable, order: float, write: Callable[[], None]) -> str:
        """The label of a block, not yet started, whose CSE cache is intersected with that of the current line."""
        cse_cache, versions = self._builder.cse_cache, self._cells.versions
        block = self._blocks.get((True, key))
        if block is None:
            block = self._add((True, key), order, write)
            block.cse_cache, block.versions = cse_cache.copy(), versions.copy()
        else:
            block.cse_cache = {name: fact for name, fact in block.cse_cache.items() if cse_cache.get(name) is fact}
            differing = {field for field, _ in block.versions.items() ^ versions.items()}
            block.versions.update(dict.fromkeys(differing, self._cells.new_version()))
        return block.label

    def run(self) -> None:
        while self._waiting:
            block = heapq.heappop(self._waiting)[2]
            self._builder.start_block(block.label)
            self._builder.cse_cache, self._cells.versions = block.cse_cache, block.versions
            block.cse_cache, block.versions = {}, {}
            block.write()

    def _add(self, key: tuple[bool, Hashable], order: float, write: Callable[[], None]) -> _PendingBlock:
        block = self._blocks[key] = _PendingBlock(self._builder.new_name(), write)
        heapq.heappush(self._waiting, (order, len(self._blocks), block))
        return block
