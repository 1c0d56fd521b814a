"""Lowers `when the dice are rolled`. A *throw* is a run of rolls on lines that follow one another."""

from __future__ import annotations

from dataclasses import replace

from rulesrun.dsl import ir

from .choices import LowerScript
from .scope import Scope
from .triggers import fire_rules


def fire_after_throw(scope: Scope, script: ir.Script, index: int, run: LowerScript) -> None:
    """If a statement ends a throw, fire the rules whose names it has given. Each is the script's own, not a copy."""
    rules = [rule for rule in scope.game.rules.rules if rule.event == "roll"]
    is_in_such_a_rule = scope.is_after_throw
    if not rules or scope.in_setup or scope.secret or is_in_such_a_rule or _is_of_a_throw(script, index + 1):
        return
    start = index + 1
    while start and _is_of_a_throw(script, start - 1):
        start -= 1
    throw = script[start : index + 1]
    given: dict[tuple[str, ir.Type], ir.Local] = {}
    for each in throw:
        for local in each.locals if isinstance(each, ir.Roll) else [each.target] if isinstance(each, ir.Change) else []:
            if isinstance(local, ir.Local):
                given[local.name.casefold(), local.type] = local
    sources = {"", *(each.spinner for each in throw if isinstance(each, ir.Roll))}
    inner, due = replace(scope, told="fully", is_after_throw=True), []
    for rule in (each for each in rules if throw and each.source in sources):
        outcomes = [given.get((each.name.casefold(), each.type)) for each in rule.subjects]
        if all(outcomes):
            due.append(rule)
            for subject, outcome in zip(rule.subjects, filter(None, outcomes), strict=True):
                inner = inner.with_value(subject, scope.values[outcome.id])
    fire_rules(inner, due, run)


def _is_of_a_throw(script: ir.Script, index: int) -> bool:
    """`roll … again` is a roll and then, at the same place in the file, changes of the earlier names."""
    if index >= len(script):
        return False
    statement = script[index]
    is_again = isinstance(statement, ir.Change) and index > 0 and script[index - 1].at == statement.at
    return isinstance(statement, ir.Roll) or (is_again and _is_of_a_throw(script, index - 1))
