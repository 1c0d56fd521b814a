"""Tells a traced game line by line: which line of the rules did what, and why a choice had no option."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import PurePath

from rulesrun.dsl.diagnostics import Span

from ..runtime.labels import Words
from ..runtime.view import Sight
from .clauses import clause
from .deeds import Deed, Seen, turns


def trace(words: Words, sights: Iterable[Sight]) -> Iterator[str]:
    lines = {source.file: source.text.split("\n") for source in words.rules.sources}

    def quoted(at: Span, whole_line: bool) -> str:
        line = lines[at.file][at.line - 1]
        end = at.end_column - 1 if at.end_line == at.line else None
        return (line if whole_line else line[at.column - 1 : end]).strip()

    for number, turn in enumerate(turns(words, sights)):
        yield f"Turn {number}: {words.player(turn[0].actor)}" if number else "Setup"
        running = None
        for kind, group in groupby(turn, lambda seen: seen.event.kind):
            events = list(group)
            if kind == "why":
                yield f"      no option: {_reasons(events, lambda at: quoted(at, whole_line=False))}"
            for seen in events if kind not in ("why", "turn") else ():
                at = seen.event.at
                if kind not in ("line", "rule"):
                    who, text = clause(words, Deed([seen]))
                    yield f"      {'' if who is None else words.player(who) + ' '}{text or 'nothing changes'}"
                elif running != (running := (at.file, at.line)):  # A line about `every` thing runs for each.
                    yield f"  {PurePath(at.file).name}:{at.line}  {quoted(at, whole_line=True)}"


def _reasons(events: list[Seen], quoted: Callable[[Span], str]) -> str:
    """What each labelled action lacks, or how the parts of a description narrowed it down to nothing."""
    reasons = []
    for seen in events:
        text = quoted(seen.event.at)
        if seen.event.types[1].sort == "truth":
            reasons.append(f'"{seen.event.name}" needs `{text}`')
            continue
        reasons.append(f"`{text}` leaves {seen.details[0] or 'none'}")
        if not seen.details[0]:
            break
    return ", ".join(reasons)
