"""Resolves a `prefer` line at a decision among sets. What it says of one member is added up over the members."""

from __future__ import annotations

from dataclasses import replace

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..description import Description, Referent
from ..expressions.coercions import as_value
from ..expressions.modifiers import apply_modifiers, filter_scope, resolve_ranking
from ..expressions.nouns import type_of_noun
from ..expressions.patterns import mentions_set, resolve_set_attribute
from ..expressions.subexpressions import resolve_value
from ..names import name_key
from ..noun_phrase import NounPhrase
from ..scope import Scope
from ..sets import members_of
from ..syntax_queries import first_of_kind, unwrap_chain, words_of


def prefer_set(
    preferred: Syntax, chosen: Referent, scope: Scope
) -> tuple[Scope, list[ir.Value], ir.Value | None] | None:
    """The tests and the score that a description gives to a set; None if it describes something else."""
    symbols, phrase, whole = scope.symbols, NounPhrase.from_syntax(preferred), chosen.value
    if not phrase.words:
        return None
    *adjectives, noun = phrase.words
    is_named = scope.names.get(name_key(noun)) is whole or name_key(noun) == chosen.noun
    if not is_named and type_of_noun(noun, symbols) != whole.type.member:
        return None
    where, best = (first_of_kind(phrase.filters, kind) for kind in ("where", "best"))
    of_set = where if where and mentions_set(where, scope, whole) else None
    tests = [resolve_value(of_set.child("condition"), scope, ir.TRUTH)] if of_set else []
    of_members = replace(phrase, filters=[where] if where and not of_set else [])
    members = apply_modifiers(members_of(whole, symbols), adjectives, of_members, scope)
    if best is None:
        return scope, tests, build.count(members.to_things(symbols), phrase.at) if members.tests else None
    amount = _measure(best.child("measure"), members, whole, scope)
    if best.child("extreme").kind == "least":
        amount = ir.Operation(at=best.at, type=ir.NUMBER, operator="-", operands=(build.number(0, best.at), amount))
    return scope, tests, amount


def _measure(node: Syntax, members: Description, whole: ir.Value, scope: Scope) -> ir.Value:
    """What follows `with the most`: a fact about the set, or else one about each member, which is totalled."""
    symbols, head = scope.symbols, unwrap_chain(node)
    words = words_of(head) if head.kind == "bare" else []
    if words and (found := resolve_set_attribute(members, words, node.at, scope)):
        return as_value(found, scope, ir.NUMBER)
    if len(words) == 1 and type_of_noun(words[0], symbols) == members.type:
        return build.count(members.to_things(symbols), node.at)
    if mentions_set(node, scope, whole):
        return resolve_ranking(node, scope)
    things, each = members.to_things(symbols), members.new_local(symbols)
    amount = resolve_ranking(node, filter_scope(members, each, scope))
    return ir.Total(at=node.at, type=ir.NUMBER, how="total", things=things, each=each, amount=amount)
