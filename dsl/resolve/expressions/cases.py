"""A list of cases, which is the value of the first whose test holds."""

from __future__ import annotations

from ... import ir, limits
from ...diagnostics import Diagnostic
from ...syntax.tree import Syntax
from ..errors import ResolveError
from ..scope import Scope
from .coercions import as_value
from .subexpressions import resolve_value


def resolve_cases(node: Syntax, scope: Scope, wanted: ir.Type | None) -> ir.Value:
    *cases, last = node.children("cases")
    if early := next((each for each in cases if not each.optional("condition")), None):
        raise ResolveError(Diagnostic("error", early.at, "no case after this one is ever reached", "put it last"))
    if last.optional("condition"):
        hint = "end the list with a line such as `0 otherwise`"
        raise ResolveError(Diagnostic("error", last.at, "nothing says what it is if no case holds", hint))
    if len(cases) > limits.CASES:
        message = f"this list has more than {limits.CASES} cases"
        raise ResolveError(Diagnostic("error", last.at, message, "put the values in a column of a table"))
    values: list[ir.Value] = []
    for case in (*cases, last):
        values.append(resolve_value(case.child("value"), scope, wanted))
        # A word may stand for the player, piece or space that the other cases are.
        wanted = wanted or (None if values[-1].type == ir.WORD else values[-1].type)
    *earlier, result = (as_value(each, scope, wanted) for each in values)
    for case, value in reversed(list(zip(cases, earlier, strict=True))):
        condition = case.optional("condition")
        assert condition is not None
        operands = resolve_value(condition, scope, ir.TRUTH), value, result
        result = ir.Operation(at=case.at, type=value.type, operator="if", operands=operands)
    return result
