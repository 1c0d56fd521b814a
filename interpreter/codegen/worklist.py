"""The stretches of a function that have been jumped to and not yet written, with what is known on the way in."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from ..core.expressions import Field
from .memory import Cells


@dataclass
class _Stretch:
    label: str
    write: Callable[[], None]
    facts: dict[Hashable, Any] = field(default_factory=dict)
    versions: dict[Field, int] = field(default_factory=dict)


class Agenda:
    """Writes stretches lowest `order` first, so that all the jumps forward to one are known before it is begun."""

    def __init__(self, cells: Cells) -> None:
        self._cells, self._code = cells, cells.code
        self._stretches: dict[tuple[bool, Hashable], _Stretch] = {}
        self._waiting: list[tuple[float, int, _Stretch]] = []

    def afresh(self, key: Hashable, order: float, write: Callable[[], None]) -> str:
        """The label of a stretch that relies on nothing, and so can be jumped to from anywhere at any time."""
        return (self._stretches.get((False, key)) or self._add((False, key), order, write)).label

    def knowing(self, key: Hashable, order: float, write: Callable[[], None]) -> str:
        """The label of a stretch, not yet begun, that relies on what is known wherever it is jumped to."""
        facts, versions = self._code.facts, self._cells.versions
        stretch = self._stretches.get((True, key))
        if stretch is None:
            stretch = self._add((True, key), order, write)
            stretch.facts, stretch.versions = facts.copy(), versions.copy()
        else:
            stretch.facts = {name: fact for name, fact in stretch.facts.items() if facts.get(name) is fact}
            differing = {field for field, _ in stretch.versions.items() ^ versions.items()}
            stretch.versions.update(dict.fromkeys(differing, self._cells.new_version()))
        return stretch.label

    def run(self) -> None:
        while self._waiting:
            stretch = heapq.heappop(self._waiting)[2]
            self._code.place(stretch.label)
            self._code.facts, self._cells.versions = stretch.facts, stretch.versions
            stretch.facts, stretch.versions = {}, {}
            stretch.write()

    def _add(self, key: tuple[bool, Hashable], order: float, write: Callable[[], None]) -> _Stretch:
        stretch = self._stretches[key] = _Stretch(self._code.name(), write)
        heapq.heappush(self._waiting, (order, len(self._stretches), stretch))
        return stretch
