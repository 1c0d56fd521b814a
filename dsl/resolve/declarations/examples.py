"""Resolves an `example`: a position, forced random outcomes and choices, and what must then hold."""

from ... import ir
from ...syntax.tree import Syntax
from ..errors import ErrorKind, make_error
from ..expressions.subexpressions import resolve_value
from ..scope import Context, Scope
from ..statements.control_flow import resolve_block
from ..statements.telling import resolve_wording
from .settings import resolve_example_settings


def resolve_example(node: Syntax, context: Context) -> ir.Example:
    symbols = context.symbols
    players, turns, options = resolve_example_settings(node.optional("conditions"), context)
    listed = ir.Example(
        at=node.at, title=node.child("title").text, players=players, turns=turns, options=tuple(options.items())
    )
    # Its steps are resolved only under its own settings (by default the game's): under others its spaces may not exist.
    if symbols.players != (players or symbols.player_counts[0]):
        return listed
    if any(option.value != options.get(option.name, option.default) for option in symbols.options.values()):
        return listed
    given: list[ir.Statement] = []
    steps: list[ir.Step] = []
    for index, line in enumerate(node.children("steps")):
        with context.recovering():
            if line.kind != "given":
                steps.append(_resolve_step(line, Scope(context, "example")))
            elif index:
                raise make_error(line.at, ErrorKind.LATE_GIVEN)
            else:
                given += resolve_block(line.child("body"), Scope(context, "setup", "given:"))
    return listed.model_copy(update={"given": tuple(given), "steps": tuple(steps)})


def _resolve_step(line: Syntax, scope: Scope) -> ir.Step:
    if line.kind == "expect":
        return ir.Step(at=line.at, what="expect", rows=((resolve_value(line.child("condition"), scope, ir.TRUTH),),))
    written = [line.child("operands")] if line.kind == "then" else line.children("choices")
    rows = tuple(resolve_wording(row, scope) for row in written)
    return ir.Step(at=line.at, what="then" if line.kind == "then" else "choices", rows=rows)
