"""Tells a traced game line by line: which line of the rules did what, and why a choice had no legal action."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import PurePath

from rulesrun.dsl.diagnostics import Span

from ..runtime import events as ev
from ..runtime.labels import Labels
from ..runtime.observations import Observation
from .clauses import describe_event
from .grouping import split_turns


def trace_lines(labels: Labels, observations: Iterable[Observation]) -> Iterator[str]:
    """The lines of the trace. The game must have been made with `trace=True`, and be observed with nothing hidden."""
    lines = {source.file: source.text.split("\n") for source in labels.rules.sources}

    def quote(at: Span) -> str:
        end = at.end_column - 1 if at.end_line == at.line else None
        return lines[at.file][at.line - 1][at.column - 1 : end].strip()

    for number, turn in enumerate(split_turns(ev.decode_events(labels.program, observations))):
        yield f"Turn {number}: {labels.player(turn[0].actor)}" if number else "Setup"
        running = None
        for _, run in groupby(turn, type):
            events = list(run)
            if reasons := [event for event in events if isinstance(event, ev.SkipExplained)]:
                yield f"      no option: {_explain_skip(reasons, quote)}"
                continue
            for event in events:
                if isinstance(event, (ev.StatementStarted, ev.RuleFired)):
                    at = event.site.at
                    if running != (running := (at.file, at.line)):  # A line about `every` thing runs for each.
                        yield f"  {PurePath(at.file).name}:{at.line}  {lines[at.file][at.line - 1].strip()}"
                elif not isinstance(event, ev.TurnStarted) and not (isinstance(event, ev.Said) and event.site.name):
                    yield f"      {describe_event(labels, event) or 'nothing changes'}"


def _explain_skip(events: list[ev.SkipExplained], quote: Callable[[Span], str]) -> str:
    """What each labelled action lacks, or how the parts of a description narrowed it down to nothing."""
    reasons = []
    for event in events:
        text = quote(event.site.at)
        if event.matches is None:
            reasons.append(f'"{event.label}" needs `{text}`')
            continue
        reasons.append(f"`{text}` leaves {event.matches or 'none'}")
        if not event.matches:
            break
    return ", ".join(reasons)
