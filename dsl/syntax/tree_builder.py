"""Builds the syntax tree of lines that are known to fit the grammar, in the shapes that Lark would give it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from .. import limits
from ..diagnostics import Span, error, whole
from .lexer import Token
from .lines import Line, stretch
from .parse_table import Production, table
from .tree import Syntax


class _Made(NamedTuple):
    """What a symbol adds to its parent. `at` is None for one that takes up no text."""

    parts: list[Syntax | None]
    at: Span | None
    depth: int


def symbols_of(lines: Iterable[Line]) -> Iterator[tuple[str, Token | None]]:
    """The grammar's symbols in order, each with its token if it has one."""
    for line in lines:
        for token in line.tokens:
            yield token.symbol, token
        yield "_NL", None
        if line.block:
            yield "_INDENT", None
            yield from symbols_of(line.block)
            yield "_DEDENT", None


def tree_of(lines: Iterable[Line], sources: Mapping[str, str]) -> tuple[Syntax, ...]:
    """A node for each of the outermost lines."""
    actions, productions, _, start, end = table()
    states = [start]
    values: list[_Made] = []
    latest = whole("")
    for symbol, token in (*symbols_of(lines), ("$END", None)):
        while states[-1] != end and (action := actions[states[-1]][symbol]) < 0:
            production = productions[~action]
            keep = len(values) - production.size
            values[keep:] = [made := _reduce(production, values[keep:], latest)]
            states[keep + 1 :] = [actions[states[keep]][production.symbol]]
            if made.depth > limits.NESTING:
                message = f"this is nested deeper than the limit of {limits.NESTING}"
                raise error(made.at or latest, message, "name a part of it, with `let` or a word of your own", sources)
        if symbol == "$END":
            break
        states.append(action)
        latest = token.at if token else latest
        values.append(_Made([Syntax(symbol, latest, (), token.text)], latest, 0) if token else _Made([], None, 0))
    root = values[0].parts[0]
    assert root is not None
    return tuple(root.children("declarations"))


def _reduce(production: Production, values: list[_Made], latest: Span) -> _Made:
    parts: list[Syntax | None] = []
    for place in production.kept:
        if place is None:
            parts.append(None)
        elif parts:
            parts += values[place].parts
        else:
            parts = values[place].parts  # Taken over, not copied: a long list grows one item at a time.
    at, depth = None, 0
    for value in values:
        depth = max(depth, value.depth)
        if value.at:
            at = stretch(at, value.at) if at else value.at
    if not production.kind or (production.lone and len(parts) == 1):
        return _Made(parts, at, depth)
    where = at or latest._replace(line=latest.end_line, column=latest.end_column)
    return _Made([Syntax(production.kind, where, tuple(parts))], at, depth + 1)
