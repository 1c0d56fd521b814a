"""The board's spaces: paths, loose spaces and grids, and the marks on them."""

import re
from collections.abc import Iterable
from typing import Literal

from .. import ir, limits
from ..diagnostics import Span
from ..syntax.tree import Syntax
from . import lists
from .amounts import amount, in_range, integer
from .box import Box
from .faults import Fault, Refusal, refuse
from .names import key, singular
from .routes import lay_routes
from .spots import Spots
from .trees import first, part, parts

Legend = dict[str, tuple[int, ...]]
AREAS = ("path", "spaces", "grid", "hex")


def area_name(line: Syntax) -> Syntax:
    """The name that a line of the board gives to its spaces."""
    return first(parts(line), "NAME") or Syntax("NAME", line.at, text="grid")


def lay_board(node: Syntax | None, box: Box) -> None:
    lines = parts(node)
    box.marks.update(box.colours)
    legend: Legend = {}
    for line in lines:
        if line.kind == "marks":
            _declare_marks(line, box)
    for line in lines:
        for row in parts(part(line)) if line.kind == "legend" else ():
            with box.recovering():
                _read_legend(row, legend, box)
    for line in lines:
        if line.kind in AREAS and box.declared.get(key(area_name(line))) == area_name(line):
            with box.recovering(area_name(line)):
                (_lay_row if line.kind in ("path", "spaces") else _lay_grid)(line, legend, box)
    spots = Spots(box)
    for line in lines:
        if line.kind in ("mark", "unmark"):
            with box.recovering():
                _change_marks(line, spots, box)
    lay_routes(lines, spots, box)


def _declare_marks(line: Syntax, box: Box) -> None:
    for name in parts(part(line)):
        kind = singular(key(name), box.kinds)
        box.marks.update(dict.fromkeys(box.kinds[kind].words if kind else [box.word(name.text)]))


def _marks(names: Iterable[Syntax], box: Box) -> tuple[int, ...]:
    """Unknown marks are reported and left out, so that the space itself is still there."""
    marks: dict[int, None] = {}
    for name in names:
        word = box.word_ids.get(key(name))
        if word is not None and word in box.marks:
            marks[word] = None
        elif key(name) != "plain":
            box.report(box.unknown(name, "mark", box.spelt(box.marks), f"list it on the board: `marks: {name.text}`"))
            box.broken.add(key(name))
    return tuple(marks)


def _joined(node: Syntax, box: Box) -> tuple[tuple[int, ...], int | None]:
    numbers = [integer(each) for each in parts(node) if each.kind != "NAME"]
    if len(numbers) > 1:
        raise refuse(node.at, Fault.TWO_NUMBERS, what="space")
    return _marks((each for each in parts(node) if each.kind == "NAME"), box), numbers[0] if numbers else None


def _make_room(count: int, at: Span, box: Box) -> None:
    if len(box.spaces) + count > limits.SPACES:
        raise refuse(at, Fault.TOO_MANY, limit=limits.SPACES, what="spaces")


