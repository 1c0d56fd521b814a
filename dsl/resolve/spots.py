"""Spaces picked out by name: `glade.2`, `grid.(4, 5)`, `ring.(11 to 40)`, or a number that one space has."""

from collections.abc import Sequence

from .. import ir
from ..syntax.tree import Syntax
from . import amounts
from .box import Box
from .faults import Fault, Refusal, refuse
from .names import key
from .trees import part, parts


def area_called(name: Syntax, box: Box) -> ir.Area:
    if key(name) not in box.areas:
        raise box.unknown(name, "path or grid", box.areas, "declare it under `board:`")
    return box.areas[key(name)]


def spaces_of(area: ir.Area) -> list[int]:
    return [cell for cell in area.cells if cell is not None]


def check_indices(area: ir.Area, count: int, node: Syntax, box: Box) -> None:
    if count != (2 if area.columns else 1):
        raise refuse(node.at, Fault.INDICES, name=area.name, example=box.spaces[spaces_of(area)[0]].name)


def cell(area: ir.Area, indices: Sequence[int]) -> int | None:
    if area.columns:
        row, column = indices
        index = (row - 1) * area.columns + column - 1 if 1 <= column <= area.columns else -1
    else:
        index = indices[0] - area.first
    return area.cells[index] if 0 <= index < len(area.cells) else None


def space_at(area: ir.Area, indices: Sequence[int], node: Syntax, box: Box) -> int:
    check_indices(area, len(indices), node, box)
    found = cell(area, indices)
    if found is None:
        names = [box.spaces[each].name for each in spaces_of(area)]
        raise refuse(node.at, Fault.OFF_BOARD, name=area.name, first=names[0], last=names[-1])
    return found


class Spots:
    """Looks up the spaces that lines of the board name."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.numbered: dict[int | None, list[int]] = {}
        for index, space in enumerate(box.spaces):
            self.numbered.setdefault(space.number, []).append(index)

    def spaces(self, node: Syntax) -> list[int]:
        box = self.box
        if node.kind == "NUMBER":
            found = self.numbered.get(amounts.integer(node), [])
            if not found and box.broken:
                raise Refusal
            if len(found) != 1:
                count = f"{len(found)} spaces have" if found else "no space has"
                raise refuse(node.at, Fault.NUMBERED, count=count, number=node.text)
            return found
        if node.kind == "NAME":
            return spaces_of(area_called(node, box))
        area = area_called(part(node), box)
        indices = [amounts.amount(each, box, least=None) for each in parts(node, 1)]
        if node.kind == "spot":
            return [space_at(area, indices, node, box)]
        start, end = (space_at(area, [index], node, box) for index in indices)
        return list(range(start, end + 1) if start <= end else range(start, end - 1, -1))
