"""Steps along links that open and close in play. Each shift is masked by its gate, which is worked out once a walk."""

from __future__ import annotations

from ...core.expressions import Distance, Walk
from ..emitter import Emitter
from ..values import Value
from .steps import LinkSet


class GatedLinkSet(LinkSet):
    """Nothing about such walks is known at compile time, so they take no table, composition or doubling shift."""

    def __init__(self, emit: Emitter, walk: Walk | Distance) -> None:
        super().__init__(emit.sets(walk.origin.width), walk.links, emit.number(walk.which))
        sets, gates = self.sets, {length: emit(gate) for length, gate in walk.gates}
        self._ends: dict[int, Value] = {}
        for length in (each for each in self.lengths if abs(each) in gates):
            ends = [links.shifts.get(length, 0) << max(length, 0) >> max(-length, 0) for links in self.links]
            passable = sets.shift(gates[length], length) if length > 0 else gates[-length]
            self._ends[length] = sets.intersection(passable, sets.look_up(ends, self.which))

    @property
    def sole_shift(self) -> None:
        return None

    def compose(self, through: int, least: int, most: int) -> None:
        return None

    def step(self, bits: Value) -> Value:
        sets = self.sets
        found = sets.constant(0)
        for length, ends in self._ends.items():
            found = sets.union(found, sets.intersection(sets.shift(bits, length), ends))
        return found
