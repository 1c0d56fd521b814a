"""Constant evaluation, for sizes, counts and starting values, which must be known before the game starts."""

import operator
from collections.abc import Callable

from ... import ir
from ...syntax.tree import Syntax
from ..errors import ErrorKind, make_error
from ..literals import in_range, parse_integer
from ..scope import Context, Scope
from ..symbols import SymbolTable
from .subexpressions import resolve_value

_OPERATORS: dict[str, Callable[..., int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "mod": operator.mod,
    "min": min, "max": max, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "is": operator.eq, "and": operator.and_, "or": operator.or_, "not": operator.not_,
}  # fmt: skip


def resolve_amount(node: Syntax | None, context: Context, least: int | None = 0) -> int:
    """A size or count, which is 1 if it is left out."""
    if node is None:
        return 1
    if node.kind in ("NUMBER", "minus"):
        number = parse_integer(node)
    else:
        number = evaluate_constant(resolve_value(node, Scope(context, "constant"), ir.NUMBER), context.symbols)
    if least is not None and number < least:
        raise make_error(node.at, ErrorKind.TOO_SMALL, value=number, least=least)
    return number


def evaluate_constant(value: ir.Value, symbols: SymbolTable) -> int:
    """Evaluates a constant expression. Raises ResolveError if it depends on the state of play."""
    match value:
        case ir.Constant():
            return value.value
        case ir.Summary(how="count", things=ir.Every(type=ir.PLAYER)):
            return symbols.players
        case ir.Summary(how="count", things=ir.Listed(values=values)):
            return len({evaluate_constant(each, symbols) for each in values})
        case ir.Operation(operator="if", operands=(condition, then, otherwise)):
            return evaluate_constant(then if evaluate_constant(condition, symbols) else otherwise, symbols)
        case ir.Operation():
            operands = [evaluate_constant(each, symbols) for each in value.operands]
            if value.operator in ("/", "mod") and operands[1] == 0:
                raise make_error(value.at, ErrorKind.DIVIDED_BY_ZERO)
            number = int(_OPERATORS[value.operator](*operands))
            if not in_range(number):
                raise make_error(value.at, ErrorKind.NUMBER_RANGE)
            return number
    raise make_error(value.at, ErrorKind.NOT_FIXED)
