"""Resolves a procedure: its parameters and its body."""

from __future__ import annotations

from ... import ir
from ...syntax.tree import Syntax
from ..description import Referent
from ..errors import ErrorKind, make_error
from ..expressions.nouns import parameter_type
from ..names import fold_case, name_key
from ..scope import Context, Scope
from ..statements.control_flow import resolve_block
from ..syntax_queries import children_of


def resolve_procedure(node: Syntax, context: Context) -> ir.Procedure:
    name = node.child("name")
    scope = Scope(context, "procedure", name_key(name))
    parameters: list[ir.Local] = []
    for each in children_of(node.optional("parameters"), "parameters"):
        noun, clause = each.child("noun"), each.optional("alias")
        alias = clause.child("name") if clause else None
        local = context.symbols.new_local((alias or noun).text, parameter_type(noun, context), each.at)
        if any(fold_case(earlier.name) == fold_case(local.name) for earlier in parameters):
            raise make_error(each.at, ErrorKind.REPEATED, name=local.name)
        parameters.append(local)
        scope = scope.with_referent(Referent(local, name_key(noun)), alias)
    body = resolve_block(node.child("body"), scope)
    return ir.Procedure(at=node.at, name=name.text, parameters=tuple(parameters), body=body)
