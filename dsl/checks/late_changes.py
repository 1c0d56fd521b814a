"""Finds changes that the turn's test for the end of the game misses: they come after it, or the turn ends first."""

from collections.abc import Hashable, Iterator
from typing import TypeGuard

from .. import ir
from .expressions import normal_form, parts_of
from .findings import Finding
from .source_text import SourceText, line_reference
from .traversal import child_scripts, statements_in


def find_changes_after_ending(rules: ir.Rules, source: SourceText) -> Iterator[Finding]:
    """The game then goes on for a turn with its goal reached, and `you win` may fall to the next player."""
    for index, ending in enumerate(rules.turn):
        if not _is_test_for_the_end(ending) or source.is_own(ending.at):
            continue
        if _is_repeated_at_turn_end(ending, rules):
            continue
        yield from _skipped_ending(rules.turn[:index], ending, source)
        later = list(statements_in(rules.turn[index + 1 :]))
        # A base that goes on after its test may well test at the start of a turn on purpose.
        if not all(source.is_own(each.at) for each in later) or any(isinstance(each, ir.Finish) for each in later):
            continue
        if change := next((each for each in later if _bears_on(each, ending)), None):
            test = source.heading(ending.at)
            # Put before the test, a choice with no option would end the turn and skip it.
            advice = (
                f"repeat the test, with its lines, as `rule game_over when a turn ends {test}:`"
                if any(isinstance(each, ir.Choose) and each.otherwise is None for each in later)
                else f"put these lines under `extend turn before {test}:`"
            )
            yield Finding(
                change.at,
                f"this comes after the test that ends the game, on {line_reference(ending.at, change.at)}",
                f"the game would go on although that test now holds; {advice}",
            )


def _is_test_for_the_end(statement: ir.Statement) -> TypeGuard[ir.If]:
    return isinstance(statement, ir.If) and any(isinstance(each, ir.Finish) for each in statement.then)


def _is_repeated_at_turn_end(ending: ir.If, rules: ir.Rules) -> bool:
    for rule in rules.rules:
        lines = list(statements_in(rule.body))
        if rule.event == "turn_end" and any(isinstance(each, ir.Finish) for each in lines):
            tests = [rule.guard, rule.condition, *(each.condition for each in lines if isinstance(each, ir.If))]
            if any(test is not None and normal_form(test) == normal_form(ending.condition) for test in tests):
                return True
    return False


def _skipped_ending(before: ir.Script, ending: ir.If, source: SourceText) -> Iterator[Finding]:
    """The last thing is taken, and then a choice of one more to take has no option, which ends the turn."""

    def takes(statement: ir.Statement) -> bool:
        return isinstance(statement, ir.Take) and _bears_on(statement, ending)

    taken: list[tuple[ir.Statement, frozenset[Hashable]]] = []
    for statement, tests in _with_tests(before, frozenset()):
        if takes(statement):
            taken.append((statement, tests))
        elif (isinstance(statement, ir.Leave) and statement.what != "loop") or _repeats(statement, ending):
            taken = [(take, its) for take, its in taken if not tests <= its]
        elif isinstance(statement, ir.Choose) and statement.otherwise is None and not statement.is_menu:
            if not all(any(map(takes, offer.body)) for offer in statement.offers):
                continue
            for take, its in taken:
                own = next((each for each in (take, statement) if source.is_own(each.at)), None)
                if own and tests <= its:
                    yield Finding(
                        own.at,
                        f"the test that ends the game, on {line_reference(ending.at, own.at)}, can be skipped",
                        f"once {line_reference(take.at, own.at)} has taken the last one, the choice on "
                        f"{line_reference(statement.at, own.at)} has no option and ends the turn; "
                        "repeat the test in a rule `when a turn ends`",
                    )
                    return


def _repeats(statement: ir.Statement, ending: ir.If) -> bool:
    return _is_test_for_the_end(statement) and normal_form(statement.condition) == normal_form(ending.condition)


def _with_tests(script: ir.Script, tests: frozenset[Hashable]) -> Iterator[tuple[ir.Statement, frozenset[Hashable]]]:
    """Each statement in order, with the tests that it stands under. A loop's body comes twice.

    Two tests are the same only if they compare a name with a constant, since taking a piece may change any other.
    """
    for statement in script:
        yield statement, tests
        if isinstance(statement, ir.If):
            is_fixed = all(
                isinstance(x, ir.Operation | ir.Local | ir.Constant | ir.Type) for x in statement.condition.walk()
            )
            yield from _with_tests(statement.then, tests | {normal_form(statement.condition) if is_fixed else object()})
            yield from _with_tests(statement.otherwise, tests)
            continue
        for child in child_scripts(statement) * (2 if isinstance(statement, ir.Repeat) else 1):
            yield from _with_tests(child, tests)


def _bears_on(statement: ir.Statement, test: ir.If) -> bool:
    parts = list(parts_of(test))
    if isinstance(statement, ir.Change) and isinstance(statement.target, ir.Count):
        counter = statement.target.counter
        return statement.how == "add" and any(isinstance(each, ir.Count) and each.counter == counter for each in parts)
    if isinstance(statement, ir.Take):
        return any(isinstance(each, ir.Every) and each.type == statement.thing.type for each in parts)
    return False
