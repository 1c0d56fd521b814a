"""Declares shapes from their pictures. Together their names make the kind `shape`."""

import re

from ... import ir, limits
from ...ir.shapes import at_origin
from ...syntax.tree import Syntax
from ..errors import ErrorKind, make_error
from ..scope import Context


def declare_shapes(nodes: list[Syntax], context: Context) -> None:
    symbols = context.symbols
    names: dict[str, Syntax] = {}
    for node in nodes:
        with context.recovering(node):
            name = node.child("name")
            symbols.declare(name, names)
            cells = [(0, 0)]  # Stands in for a picture with an error, so that the lines that use it still resolve.
            with context.recovering():
                cells = _read_cells(node)
            symbols.shapes.append(ir.Shape(at=node.at, word=symbols.intern_word(name.text), cells=at_origin(cells)))
    if nodes:
        with context.recovering():
            symbols.declare(Syntax("NAME", nodes[0].at, text="shape"))
        symbols.kinds["shape"] = ir.Kind(at=nodes[0].at, name="shape", words=tuple(x.word for x in symbols.shapes))


def check_shapes_fit(context: Context) -> None:
    """Once the board is known: shapes need a grid, and may have only so many placings on it."""
    symbols = context.symbols
    if not symbols.shapes or context.diagnostics.errors:
        return
    at = symbols.shapes[0].at
    with context.recovering():
        if not any(area.shape == "grid" for area in symbols.areas.values()):
            raise make_error(at, ErrorKind.NEEDS_GRID, what="shapes")
        covered = sum(len(shape.orientations()) * len(shape.cells) for shape in symbols.shapes)
        if covered * len(symbols.spaces) > limits.PLACED_CELLS:
            raise make_error(at, ErrorKind.TOO_MANY, limit=limits.PLACED_CELLS, what="squares in all the placings")


def _read_cells(node: Syntax) -> list[tuple[int, int]]:
    cells = []
    for y, row in enumerate(node.child("picture").children("rows")):
        for x, sign in enumerate(re.finditer(r"\S", row.text)):
            if sign[0] not in "#.":
                column = row.at.column + sign.start()
                at = row.at._replace(column=column, end_column=column + 1)
                raise make_error(at, ErrorKind.SHAPE_CELL, sign=sign[0])
            if sign[0] == "#":
                cells.append((y, x))
    if not cells:
        raise make_error(node.child("name").at, ErrorKind.NO_SPACES, name=node.child("name").text)
    return cells
