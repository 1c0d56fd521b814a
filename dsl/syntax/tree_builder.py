"""The shift-reduce pass that builds the syntax tree from lines known to parse, in the shapes that Lark gives."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from .. import limits
from ..diagnostics import Span, error, whole_file_span
from .lexer import Token
from .lines import SourceLine, join_spans, plain_lines
from .parse_table import Production, parse_table
from .tree import Syntax


class _StackValue(NamedTuple):
    """What a symbol adds to its parent. `at` is None for one that takes up no text."""

    parts: list[Syntax | None]
    at: Span | None
    depth: int


def grammar_symbols(lines: Iterable[SourceLine]) -> Iterator[tuple[str, Token | None]]:
    """The grammar's symbols in order, each with its token if it has one."""
    for line in (each for written in lines for each in plain_lines(written)):
        for token in line.tokens:
            yield token.symbol, token
        yield "_NL", None
        if line.block:
            yield "_INDENT", None
            yield from grammar_symbols(line.block)
            yield "_DEDENT", None


def build_tree(lines: Iterable[SourceLine], sources: Mapping[str, str]) -> tuple[Syntax, ...]:
    """A node for each of the outermost lines."""
    actions, productions, _, start, end = parse_table()
    states = [start]
    values: list[_StackValue] = []
    latest = whole_file_span("")
    for symbol, token in (*grammar_symbols(lines), ("$END", None)):
        while states[-1] != end and (action := actions[states[-1]][symbol]) < 0:
            production = productions[~action]
            keep = len(values) - production.size
            values[keep:] = [reduced := _reduce(production, values[keep:], latest)]
            states[keep + 1 :] = [actions[states[keep]][production.symbol]]
            if reduced.depth > limits.NESTING:
                message = f"this is nested deeper than the limit of {limits.NESTING}"
                raise error(
                    reduced.at or latest, message, "name a part of it, with `let` or a word of your own", sources
                )
        if symbol == "$END":
            break
        states.append(action)
        latest = token.at if token else latest
        values.append(
            _StackValue([Syntax(symbol, latest, (), token.text, token.origin)], latest, 0)
            if token
            else _StackValue([], None, 0)
        )
    root = values[0].parts[0]
    assert root is not None
    return tuple(root.children("declarations"))


def _reduce(production: Production, values: list[_StackValue], latest: Span) -> _StackValue:
    parts: list[Syntax | None] = []
    for index in production.kept:
        if index is None:
            parts.append(None)
        elif parts:
            parts += values[index].parts
        else:
            parts = values[index].parts  # Taken over, not copied: a long list grows one item at a time.
    at, depth = None, 0
    for value in values:
        depth = max(depth, value.depth)
        if value.at:
            at = join_spans(at, value.at) if at else value.at
    if not production.kind or (production.inline_single_child and len(parts) == 1):
        return _StackValue(parts, at, depth)
    where = at or latest._replace(line=latest.end_line, column=latest.end_column)
    text = parts[0].text if production.kind == "applied" and parts[0] else ""  # It stands wherever its name could.
    return _StackValue([Syntax(production.kind, where, tuple(parts), text)], at, depth + 1)
