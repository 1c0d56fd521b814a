"""Prints a rule file in its one canonical layout. Comments stay, and so do the places where a long line is broken."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..diagnostics import Span
from ..wording import display_width
from .lexer import NO_SPACE_AFTER, NO_SPACE_BEFORE, Token, has_gap
from .lines import SourceLine
from .parser import read_document
from .table_rows import align_rows
from .tree import Syntax

_INDENT = "    "

Gaps = dict[tuple[str, int, int], str]


def format_text(text: str, file: str = "<text>") -> str:
    """The same rules in the canonical layout, or a RulesError if they cannot be read."""
    document = read_document(text, file)
    return format_lines(document.lines, document.declarations, document.trailing_comments)


def format_lines(
    lines: Sequence[SourceLine], declarations: Iterable[Syntax], trailing_comments: Sequence[str] = ()
) -> str:
    """The text of some declarations, which may come from several files."""
    printer = _Printer(_gaps(declarations))
    for before, line in zip([None, *lines], lines, strict=False):
        printer.write(line, 0, blank_before=before is not None and bool(before.block or line.block))
    printer.write_comments(trailing_comments, 0, blank_before=bool(lines and lines[-1].block))
    return "\n".join(printer.rows).rstrip("\n") + "\n" if printer.rows else ""


class _Printer:
    def __init__(self, gaps: Gaps) -> None:
        self.gaps = gaps
        self.rows: list[str] = []
        self.indents: list[str] = []  # As they were written, for each block that the latest line is in.

    def write(self, line: SourceLine, depth: int, blank_before: bool = False, row: str | None = None) -> None:
        self.write_comments(line.tokens[0].comments_above, depth, blank_before)
        self.indents[depth:] = [line.indent]
        if row is None:
            self._write_tokens(line, depth)
        else:
            self.rows.append(f"{_INDENT * depth}|{row}".rstrip())
        rows = _picture_rows(line)
        for index, inner in enumerate(line.block):
            self.write(inner, depth + 1, row=rows[index] if rows else None)

    def write_comments(self, comment_lines: Sequence[str], depth: int, blank_before: bool = False) -> None:
        """A comment goes with the next line, unless it is indented as the last of the block before."""
        opening = depth >= len(self.indents)
        trailing = True
        for comment_line in comment_lines:
            comment = comment_line.lstrip(" \t")
            if comment:
                inner = self.indents[depth + 1 :] if trailing else []
                indent = comment_line[: len(comment_line) - len(comment)]
                trailing = indent in inner
                if blank_before and not trailing:
                    self._write_blank()
                    blank_before = False
                self.rows.append(_INDENT * (depth + 1 + inner.index(indent) if trailing else depth) + comment)
                opening = False
            elif not opening:
                self._write_blank()
        if blank_before:
            self._write_blank()

    def _write_blank(self) -> None:
        if self.rows and self.rows[-1]:
            self.rows.append("")

    def _write_tokens(self, line: SourceLine, depth: int) -> None:
        row = [_INDENT * depth, _spelling(line.tokens[0])]
        hanging = _INDENT * (depth + (2 if line.block else 1))
        for before, token in pairwise(line.tokens):
            if token.starts_continuation:
                self.rows.append("".join(row) + _comment(before))
                self.rows += [
                    hanging + comment_line.lstrip(" \t") for comment_line in token.comments_above if comment_line
                ]
                row = [hanging, _spelling(token)]
            elif line.plain:
                row += [" " * has_gap(before, token), _spelling(token)]
            else:
                row += [self._gap(before, token), _spelling(token)]
        self.rows.append("".join(row) + _comment(line.tokens[-1]))

    def _gap(self, before: Token, token: Token) -> str:
        if token.word in NO_SPACE_BEFORE or before.word in NO_SPACE_AFTER:
            return ""
        if before.word == ",":
            return " "
        return self.gaps.get(_end(before.at), self.gaps.get(_start(token.at), " "))


def _start(at: Span) -> tuple[str, int, int]:
    return at.file, at.line, at.column


def _end(at: Span) -> tuple[str, int, int]:
    """Negative, so that it differs from the start of a token that follows at once."""
    return at.file, at.end_line, -at.end_column


def _gaps(declarations: Iterable[Syntax]) -> Gaps:
    """The gaps that are not one space, by the start of the token after them or the end of the one before."""
    gaps: Gaps = {}
    for node in (node for declaration in declarations for node in declaration.walk()):
        if node.kind == "joined":
            for left, right in pairwise(node.children("terms")):
                gaps[_end(left.at)] = gaps[_start(right.at)] = ""
        elif node.kind in ("minus", "negative"):
            gaps[_start(node.child("number" if node.kind == "minus" else "operand").at)] = ""
        elif node.kind == "cells":
            gaps |= {_start(cell.at): "  " for cell in node.children("cells")[1:]}
        elif node.kind in ("do", "procedure", "applied"):
            gaps[_end(node.child("name").at)] = ""
    return gaps


def in_quotes(text: str) -> str:
    """A text as a rule file writes it: between the plainest quotes that it does not hold itself."""
    quotes = next((pair for pair in ('""', "«»", "»«") if pair[1] not in text), "«»")
    return quotes[0] + text.replace(quotes[1], "") + quotes[1]


def _spelling(token: Token) -> str:
    if token.kind == "STRING":
        return in_quotes(token.text)
    return token.text if token.symbol == "NAME" else token.text.lower()


def _comment(token: Token) -> str:
    return f"  {token.comment}" if token.comment else ""


def _picture_rows(line: SourceLine) -> list[str]:
    """The rows under a line, if it has a picture or a table, with their cells in columns."""
    rows = [inner.tokens[0].text for inner in line.block if inner.tokens[0].kind == "ROW"]
    shape = line.tokens[0].symbol
    if shape not in ("GRID", "HEX", "LEGEND") or not rows:
        return align_rows(rows)
    cells = [row.split() for row in rows]
    if shape == "LEGEND":
        widest = max((display_width(row[0]) for row in cells if row), default=0)
        return [f" {_pad(row[0], widest + 2)}{' '.join(row[1:])}" if row else "" for row in cells]
    widest = max((display_width(cell) for row in cells for cell in row), default=1)
    pitch = 2 if widest == 1 else widest + 2
    pitch += pitch % 2 if shape == "HEX" else 0
    slant = pitch // 2 if shape == "HEX" else 0
    return [" " * (1 + slant * down) + "".join(_pad(cell, pitch) for cell in row) for down, row in enumerate(cells)]


def _pad(cell: str, columns: int) -> str:
    return cell + " " * (columns - display_width(cell))
