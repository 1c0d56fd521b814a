"""Shelf-packs parts onto sheets. Backs go on a sheet of their own, mirrored for a turn on the long edge."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from ...diagrams.output.canvas import Text
from ...diagrams.output.palette import INK
from ...diagrams.output.text_metrics import truncate
from ...english import capitalise
from ...rulebook.grammar import plural
from ..output.figure import CUT, Box, Figure, Path, rectangle
from ..parts.part import Part, PartGroup
from .sheet import Sheet

_GAP = 4
_HEADING = 6
_MARK = 2  # The room that cut marks take on each side of a grid.


class PartTooLarge(ValueError):
    """A part fits on the paper neither upright nor on its side."""


@dataclass
class _Leaf:
    """Both sides of a sheet, filled from the top down to `used`."""

    front: Figure
    back: Figure
    used: float = 0
    groups: list[int] = field(default_factory=list)

    def place(self, part: Part, x: float, y: float) -> None:
        self.front.put(part.front, x, y)
        if part.back:
            self.back.put(part.back, self.back.width - x - part.front.width, y)


def heading_of(group: PartGroup) -> str:
    return capitalise(plural(group.noun) if group.count > 1 and not group.is_one_thing else group.noun)


def pack(groups: Sequence[PartGroup], room: tuple[float, float]) -> tuple[list[Sheet], list[Sheet]]:
    """The fronts and backs in turn, and the sheets with only one side. Parts with no back may fill up the former."""
    packer = _Packer(*room)
    for index, group in sorted(enumerate(groups), key=lambda each: not each[1].has_backs):
        packer.add(index, group)
    two_sided: list[Sheet] = []
    one_sided: list[Sheet] = []
    for leaf in packer.leaves:
        front = Sheet(
            ", ".join(dict.fromkeys(heading_of(groups[n]) for n in leaf.groups)), leaf.front, tuple(leaf.groups)
        )
        if leaf.back.items:
            two_sided += front, Sheet("Backs", leaf.back, tuple(n for n in leaf.groups if groups[n].has_backs))
        else:
            one_sided.append(front)
    return two_sided, one_sided


class _Packer:
    """First fit: each block of rows goes on the first sheet that has room for it."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.leaves: list[_Leaf] = []

    def add(self, index: int, group: PartGroup) -> None:
        (self._add_grid if group.is_grid else self._add_loose)(index, group)

    def _open(self, index: int, group: PartGroup, least: float, whole: float) -> _Leaf:
        """A sheet with room for `least`, under the group's heading if that leaves it as much room as it can use."""
        leaf = next((each for each in self.leaves if each.used + _HEADING + least <= self.height), None)
        if leaf is None:
            leaf = _Leaf(Figure(self.width, self.height), Figure(self.width, self.height))
            self.leaves.append(leaf)
        if index not in leaf.groups and (leaf.used or whole + _HEADING <= self.height):
            leaf.front.add(
                Text(truncate(heading_of(group), 3.4, self.width, True), 0, leaf.used + 2.6, 3.4, INK, True, "left")
            )
            leaf.used += _HEADING
        leaf.groups += [index] * (index not in leaf.groups)
        return leaf

    def _capacity(self, width: float, height: float) -> tuple[int, int]:
        return int((self.width - 2 * _MARK) / width + 1e-9), int((self.height - 2 * _MARK) / height + 1e-9)

    def _add_grid(self, index: int, group: PartGroup) -> None:
        width, height = group.parts[0].front.width, group.parts[0].front.height
        (columns, rows), (turned_columns, turned_rows) = self._capacity(width, height), self._capacity(height, width)
        parts = group.parts
        if columns * rows < min(group.count, turned_columns * turned_rows / 1.15):
            parts, width, height, columns, rows = tuple(map(_turned, parts)), height, width, turned_columns, turned_rows
        if not columns * rows:
            raise PartTooLarge(group.noun)
        waiting, left = (part for part in parts for _ in range(part.copies)), group.count
        while left:
            needed = min(rows, -(-left // columns))
            # A few rows stay together, so that small groups are not scattered.
            least = (needed if needed * height < 0.55 * self.height else 1) * height + 2 * _MARK
            leaf = self._open(index, group, least, needed * height + 2 * _MARK)
            fitting = int((self.height - leaf.used - 2 * _MARK) / height + 1e-9)
            block = list(islice(waiting, columns * fitting))
            left -= len(block)
            self._lay_grid(leaf, block, columns)

    def _lay_grid(self, leaf: _Leaf, parts: list[Part], columns: int) -> None:
        width, height = parts[0].front.width, parts[0].front.height
        left, top = (self.width - columns * width) / 2, leaf.used + _MARK
        columns, rows = min(columns, len(parts)), -(-len(parts) // columns)
        boxes = [Box(left + n % columns * width, top + n // columns * height, width, height) for n in range(len(parts))]
        for part, box in zip(parts, boxes, strict=True):
            leaf.place(part, box.left, box.top)
        leaf.front.add(*(rectangle(box, "", CUT) for box in boxes))
        right, bottom = left + columns * width, top + rows * height
        for x in (left + column * width for column in range(columns + 1)):
            leaf.front.add(
                Path(((x, top - _MARK), (x, top)), pen=0.2), Path(((x, bottom), (x, bottom + _MARK)), pen=0.2)
            )
        for y in (top + row * height for row in range(rows + 1)):
            leaf.front.add(
                Path(((left - _MARK, y), (left, y)), pen=0.2), Path(((right, y), (right + _MARK, y)), pen=0.2)
            )
        leaf.used = bottom + _MARK + _GAP

    def _add_loose(self, index: int, group: PartGroup) -> None:
        upright = [self._fitted(group, part) for part in group.parts]
        rows: list[list[Part]] = []
        for part in (x for x in sorted(upright, key=lambda x: -x.front.height) for _ in range(x.copies)):
            fitting = (
                row for row in rows[-8:] if sum(x.front.width + _GAP for x in row) + part.front.width <= self.width
            )
            if (row := next(fitting, None)) is None:
                rows.append(row := [])
            row.append(part)
        for row in rows:
            leaf, x = self._open(index, group, row[0].front.height, row[0].front.height), 0.0
            for part in row:
                leaf.place(part, x, leaf.used)
                x += part.front.width + _GAP
            leaf.used += row[0].front.height + _GAP

    def _fitted(self, group: PartGroup, part: Part) -> Part:
        """Lying flat if it can, since a row is as high as its highest part."""
        ways = [x for x in (part, _turned(part)) if x.front.width <= self.width and x.front.height <= self.height]
        if not ways:
            raise PartTooLarge(group.noun)
        return min(ways, key=lambda each: each.front.height) if part.back else ways[0]


def _turned(part: Part) -> Part:
    """Seen from behind, a turn goes the other way."""
    return replace(part, front=part.front.turned(), back=part.back and part.back.turned(clockwise=False))
