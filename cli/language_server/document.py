"""A file as an editor holds it, and conversions between the editor's positions and spans."""

import re
from bisect import bisect_right
from functools import cached_property

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from rulesrun.dsl.diagnostics import RulesError, Span
from rulesrun.dsl.syntax.files import normalize_text, validate_and_normalize
from rulesrun.dsl.syntax.lines import SourceLine, parse_outline
from rulesrun.dsl.syntax.parser import parse_lines


class EditorDocument:
    """An open file.

    Spans count characters of the normalized text, which may differ from the editor's: accents are composed, invisible
    characters are gone, and a few rare ones end a line. The editor counts in its own units, often those of UTF-16.
    """

    def __init__(self, file: str, source: str, codec: PositionCodec) -> None:
        self.file, self.codec = file, codec
        self.rows = re.split("\r\n|\r|\n", source)
        self.text = "\n".join(self.rows)
        self.starts: list[tuple[int, int]] = []  # For each normalized line, its row and its offset in that row.
        for row, written in enumerate(self.rows):
            ends = [] if written.isprintable() else [each.end() for each in re.finditer("\n", normalize_text(written))]
            self.starts += [(row, offset) for offset in (0, *ends)]

    @cached_property
    def lines(self) -> list[SourceLine]:
        """The outermost lines, whether or not they all parse."""
        try:
            lines, _ = parse_outline(validate_and_normalize(self.text, self.file), self.file)
        except RulesError:
            return []
        parse_lines(lines)
        return lines

    def position(self, line: int, column: int) -> lsp.Position:
        """Where the editor has a line and column of the normalized text."""
        row, offset = self.starts[min(max(line, 1), len(self.starts)) - 1]
        written, offset = self.rows[row], offset + max(column - 1, 0)
        if not written.isascii():
            offset = (
                bisect_right(range(len(written) + 1), offset, key=lambda end: len(normalize_text(written[:end]))) - 1
            )
        return lsp.Position(row, self.codec.client_num_units(written[:offset]))

    def range(self, at: Span) -> lsp.Range:
        """A span, cut at the end of its first line so that a whole block is never underlined."""
        end = at.end_column if at.line and at.end_line == at.line else len(self.text) + 1
        return lsp.Range(self.position(at.line, at.column), self.position(at.line, end))

    def full_range(self) -> lsp.Range:
        """All of the text."""
        return lsp.Range(lsp.Position(0, 0), self.position(len(self.starts), len(self.text) + 1))

    def text_before(self, position: lsp.Position) -> str:
        """The normalized text up to the cursor."""
        row = min(position.line, len(self.rows) - 1)
        written = self.rows[row]
        units = self.codec.client_num_units
        end = bisect_right(range(len(written) + 1), position.character, key=lambda end: units(written[:end])) - 1
        return normalize_text("\n".join([*self.rows[:row], written[:end]]))

    def cursor(self, position: lsp.Position) -> tuple[int, int]:
        """The line and column of the normalized text that the cursor stands in front of."""
        lines = self.text_before(position).split("\n")
        return len(lines), len(lines[-1]) + 1
