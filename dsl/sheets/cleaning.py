"""Turns a sheet as people save it into the rows of a table, as a rule file would have them.

What is certain is tidied. What is doubtful is refused, or else passed on as it is for the resolver to refuse.
"""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from ..named_files import NamedFileError
from ..syntax.files import normalize_text
from ..syntax.table_rows import NOTE_HEADINGS, THOUSANDS, identifier, write_row
from .grid import Grid, column_letters, find_header

_CURRENCY = re.compile(r"^([-+]?)[$€£¥₹] ?(?=[-+0-9])|(?<=[0-9]) ?[$€£¥₹]$")
_WHOLE = re.compile(r"([-+]?[0-9]+)(?:[.,]0{1,2}|\.0{4,}|\.)?")
_GROUPED = re.compile(r"(-?[1-9][0-9]{0,2}(?:'[0-9]{3})+)|(-?[1-9][0-9]{0,2}(?:[,. ][0-9]{3})+)[.,]0{1,2}")
_LIST = re.compile(r"-?[0-9]+(?:(?: ?, | ?; ?)-?[0-9]+)+|-?[0-9]+(?:,-?[0-9]+){2,}")
_EXPONENT = re.compile(r"-?[0-9]+(?:\.[0-9]+)?[eE]\+[0-9]{1,2}")
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]*m")
_FULL_WIDTH = {0xFEE0 + code: code for code in range(0x21, 0x7F) if chr(code).isalnum()}
_FORMULA_ERROR = re.compile(r"#(?:[A-Z/0]+[!?]|N/A)|Err:[0-9]{3}")
_TOTALS = ("total", "totals", "sum", "grand_total", "subtotal")

Row = tuple[str, str]  # Where it is in its sheet, and its text.


class CellError(Exception):
    """A fault at one place of a sheet, with a whole message, and what to do."""


def table_rows(grid: Grid, sheet: str) -> list[Row]:
    """The header and the rows under it. Raises NamedFileError or CellError."""
    place = f"{sheet}, tab `{grid.tab}`" if grid.tab else sheet
    rows = [[_tidy_text(cell) if cell else "" for cell in row] for row in grid.rows]
    start = find_header(rows)
    if start is None:
        first = next((row for row in rows if sum(map(bool, row)) > 1), None) or next(filter(any, rows), None)
        found = f"; it begins with `{', '.join(filter(None, first))[:60]}`" if first else "; it is empty"
        raise NamedFileError("has no column called `name`" + found, "put `name` above the names of its rows")
    header = rows[start]
    kept = [index for index, heading in enumerate(header) if identifier(heading) not in NOTE_HEADINGS]
    keys = [identifier(header[index]) for index in kept]
    body: dict[int, list[str]] = {}
    for number, row in enumerate(rows[start + 1 :], start + 2):
        cells = [row[index] if index < len(row) else "" for index in kept]
        if not any(cells) or row == header or re.match("#(?: |$)", next(filter(None, row))):
            continue
        _check_row(row, header, kept, f"{place}, row {number}")
        body[number] = [_tidy_number(cell, key) for key, cell in zip(keys, cells, strict=True)]
    _drop_totals(body, keys.index("name"))
    _check_lone_names(body, keys, rows, place)
    for column in (index for index, key in enumerate(keys) if key != "name"):
        _read_thousands(list(body.values()), column)
        _drop_stray_full_stops(list(body.values()), column)
    listed = {start + 1: [header[index] for index in kept], **body}
    return [(f"{place}, row {number}", write_row(cells)) for number, cells in listed.items()]


def _tidy_text(cell: str) -> str:
    text = " ".join(normalize_text(_COLOUR_CODE.sub("", cell)).translate(_FULL_WIDTH).split())
    text = "".join(each for each in text if unicodedata.category(each) not in ("Cc", "Cs"))
    return "" if text in ("-", "–", "—") else text


