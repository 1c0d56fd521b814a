"""Constant folding of conditions. An option is never folded, since another game may set it otherwise."""

from typing import assert_never

from .. import ir


def constant_truth(condition: ir.Value | None) -> bool | None:
    """The truth of a test that always comes out the same, whatever the options; else None."""
    match condition:
        case None:
            return True
        case ir.Constant(name=""):
            return bool(condition.value)
        case ir.Operation(operator="not"):
            inner = constant_truth(condition.operands[0])
            return None if inner is None else not inner
        case ir.Operation(operator="and" | "or"):
            decisive = condition.operator == "or"
            sides = [constant_truth(side) for side in condition.operands]
            return decisive if decisive in sides else None if None in sides else not decisive
        case ir.Operation(operands=(ir.Constant(name="") as left, ir.Constant(name="") as right)):
            return evaluate_comparison(condition.operator, left.value, right.value)
        case (
            ir.Constant() | ir.Local() | ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf()
            | ir.SpaceAt() | ir.Quality() | ir.Marked() | ir.Lies() | ir.Among() | ir.Summary() | ir.Total()
            | ir.Distance() | ir.Line() | ir.Trial() | ir.Occurrences() | ir.Defined()
        ):  # fmt: skip
            return None
        case _:
            assert_never(condition)


def evaluate_comparison(operator: str, left: int, right: int) -> bool | None:
    """The outcome of a comparison, or None if the operator is not one."""
    outcomes = {"is": left == right, "<": left < right, "<=": left <= right, ">": left > right, ">=": left >= right}
    return outcomes.get(operator)
