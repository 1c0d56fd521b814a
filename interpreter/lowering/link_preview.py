"""Which links a choice would change, so that a table can show a whole wall before it is put up."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.dsl import ir

from ..core.expressions import Expr
from ..core.sets import bit, union_of
from .descriptions import lower_bit_set, value
from .scope import Scope


def changed_links(scope: Scope, script: ir.Script) -> Expr:
    """The links that a script's outermost lines open, close or give, as things stand before it runs."""
    return union_of(_changes(scope, script), scope.layout.width(ir.LINK))


def _changes(scope: Scope, script: ir.Script) -> Iterator[Expr]:
    for statement in script:
        try:
            match statement:
                case ir.Change(target=ir.Count(counter=ir.CLOSED | ir.LINK_OWNER, holder=ir.Typed() as link)):
                    yield bit(value(scope, link), scope.layout.width(ir.LINK))
                case ir.ForEach(body=(ir.Change(target=ir.Count(counter=ir.CLOSED | ir.LINK_OWNER) as state),)):
                    if isinstance(state.holder, ir.Local) and state.holder.id == statement.each.id:
                        yield lower_bit_set(scope, statement.things)
                case ir.Do():
                    called = next(each for each in scope.game.rules.procedures if each.name == statement.procedure)
                    inner = scope
                    for parameter, argument in zip(called.parameters, statement.arguments, strict=True):
                        inner = inner.with_value(parameter, value(scope, argument))
                    yield from _changes(inner, called.body)
        except KeyError:  # The line uses a name that only the running script has.
            continue
