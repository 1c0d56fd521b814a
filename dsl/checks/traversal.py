"""Iterates over a game's scripts and the statements in them."""

from collections.abc import Iterator
from typing import assert_never

from .. import ir


def scripts_of(rules: ir.Rules) -> list[ir.Script]:
    """Setup, the turn, and every rule and procedure."""
    return [rules.setup, rules.turn, *(each.body for each in rules.rules), *(each.body for each in rules.procedures)]


def child_scripts(statement: ir.Statement) -> list[ir.Script]:
    """The scripts directly inside a statement."""
    match statement:
        case ir.If():
            return [statement.then, statement.otherwise]
        case ir.Repeat() | ir.ForEach() | ir.Acting():
            return [statement.body]
        case ir.Choose():
            return [*(offer.body for offer in statement.offers), statement.otherwise or ()]
        case (
            ir.Let() | ir.Change() | ir.Leave() | ir.Roll() | ir.Dial() | ir.Move() | ir.Take() | ir.Give()
            | ir.Become() | ir.Swap() | ir.Shuffle() | ir.Deal() | ir.Show() | ir.Flip() | ir.Do() | ir.Order()
            | ir.Score() | ir.Finish() | ir.Say()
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
        waiting += [inner for child in reversed(child_scripts(statement)) for inner in reversed(child)]
