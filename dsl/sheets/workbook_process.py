"""A script that reads a workbook from standard input, and writes the text of its visible tabs as JSON.

It runs in a process of its own, with a cap on its memory. A workbook of a few kB can name a cell a billion cells from
the first, and calamine then aborts the whole process as it makes room for all those between.
"""

import io
import json
import posixpath
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

_MEMORY_BYTES = 512 * 2**20
_RELATION_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, so that 0.1 * 30 is 3. A fourth decimal tells a fraction from thousands.
        return re.sub(r"(\.[0-9]{3})$", r"\g<1>0", f"{value:.15g}")
    return str(value)


def _rows(workbook: CalamineWorkbook, tab: str, most_cells: int) -> list[list[str]] | None:
    try:
        sheet = workbook.get_sheet_by_name(tab, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # In an ods file.
        sheet, merged = workbook.get_sheet_by_name(tab, load_merged_cells=False), []
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > most_cells:
        return None
    rows = [[_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    # Cells that are merged down a column all have the value of the first.
    for (top, left), (bottom, right) in merged:
        if left == right <= last_column:
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _failed_formulas(archive: zipfile.ZipFile, tab: str) -> Iterator[tuple[int, int, str]]:
    """The row, column and text of each xlsx formula with an error or no value, which calamine reads as empty."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    ids = [each.get(_RELATION_ID) for each in sheets if each.get("name") == tab]
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    for target in (each.get("Target", "") for each in relations if each.get("Id") in ids):
        root = ElementTree.fromstring(archive.read(posixpath.join("xl", target).lstrip("/")))
        for cell in root.iterfind(".//{*}c"):
            formula, value = cell.findtext("{*}f"), cell.findtext("{*}v")
            has_failed = cell.get("t") == "e" or (formula is not None and not value and cell.get("t") != "str")
            if has_failed and (place := re.fullmatch("([A-Z]{1,3})([0-9]+)", cell.get("r", ""))):
                column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(place[1])))
                yield int(place[2]) - 1, column - 1, value or "#UNCALCULATED!"


def main() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # macOS may refuse.
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    data, most_cells = sys.stdin.buffer.read(), int(sys.argv[1])
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    tabs = {
        each.name: _rows(workbook, each.name, most_cells)
        for each in workbook.sheets_metadata
        if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
    }
    for tab, rows in tabs.items():
        with suppress(KeyError, zipfile.BadZipFile):  # Not an xlsx file.
            for row, column, text in _failed_formulas(zipfile.ZipFile(io.BytesIO(data)), tab) if rows else ():
                if rows and 0 <= row < len(rows):
                    rows[row] += [""] * (column + 1 - len(rows[row]))
                    rows[row][column] = text
    json.dump(tabs, sys.stdout)


if __name__ == "__main__":
    main()
