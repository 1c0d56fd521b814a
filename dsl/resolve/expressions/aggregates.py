"""Numbers computed from descriptions: counts, totals, highest and lowest, distances and longest lines."""

from __future__ import annotations

from functools import reduce
from typing import Literal

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..description import Description, as_description
from ..errors import ErrorKind, make_error
from ..names import name_key
from ..noun_phrase import NounPhrase
from ..scope import Scope
from ..syntax_queries import first_of_kind
from .adjectives import is_adjective
from .attributes import lookup_attribute, no_attribute_error
from .coercions import as_cards, as_located, as_spaces, as_value, dereference_word, type_error
from .patterns import longest_run
from .relations import relation_keyword
from .subexpressions import resolve_value
from .walks import charge_for_copies, resolve_headings, resolve_through

_TOTALS: dict[str, Literal["total", "highest", "lowest"]] = {"total": "total", "highest": "highest", "lowest": "lowest"}


def resolve_aggregate(phrase: NounPhrase, scope: Scope) -> ir.Value | None:
    """The count, total, distance or line length that a noun phrase asks for; None if it is none of these."""
    words = [name_key(word) for word in phrase.words]
    of, symbols = first_of_kind(phrase.relations, "of"), scope.symbols
    own = words[0] in symbols.declared or any(name == words[0] for _, name in symbols.attributes)
    if words == ["count"] and of and not (own and _is_singular(of.child("object"))):
        return _resolve_count(phrase, of, scope)
    if words == ["longest", "line"] and (of or not own):
        return _resolve_longest_line(phrase, of, scope)
    if words == ["longest", "run"] and of and not own:
        return longest_run(_describe_operand(phrase, of, scope), phrase.at, scope)
    if len(words) == 2 and words[0] in _TOTALS and of:
        return _resolve_total(phrase, of, scope)
    if words == ["distance"] and (first_of_kind(phrase.relations, "span") or not own):
        return _resolve_distance(phrase, scope)
    if len(words) <= 2 and words[0] in ("count", *_TOTALS) and not own and words[0] not in symbols.word_ids:
        if words[0] in scope.names or is_adjective(phrase.words[0], scope):
            return None
        example = "(the count of pawns on it)" if words[0] == "count" else f"(the {words[0]} number of cards in deck)"
        raise make_error(phrase.at, ErrorKind.INCOMPLETE, name=words[0], example=example)
    return None


def _is_singular(short: Syntax) -> bool:
    return short.kind in ("the", "it", "you", "spot")


def _describe_operand(phrase: NounPhrase, of: Syntax, scope: Scope) -> Description:
    """What follows `of`. One pile stands for its cards."""
    found = as_description(scope.context.resolve_expression(phrase.object_of(of), scope, nouns_first=True))
    if found.type.sort == "pile" and not found.several:
        return as_cards(found, scope)
    if found.type.sort in ("number", "truth") and isinstance(found.base, ir.Listed):
        raise type_error(of.child("object").at, found.type, "a description")
    if (
        isinstance(found.base, ir.Listed)
        and found.type == ir.WORD
        and len(found.base.values) == 1
        and not found.several
    ):
        return as_description(dereference_word(found.base.values[0], scope))
    return found


def _resolve_count(phrase: NounPhrase, of: Syntax, scope: Scope) -> ir.Value:
    return build.count(_describe_operand(phrase, of, scope).to_things(scope.symbols), phrase.at)


def _resolve_total(phrase: NounPhrase, of: Syntax, scope: Scope) -> ir.Value:
    how, name = phrase.words
    found = _describe_operand(phrase, of, scope)
    things, each = found.to_things(scope.symbols), found.new_local(scope.symbols)
    amount = each if found.type == ir.NUMBER and name_key(name) == "number" else lookup_attribute(each, name, scope)
    if amount is None:
        raise no_attribute_error(found.type, name, scope)
    amount = as_value(amount, scope, ir.NUMBER)
    return ir.Total(at=phrase.at, type=ir.NUMBER, how=_TOTALS[name_key(how)], things=things, each=each, amount=amount)


def _resolve_distance(phrase: NounPhrase, scope: Scope) -> ir.Value:
    span, going, through = (first_of_kind(phrase.relations, kind) for kind in ("span", "going", "through"))
    along = first_of_kind(phrase.relations, "along")
    if span is None:
        raise make_error(
            phrase.at, ErrorKind.INCOMPLETE, name="distance", example="the distance from it to the top space"
        )
    for extra in phrase.without(span, going, through, along).relations + phrase.filters:
        example = "the distance from it to (a space where …)"
        raise make_error(extra.at, ErrorKind.STRAY_RELATION, relation=relation_keyword(extra), example=example)
    start = as_located(scope.context.resolve_expression(span.child("low"), scope), scope).to_things(scope.symbols)
    goal = as_spaces(scope.context.resolve_expression(span.child("high"), scope), scope)
    passable = resolve_through(through, ir.SPACE, scope)
    found: list[ir.Value] = [
        ir.Distance(at=phrase.at, type=ir.NUMBER, origin=origin, goal=goal, heading=heading, through=passable)
        for origin, heading in resolve_headings(going and going.child("heading"), start, scope, along=along)
    ]
    charge_for_copies(found, scope.context)
    return reduce(lambda a, b: ir.Operation(at=phrase.at, type=ir.NUMBER, operator="min", operands=(a, b)), found)


def _resolve_longest_line(phrase: NounPhrase, of: Syntax | None, scope: Scope) -> ir.Value:
    going, through = first_of_kind(phrase.relations, "going"), first_of_kind(phrase.relations, "through")
    if of is None or through is None:
        example = "the longest line of your discs through the space"
        raise make_error(phrase.at, ErrorKind.INCOMPLETE, name="longest line", example=example)
    spaces = as_spaces(_describe_operand(phrase.without(going, through), of, scope), scope)
    space = resolve_value(through.child("object"), scope, ir.SPACE)
    ((_, heading),) = resolve_headings(going and going.child("heading"), build.singleton(space), scope)
    return ir.Line(at=phrase.at, type=ir.NUMBER, spaces=spaces, through=space, heading=heading)
