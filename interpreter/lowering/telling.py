"""Lowers the author's words: `say`, `telling`, `asking` and `because`.

An *aside* is an event that no seat observes, so views and beliefs are the same without it. Questions and endings read
theirs from the log of the latest transition.
"""

from __future__ import annotations

from dataclasses import replace

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.algebra import ZERO
from ..core.program import ASIDES, Block, Emit, EventSite, SayRole
from .descriptions import value
from .properties import event_detail
from .scope import Scope
from .score_measure import find_score_measure, threshold_of


def emit_wording(scope: Scope, at: Span, parts: ir.Wording, role: SayRole) -> None:
    texts, details = [""], []
    for part in parts:
        if isinstance(part, str):
            texts[-1] = f"{texts[-1]} {part}".strip()
        else:
            # An event cannot fault. Any other value is worked out only where events are logged, so playouts skip it.
            said = value(scope, part)
            details.append(event_detail(scope.layout, part.type, scope.code.snapshot(said) if said.faults else said))
            texts.append("")
    role = role or ("" if scope.told == "fully" else "remark")
    if role != "deed":
        scope = replace(scope, told="quietly" if role in ASIDES else "fully")
    scope.emit("say", at, *details, name=role, texts=tuple(texts), seen_by=ZERO if role in ASIDES else scope.audience())


def emit_final_score(scope: Scope, node: ir.If) -> None:
    """Under `if your score + pot >= goal: you win`, the winner's score is the sum, which no field will hold."""
    rules = scope.game.rules
    for finish in (each for each in node.then if isinstance(each, ir.Finish)):
        threshold = threshold_of(rules, finish, node.condition)
        if threshold and threshold.reached is not threshold.measure.amount:
            measure = find_score_measure(rules)
            if measure and measure.name.casefold() == threshold.measure.name.casefold():
                emit_wording(scope, node.at, (threshold.reached,), "final score")


def number_asides_last(sites: list[EventSite], blocks: list[Block]) -> tuple[EventSite, ...]:
    """Renumbers the blocks' events in place. The others keep their numbers, which pickled views hold."""
    order = sorted(range(len(sites)), key=lambda n: sites[n].is_aside)
    moved = {old: new for new, old in enumerate(order) if old != new}
    for block in blocks:
        for n, statement in enumerate(block.statements):
            if isinstance(statement, Emit) and statement.event in moved:
                block.statements[n] = replace(statement, event=moved[statement.event])
    return tuple(sites[n] for n in order)
