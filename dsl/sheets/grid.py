"""A sheet as rows of text, and how to find the row that names its columns."""

from typing import NamedTuple

from ..syntax.table_rows import identifier

_ROWS_ABOVE_HEADER = 50


class Grid(NamedTuple):
    """Row 1 is `rows[0]`, as a spreadsheet numbers them. `tab` is empty where a file has only one."""

    rows: list[list[str]]
    tab: str = ""


def find_header(rows: list[list[str]]) -> int | None:
    """The index of the fullest of the first rows that has a cell `name`. A title or a preamble may come before it."""
    named = [
        index
        for index, row in enumerate(rows[:_ROWS_ABOVE_HEADER])
        if any(len(cell) < 20 and identifier(cell) == "name" for cell in row)
    ]
    return max(named, key=lambda index: sum(bool(cell.strip()) for cell in rows[index]), default=None)


def column_letters(index: int) -> str:
    """A, B, … Z, AA, for an index from 0."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
