"""Tells a traced game line by line: which line of the rules did what, and why a choice had no option."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import PurePath

from ...dsl.diagnostics import Span
from ..view import Sight
from .clauses import clause
from .deeds import Deed, Seen, turns
from .words import Words


def trace(words: Words, sights: Iterable[Sight]) -> Iterator[str]:
    lines = {source.file: source.text.split("\n") for source in words.rules.sources}

    def quoted(at: Span, whole_line: bool) -> str:
        line = lines[at.file][at.line - 1]
        end = at.end_column - 1 if at.end_line == at.line else None
        return (line if whole_line else line[at.column - 1 : end]).strip()

    for number, turn in enumerate(turns(words, sights)):
        yield f"Turn {number}: {words.player(turn[0].actor)}" if number else "Setup"
        for seen in turn:
            at = seen.event.at
            if seen.event.kind in ("line", "rule"):
                yield f"  {PurePath(at.file).name}:{at.line}  {quoted(at, whole_line=True)}"
            elif seen.event.kind == "why":
                yield f"      no option: {_reason(seen, quoted(at, whole_line=False))}"
            elif seen.event.kind != "turn":
                who, text = clause(words, Deed([seen]))
                yield f"      {'' if who is None else words.player(who) + ' '}{text or 'nothing changes'}"


def _reason(seen: Seen, text: str) -> str:
    if seen.event.types[1].sort == "truth":
        return f'"{seen.event.name}" needs `{text}`'
    return f"{seen.details[0]} left for the {seen.event.name} after `{text}`"
