"""Finds an area (a path, a set of spaces or a grid) by name, and a space by its indices or as `e4`."""

import re
from collections.abc import Sequence

from .. import ir
from ..ir.drawing import column_letters
from ..syntax.tree import Syntax
from .errors import ErrorKind, make_error
from .names import name_key
from .scope import Context
from .symbols import SymbolTable


def lookup_area(name: Syntax, context: Context) -> ir.Area:
    symbols = context.symbols
    if name_key(name) not in symbols.areas:
        raise context.diagnostics.unknown_name(name, "path or grid", symbols.areas, "declare it under `board:`")
    return symbols.areas[name_key(name)]


def spaces_of(area: ir.Area) -> list[int]:
    return [cell for cell in area.cells if cell is not None]


def check_index_count(area: ir.Area, count: int, node: Syntax, symbols: SymbolTable) -> None:
    if count != (2 if area.columns else 1):
        raise make_error(node.at, ErrorKind.INDICES, name=area.name, example=symbols.spaces[spaces_of(area)[0]].name)


def find_space(area: ir.Area, indices: Sequence[int]) -> int | None:
    if area.columns:
        row, column = indices
        index = (row - 1) * area.columns + column - 1 if 1 <= column <= area.columns else -1
    else:
        index = indices[0] - area.first
    return area.cells[index] if 0 <= index < len(area.cells) else None


def lettered_space(name: Syntax, symbols: SymbolTable) -> int | None:
    """The space that a name such as `e4` stands for, unless the author has another use for that name."""
    text, grids = name_key(name), [area for area in symbols.areas.values() if area.columns]
    written = re.fullmatch(r"([a-z]{1,2})([1-9][0-9]{0,3})", text)
    if not (written and grids) or name.kind != "NAME" or symbols.is_own_word(text) or text in symbols.bound_names:
        return None
    grid = grids[0]
    rows, letters = len(grid.cells) // grid.columns, [column_letters(each + 1) for each in range(grid.columns)]
    if written[1] not in letters:
        return None
    indices = rows + 1 - int(written[2]), letters.index(written[1]) + 1
    if len(grids) > 1:
        called = f"your {grid.family}" if grid.family else grid.name
        example = f"{called}.{indices if find_space(grid, indices) is not None else (1, 1)}"
        raise make_error(name.at, ErrorKind.WHICH_GRID, name=name.text, example=example)
    if (found := find_space(grid, indices)) is None:
        raise make_error(name.at, ErrorKind.NO_SQUARE, name=name.text, last=f"{letters[-1]}{rows}")
    return found


def require_space(area: ir.Area, indices: Sequence[int], node: Syntax, symbols: SymbolTable) -> int:
    check_index_count(area, len(indices), node, symbols)
    found = find_space(area, indices)
    if found is None:
        names = [symbols.spaces[each].name for each in spaces_of(area)]
        raise make_error(node.at, ErrorKind.OFF_BOARD, name=area.name, first=names[0], last=names[-1])
    return found
