"""Resolves a nested expression as one value or as a description, through `Context.resolve_expression`."""

from __future__ import annotations

from ... import ir
from ...syntax.tree import Syntax
from ..description import Description, as_description
from ..errors import ErrorKind, ResolveError, make_error
from ..scope import Scope
from .coercions import as_value


def resolve_value(node: Syntax, scope: Scope, wanted: ir.Type | None = None) -> ir.Value:
    """Resolves an expression that must be a single value, coerced to `wanted` if that is given."""
    return as_value(scope.context.resolve_expression(node, scope, wanted), scope, wanted)


def resolve_description(node: Syntax, scope: Scope) -> Description:
    """Resolves an expression that may match any number of things."""
    return as_description(scope.context.resolve_expression(node, scope, nouns_first=True))


def resolve_it(node: Syntax, scope: Scope) -> ir.Value:
    if scope.it is None:
        raise suppress_if_cascading(make_error(node.at, ErrorKind.NO_IT), scope)
    return scope.it.model_copy(update={"at": node.at})


def suppress_if_cascading(error: ResolveError, scope: Scope) -> ResolveError:
    """Silences an error about a missing referent if an earlier statement, which may have introduced it, failed."""
    return ResolveError() if scope.maybe_bound else error
