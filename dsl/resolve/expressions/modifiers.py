"""Narrows the things that a noun stands for by its adjectives, then its relations, then its filters."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..description import Description, Predicate, describe_all
from ..errors import ErrorKind, make_error
from ..names import name_key
from ..noun_phrase import NounPhrase
from ..scope import Scope
from ..syntax_queries import first_of_kind, lone_name
from .adjectives import is_ownable, lookup_adjective, names_a_number, resolve_adjective
from .attributes import lookup_attribute
from .coercions import as_value
from .nesting import nest_relations
from .nouns import reject_stray_word, resolve_noun
from .placings import narrow_to_shapes
from .relations import resolve_relation
from .subexpressions import resolve_value
from .walks import apply_walk, describe_next_player, split_walks

_COUNT_EXAMPLES = {
    "top": "deal 2 from deck to your hand",
    "bottom": "repeat 2 times:",
    "next": "every space from the pawn going forward by at most 2",
}


def describe_noun_phrase(phrase: NounPhrase, scope: Scope) -> Description:
    *before, noun = phrase.words
    for word in phrase.words:
        reject_stray_word(word, scope)
    found = resolve_noun(noun, scope)
    if isinstance(found.base, ir.Every) and found.type == ir.NUMBER:
        span = first_of_kind(phrase.relations, "span")
        if span is None:
            raise make_error(phrase.at, ErrorKind.INCOMPLETE, name=noun.text, example="a number from 1 to 6")
        low, high = (resolve_value(span.child(end), scope, ir.NUMBER) for end in ("low", "high"))
        found = replace(found, base=ir.Numbers(at=phrase.at, type=ir.NUMBER, low=low, high=high))
        phrase = phrase.without(span)
    return apply_modifiers(found, before, phrase, scope)


def apply_modifiers(found: Description, words: list[Syntax], phrase: NounPhrase, scope: Scope) -> Description:
    """Applies some adjectives, and a noun phrase's relations and filters."""
    for word, following in pairwise(words):
        if found.several and name_key(word) in _COUNT_EXAMPLES and names_a_number(following, scope):
            raise make_error(
                following.at, ErrorKind.NOT_A_COUNT, name=following.text, example=_COUNT_EXAMPLES[name_key(word)]
            )
    adjectives = found.adjectives | {name_key(word) for word in words}
    found = replace(found, at=phrase.at, several=found.several or phrase.head.kind == "every", adjectives=adjectives)
    phrase = replace(phrase, relations=nest_relations(phrase.relations, is_ownable(found.type, scope), scope.symbols))
    if found.type == ir.PLACING:
        found, phrase = narrow_to_shapes(found, phrase, scope)
    nearest = None
    for place, word in enumerate(words, 1):
        if name_key(word) == "another":
            word = replace(word, text="other")
        if name_key(word) == "next" and not lookup_adjective(word, found.type, scope):
            nearest = word
        else:
            found = found.such_that(_adjective_in_sequence(word, words[place:], found.type, scope))
    others, ways = split_walks(phrase.relations)
    for each in others:
        found = found.such_that(resolve_relation(each, found.type, scope))
    filters = phrase.filters
    if nearest:  # `the next space where …` is the first that passes, not the first if it passes.
        for each in filters:
            found = found if each.kind == "best" else _apply_filter(found, each, scope)
        filters = [each for each in filters if each.kind == "best"]
    if nearest and not (ways and ways[0].start.kind == "reach"):
        if found.type != ir.PLAYER or not any(each.joins == "player" for each in scope.symbols.routes.values()):
            raise make_error(
                nearest.at, ErrorKind.INCOMPLETE, name=nearest.text, example="a next space from it going north"
            )
        found = describe_next_player(found, scope)
    for way in ways:
        found = apply_walk(found, way, nearest is not None and way is ways[0], scope)
    for each in filters:
        found = _apply_filter(found, each, scope)
    return found


def _adjective_in_sequence(word: Syntax, after: list[Syntax], type: ir.Type, scope: Scope) -> Predicate:
    """`the top facedown card` is the topmost of the facedown ones."""
    test = resolve_adjective(word, type, scope)
    if name_key(word) not in ("top", "bottom") or not after:
        return test

    def among_the_rest(thing: ir.Value) -> ir.Value:
        plain = test(thing)
        if not isinstance(plain, ir.Quality):
            return plain
        tests = [resolve_adjective(each, type, scope) for each in after if name_key(each) != "next"]
        return plain.model_copy(
            update={"among": describe_all(type, word.at).such_that(*tests).to_things(scope.symbols)}
        )

    return among_the_rest


def filter_scope(found: Description, thing: ir.Value, scope: Scope) -> Scope:
    """The scope of a filter: `it` is the thing, and `the …` keeps its outer meaning."""
    return scope.with_referent(found.referent(thing, named=True), found.alias)


def _apply_filter(found: Description, node: Syntax, scope: Scope) -> Description:
    if node.kind == "alias":
        return replace(found, alias=node.child("name"))
    if node.kind == "where":
        return found.such_that(
            lambda thing: resolve_value(node.child("condition"), filter_scope(found, thing, scope), ir.TRUTH)
        )
    things, each = found.to_things(scope.symbols), found.new_local(scope.symbols)
    amount = resolve_ranking(node.child("measure"), filter_scope(found, each, scope))
    best = ir.Best(
        at=found.at, type=found.type, things=things, each=each, amount=amount, most=node.child("extreme").kind == "most"
    )
    found, tie_break = replace(found, base=best, tests=()), node.optional("tie_break")
    return _apply_filter(found, tie_break, scope) if tie_break else found


def resolve_ranking(node: Syntax, scope: Scope) -> ir.Value:
    """What follows `with the most`: a number, a bare attribute of `it`, or things in the plural to be counted."""
    name = lone_name(node)
    found: ir.Value | Description | None = None
    if name and scope.it and name_key(name) not in scope.names:
        found = lookup_attribute(scope.it, name, scope)
    found = found or scope.context.resolve_expression(node, scope)
    if isinstance(found, Description) and found.several and found.type != ir.NUMBER:
        return build.count(found.to_things(scope.symbols), node.at)
    return as_value(found, scope, ir.NUMBER)
