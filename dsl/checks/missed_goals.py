"""Finds a variant's gains that can reach the base's goal unnoticed, as its turn tests only `your` counter, and once."""

from collections.abc import Iterator

from .. import ir
from ..ir.base import Model
from .expressions import parts_of
from .findings import Finding
from .source_text import SourceText, line_reference
from .traversal import child_scripts, scripts_of, statements_in


def find_missed_goals(rules: ir.Rules, source: SourceText) -> Iterator[Finding]:
    """The player then has enough to win, and the game goes on."""
    for counter, test in _goal_tests(rules, source).items():
        before_test = list(statements_in(rules.turn))
        before_test = before_test[: next(index for index, each in enumerate(before_test) if each is test)]
        too_late = [each for rule in rules.rules if rule.event == "turn_end" for each in statements_in(rule.body)]
        too_late += [each for each in _before_own_leave(rules.turn, source) if any(each is x for x in before_test)]
        for script in scripts_of(rules)[1:]:
            for gain in (each for each in statements_in(script) if source.is_own(each.at)):
                if not (holder := _gainer(gain, counter)):
                    continue
                if not isinstance(holder, ir.You):
                    why = "is only about the player whose turn it is"
                elif any(gain is each for each in too_late):
                    why = "is not made again in this turn"
                else:
                    continue
                yield Finding(
                    gain.at,
                    f"a player can reach the goal here without winning: the test on {line_reference(test.at, gain.at)} "
                    f"{why}",
                    f"add a rule `when a turn ends` that looks at each player's `{counter}`, and says who wins",
                )


def _goal_tests(rules: ir.Rules, source: SourceText) -> dict[str, ir.If]:
    """The base's tests that `your` counter is high enough to win, by counter, unless another ending reads it too."""
    endings: list[ir.If | ir.Rule] = [each for each in rules.rules if _can_finish(each.body)]
    endings += [
        each
        for script in scripts_of(rules)
        for each in statements_in(script)
        if isinstance(each, ir.If) and any(isinstance(line, ir.Finish) for line in each.then)
    ]
    found = {}
    for test in statements_in(rules.turn):
        if not isinstance(test, ir.If) or source.is_own(test.at) or not any(test is each for each in endings):
            continue
        if not isinstance(test.condition, ir.Operation) or test.condition.operator not in (">=", ">"):
            continue
        for count in (each for each in test.condition.operands[0].walk() if isinstance(each, ir.Count)):
            if isinstance(count.holder, ir.You) and sum(_reads(each, count.counter) for each in endings) == 1:
                found[count.counter] = test
    return found


def _can_finish(script: ir.Script) -> bool:
    return any(isinstance(each, ir.Finish) for each in statements_in(script))


def _reads(ending: Model, counter: str) -> bool:
    parts = ending.walk() if isinstance(ending, ir.Rule) else parts_of(ending)
    return any(isinstance(each, ir.Count) and each.counter == counter for each in parts)


def _gainer(statement: ir.Statement, counter: str) -> ir.Value | None:
    if isinstance(statement, ir.Change) and statement.how == "add" and isinstance(statement.target, ir.Count):
        return statement.target.holder if statement.target.counter == counter else None
    return None


def _before_own_leave(script: ir.Script, source: SourceText) -> Iterator[ir.Statement]:
    """The statements that the variant's own `end the turn` is sure to follow."""
    for index, statement in enumerate(script):
        if isinstance(statement, ir.Leave) and statement.what == "turn" and source.is_own(statement.at):
            yield from statements_in(script[:index])
        for child in child_scripts(statement):
            yield from _before_own_leave(child, source)
