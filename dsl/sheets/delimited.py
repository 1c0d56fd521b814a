"""Reads a sheet that was saved as text, with commas, semicolons, tabs or bars between its cells."""

import csv
import io
from contextlib import suppress
from itertools import islice

from .. import limits
from ..diagnostics import RulesError
from ..named_files import NamedFileError
from ..syntax.files import decode
from .grid import Grid, find_header

_DELIMITERS = ",;\t|"
_SAVE_AGAIN = "save it from the spreadsheet as CSV in UTF-8, or as xlsx"


def read_delimited(data: bytes) -> Grid:
    """Raises NamedFileError."""
    try:
        text = decode(data, "").replace("\r\r\n", "\n").removesuffix("\x1a")
    except RulesError as fault:
        found = fault.diagnostics[0]
        where = f" (see row {found.at.line})" if found.at.line else ""
        raise NamedFileError(found.message.removeprefix("this file ") + where, _SAVE_AGAIN) from None
    if "\0" in text:
        raise NamedFileError("is damaged, or is not plain text", _SAVE_AGAIN)
    delimiter = max(_DELIMITERS, key=lambda each: _header_width(text, each))
    rows: list[list[str]] = []
    cells = 0
    # An open quote swallows all that follows it, and so this last line too.
    lines = io.StringIO(text + "\n\0\n", newline="")
    with suppress(csv.Error):  # Raised for a cell of 128 kB, which an open quote is the only usual cause of.
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            if row == ["\0"]:
                return Grid(rows)
            if row and "\0" in row[-1]:
                break
            rows.append(row)
            if (cells := cells + max(len(row), 1)) > limits.SHEET_CELLS:
                raise too_many_cells()
    raise NamedFileError(f"has a quote in row {len(rows) + 1} that is never closed", "close it, or " + _SAVE_AGAIN)


def too_many_cells() -> NamedFileError:
    hint = "copy just the table to a new file; a stray cell far from it counts with all those between"
    return NamedFileError(f"has more than the limit of {limits.SHEET_CELLS:,} cells", hint)


def _header_width(text: str, delimiter: str) -> int:
    """How many columns the header has, if this is what stands between cells."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        lines = io.StringIO(text[:100_000], newline="")
        rows += islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 100)
    header = find_header(rows)
    return 0 if header is None else len(rows[header])
