"""Prints a rule file in its one canonical layout. Comments stay, and so do the places where a long line is broken."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..diagnostics import Span
from ..wording import width
from .lexer import Token
from .lines import Line
from .parser import read_document
from .tree import Syntax

_STEP = "    "
_NONE_BEFORE = frozenset({",", ":", ")", ".", "'s"})
_NONE_AFTER = frozenset({"(", "."})

Gaps = dict[tuple[str, int, int], str]


def format_text(text: str, file: str = "<text>") -> str:
    """The same rules in the canonical layout, or a RulesError if they cannot be read."""
    document = read_document(text, file)
    return layout(document.lines, document.declarations, document.last_remarks)


def layout(lines: Sequence[Line], declarations: Iterable[Syntax], last_remarks: Sequence[str] = ()) -> str:
    """The text of some declarations, which may come from several files."""
    page = _Page(_gaps(declarations))
    for before, line in zip([None, *lines], lines, strict=False):
        page.write(line, 0, apart=before is not None and bool(before.block or line.block))
    page.remarks(last_remarks, 0, apart=bool(lines and lines[-1].block))
    return "\n".join(page.rows).rstrip("\n") + "\n" if page.rows else ""


class _Page:
    def __init__(self, gaps: Gaps) -> None:
        self.gaps = gaps
        self.rows: list[str] = []
        self.indents: list[str] = []  # As they were written, for each block that the latest line is in.

    def write(self, line: Line, depth: int, apart: bool = False, row: str | None = None) -> None:
        self.remarks(line.tokens[0].above, depth, apart)
        self.indents[depth:] = [line.indent]
        if row is None:
            self._words(line, depth)
        else:
            self.rows.append(f"{_STEP * depth}|{row}".rstrip())
        rows = _picture(line)
        for place, inner in enumerate(line.block):
            self.write(inner, depth + 1, row=rows[place] if rows else None)

    def remarks(self, remarks: Sequence[str], depth: int, apart: bool = False) -> None:
        """A comment goes with the next line, unless it is indented as the last of the block before."""
        opening = depth >= len(self.indents)
        trailing = True
        for remark in remarks:
            comment = remark.lstrip(" \t")
            if comment:
                inner = self.indents[depth + 1 :] if trailing else []
                indent = remark[: len(remark) - len(comment)]
                trailing = indent in inner
                if apart and not trailing:
                    self._blank()
                    apart = False
                self.rows.append(_STEP * (depth + 1 + inner.index(indent) if trailing else depth) + comment)
                opening = False
            elif not opening:
                self._blank()
        if apart:
            self._blank()

    def _blank(self) -> None:
        if self.rows and self.rows[-1]:
            self.rows.append("")

    def _words(self, line: Line, depth: int) -> None:
        row = [_STEP * depth, _spelling(line.tokens[0])]
        hanging = _STEP * (depth + (2 if line.block else 1))
        for before, token in pairwise(line.tokens):
            if token.breaks:
                self.rows.append("".join(row) + _comment(before))
                self.rows += [hanging + remark.lstrip(" \t") for remark in token.above if remark]
                row = [hanging, _spelling(token)]
            else:
                row += [self._gap(before, token), _spelling(token)]
        self.rows.append("".join(row) + _comment(line.tokens[-1]))

    def _gap(self, before: Token, token: Token) -> str:
        if token.word in _NONE_BEFORE or before.word in _NONE_AFTER:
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
        elif node.kind in ("do", "procedure"):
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


def _picture(line: Line) -> list[str]:
    """The rows under a line, if it has a picture, with their cells in columns."""
    rows = [inner.tokens[0].text for inner in line.block if inner.tokens[0].kind == "ROW"]
    shape = line.tokens[0].symbol
    if shape not in ("GRID", "HEX", "LEGEND") or not rows:
        return rows
    cells = [row.split() for row in rows]
    if shape == "LEGEND":
        widest = max((width(row[0]) for row in cells if row), default=0)
        return [f" {_padded(row[0], widest + 2)}{' '.join(row[1:])}" if row else "" for row in cells]
    widest = max((width(cell) for row in cells for cell in row), default=1)
    pitch = 2 if widest == 1 else widest + 2
    pitch += pitch % 2 if shape == "HEX" else 0
    slant = pitch // 2 if shape == "HEX" else 0
    return [" " * (1 + slant * down) + "".join(_padded(cell, pitch) for cell in row) for down, row in enumerate(cells)]


def _padded(cell: str, columns: int) -> str:
    return cell + " " * (columns - width(cell))
