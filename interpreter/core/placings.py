"""Numbers the placings of a game's shapes: the orientation times the count of spaces, plus the anchor.

A placing's anchor is the first space that it covers, in reading order.
"""

from __future__ import annotations

from functools import cached_property

from rulesrun.dsl import ir

from .expressions import Links, members


class Placings:
    def __init__(self, rules: ir.Rules) -> None:
        self.board, self.radix = rules.board, max(len(rules.board.spaces), 1)
        self.orientations = [each for shape in rules.shapes for each in shape.orientations()]
        self.width = max(len(self.orientations), 1) * self.radix

    @cached_property
    def covering(self) -> tuple[Links, ...]:
        """For each orientation, a link from every anchor where it lies wholly on a grid to each space under it."""
        return tuple(Links(self.radix, tuple(sorted(self._pairs(each)))) for each in self.orientations)

    @cached_property
    def anchors(self) -> list[int]:
        """For each orientation, the set of its anchors."""
        return [links.shifts.get(0, 0) for links in self.covering]

    def orientation_of(self, placing: int) -> ir.Orientation:
        return self.orientations[placing // self.radix]

    def spaces_under(self, placing: int) -> list[int]:
        orientation, anchor = divmod(placing, self.radix)
        return members(self.covering[orientation].successors[anchor])

    def _pairs(self, orientation: ir.Orientation) -> list[tuple[int, int]]:
        height, width = (max(each) + 1 for each in zip(*orientation.cells, strict=True))
        pairs = []
        for area in (each for each in self.board.areas if each.shape == "grid"):
            offsets = [row * area.columns + column for row, column in orientation.cells]
            for top in range(len(area.cells) // area.columns - height + 1):
                for corner in range(top * area.columns, (top + 1) * area.columns - width + 1):
                    under = [space for offset in offsets if (space := area.cells[corner + offset]) is not None]
                    if len(under) == len(offsets):
                        pairs += [(under[0], space) for space in under]
        return pairs
