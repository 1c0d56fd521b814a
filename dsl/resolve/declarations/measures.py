"""Resolves a `measure`: a number or a test that the analyses record."""

from __future__ import annotations

from ... import ir
from ...syntax.tree import Syntax
from ..errors import ErrorKind, make_error, with_article
from ..expressions.subexpressions import resolve_value
from ..scope import Context, Scope


def resolve_measure(node: Syntax, context: Context) -> ir.Measure:
    # As in a trial, the game may be over, so it can ask who is winning.
    value = resolve_value(node.child("value"), Scope(context, "definition", in_trial=True))
    if value.type not in (ir.NUMBER, ir.TRUTH):
        advice = "count things with `the count of`, or write a test with `is`"
        raise make_error(
            value.at, ErrorKind.WRONG_TYPE, found=with_article(value.type), wanted="a number or a test", advice=advice
        )
    return ir.Measure(at=node.at, name=node.child("name").text, each_round=bool(node.optional("when")), value=value)
