"""Numbers that are known before the game starts: literals, sizes and counts."""

import operator
from collections.abc import Callable

from .. import ir, limits
from ..syntax.tree import Syntax
from . import phrases
from .box import Box
from .faults import Fault, refuse
from .scope import Scope
from .trees import part

_OPERATORS: dict[str, Callable[..., int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "mod": operator.mod,
    "min": min, "max": max, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "is": operator.eq, "and": operator.and_, "or": operator.or_, "not": operator.not_,
}  # fmt: skip


def in_range(number: int) -> bool:
    return -limits.LARGEST_NUMBER - 1 <= number <= limits.LARGEST_NUMBER


def integer(node: Syntax) -> int:
    """A NUMBER, with or without a minus."""
    number = -int(part(node).text) if node.kind == "minus" else int(node.text)
    if not in_range(number):
        raise refuse(node.at, Fault.NUMBER_RANGE)
    return number


def amount(node: Syntax | None, box: Box, least: int | None = 0) -> int:
    """A size or count, which is 1 if it is left out."""
    if node is None:
        return 1
    if node.kind in ("NUMBER", "minus"):
        number = integer(node)
    else:
        number = fixed(phrases.value(node, Scope(box, "size"), ir.NUMBER), box)
    if least is not None and number < least:
        raise refuse(node.at, Fault.TOO_SMALL, value=number, least=least)
    return number


def fixed(value: ir.Value, box: Box) -> int:
    """What a value comes to before play."""
    match value:
        case ir.Constant():
            return value.value
        case ir.Summary(how="count", things=ir.Every(type=ir.PLAYER)):
            return box.players
        case ir.Summary(how="count", things=ir.Listed(values=values)):
            return len({fixed(each, box) for each in values})
        case ir.Operation(operator="if", operands=(condition, then, otherwise)):
            return fixed(then if fixed(condition, box) else otherwise, box)
        case ir.Operation():
            operands = [fixed(each, box) for each in value.operands]
            if value.operator in ("/", "mod") and operands[1] == 0:
                raise refuse(value.at, Fault.DIVIDED_BY_ZERO)
            number = int(_OPERATORS[value.operator](*operands))
            if not in_range(number):
                raise refuse(value.at, Fault.NUMBER_RANGE)
            return number
    raise refuse(value.at, Fault.NOT_FIXED)
