"""The rows of a table: cuts them into cells, and lays them out again in columns.

Blanks separate cells. A cell is a word, a number, a text in quotes, a list with commas, or `-` for nothing.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..diagnostics import Diagnostic, RulesError, Span
from ..wording import display_width
from .lexer import is_name_character
from .tree import Syntax

_QUOTED = r"""(?:"[^"]*"|[“„”][^“”"]*[“”"]|«[^»]*»|»[^«]*«)"""
_CELL = re.compile(rf"(?P<comment>#.*)|(?P<quoted>{_QUOTED})(?=\s|$)|(?:[^\s,]*,\s*)*[^\s,]+|\S+")
_NEEDS_NO_QUOTES = re.compile(r"-?[0-9]+(?:, -?[0-9]+)*|\w+(?:\+\w+)*")
_NUMBER_LIST = re.compile(r"-?[0-9]+(?:, *-?[0-9]+)+")
THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(?:,[0-9]{3})+")
_WIDEST_PADDED = 40  # A longer cell sticks out, so that one long text does not pad every row.

NOTE_HEADINGS = ("", "note", "notes", "comment", "comments", "remark", "remarks")


class Cell(NamedTuple):
    """`text` has no quotes, and is empty for `-`. `origin` names the sheet, row and column of a cell from a sheet."""

    text: str
    at: Span
    origin: str = ""

    def error(self, message: str, hint: str) -> Diagnostic:
        return Diagnostic("error", self.at, f"{self.origin}: {message}" if self.origin else message, hint)


class Table(NamedTuple):
    """The heading of each column, and each row's cells, both by the column's `identifier`."""

    headings: dict[str, Cell]
    rows: list[dict[str, Cell]]


def identifier(text: str) -> str:
    """How rules name a heading or a word of a table: `King's Road` is `kings_road`."""
    return spelling_in_rules(text).casefold()


def spelling_in_rules(text: str) -> str:
    """The same with its capitals, for messages. It also takes a word of the game, in which blanks are `_` already."""
    letters = (each if is_name_character(each) else " " for each in text.replace("'", ""))
    return "_".join(re.sub("_? _?", " ", "".join(letters)).split())


def read_table(node: Syntax) -> Table:
    """The cells of a `table` node. Raises RulesError, without sources, if they do not make a table."""
    header, *rows = node.children("rows")
    headings: dict[str, Cell] = {}
    keys = []
    for cell in _cells_of(header):
        keys.append(key := identifier(cell.text))
        if key in headings:
            raise RulesError([cell.error(f"two columns are called `{cell.text}`", "rename one of them")])
        if key not in NOTE_HEADINGS:
            headings[key] = cell
    if "name" not in headings:
        hint = "the first row names the columns, with blanks between them, as in `| name  copies  cost`"
        raise RulesError([Cell("", header.at, header.origin).error("this table has no column called `name`", hint)])
    table = Table(headings, [])
    for row in rows:
        cells = _cells_of(row)
        if len(cells) != len(keys):
            hint = "write `-` for an empty cell" if len(cells) < len(keys) else "put a name of several words in quotes"
            message = f"this row has {len(cells)} cell{'s' * (len(cells) != 1)}, and the first has {len(keys)}"
            raise RulesError([Cell("", row.at, row.origin).error(message, hint)])
        table.rows.append(
            {
                key: cell._replace(origin=cell.origin and f"{cell.origin}, column `{headings[key].text}`")
                for key, cell in zip(keys, cells, strict=True)
                if key in headings
            }
        )
    return table


def _cells_of(row: Syntax) -> list[Cell]:
    # A row that came from a sheet, or that a variant changed, is not in the file letter for letter.
    is_as_written = not row.origin and row.at.end_column - row.at.column == len(row.text) and row.text[-1:] != " "
    cells = []
    for match in _CELL.finditer(row.text):
        start, end = row.at.column + match.start(), row.at.column + match.end()
        at = row.at._replace(column=start, end_column=end) if is_as_written else row.at
        if match[0] == "|":
            raise RulesError([Cell("", at).error("a row has only one `|`, at its start", "put blanks between cells")])
        if not match["comment"]:
            cells.append(Cell(_text_of(match), at, row.origin))
    return cells


def _text_of(match: re.Match[str]) -> str:
    if match["quoted"]:
        return match[0][1:-1].strip()
    text = re.sub("^[–—−]", "-", match[0])
    if _NUMBER_LIST.fullmatch(text) and not THOUSANDS.fullmatch(text):
        return re.sub(", *", ", ", text)
    return "" if text == "-" else text


def words_in(node: Syntax) -> list[str]:
    """The `identifier` of each name and word in the tables at or under a node, even if their rows are faulty."""
    rows = (row for table in node.walk() if table.kind == "table" for row in table.children("rows")[1:])
    return list(dict.fromkeys(word for row in rows for word, _, _ in words_of_row(row.text)))


def words_of_row(text: str) -> Iterator[tuple[str, int, int]]:
    """Each name or word in a row, with where its cell starts and ends."""
    for match in (each for each in _CELL.finditer(text) if not each["comment"]):
        for word in dict.fromkeys(map(identifier, [match[0], *re.split("[,+]", match[0])])):
            if word and not word[0].isdigit():
                yield word, *match.span()


def row_names(node: Syntax) -> list[str]:
    """The `identifier` of each row's name in a `table` node, or none if it is faulty."""
    try:
        return [identifier(row["name"].text) for row in read_table(node).rows]
    except RulesError:
        return []


def write_row(texts: Sequence[str]) -> str:
    """The row that holds these cells."""
    return " " + "  ".join(map(_write_cell, texts))


def _write_cell(text: str) -> str:
    if not text or _NEEDS_NO_QUOTES.fullmatch(text):
        return text or "-"
    return '"' + re.sub('"([^"]*)"', r"“\1”", text).replace('"', "”") + '"'


def align_rows(rows: Sequence[str]) -> list[str]:
    """The same rows, with their cells in columns."""
    split = [[match[0].rstrip() for match in _CELL.finditer(row)] for row in rows]
    widths: dict[int, int] = {}
    for cells in split:
        for index, width in enumerate(map(display_width, cells)):
            widths[index] = max(widths.get(index, 0), width if width <= _WIDEST_PADDED else 0)
    return [
        " " + "  ".join(cell + " " * (widths[index] - display_width(cell)) for index, cell in enumerate(cells)).rstrip()
        for cells in split
    ]
