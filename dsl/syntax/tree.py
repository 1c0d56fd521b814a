"""The syntax tree: what a rule file says, before any name is looked up."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..diagnostics import Span


@dataclass(frozen=True, slots=True)
class Syntax:
    """A rule of grammar.lark (`kind` is its name or alias) or a token (NAME, NUMBER, STRING, ROW or COMPARISON).

    Keywords and punctuation are left out, and a part in `[...]` that is missing is None. A STRING's text has no
    quotes. A ROW's text is what follows the bar, and its span starts there too.
    """

    kind: str
    at: Span
    parts: tuple[Syntax | None, ...] = ()
    text: str = ""

    def walk(self) -> Iterator[Syntax]:
        """This node and all below it, in the order written."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(part for part in reversed(node.parts) if part)


@dataclass(frozen=True)
class Rulebook:
    """The declarations of one game, with any variants merged in: no `variant`, `replace` or `change` is left."""

    file: str
    declarations: tuple[Syntax, ...]
    sources: Mapping[str, str]
    base: Rulebook | None = None
