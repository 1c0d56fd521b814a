"""Reads text into a syntax tree. After a line that makes no sense it goes on, so that one run finds many mistakes."""

from collections.abc import Iterable
from typing import NamedTuple

from .. import limits
from ..diagnostics import Diagnostic, RulesError
from .error_recovery import explain, explain_block
from .files import clean
from .keywords import Stuck, read_line, stack_under
from .lexer import tokens_of
from .lines import Line, outline
from .parse_table import Stack, table
from .tree import Syntax
from .tree_builder import tree_of

# The block under a faulty line is read as if it stood under one of these, each with the words that call for it.
_STAND_INS = {
    "if yes:": ("if", "otherwise", "repeat", "for", "acting"),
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
    lines: list[Line]
    declarations: tuple[Syntax, ...]
    last_remarks: tuple[str, ...]


def parse(text: str, file: str = "<text>") -> tuple[Syntax, ...]:
    """The declarations of one file, or a RulesError with all that keeps it from being read."""
    return read_document(text, file).declarations


def read_document(text: str, file: str) -> Document:
    """Like `parse`, but keeps the lines too, for those who rearrange or print them."""
    text = clean(text, file)
    lines, remarks = outline(text, file)
    if faults := read_lines(lines):
        raise RulesError(faults, {file: text})
    return Document(file, text, lines, tree_of(lines, {file: text}), remarks)


def read_lines(lines: Iterable[Line]) -> list[Diagnostic]:
    """Give every token its symbol as far as the lines make sense, and return what is wrong with them."""
    faults: list[Diagnostic] = []
    _read_block((table().start,), lines, faults)
    return faults[: limits.ERRORS]


def _read_block(stack: Stack, lines: Iterable[Line], faults: list[Diagnostic]) -> Stack:
    skipped = False
    for line in lines:
        if len(faults) >= limits.ERRORS:
            break
        # An `otherwise` is not to blame for the loss of the line that it belongs to.
        if skipped and line.tokens[0].word == "otherwise" and isinstance(read_line(stack, line.tokens), Stuck):
            _read_strays(stack, line, faults)
            continue
        after = _read_line(stack, line, faults)
        skipped = after is None
        stack = after or stack
    return stack


def _read_line(stack: Stack, line: Line, faults: list[Diagnostic]) -> Stack | None:
    """The stack after a line and its block, or None if they had to be left out."""
    after = read_line(stack, line.tokens)
    if line.fault:
        faults.append(line.fault)
        return None
    if isinstance(after, Stuck):
        faults.append(explain(line, stack, after))
        _read_strays(stack, line, faults)
        return None
    inside = table().after(after, "_INDENT")
    if inside and line.block:
        return table().after(_read_block(inside, line.block, faults), "_DEDENT")
    if inside or line.block:
        faults.append(explain_block(line))
        return None
    return after


def _read_strays(stack: Stack, line: Line, faults: list[Diagnostic]) -> None:
    """Look for more mistakes in the block under a faulty line."""
    if not line.block:
        return
    suits: dict[Stack, int] = {}
    for heading, words in _STAND_INS.items():
        if inside := stack_under(stack, tokens_of(heading, "", 0)):
            fitting = sum(not isinstance(read_line(inside, each.tokens), Stuck) for each in line.block[:4])
            suits[inside] = fitting + 5 * (line.tokens[0].word in words)
    if any(suits.values()):
        _read_block(max(suits, key=suits.__getitem__), line.block, faults)
