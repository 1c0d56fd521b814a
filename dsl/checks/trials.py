"""What a trial runs, for the checks that must look inside one."""

from collections.abc import Iterator

from .. import ir
from .traversal import statements_in


def scripts_tried(trial: ir.Trial, rules: ir.Rules) -> Iterator[ir.Procedure | ir.Rule]:
    """The procedure, then the others that it calls and the rules that it may set off, each once."""
    procedures = {each.name: each for each in rules.procedures}
    waiting: list[ir.Procedure | ir.Rule] = [procedures[trial.procedure]]
    seen = set()
    while waiting:
        if (script := waiting.pop()).name in seen:
            continue
        seen.add(script.name)
        yield script
        for statement in statements_in(script.body):
            if isinstance(statement, ir.Do):
                waiting.append(procedures[statement.procedure])
            elif not isinstance(statement, ir.Let | ir.Change | ir.If | ir.Say):
                waiting += (rule for rule in rules.rules if _may_set_off(statement, rule))


def _may_set_off(statement: ir.Statement, rule: ir.Rule) -> bool:
    if rule.event == "landing":
        return isinstance(statement, ir.Move) and rule.piece is not None and rule.piece.type == statement.thing.type
    match statement:
        case ir.Move() if rule.event in ("passing", "reaching", "arrival"):
            return statement.landing and rule.subjects[0].type == statement.thing.type
        case ir.Move(plays=True) | ir.Show(plays=True):
            return rule.event == "play"
        case ir.Deal():
            return rule.event == "arrival"
    return isinstance(statement, ir.Roll) and rule.event == "roll"
