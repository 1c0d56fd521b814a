"""Declares and resolves the author's own adjectives, nouns and attributes."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ... import ir
from ...syntax.tree import Syntax
from ..description import Description, Referent, as_description
from ..errors import ErrorKind, make_error
from ..expressions.arguments import parameters_of
from ..expressions.coercions import type_error
from ..expressions.dispatch import resolve_expression
from ..expressions.nouns import parameter_type
from ..expressions.subexpressions import resolve_value
from ..expressions.subsets import define_set
from ..names import fold_case, name_key
from ..scope import Context, Scope
from ..symbols import Deferred
from ..syntax_queries import is_set_definition


def declare_definition(node: Syntax, context: Context) -> None:
    """Notes an adjective or attribute under the type of thing that it is about."""
    symbols = context.symbols
    name, type = node.child("name"), parameter_type(node.child("noun"), context)
    table = symbols.adjectives if node.kind == "adjective" else symbols.attributes
    counter, pile = symbols.counters.get(name_key(name)), symbols.piles.get(name_key(name))
    earlier: Deferred[int] | ir.Node | None = table.get((type, name_key(name)))
    if counter and counter.per == type:
        earlier = counter
    elif pile and pile.per_player and type == ir.PLAYER and table is symbols.attributes:
        earlier = pile
    if earlier:
        line = (earlier.node if isinstance(earlier, Deferred) else earlier).at.line
        raise make_error(name.at, ErrorKind.TWICE, what=f"`{name.text}`", line=line)
    table[type, name_key(name)] = Deferred(node, partial(resolve_definition, node, context))


def resolve_definition(node: Syntax, context: Context) -> int:
    """Adds a definition to the game, after any that it uses, and returns its index."""
    symbols = context.symbols
    if node.kind != "adjective" and is_set_definition(node, symbols.is_own_word):
        if node.kind != "noun":
            raise make_error(node.child("meaning").at, ErrorKind.SET_ATTRIBUTE)
        symbols.definitions.append(define_set(node, Scope(context, "definition")))
        return len(symbols.definitions) - 1
    body = node.child("condition" if node.kind == "adjective" else "meaning")
    scope, parameter = Scope(context, "definition"), None
    if node.kind != "noun":
        noun = node.child("noun")
        parameter = symbols.new_local(noun.text, parameter_type(noun, context), noun.at)
        scope = scope.with_referent(Referent(parameter, name_key(noun)))
    parameters: list[ir.Local] = []
    for noun, alias in parameters_of(node.child("name")):
        local = symbols.new_local((alias or noun).text, parameter_type(noun, context), noun.at)
        if any(name_key(alias or noun) == fold_case(each.name) for each in (parameter, *parameters) if each):
            raise make_error(noun.at, ErrorKind.REPEATED, name=local.name)
        parameters.append(local)
        scope = replace(scope.with_referent(Referent(local, name_key(noun)), alias), it=parameter or local)
    meaning: ir.Value | Description
    if node.kind == "adjective":
        meaning = resolve_value(body, scope, ir.TRUTH)
    else:
        meaning = _resolve_any_of(body, scope) if body.kind == "any_of" else resolve_expression(body, scope)
    value, things = (None, meaning.to_things(symbols)) if isinstance(meaning, Description) else (meaning, None)
    symbols.definitions.append(
        ir.Definition(
            at=node.at,
            name=node.child("name").text,
            parameter=parameter,
            parameters=tuple(parameters),
            value=value,
            things=things,
        )
    )
    return len(symbols.definitions) - 1


def _resolve_alternative(node: Syntax, scope: Scope) -> Description:
    """In the test after `if`, `it` is still the thing being defined."""
    if node.kind != "guarded":
        return as_description(resolve_expression(node, scope, nouns_first=True))
    found, test = _resolve_alternative(node.child("value"), scope), node.child("condition")
    return found.such_that(lambda _: resolve_value(test, scope, ir.TRUTH))


def _resolve_any_of(node: Syntax, scope: Scope) -> Description:
    choices = [_resolve_alternative(each, scope) for each in node.children("values")]
    type = choices[0].type
    for choice in choices:
        if choice.type != type:
            raise type_error(choice.at, choice.type, type)
    things = ir.AnyOf(at=node.at, type=type, choices=tuple(choice.to_things(scope.symbols) for choice in choices))
    return Description(node.at, things, choices[0].noun)