def _cells(cells: list[Syntax], box: Box) -> list[tuple[Span, tuple[int, ...], int | None]]:
    """Where each space of a list is written, its marks and its number."""
    laid: list[tuple[Span, tuple[int, ...], int | None]] = []
    for cell in cells:
        said, copies = part(cell), amount(cell.parts[1], box)
        if said.kind == "cells":
            once = _cells(parts(said), box)
        elif said.kind == "run":
            numbers = lists.run(said, box)
            _make_room(len(numbers), cell.at, box)
            once = [(cell.at, (), number) for number in numbers]
        else:
            once = [(cell.at, *_joined(said, box))]
        _make_room(len(laid) + len(once) * copies, cell.at, box)
        box.spend(cell.at, size=len(once) // 100)
        laid += once * copies
    return laid


def _lay_row(line: Syntax, _: Legend, box: Box) -> None:
    name, cells = part(line), parts(part(line, 1))
    laid = _cells(cells, box)
    if not laid:
        raise refuse(line.at, Fault.NO_SPACES, name=name.text)
    numbered = len(cells) == 1 and part(cells[0]).kind == "run" and not cells[0].parts[1]
    start = integer(part(part(cells[0]))) if numbered else 1
    indices = tuple(range(len(box.spaces), len(box.spaces) + len(laid)))
    for index, (at, marks, number) in enumerate(laid, start):
        spot = f"{name.text}.{index}" if index >= 0 else f"{name.text}.({index})"
        box.spaces.append(ir.Space(at=at, name=spot, marks=marks, number=number))
    shape: Literal["path", "spaces"] = "path" if line.kind == "path" else "spaces"
    box.areas[key(name)] = ir.Area(at=line.at, name=name.text, shape=shape, cells=indices, first=start)


def _tokens(row: Syntax, pattern: str = r"\S+") -> list[Syntax]:
    """The stretches of a picture's row that match, each with its own place in the file."""
    start = row.at.column
    return [
        Syntax("NAME", row.at._replace(column=start + each.start(), end_column=start + each.end()), text=each[0])
        for each in re.finditer(pattern, row.text)
    ]


def _read_legend(row: Syntax, legend: Legend, box: Box) -> None:
    tokens = _tokens(row, r"^\s*\S+|[^\s+]+")
    letter = tokens[0].text.strip() if tokens else ""
    if len(tokens) < 2 or len(letter) != 1 or letter in "_0123456789":
        legend.setdefault(letter[:1], ())
        raise refuse(row.at, Fault.LEGEND_ROW)
    if letter in legend:
        raise refuse(row.at, Fault.REPEATED, name=letter)
    legend[letter] = _marks(tokens[1:], box)


def _lay_grid(line: Syntax, legend: Legend, box: Box) -> None:
    name, shape = area_name(line), parts(line)[-1]
    if shape.kind == "size":
        height, width = (amount(each, box, least=1) for each in parts(shape))
        _make_room(height * width, shape.at, box)
        rows = [[Syntax("NAME", line.at)] * width] * height
    else:
        rows = [_tokens(row) for row in parts(shape)]
        for row, cells in zip(parts(shape), rows, strict=True):
            if len(cells) != len(rows[0]):
                raise refuse(row.at, Fault.RAGGED, count=len(cells), first=len(rows[0]))
        _make_room(sum(cell.text != "_" for cells in rows for cell in cells), line.at, box)
    start = len(box.spaces)
    indices: list[int | None] = []
    for y, cells in enumerate(rows, 1):
        for x, cell in enumerate(cells, 1):
            indices.append(None if cell.text == "_" else len(box.spaces))
            if cell.text != "_":
                marks, number = _read_cell(cell, legend, box) if cell.text else ((), None)
                spot = f"{name.text}.({y}, {x})"
                box.spaces.append(ir.Space(at=cell.at, name=spot, marks=marks, number=number, row=y, column=x))
    if len(box.spaces) == start:
        raise refuse(line.at, Fault.NO_SPACES, name=name.text)
    tiling: Literal["grid", "hex"] = "hex" if line.kind == "hex" else "grid"
    box.areas[key(name)] = ir.Area(at=line.at, name=name.text, shape=tiling, cells=tuple(indices), columns=len(rows[0]))


def _read_cell(cell: Syntax, legend: Legend, box: Box) -> tuple[tuple[int, ...], int | None]:
    numbers = re.findall("[0-9]+", cell.text)
    if len(numbers) > 1:
        raise refuse(cell.at, Fault.TWO_NUMBERS, what="space")
    if numbers and (len(numbers[0]) > 10 or not in_range(int(numbers[0]))):
        raise refuse(cell.at, Fault.NUMBER_RANGE)
    marks: list[int] = []
    for letter in re.sub("[0-9]", "", cell.text):
        if letter not in legend and letter != ".":
            box.report(refuse(cell.at, Fault.NO_LEGEND, letter=letter))
        marks += legend.setdefault(letter, ())
    return tuple(dict.fromkeys(marks)), int(numbers[0]) if numbers else None


def _change_marks(line: Syntax, spots: Spots, box: Box) -> None:
    marks, number = _joined(part(line, 1), box) if line.parts[1] else ((), None)
    for spot in parts(part(line)):
        indices = spots.spaces(spot)
        box.spend(spot.at, size=len(indices))
        before = [box.spaces[index] for index in indices]
        if line.kind == "unmark" and (absent := _absent(marks, before, spot, box)):
            raise absent
        for index, space in zip(indices, before, strict=True):
            if line.kind == "mark":
                kept = tuple(dict.fromkeys(space.marks + marks))
                numbered = space.number if number is None else number
            else:
                kept = tuple(mark for mark in space.marks if line.parts[1] and mark not in marks)
                numbered = None if space.number == number else space.number
            box.spaces[index] = space.model_copy(update={"marks": kept, "number": numbered})


def _absent(marks: tuple[int, ...], spaces: list[ir.Space], spot: Syntax, box: Box) -> Refusal | None:
    for mark in marks:
        if not any(mark in space.marks for space in spaces):
            name = spaces[0].name if len(spaces) == 1 else (spot.text or part(spot).text)
            return refuse(spot.at, Fault.NO_MARK, space=name, name=box.words[mark])
    return None
