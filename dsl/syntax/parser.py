"""Parses text into a syntax tree, with an LALR(1) table and line-level error recovery.

The first pass gives each token its grammar symbol. It skips a line that does not parse and goes on, so that one run
finds many mistakes. Only if there are none does the second pass build the tree. A line that does not parse
is first tried as everyday wording.
"""

from collections.abc import Iterable
from typing import NamedTuple

from .. import limits
from ..diagnostics import Diagnostic, RulesError
from .error_recovery import explain_block, explain_line
from .files import validate_and_normalize
from .keywords import ParseFailure, parse_line, stack_in_block
from .lexer import tokenize_line
from .lines import SourceLine, parse_outline, with_block_filled
from .parse_table import ParserStack, parse_table
from .tree import Syntax
from .tree_builder import build_tree

# The block under a faulty line is parsed as if under one of these headings, each with the first words that suggest it.
_RECOVERY_HEADINGS = {
    "if yes:": ("if", "otherwise", "repeat", "for", "acting", "quietly", "telling"),
    "setup:": ("setup", "turn", "rule", "to", "extend"),
    "board:": ("board", "change"),
    "grid:": ("grid", "hex", "legend"),
    "choose one:": (),
    "choose:": (),
    '"label":': (),
    "strategy s:": (),
    "in s:": ("in",),
    'example "e":': ("example",),
    "given:": ("given",),
    "expect choices:": (),
    "drawing:": (),
    "a b is any of:": (),
}


class Document(NamedTuple):
    """One file as written: a line for each declaration, and the comments after the last."""

    file: str
    text: str
    lines: list[SourceLine]
    declarations: tuple[Syntax, ...]
    trailing_comments: tuple[str, ...]


def parse(text: str, file: str = "<text>") -> tuple[Syntax, ...]:
    """The declarations of one file, or a RulesError with all that keeps it from being read."""
    return read_document(text, file).declarations


def read_document(text: str, file: str) -> Document:
    """Like `parse`, but keeps the lines too, for merging and formatting."""
    text = validate_and_normalize(text, file)
    lines, comments = parse_outline(text, file)
    if errors := parse_lines(lines):
        raise RulesError(errors, {file: text})
    return Document(file, text, lines, build_tree(lines, {file: text}), comments)


def parse_lines(lines: Iterable[SourceLine]) -> list[Diagnostic]:
    """Give each token its symbol as far as the lines parse, and return the syntax errors."""
    errors: list[Diagnostic] = []
    _parse_block((parse_table().start,), lines, errors)
    return errors[: limits.ERRORS]


def _parse_block(stack: ParserStack, lines: Iterable[SourceLine], errors: list[Diagnostic]) -> ParserStack:
    skipped = False
    for line in lines:
        if len(errors) >= limits.ERRORS:
            break
        # Do not report an `otherwise` just because the line that it belongs to was skipped.
        if skipped and line.tokens[0].word == "otherwise" and isinstance(parse_line(stack, line.tokens), ParseFailure):
            _parse_orphan_block(stack, line, errors)
            continue
        after = _parse_line_and_block(stack, line, errors)
        skipped = after is None
        stack = after or stack
    return stack


def _parse_line_and_block(stack: ParserStack, line: SourceLine, errors: list[Diagnostic]) -> ParserStack | None:
    """The stack after a line and its block, or None if they had to be left out."""
    after = parse_line(stack, line.tokens)
    if line.indent_error:
        errors.append(line.indent_error)
        return None
    if isinstance(after, ParseFailure):
        if line.rewritable and (plain := _read_as_everyday(stack, line)):
            return _parse_block(stack, with_block_filled(plain, line.block), errors)
        errors.append(_with_everyday_words(explain_line(line, stack, after), stack, line))
        _parse_orphan_block(stack, line, errors)
        return None
    inside = parse_table().feed(after, "_INDENT")
    if inside and line.block:
        return parse_table().feed(_parse_block(inside, line.block, errors), "_DEDENT")
    if inside or line.block:
        errors.append(explain_block(line))
        return None
    return after


def _read_as_everyday(stack: ParserStack, line: SourceLine) -> list[SourceLine] | None:
    """Give a line its `plain` reading, if it has one that parses here."""
    from .everyday.rewriter import read_provisionally  # Imported late, so that plain files pay nothing for it.

    return read_provisionally(stack, line)


def _with_everyday_words(error: Diagnostic, stack: ParserStack, line: SourceLine) -> Diagnostic:
    from .everyday.near_misses import explain_near_miss

    return explain_near_miss(error, stack, line)


def _parse_orphan_block(stack: ParserStack, line: SourceLine, errors: list[Diagnostic]) -> None:
    """Look for more mistakes in the block under a faulty line."""
    if not line.block:
        return
    scores: dict[ParserStack, int] = {}
    for heading, words in _RECOVERY_HEADINGS.items():
        if inside := stack_in_block(stack, tokenize_line(heading, "", 0)):
            fitting = sum(not isinstance(parse_line(inside, each.tokens), ParseFailure) for each in line.block[:4])
            scores[inside] = fitting + 5 * (line.tokens[0].word in words)
    if any(scores.values()):
        _parse_block(max(scores, key=scores.__getitem__), line.block, errors)
