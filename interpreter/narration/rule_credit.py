"""Works out which rule did what. The log says when a rule fires; it has ended when a line outside it runs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..english import capitalise, without_underscores
from ..runtime import events as ev
from ..runtime.labels import Labels

_SPANS: WeakKeyDictionary[Labels, dict[str, set[Span]]] = WeakKeyDictionary()


class Firing(NamedTuple):
    """One run of a rule. `number` tells two runs of one rule apart."""

    rule: str
    number: int

    @property
    def heading(self) -> str:
        return f"{capitalise(without_underscores(self.rule))}: "


def credit_rules(labels: Labels, events: Iterable[ev.Event]) -> Iterator[tuple[ev.Event, Firing | None]]:
    """Each event, with the innermost rule that was running. A rule whose firing was a secret gets no credit."""
    if labels not in _SPANS:
        _SPANS[labels] = {rule.name: _spans_run_by(labels.rules, rule) for rule in labels.rules.rules}
    spans = _SPANS[labels]
    running: list[Firing] = []
    for number, event in enumerate(events):
        if isinstance(event, ev.RuleFired):
            running.append(Firing(event.rule, number))
        while running and event.site.at not in spans[running[-1].rule]:
            running.pop()
        yield event, running[-1] if running else None


def _spans_run_by(rules: ir.Rules, rule: ir.Rule) -> set[Span]:
    """Where a rule is written, with the procedures that it calls."""
    procedures = {each.name: each for each in rules.procedures}
    spans: set[Span] = set()
    waiting: list[ir.Node] = [rule]
    while waiting:
        for node in waiting.pop().walk():
            if isinstance(node, ir.Node):
                spans.add(node.at)
            if isinstance(node, ir.Do) and node.procedure in procedures:
                waiting.append(procedures.pop(node.procedure))
    return spans
