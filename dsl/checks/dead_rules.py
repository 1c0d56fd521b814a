"""Finds rules that can never fire: their event cannot happen, or an earlier rule always ends the turn first."""

from .. import ir
from .constant_folding import constant_truth
from .control_flow import ControlFlow
from .findings import Finding
from .reachability import Reachability
from .space_analysis import NO_SPACES, SpaceAnalysis, Spaces


def find_dead_rules(rules: ir.Rules, reachability: Reachability, flow: ControlFlow) -> dict[str, Finding]:
    """The rules that can never fire, by name."""
    anywhere = SpaceAnalysis(rules)
    found = {}
    turn_enders: dict[tuple[str, ir.Type | None], list[tuple[ir.Rule, Spaces]]] = {}
    for rule in rules.rules:
        earlier = turn_enders.setdefault((rule.event, rule.piece.type if rule.piece else None), [])
        if hint := _why_dead(rule, reachability, anywhere, earlier):
            found[rule.name] = Finding(rule.at, f"the rule `{rule.name}` can never fire", hint, is_dead_code=True)
        elif flow.exits(rule.body) <= {"turn", "game"} and constant_truth(rule.guard):
            if rule.space:
                earlier.append((rule, anywhere.satisfying(rule.condition, rule.space).must))
            elif constant_truth(rule.condition):
                earlier.append((rule, NO_SPACES))
    return found


def _why_dead(
    rule: ir.Rule, reachability: Reachability, anywhere: SpaceAnalysis, earlier: list[tuple[ir.Rule, Spaces]]
) -> str:
    if constant_truth(rule.guard) is False or (not rule.space and constant_truth(rule.condition) is False):
        return "its `if` is never true"
    spaces = NO_SPACES
    if rule.piece and rule.space:
        if rule.piece.type not in reachability.landings:
            return f"no {rule.piece.type.of} is ever moved, except in setup or `without landing`"
        spaces = anywhere.satisfying(rule.condition, rule.space).may & anywhere.satisfying(rule.guard, rule.space).may
        if not spaces:
            return "no space on the board fits what it says"
        spaces &= reachability.landings[rule.piece.type]
        if not spaces:
            return f"no {rule.piece.type.of} can get to a space that fits"
    other = next((other for other, always in earlier if spaces <= always), None)
    return f"`{other.name}` always comes first and ends the turn; write `before {other.name}`" if other else ""
