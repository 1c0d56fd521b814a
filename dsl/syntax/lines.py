"""Arranges a file's tokens into lines, and its lines into blocks by their indentation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from .. import limits
from ..diagnostics import Diagnostic, Span, error
from .lexer import Token, row_of, tokens_of

_UNFINISHED = frozenset({",", "->", "+", "|", "and", "or"})


@dataclass(slots=True)
class Line:
    """A line, with those that carry it on, and the block under it. `fault` is what is wrong with its indentation."""

    tokens: list[Token]
    indent: str = ""
    block: list[Line] = field(default_factory=list)
    fault: Diagnostic | None = None

    @property
    def at(self) -> Span:
        """The line without its block."""
        return stretch(self.tokens[0].at, self.tokens[-1].at)

    @property
    def opens(self) -> bool:
        """Whether it ends in a colon."""
        return self.tokens[-1].word == ":"


def stretch(first: Span, last: Span) -> Span:
    """From one place to another, unless a variant put the second there from some other file."""
    if first.file != last.file or last[3:] < first[3:]:
        return first
    return Span(first.file, first.line, first.column, last.end_line, last.end_column)


def outline(text: str, file: str) -> tuple[list[Line], tuple[str, ...]]:
    """The outermost lines of a clean text, and the comments after the last of them."""
    remarks: list[str] = []
    top: list[Line] = []
    nest = [top]
    for line in _lines(text, file, remarks):
        _drop_commas(line.tokens)
        if len(line.tokens) > limits.LINE_WORDS:
            message = f"this line is longer than the limit of {limits.LINE_WORDS:,} words and signs"
            raise error(line.tokens[0].at, message, "`x` and `to` make long lists short", {file: text})
        if top:
            _find_block(line, nest)
        if len(nest) > limits.BLOCK_DEPTH + 1:
            message = f"blocks are nested deeper than the limit of {limits.BLOCK_DEPTH}"
            raise error(line.at, message, "move the inner ones into a procedure", {file: text})
        nest[-1].append(line)
    return top, tuple(remarks)


def _lines(text: str, file: str, remarks: list[str]) -> Iterator[Line]:
    line: Line | None = None
    brackets = 0
    for number, written in enumerate(text.split("\n"), 1):
        indent = written[: len(written) - len(written.lstrip(" \t"))]
        said = written.strip(" \t,")
        if not said or said[0] == "#":
            remarks.append(indent + written.lstrip(" \t,").rstrip() if said else "")
            continue
        carries_on = line is not None and _carries_on(line, brackets, indent, said)
        if written[len(indent)] == "|" and not carries_on:
            tokens = [row_of(written, file, number)]
        else:
            tokens = tokens_of(written, file, number)
        tokens[0].above = tuple(remarks)
        remarks.clear()
        if line and carries_on:
            _drop_commas(line.tokens, leave=0 if tokens[0].word == ")" else 1)
            tokens[0].breaks = True
            line.tokens += tokens
        else:
            if line:
                yield line
            line, brackets = Line(tokens, indent), 0
        brackets += sum((token.word == "(") - (token.word == ")") for token in tokens)
    if line:
        yield line


def _carries_on(line: Line, brackets: int, indent: str, said: str) -> bool:
    """A deeper line carries on one that ends in a comma or a joining word, or leaves a bracket open."""
    if not indent.startswith(line.indent) or (indent == line.indent and not (brackets > 0 and said[0] == ")")):
        return False
    last = next(token for token in reversed(line.tokens) if token.word != "," or token is line.tokens[0])
    return last.word != ":" and (brackets > 0 or line.tokens[-1].word in _UNFINISHED)


def _drop_commas(tokens: list[Token], leave: int = 0) -> None:
    """Commas at the end of a line mean nothing, but for the one that joins it to the next."""
    while len(tokens) > 1 and tokens[-1].word == "," and (not leave or tokens[-2].word in _UNFINISHED):
        comment = tokens.pop().comment
        tokens[-1].comment = tokens[-1].comment or comment


def _find_block(line: Line, nest: list[list[Line]]) -> None:
    """Leave last in `nest` the block that the line belongs to."""
    before = nest[-1][-1]
    if line.indent != before.indent and line.indent.startswith(before.indent):
        nest.append(before.block)
        return
    for depth in reversed(range(len(nest))):
        if line.indent in (nest[depth][0].indent, nest[depth][-1].indent):
            del nest[depth + 1 :]
            return
    width = len(line.indent.expandtabs(4))
    depth = min(range(len(nest)), key=lambda depth: (abs(len(nest[depth][0].indent.expandtabs(4)) - width), -depth))
    if before.opens and width > len(before.indent.expandtabs(4)):
        nest.append(before.block)
    else:
        del nest[depth + 1 :]
    if not before.indent.startswith(line.indent):
        message = "this line and the one before are indented with different mixes of tabs and spaces"
        hint = "a tab has no fixed width, so use only spaces or only tabs in one block"
    elif len(nest) == 1 and nest[0][0].indent.startswith(line.indent):
        return  # A file that is indented as a whole may have lines that are not.
    else:
        message = "this line's indentation matches none of the blocks above it"
        hint = f"line it up with line {nest[-1][0].at.line}, or with another line above" if nest[-1] else "line it up"
    line.fault = Diagnostic("error", line.tokens[0].at, message, hint)
