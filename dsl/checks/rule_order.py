"""Finds a variant's lines that stand at another point of play than their author seems to expect."""

from collections.abc import Hashable, Iterator

from .. import ir
from .control_flow import ControlFlow
from .expressions import normal_form, split, stores_in
from .findings import Finding
from .source_text import SourceText, line_reference
from .traversal import statements_in


def find_changes_unseen_by_headings(flow: ControlFlow, source: SourceText) -> Iterator[Finding]:
    """A rule is put `before` another, and changes what that one's `if` tests. But all headings were tested first."""
    rules, procedures = flow.rules, flow.procedures
    for rule in (each for each in rules.rules if source.is_own(each.at)):
        words = source.line(rule.at).casefold().split()
        later = next((each for each in rules.rules if words[2:4] == ["before", each.name.casefold()]), None)
        if later is None or later.guard is None or later.event != rule.event:
            continue
        own = list(statements_in(rule.body))
        if any(isinstance(each, ir.Finish) or (isinstance(each, ir.Leave) and each.what == "turn") for each in own):
            continue
        called = [x for each in own if isinstance(each, ir.Do) for x in statements_in(procedures[each.procedure])]
        changed = stores_in(x for each in own + called for x in _changed_by(each))
        if tested := sorted(changed & stores_in(later.guard.walk())):
            yield Finding(
                rule.at,
                f"the `if` of the rule `{later.name}` does not see what this rule does to `{tested[0]}`",
                f"every rule's heading is tested before any of them runs; `replace rule {later.name}`, "
                "with that test as an `if` among its lines",
            )


def _changed_by(statement: ir.Statement) -> list[ir.Model]:
    match statement:
        case ir.Change():
            return [statement.target]
        case ir.Move():
            return list(statement.to.walk())
        case ir.Deal():
            return list(statement.places.walk())
    return []


def find_tests_under_their_opposite(statements: list[ir.Statement], source: SourceText) -> Iterator[Finding]:
    """`extend turn before move` puts lines in the move's own block, which may be for just the other case."""
    for outer in (each for each in statements if isinstance(each, ir.If) and not source.is_own(each.at)):
        cases = {_signed(part) for either in split(outer.condition, "or") for part in split(either)}
        for inner in (each for each in outer.then if not isinstance(each, ir.Say)):
            if not isinstance(inner, ir.If):
                break  # It may change what is tested.
            tests = map(_signed, split(inner.condition))
            if source.is_own(inner.at) and any((test, not holds) in cases for test, holds in tests):
                yield Finding(
                    inner.at,
                    f"this stands under the `if` on {line_reference(outer.at, inner.at)}, which tests for the opposite",
                    f"to run it in either case, put it `before {source.heading(outer.at)}`",
                )


def _signed(test: ir.Value) -> tuple[Hashable, bool]:
    """A test without its `not`, and whether it must hold."""
    if isinstance(test, ir.Operation) and test.operator == "not":
        return normal_form(test.operands[0]), False
    return normal_form(test), True
