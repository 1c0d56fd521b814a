"""Examples: a position, forced luck and choices, and what must then hold."""

from .. import ir
from ..syntax.tree import Syntax
from . import actions, phrases, scripts, settings
from .box import Box
from .faults import Fault, refuse
from .scope import Scope
from .trees import part, parts


def example(node: Syntax, box: Box) -> ir.Example:
    players, turns, options = settings.conditions(node.parts[1], box)
    listed = ir.Example(at=node.at, title=part(node).text, players=players, turns=turns, options=tuple(options.items()))
    # What an example leaves unsaid is at its default: under other settings its spaces may not even exist.
    if box.players != (players or box.player_counts[0]):
        return listed
    if any(option.value != options.get(option.name, option.default) for option in box.options.values()):
        return listed
    given: list[ir.Statement] = []
    steps: list[ir.Step] = []
    for index, line in enumerate(parts(node, 2)):
        with box.recovering():
            if line.kind != "given":
                steps.append(_step(line, Scope(box, "example")))
            elif index:
                raise refuse(line.at, Fault.LATE_GIVEN)
            else:
                given += scripts.block(part(line), Scope(box, "setup", "given:"))
    return listed.model_copy(update={"given": tuple(given), "steps": tuple(steps)})


def _step(line: Syntax, scope: Scope) -> ir.Step:
    if line.kind == "expect":
        return ir.Step(at=line.at, what="expect", rows=((phrases.value(part(line), scope, ir.TRUTH),),))
    rows = tuple(actions.sayings(row, scope) for row in parts(line))
    return ir.Step(at=line.at, what="then" if line.kind == "then" else "choices", rows=rows)
