"""Replaces each `from "sheet"` of a file by the sheet's rows, so that all later stages see only tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from .. import limits
from ..diagnostics import Span, error
from ..named_files import NamedFileError, path_beside, read_named_file
from ..syntax.lexer import Token
from ..syntax.lines import SourceLine
from ..syntax.parser import Document
from ..syntax.table_rows import align_rows
from ..syntax.tree import Syntax
from ..syntax.tree_builder import build_tree
from .cleaning import CellError, Row, table_rows
from .delimited import read_delimited
from .workbooks import is_workbook, read_workbook

Sheets = Mapping[str, Sequence[Row]]  # By the sheet's path and the name that it declares, which may pick a tab.


def inline_sheets(
    document: Document, sources: Mapping[str, str], of_bases: Sheets, stored: Sheets | None
) -> tuple[Document, Sheets]:
    """The document with tables for its sheets, and their rows after those of its bases. Raises RulesError.

    Unless `stored` is None, the rows come from there, and no file is opened.
    """
    inliner = _Inliner(sources, of_bases, stored)
    lines = [inliner.inline(line, node) for line, node in zip(document.lines, document.declarations, strict=True)]
    return document._replace(lines=lines, declarations=build_tree(lines, sources)), inliner.sheets


class _Inliner:
    def __init__(self, sources: Mapping[str, str], of_bases: Sheets, stored: Sheets | None) -> None:
        self.sources, self.stored, self.sheets = sources, stored, dict(of_bases)
        # A saved game holds the rules with their rows as one text, which must load again.
        self.room = limits.FILE_CHARACTERS - sum(map(len, sources.values())) - sum(map(_length, of_bases.values()))

    def inline(self, line: SourceLine, node: Syntax) -> SourceLine:
        names = {each.child("path").at: parent.child("name").text for parent, each in _sheets_in(node)}
        return self._inline(line, names) if names else line

    def _inline(self, line: SourceLine, names: Mapping[Span, str]) -> SourceLine:
        path = line.tokens[-1]
        if path.at not in names:
            return replace(line, block=[self._inline(each, names) for each in line.block])
        rows = self._rows(path, names[path.at])
        block = [SourceLine([Token("ROW", text, path.at, "ROW", origin=origin)], line.indent) for origin, text in rows]
        colon = Token("SIGN", ":", path.at, "COLON", comment=path.comment)
        return replace(line, tokens=[*line.tokens[:-2], colon], block=block)

    def _rows(self, path: Token, name: str) -> Sequence[Row]:
        key = f"{path_beside(path.text, path.at.file)}#{name}"
        try:
            rows = _read(path.text, path.at.file, name) if self.stored is None else self.stored.get(key)
            if not rows:
                raise NamedFileError("was not saved with this game", "start a new game from the rule file")
            self.room -= _length(rows)
            if self.room < 0:
                problem = f"makes these rules longer than the limit of {limits.FILE_CHARACTERS:,} characters"
                raise NamedFileError(problem, "leave out some rows, or head a column of long texts `notes`")
        except NamedFileError as fault:
            raise error(path.at, f"the sheet `{path.text}` {fault.problem}", fault.hint, self.sources) from None
        except CellError as fault:
            raise error(path.at, fault.args[0], fault.args[1], self.sources) from None
        self.sheets[key] = rows
        return rows


def _length(rows: Sequence[Row]) -> int:
    """The characters that some rows take up in a rule file, with their indentation."""
    return sum(len(row) + 10 for row in align_rows([text for _, text in rows]))


def _sheets_in(node: Syntax) -> list[tuple[Syntax, Syntax]]:
    """Each `sheet` node, after the declaration that it belongs to."""
    return [(parent, part) for parent in node.walk() for part in parent.parts if part and part.kind == "sheet"]


def _read(sheet: str, rule_file: str, name: str) -> list[Row]:
    data = read_named_file(sheet, rule_file, limits.SHEET_BYTES, "cards.csv")
    grid = read_workbook(data, name) if is_workbook(data) else read_delimited(data)
    if sum(any(row) for row in grid.rows) > limits.SHEET_ROWS:
        raise NamedFileError(f"has more than the limit of {limits.SHEET_ROWS:,} rows", "leave some out")
    if sum(len(cell) for row in grid.rows for cell in row) > limits.SHEET_BYTES:
        raise NamedFileError(f"holds more than the limit of {limits.SHEET_BYTES // 10**6} MB of text", "leave some out")
    return table_rows(grid, sheet)