def _tidy_number(cell: str, key: str) -> str:
    """`10.0`, `$10` and `1E+01` are 10, `(4)` is -4, and `1;2` is a list."""
    if key == "name":
        return re.sub(r"^([0-9]+)\.0$", r"\1", cell)
    text = _CURRENCY.sub(r"\1", re.sub("^[–−]", "-", cell.removeprefix("'")))
    text = re.sub(r'^="(.*)"$', r"\1", text)
    text = re.sub(r"^\(([0-9.,]+)\)$|^([0-9.,]+)-$", r"-\1\2", text)
    if _EXPONENT.fullmatch(text):
        text = f"{Decimal(text).normalize():f}"
    if whole := _WHOLE.fullmatch(text):
        return whole[1].removeprefix("+")
    if grouped := _GROUPED.fullmatch(text):
        return re.sub("[,.' ]", "", grouped[1] or grouped[2])
    if _LIST.fullmatch(text) and not THOUSANDS.fullmatch(text):
        return re.sub(" ?[,;] ?", ", ", text)
    return cell


def _read_thousands(rows: Sequence[list[str]], column: int) -> None:
    """`1,200` is one number where its column has plain numbers and no list."""
    cells = [row[column] for row in rows if row[column]]
    grouped = {cell for cell in cells if THOUSANDS.fullmatch(cell.replace(" ", ","))}
    others = [cell for cell in cells if cell not in grouped]
    if others and all(re.fullmatch("-?[0-9]+", cell) for cell in others):
        for row in rows:
            row[column] = re.sub("[, ]", "", row[column])


def _drop_stray_full_stops(rows: Sequence[list[str]], column: int) -> None:
    """`blue.` is the word `blue`, where few cells of its column end in a full stop."""
    if 2 * sum(row[column].endswith(".") for row in rows) < sum(bool(row[column]) for row in rows):
        for row in rows:
            row[column] = re.sub(r"^(\w+)\.$", r"\1", row[column])


def _check_row(row: list[str], header: list[str], kept: list[int], place: str) -> None:
    for index, cell in enumerate(row):
        if index in kept and _FORMULA_ERROR.fullmatch(cell):
            message = f"{place}, column `{header[index]}`: its formula gives `{cell}`"
            raise CellError(message, "open the sheet in a spreadsheet, mend the formula, and save it")
        if cell and index >= len(header) and identifier(header[-1]) not in NOTE_HEADINGS:
            message = f"{place}, column {column_letters(index)}: this row has more cells than the header"
            raise CellError(message, "put quotes round a cell that holds a comma, or head this column `notes`")


def _drop_totals(body: dict[int, list[str]], name: int) -> None:
    """A last row called `Total` is no card, if it does add up a column."""
    if len(body) > 1:
        *above, last = body.values()
        if any(identifier(cell) in _TOTALS for cell in last[: name + 1]):
            for column, cell in enumerate(last):
                numbers = [row[column].replace(",", "") or "0" for row in above]
                if all(re.fullmatch("-?[0-9]{1,12}", each) for each in numbers) and (
                    cell.replace(",", "") == str(sum(map(int, numbers)))
                ):
                    body.popitem()
                    return


def _check_lone_names(body: dict[int, list[str]], keys: list[str], rows: list[list[str]], place: str) -> None:
    """A heading or a footnote among the rows must not silently become a card."""
    name = keys.index("name")
    lone = [number for number, cells in body.items() if cells[name] and sum(map(bool, cells)) == 1]
    full = [cells for number, cells in body.items() if number not in lone]
    is_counted = "copies" in keys and all(cells[keys.index("copies")] for cells in full)
    for number in lone if full else ():
        if is_counted or not any(rows[number - 2]):
            message = f"{place}, row {number}, column `name`: `{body[number][name][:60]}` has nothing beside it"
            raise CellError(message, "if it is a heading or a note, start it with `# `; if not, give it its `copies`")
