"""Ties together the three kinds of expression, which hold one another."""

from rulesrun.dsl import ir

from .conditions import describe_condition
from .descriptions import describe_things
from .noun_phrase import NounPhrase
from .scope import Scope
from .values import describe_value


class Phrasing(Scope):
    def value(self, value: ir.Value) -> str:
        return describe_value(value, self)

    def condition(self, value: ir.Value, holds: bool = True) -> str:
        return describe_condition(value, self, holds)

    def things(self, things: ir.Things) -> NounPhrase:
        return describe_things(things, self)
