"""Tells an editor what each token is. Unlike a TextMate grammar, the parser knows a keyword from a name."""

import re
from collections.abc import Iterator

from rulesrun.dsl.diagnostics import Span
from rulesrun.dsl.syntax.files import normalize_text

from .document import EditorDocument
from .names import all_lines

TYPES = ("keyword", "string", "number", "operator", "comment")
_OF_KIND = {"STRING": "string", "ROW": "string", "NUMBER": "number", "COMPARISON": "operator"}


def semantic_tokens(document: EditorDocument) -> list[int]:
    """Five numbers for each token, placed by the one before it, as the protocol has them."""
    data: list[int] = []
    row = column = 0
    for at, kind in sorted(_classify_tokens(document)):
        where = document.range(at)
        start = where.start
        step = start.character - column * (start.line == row)
        data += [start.line - row, step, where.end.character - start.character, TYPES.index(kind), 0]
        row, column = start.line, start.character
    return data


def _classify_tokens(document: EditorDocument) -> Iterator[tuple[Span, str]]:
    ends: dict[int, int] = {}
    for token in (token for line in all_lines(document.lines) for token in line.tokens):
        ends[token.at.line] = token.at.end_column - 1
        if token.kind in _OF_KIND and token.at.end_column > token.at.column:
            yield token.at, _OF_KIND[token.kind]
        elif token.kind == "WORD" and token.symbol not in ("NAME", ""):
            yield token.at, "keyword"
    for number, line in enumerate(normalize_text(document.text).split("\n") if document.lines else (), 1):
        if comment := re.compile("#.*").search(line, ends.get(number, 0)):
            yield Span(document.file, number, comment.start() + 1, number, comment.end() + 1), "comment"
