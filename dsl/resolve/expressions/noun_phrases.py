"""Decides what a noun phrase is: a name, a reference back, a possessive, an aggregate or a description."""

from __future__ import annotations

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..areas import lettered_space
from ..description import Description, as_description
from ..errors import ErrorKind, make_error
from ..names import name_key
from ..noun_phrase import NounPhrase
from ..scope import Scope
from ..syntax_queries import first_of_kind
from .adjectives import is_adjective
from .aggregates import resolve_aggregate
from .attributes import is_attribute
from .directions import direction_word
from .families import describe_held, holding_counter
from .modifiers import apply_modifiers, describe_noun_phrase
from .nouns import is_ambiguous, is_noun, type_of_noun, unknown_name_error, use_definition
from .possessives import resolve_attribute_of, resolve_by_word, resolve_possessive
from .set_phrases import resolve_set_phrase
from .subexpressions import resolve_value, suppress_if_cascading


def resolve_noun_phrase(phrase: NounPhrase, scope: Scope, nouns_first: bool = False) -> ir.Value | Description:
    head, words = phrase.head, phrase.words
    if not words:
        inner = scope.context.resolve_expression(head, scope, nouns_first=nouns_first)
        return inner if phrase.is_head_only else apply_modifiers(as_description(inner), [], phrase, scope)
    if about_set := resolve_set_phrase(phrase, scope):
        return about_set
    if head.kind in ("your", "its", "owned"):
        return resolve_possessive(phrase, scope)
    if head.kind in ("bare", "the"):
        if phrase.is_head_only and (found := _resolve_reference(phrase, scope, nouns_first)):
            return found
        if measure := resolve_by_word(None, phrase, scope) or resolve_aggregate(phrase, scope):
            return measure
    of = first_of_kind(phrase.relations, "of")
    if of and is_attribute(words[-1], scope.symbols) and phrase.relations[0].kind != "span":
        return resolve_attribute_of(phrase, of, scope)
    if head.kind == "bare" and len(words) == 1 and not is_noun(words[0], scope.symbols):
        found = _lookup_value(words[0], scope)
        if found is None and is_adjective(words[0], scope):
            raise make_error(phrase.at, ErrorKind.INCOMPLETE, name=words[0].text, example=f"it is {words[0].text}")
        if found is None:
            raise unknown_name_error(words[0], scope)
        return apply_modifiers(as_description(found), [], phrase, scope)
    description = describe_noun_phrase(phrase, scope)
    if head.kind == "the" and phrase.is_head_only and len(words) == 1 and is_ambiguous(description, scope):
        raise suppress_if_cascading(make_error(phrase.at, ErrorKind.NO_REFERENT, noun=words[0].text), scope)
    return description


def _resolve_reference(phrase: NounPhrase, scope: Scope, nouns_first: bool) -> ir.Value | None:
    *before, name = phrase.words
    if phrase.head.kind == "the" and name.kind != "applied":
        noun = name_key(name)
        type = type_of_noun(name, scope.symbols, plurals=False)
        if found := scope.lookup_referent(noun, frozenset(map(name_key, before)), type):
            return found.model_copy(update={"at": phrase.at})
    if before:
        return None
    if nouns_first and name_key(name) not in scope.names and is_noun(name, scope.symbols):
        return None
    return _lookup_value(name, scope, words=phrase.head.kind == "bare" or not is_noun(name, scope.symbols))


def _lookup_value(name: Syntax, scope: Scope, words: bool = True) -> ir.Value | None:
    """The value that a single name stands for."""
    symbols, text, at = scope.symbols, name_key(name), name.at
    if text in scope.names:
        return scope.names[text].model_copy(update={"at": at})
    if option := symbols.option_value(text, at):
        return option
    if (
        scope.section == "constant"
        and text in symbols.nouns
        and symbols.nouns[text].node.child("meaning").kind != "any_of"
    ):
        return resolve_value(symbols.nouns[text].node.child("meaning"), scope)
    only_declared = text in symbols.declared and text not in symbols.word_ids and not is_noun(name, symbols)
    if scope.section == "constant" and only_declared and not scope.diagnostics.has_failed(name):
        raise make_error(at, ErrorKind.NOT_FIXED)
    if (counter := symbols.counters.get(text)) and not counter.per:
        return ir.Count(at=at, type=counter.type, counter=counter.name)
    if holding := holding_counter(name, scope):
        return build.single(describe_held(holding, at).to_things(symbols), at)
    if (pile := symbols.piles.get(text)) and not pile.per_player:
        return ir.PileOf(at=at, type=ir.Type(sort="pile", of=pile.cards), pile=pile.name)
    if text in symbols.wheels:
        return ir.Constant(at=at, type=ir.WHEEL, value=list(symbols.wheels).index(text))
    if text in symbols.nouns:
        found = use_definition(symbols.nouns[text], None, name, scope)
        return None if isinstance(found, Description) else found
    if words and text in symbols.word_ids and text not in symbols.areas:
        return ir.Constant(at=at, type=ir.WORD, value=symbols.word_ids[text])
    if text == "nobody":
        return ir.Constant(at=at, type=ir.PLAYER, value=symbols.players)
    if text == "nowhere" and symbols.spaces and not is_noun(name, symbols):
        return ir.Constant(at=at, type=ir.SPACE, value=len(symbols.spaces))
    if text not in symbols.routes and (space := lettered_space(name, symbols)) is not None:
        return ir.Constant(at=at, type=ir.SPACE, value=space)
    return direction_word(name, symbols) if words and not is_noun(name, symbols) else None
