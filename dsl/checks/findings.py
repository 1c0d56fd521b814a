"""What the checks share: the record of a finding, and ways to go over a game's scripts."""

from collections.abc import Iterator
from typing import NamedTuple, assert_never

from .. import ir
from ..diagnostics import Span


class Finding(NamedTuple):
    """A reason to warn. One that is `idle` says that something plays no part, and holds only if it is so at every
    number of players: a two-player game may well leave half of the board alone.
    """

    at: Span
    message: str
    hint: str
    idle: bool = False


def scripts_of(rules: ir.Rules) -> list[ir.Script]:
    """Setup, the turn, and every rule and procedure."""
    return [rules.setup, rules.turn, *(each.body for each in rules.rules), *(each.body for each in rules.procedures)]


def blocks_of(statement: ir.Statement) -> list[ir.Script]:
    """The scripts directly inside a statement."""
    match statement:
        case ir.If():
            return [statement.then, statement.otherwise]
        case ir.Repeat() | ir.ForEach() | ir.Acting():
            return [statement.body]
        case ir.Choose():
            return [*(offer.body for offer in statement.offers), statement.otherwise or ()]
        case (
            ir.Let() | ir.Change() | ir.Leave() | ir.Roll() | ir.Dial() | ir.Move() | ir.Take() | ir.Give() | ir.Swap()
            | ir.Shuffle() | ir.Deal() | ir.Show() | ir.Flip() | ir.Do() | ir.Order() | ir.Score() | ir.Finish()
            | ir.Say()
        ):  # fmt: skip
            return []
        case _:
            assert_never(statement)


def statements_in(script: ir.Script) -> Iterator[ir.Statement]:
    """Every statement of a script, however deep, in the order written."""
    waiting = list(reversed(script))
    while waiting:
        statement = waiting.pop()
        yield statement
        waiting += [inner for block in reversed(blocks_of(statement)) for inner in reversed(block)]


def settled(condition: ir.Value | None) -> bool | None:
    """The truth of a test that always comes out the same, whatever the options; else None."""
    match condition:
        case None:
            return True
        case ir.Constant(name=""):
            return bool(condition.value)
        case ir.Operation(operator="not"):
            inner = settled(condition.operands[0])
            return None if inner is None else not inner
        case ir.Operation(operator="and" | "or"):
            decisive = condition.operator == "or"
            sides = [settled(side) for side in condition.operands]
            return decisive if decisive in sides else None if None in sides else not decisive
        case ir.Operation(operands=(ir.Constant(name="") as left, ir.Constant(name="") as right)):
            return compared(condition.operator, left.value, right.value)
        case (
            ir.Constant() | ir.Local() | ir.You() | ir.Operation() | ir.Count() | ir.Attribute() | ir.PileOf()
            | ir.SpaceAt() | ir.Quality() | ir.Marked() | ir.Lies() | ir.Among() | ir.Summary() | ir.Total()
            | ir.Distance() | ir.Line() | ir.Defined()
        ):  # fmt: skip
            return None
        case _:
            assert_never(condition)


def compared(operator: str, left: int, right: int) -> bool | None:
    """The outcome of a comparison, or None if the operator is not one."""
    outcomes = {"is": left == right, "<": left < right, "<=": left <= right, ">": left > right, ">=": left >= right}
    return outcomes.get(operator)
