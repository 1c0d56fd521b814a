"""Declares the board's spaces: paths, loose spaces and grids, and the marks on them."""

import re
from collections.abc import Iterable
from typing import Literal

from ... import ir, limits
from ...diagnostics import Span
from ...syntax.tree import Syntax
from ..errors import ErrorKind, ResolveError, make_error
from ..expressions.constants import resolve_amount
from ..link_table import board_links
from ..literals import in_range, parse_integer
from ..names import name_key, singular
from ..scope import Context
from ..symbols import SymbolTable
from ..syntax_queries import children_of
from .item_lists import resolve_range
from .links import declare_links
from .routes import declare_routes
from .seat_areas import for_every_seat, per_clause, seat_copies
from .space_lookup import SpaceLookup
from .starting_pieces import LegendEntry, piece_called, split_pieces
from .tables import declare_space_table

Legend = dict[str, LegendEntry]
AREA_KINDS = ("path", "spaces", "grid", "hex")


def area_name(line: Syntax) -> Syntax:
    """The name that a line of the board gives to its spaces."""
    return line.optional("name") or Syntax("NAME", line.at, text="grid")


def declare_board(node: Syntax | None, context: Context) -> None:
    symbols = context.symbols
    lines = children_of(node, "lines")
    symbols.marks.update(symbols.colours)
    legend: Legend = {}
    for line in lines:
        if line.kind == "marks":
            _declare_marks(line, symbols)
    for line in lines:
        for row in line.child("picture").children("rows") if line.kind == "legend" else ():
            with context.recovering():
                _read_legend(row, legend, context)
    for line in lines:
        if line.kind in AREA_KINDS and symbols.declared.get(name_key(area_name(line))) == area_name(line):
            with context.recovering(area_name(line)):
                declare = _declare_listed_spaces if line.kind in ("path", "spaces") else _declare_grid
                for copy in seat_copies(line, area_name(line), context) if per_clause(line) else [line]:
                    declare(copy, legend, context)
    lines = [for_every_seat(line, context) for line in lines]
    lookup = SpaceLookup(context)
    for line in lines:
        if line.kind in ("mark", "unmark"):
            with context.recovering():
                _change_marks(line, lookup, context)
    declare_routes(lines, lookup, context)
    declare_links(lines, lookup, context)
    if symbols.declared_links:
        with context.recovering():
            board_links(symbols, symbols.declared_links[0].at)


def _declare_marks(line: Syntax, symbols: SymbolTable) -> None:
    for name in line.child("names").children("names"):
        kind = singular(name_key(name), symbols.kinds)
        symbols.marks.update(dict.fromkeys(symbols.kinds[kind].words if kind else [symbols.intern_word(name.text)]))


def _lookup_marks(names: Iterable[Syntax], context: Context) -> tuple[int, ...]:
    """Unknown marks are reported and left out, so that the space itself is still there."""
    symbols, diagnostics = context.symbols, context.diagnostics
    marks: dict[int, None] = {}
    for name in names:
        word = symbols.word_ids.get(name_key(name))
        if word is not None and word in symbols.marks:
            marks[word] = None
        elif piece_called(name, symbols):
            diagnostics.report(make_error(name.at, ErrorKind.PIECE_AS_MARK, name=name.text))
        elif name_key(name) != "plain":
            advice = f"list it on the board: `marks: {name.text}`"
            diagnostics.report(diagnostics.unknown_name(name, "mark", symbols.spellings(symbols.marks), advice))
            diagnostics.failed_names.add(name_key(name))
    return tuple(marks)


def _marks_and_number(node: Syntax, context: Context) -> tuple[tuple[int, ...], int | None]:
    numbers = [parse_integer(each) for each in node.children("terms") if each.kind != "NAME"]
    if len(numbers) > 1:
        raise make_error(node.at, ErrorKind.TWO_NUMBERS, what="space")
    marks = _lookup_marks((each for each in node.children("terms") if each.kind == "NAME"), context)
    return marks, numbers[0] if numbers else None


