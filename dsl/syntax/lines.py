"""The off-side rule: groups a file's tokens into logical lines, and the lines into blocks by their indentation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from .. import limits
from ..diagnostics import Diagnostic, Span, error
from .lexer import Token, tokenize_line, tokenize_row

_CONTINUING_WORDS = frozenset({",", "->", "+", "|", "and", "or", "where"})


@dataclass(slots=True)
class SourceLine:
    """A logical line, which includes its continuation lines, and the indented block under it.

    A line in everyday wording keeps the author's `tokens`, and the grammar reads `plain` in their place. There, a line
    without tokens stands for this line's block.
    """

    tokens: list[Token]
    indent: str = ""
    block: list[SourceLine] = field(default_factory=list)
    indent_error: Diagnostic | None = None
    plain: list[SourceLine] | None = None
    rewritable: bool = True  # False once the table of everyday wordings has had its say.

    @property
    def at(self) -> Span:
        """The line without its block."""
        return join_spans(self.tokens[0].at, self.tokens[-1].at)

    @property
    def opens_block(self) -> bool:
        """Whether it ends in a colon."""
        return self.tokens[-1].word == ":"


def all_lines(lines: Iterable[SourceLine]) -> Iterator[SourceLine]:
    """Some lines and all under them, in the order written."""
    for line in lines:
        yield line
        yield from all_lines(line.block)


def plain_lines(line: SourceLine) -> list[SourceLine]:
    """What the grammar reads for a line: the line itself, unless it is in everyday wording."""
    if line.plain is None:
        return [line]
    lines = with_block_filled(line.plain, line.block)
    # Merging a variant takes the first word off a line that replaces a declaration.
    if lines[0].tokens[0].word == "replace" and lines[0].tokens[0].at[:3] != line.tokens[0].at[:3]:
        lines[0].tokens = lines[0].tokens[1:]
    return lines


def with_block_filled(lines: list[SourceLine], block: list[SourceLine]) -> list[SourceLine]:
    """Copies of some lines, with a block in place of the line that has no tokens."""
    filled: list[SourceLine] = []
    for line in lines:
        inner = with_block_filled(line.block, block)
        filled += [SourceLine(line.tokens, line.indent, inner, rewritable=False)] if line.tokens else block
    return filled


def join_spans(first: Span, last: Span) -> Span:
    """The span from one to the other; just the first if a variant brought the second from another file."""
    if first.file != last.file or last[3:] < first[3:]:
        return first
    return Span(first.file, first.line, first.column, last.end_line, last.end_column)


def parse_outline(text: str, file: str) -> tuple[list[SourceLine], tuple[str, ...]]:
    """The outermost lines of a normalized text, and the comments after the last of them."""
    comments: list[str] = []
    top: list[SourceLine] = []
    open_blocks = [top]
    for line in _logical_lines(text, file, comments):
        _drop_trailing_commas(line.tokens)
        if len(line.tokens) > limits.LINE_TOKENS:
            message = f"this line is longer than the limit of {limits.LINE_TOKENS:,} words and signs"
            raise error(line.tokens[0].at, message, "`x` and `to` make long lists short", {file: text})
        if top:
            _find_block(line, open_blocks)
        if len(open_blocks) > limits.BLOCK_DEPTH + 1:
            message = f"blocks are nested deeper than the limit of {limits.BLOCK_DEPTH}"
            raise error(line.at, message, "move the inner ones into a procedure", {file: text})
        open_blocks[-1].append(line)
    return top, tuple(comments)


def _logical_lines(text: str, file: str, comments: list[str]) -> Iterator[SourceLine]:
    line: SourceLine | None = None
    brackets = 0
    for number, written in enumerate(text.split("\n"), 1):
        indent = written[: len(written) - len(written.lstrip(" \t"))]
        content = written.strip(" \t,")
        if not content or content[0] == "#":
            comments.append(indent + written.lstrip(" \t,").rstrip() if content else "")
            continue
        is_continuation = line is not None and _is_continuation(line, brackets, indent, content)
        if written[len(indent)] == "|" and not is_continuation:
            tokens = [tokenize_row(written, file, number)]
        else:
            tokens = tokenize_line(written, file, number)
        tokens[0].comments_above = tuple(comments)
        comments.clear()
        if line and is_continuation:
            _drop_trailing_commas(line.tokens, leave=0 if tokens[0].word == ")" else 1)
            tokens[0].starts_continuation = True
            line.tokens += tokens
        else:
            if line:
                yield line
            line, brackets = SourceLine(tokens, indent), 0
        brackets += sum((token.word == "(") - (token.word == ")") for token in tokens)
    if line:
        yield line


def _is_continuation(line: SourceLine, brackets: int, indent: str, content: str) -> bool:
    """A deeper line continues one that ends in a comma or a joining word, or leaves a bracket open."""
    if not indent.startswith(line.indent) or (indent == line.indent and not (brackets > 0 and content[0] == ")")):
        return False
    last = next(token for token in reversed(line.tokens) if token.word != "," or token is line.tokens[0])
    return last.word != ":" and (brackets > 0 or line.tokens[-1].word in _CONTINUING_WORDS)


def _drop_trailing_commas(tokens: list[Token], leave: int = 0) -> None:
    """Commas at the end of a line mean nothing, but for the one that joins it to the next."""
    while len(tokens) > 1 and tokens[-1].word == "," and (not leave or tokens[-2].word in _CONTINUING_WORDS):
        comment = tokens.pop().comment
        tokens[-1].comment = tokens[-1].comment or comment


def _find_block(line: SourceLine, open_blocks: list[list[SourceLine]]) -> None:
    """Make the block that the line belongs to the last of `open_blocks`."""
    before = open_blocks[-1][-1]
    if line.indent != before.indent and line.indent.startswith(before.indent):
        open_blocks.append(before.block)
        return
    for depth in reversed(range(len(open_blocks))):
        if line.indent in (open_blocks[depth][0].indent, open_blocks[depth][-1].indent):
            del open_blocks[depth + 1 :]
            return
    width = len(line.indent.expandtabs(4))
    depth = min(
        range(len(open_blocks)),
        key=lambda depth: (abs(len(open_blocks[depth][0].indent.expandtabs(4)) - width), -depth),
    )
    if before.opens_block and width > len(before.indent.expandtabs(4)):
        open_blocks.append(before.block)
    else:
        del open_blocks[depth + 1 :]
    if not before.indent.startswith(line.indent):
        message = "this line and the one before are indented with different mixes of tabs and spaces"
        hint = "a tab has no fixed width, so use only spaces or only tabs in one block"
    elif len(open_blocks) == 1 and open_blocks[0][0].indent.startswith(line.indent):
        return  # A file that is indented as a whole may have lines that are not.
    else:
        message = "this line's indentation matches none of the blocks above it"
        hint = (
            f"line it up with line {open_blocks[-1][0].at.line}, or with another line above"
            if open_blocks[-1]
            else "line it up"
        )
    line.indent_error = Diagnostic("error", line.tokens[0].at, message, hint)
