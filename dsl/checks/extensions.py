"""Finds lines that a variant adds to the end of the turn, but that some ordinary turns never come to."""

from collections.abc import Iterator
from itertools import pairwise

from .. import ir
from ..diagnostics import Fix
from .expressions import bindings_of, local_ids, parts_of
from .findings import Finding
from .source_text import SourceText, line_reference
from .traversal import child_scripts, statements_in


def find_skipped_extension(rules: ir.Rules, reachable: list[ir.Statement], source: SourceText) -> Iterator[Finding]:
    """A base that moves a piece and then ends the turn has played that turn in full, unlike one that passes."""
    header = next(source.own_lines(r"extend\s+turn\s*:"), None)
    can_run = set(map(id, reachable))
    lines = [each for each in statements_in(rules.turn) if id(each) in can_run]
    if header is None or source.is_own(rules.turn_at) or not any(source.is_own(each.at) for each in lines):
        return
    blocks = (child for each in lines if not source.is_own(each.at) for child in child_scripts(each))
    for move, leave in (pair for block in blocks for pair in pairwise(block)):
        if (
            isinstance(move, ir.Move)
            and isinstance(leave, ir.Leave)
            and leave.what != "loop"
            and not source.is_own(leave.at)
        ):
            fixes = turn_end_rule(rules, source)
            advice = (
                "a rule `when a turn ends` runs however a turn ended" if fixes else "to reach those too, `replace turn`"
            )
            yield Finding(
                header,
                f"these lines are skipped in the turns that end on {line_reference(leave.at, header)}",
                advice,
                fixes=fixes,
            )
            return


def turn_end_rule(rules: ir.Rules, source: SourceText) -> tuple[Fix, ...]:
    """The fix that makes a rule of an `extend turn`, if its lines use none of the turn's names."""
    headers = list(source.own_lines(r"extend\s+turn\s*:"))
    lines = list(statements_in(rules.turn))
    inherited = local_ids(x for each in lines if not source.is_own(each.at) for x in bindings_of(each))
    if len(headers) != 1 or inherited & local_ids(
        x for each in lines if source.is_own(each.at) for x in parts_of(each)
    ):
        return ()
    taken = {each.name.casefold() for each in rules.rules} | {each.name.casefold() for each in rules.procedures}
    name = "after_turn"
    while name in taken:
        name += "_too"
    return (Fix.replacing(headers[0], f"rule {name} when a turn ends:"),)
