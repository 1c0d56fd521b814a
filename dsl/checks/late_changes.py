"""Finds lines that a variant adds after the turn's test for the end of the game, and that change what it tests."""

from collections.abc import Iterator

from .. import ir
from .expressions import parts_of
from .findings import Finding
from .source_text import SourceText, line_reference
from .traversal import statements_in


def find_changes_after_ending(rules: ir.Rules, source: SourceText) -> Iterator[Finding]:
    """The game then goes on for a turn with its goal reached, and `you win` may fall to the next player."""
    for index, ending in enumerate(rules.turn):
        if not isinstance(ending, ir.If) or source.is_own(ending.at):
            continue
        if not any(isinstance(each, ir.Finish) for each in ending.then):
            continue
        later = list(statements_in(rules.turn[index + 1 :]))
        # A base that goes on after its test may well test at the start of a turn on purpose.
        if not all(source.is_own(each.at) for each in later) or any(isinstance(each, ir.Finish) for each in later):
            continue
        if change := next((each for each in later if _bears_on(each, ending)), None):
            yield Finding(
                change.at,
                f"this comes after the test that ends the game, on {line_reference(ending.at, change.at)}",
                "the game would go on although that test now holds; "
                f"put these lines under `extend turn before {source.line(ending.at).strip().rstrip(':')}:`",
            )


def _bears_on(statement: ir.Statement, test: ir.If) -> bool:
    parts = list(parts_of(test))
    if isinstance(statement, ir.Change) and isinstance(statement.target, ir.Count):
        counter = statement.target.counter
        return statement.how == "add" and any(isinstance(each, ir.Count) and each.counter == counter for each in parts)
    if isinstance(statement, ir.Take):
        return any(isinstance(each, ir.Every) and each.type == statement.thing.type for each in parts)
    return False