def _check_space_limit(count: int, at: Span, symbols: SymbolTable) -> None:
    if len(symbols.spaces) + count > limits.SPACES:
        raise make_error(at, ErrorKind.TOO_MANY, limit=limits.SPACES, what="spaces")


def _expand_cells(cells: list[Syntax], context: Context) -> list[tuple[Span, tuple[int, ...], int | None]]:
    """Where each space of a list is written, its marks and its number."""
    expanded: list[tuple[Span, tuple[int, ...], int | None]] = []
    for cell in cells:
        content, copies = cell.child("content"), resolve_amount(cell.optional("copies"), context)
        if content.kind == "cells":
            once = _expand_cells(content.children("cells"), context)
        elif content.kind == "run":
            numbers = resolve_range(content, context)
            _check_space_limit(len(numbers), cell.at, context.symbols)
            once = [(cell.at, (), number) for number in numbers]
        else:
            once = [(cell.at, *_marks_and_number(content, context))]
        _check_space_limit(len(expanded) + len(once) * copies, cell.at, context.symbols)
        context.budget.charge(cell.at, size=len(once) // 100)
        expanded += once * copies
    return expanded


def _declare_listed_spaces(line: Syntax, _: Legend, context: Context) -> None:
    if line.child("cells").kind == "table":
        declare_space_table(line, context)
        return
    symbols = context.symbols
    name, cells = line.child("name"), line.child("cells").children("cells")
    expanded = _expand_cells(cells, context)
    if not expanded:
        raise make_error(line.at, ErrorKind.NO_SPACES, name=name.text)
    numbered = len(cells) == 1 and cells[0].child("content").kind == "run" and not cells[0].optional("copies")
    start = parse_integer(cells[0].child("content").child("low")) if numbered else 1
    indices = tuple(range(len(symbols.spaces), len(symbols.spaces) + len(expanded)))
    for index, (at, marks, number) in enumerate(expanded, start):
        spot = f"{name.text}.{index}" if index >= 0 else f"{name.text}.({index})"
        symbols.spaces.append(ir.Space(at=at, name=spot, marks=marks, number=number))
    shape: Literal["path", "spaces"] = "path" if line.kind == "path" else "spaces"
    symbols.areas[name_key(name)] = ir.Area(at=line.at, name=name.text, shape=shape, cells=indices, first=start)


def _row_tokens(row: Syntax, pattern: str = r"\S+") -> list[Syntax]:
    """The matches of a pattern in a picture's row, as NAME nodes with their own spans."""
    start = row.at.column
    return [
        Syntax("NAME", row.at._replace(column=start + each.start(), end_column=start + each.end()), text=each[0])
        for each in re.finditer(pattern, row.text)
    ]


def _read_legend(row: Syntax, legend: Legend, context: Context) -> None:
    tokens = _row_tokens(row, r"^\s*\S+|[^\s+]+")
    letter = tokens[0].text.strip() if tokens else ""
    if len(tokens) < 2 or len(letter) != 1 or letter in "_0123456789":
        legend.setdefault(letter[:1], LegendEntry())
        raise make_error(row.at, ErrorKind.LEGEND_ROW)
    if letter in legend:
        raise make_error(row.at, ErrorKind.REPEATED, name=letter)
    legend[letter] = LegendEntry()  # It is known, even if the rest of its row is wrong.
    marks, pieces = split_pieces(tokens[1:], context.symbols)
    legend[letter] = LegendEntry(_lookup_marks(marks, context), pieces)


def _declare_grid(line: Syntax, legend: Legend, context: Context) -> None:
    symbols = context.symbols
    name, shape = area_name(line), line.child("shape")
    if shape.kind == "size":
        height, width = (resolve_amount(shape.child(side), context, least=1) for side in ("rows", "columns"))
        _check_space_limit(height * width, shape.at, symbols)
        rows = [[Syntax("NAME", line.at)] * width] * height
    else:
        rows = [_row_tokens(row) for row in shape.children("rows")]
        for row, cells in zip(shape.children("rows"), rows, strict=True):
            if len(cells) != len(rows[0]):
                raise make_error(row.at, ErrorKind.RAGGED, count=len(cells), first=len(rows[0]))
        _check_space_limit(sum(cell.text != "_" for cells in rows for cell in cells), line.at, symbols)
    start = len(symbols.spaces)
    indices: list[int | None] = []
    for y, cells in enumerate(rows, 1):
        for x, cell in enumerate(cells, 1):
            indices.append(None if cell.text == "_" else len(symbols.spaces))
            if cell.text != "_":
                marks, number = _read_cell(cell, legend, context) if cell.text else ((), None)
                spot = f"{name.text}.({y}, {x})"
                symbols.spaces.append(ir.Space(at=cell.at, name=spot, marks=marks, number=number, row=y, column=x))
    if len(symbols.spaces) == start:
        raise make_error(line.at, ErrorKind.NO_SPACES, name=name.text)
    tiling: Literal["grid", "hex"] = "hex" if line.kind == "hex" else "grid"
    symbols.areas[name_key(name)] = ir.Area(
        at=line.at, name=name.text, shape=tiling, cells=tuple(indices), columns=len(rows[0])
    )


def _read_cell(cell: Syntax, legend: Legend, context: Context) -> tuple[tuple[int, ...], int | None]:
    """The marks and the number of the space that is declared next. Any pieces on it are noted."""
    numbers = re.findall("[0-9]+", cell.text)
    if len(numbers) > 1:
        raise make_error(cell.at, ErrorKind.TWO_NUMBERS, what="space")
    if numbers and (len(numbers[0]) > 10 or not in_range(int(numbers[0]))):
        raise make_error(cell.at, ErrorKind.NUMBER_RANGE)
    symbols, marks = context.symbols, list[int]()
    for letter in re.sub("[0-9]", "", cell.text):
        if letter not in legend and letter != ".":
            context.diagnostics.report(make_error(cell.at, ErrorKind.NO_LEGEND, letter=letter))
        entry = legend.setdefault(letter, LegendEntry())
        marks += entry.marks
        symbols.pictured_pieces += ((len(symbols.spaces), piece) for piece in entry.pieces)
    return tuple(dict.fromkeys(marks)), int(numbers[0]) if numbers else None


def _change_marks(line: Syntax, lookup: SpaceLookup, context: Context) -> None:
    symbols = context.symbols
    listed = line.optional("marks")
    marks, number = _marks_and_number(listed, context) if listed else ((), None)
    for spot in line.child("spots").children("spots"):
        indices = lookup.spaces(spot)
        context.budget.charge(spot.at, size=len(indices))
        before = [symbols.spaces[index] for index in indices]
        if line.kind == "unmark" and (absent := _missing_mark_error(marks, before, spot, symbols)):
            raise absent
        for index, space in zip(indices, before, strict=True):
            if line.kind == "mark":
                kept = tuple(dict.fromkeys(space.marks + marks))
                numbered = space.number if number is None else number
            else:
                kept = tuple(mark for mark in space.marks if listed and mark not in marks)
                numbered = None if space.number == number else space.number
            symbols.spaces[index] = space.model_copy(update={"marks": kept, "number": numbered})


def _missing_mark_error(
    marks: tuple[int, ...], spaces: list[ir.Space], spot: Syntax, symbols: SymbolTable
) -> ResolveError | None:
    for mark in marks:
        if not any(mark in space.marks for space in spaces):
            name = spaces[0].name if len(spaces) == 1 else (spot.text or spot.child("name").text)
            return make_error(spot.at, ErrorKind.NO_MARK, space=name, name=symbols.words[mark])
    return None
