"""Finds rules whose event cannot happen."""

from typing import NamedTuple

from .. import ir
from .constant_folding import constant_truth
from .findings import Finding
from .reachability import Reachability
from .space_analysis import NO_SPACES, SpaceAnalysis, Spaces
from .traversal import scripts_of, statements_in


class DeadRule(NamedTuple):
    """`needs` holds the spaces on which the rule would fire, if all that it lacks is a piece that gets there."""

    finding: Finding
    needs: Spaces = NO_SPACES


def find_dead_rules(rules: ir.Rules, reachability: Reachability) -> dict[str, DeadRule]:
    """The rules that can never fire, by name."""
    anywhere = SpaceAnalysis(rules)
    found = {}
    for rule in rules.rules:
        hint, needs = _why_dead(rule, reachability, anywhere)
        if hint:
            finding = Finding(rule.at, f"the rule `{rule.name}` can never fire", hint, is_dead_code=True)
            found[rule.name] = DeadRule(finding, needs)
    return found


def _missing_cause(rule: ir.Rule, reachability: Reachability) -> str:
    """What no script does, though the rule's event needs it."""
    statements = [each for script in scripts_of(reachability.rules)[1:] for each in statements_in(script)]
    kind = rule.subjects[0].type if rule.subjects else None
    if rule.event == "play" and kind:
        played = [each.thing.type for each in statements if isinstance(each, ir.Move) and each.plays]
        played += [each.cards.type for each in statements if isinstance(each, ir.Show) and each.plays]
        return "" if kind in played else f"no {kind.of} is ever played; write `play the {kind.of} to …` for `move`"
    if rule.event in ("passing", "reaching") and kind and kind not in reachability.landings:
        return f"no {kind.of} is ever moved, except in setup or `without landing`"
    return ""


def _why_dead(rule: ir.Rule, reachability: Reachability, anywhere: SpaceAnalysis) -> tuple[str, Spaces]:
    if constant_truth(rule.guard) is False or (not rule.space and constant_truth(rule.condition) is False):
        return "its `if` is never true", NO_SPACES
    if cause := _missing_cause(rule, reachability):
        return cause, NO_SPACES
    if rule.piece and rule.space:
        kind = rule.piece.type
        if kind not in reachability.landings:
            return f"no {kind.of} is ever moved, except in setup or `without landing`", NO_SPACES
        spaces = anywhere.satisfying(rule.condition, rule.space).may & anywhere.satisfying(rule.guard, rule.space).may
        if not spaces:
            return "no space on the board fits what it says", NO_SPACES
        if not spaces & reachability.possible_spaces.get(kind, NO_SPACES) | spaces & reachability.landings[kind]:
            return f"no {kind.of} can get to a space that fits", spaces
        if not spaces & reachability.landings[kind]:
            hint = f"a {kind.of} gets there only in setup or `without landing`; put these lines where it is moved there"
            return hint, NO_SPACES
    return "", NO_SPACES
