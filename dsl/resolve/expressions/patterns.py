"""Facts about several things together: their count, whether they are alike or in a run, and their best split."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from ... import ir
from ...diagnostics import Span
from ...syntax.tree import Syntax
from .. import build
from ..description import Description, as_description
from ..errors import ErrorKind, make_error
from ..names import name_key, singular
from ..scope import Scope
from ..sets import gather
from ..syntax_queries import is_set_definition, unwrap_chain, words_of
from .adjectives import has_number_predicate
from .attributes import lookup_attribute, no_attribute_error
from .coercions import as_cards, as_value, type_error
from .nouns import use_definition

_TOTALS: dict[str, Literal["total", "highest", "lowest"]] = {"total": "total", "highest": "highest", "lowest": "lowest"}


def as_several(meaning: ir.Value | Description, scope: Scope) -> Description:
    """Things that are taken together. One pile stands for its cards."""
    return as_cards(meaning, scope) if meaning.type.sort == "pile" else as_description(meaning)


def attribute_of(thing: ir.Value, name: Syntax, scope: Scope, wanted: ir.Type | None = None) -> ir.Value:
    found = lookup_attribute(thing, name, scope)
    if found is None:
        raise no_attribute_error(thing.type, name, scope)
    return as_value(found, scope, wanted)


def resolve_set_attribute(
    found: Description, words: list[Syntax], at: Span, scope: Scope
) -> ir.Value | Description | None:
    """What follows `their`: `count`, `total number`, `longest run`, or an attribute that the author gave to sets."""
    symbols, keys = scope.symbols, [name_key(word) for word in words]
    if len(keys) == 1 and (deferred := symbols.attributes.get((ir.set_type(found.type), keys[0]))):
        return use_definition(deferred, gather(found, symbols), words[0], scope)
    if keys == ["count"]:
        return build.count(found.to_things(symbols), at)
    if keys == ["longest", "run"]:
        return longest_run(found, at, scope)
    if len(keys) == 2 and keys[0] in _TOTALS:
        things, each = found.to_things(symbols), found.new_local(symbols)
        amount = attribute_of(each, words[1], scope, ir.NUMBER)
        return ir.Total(at=at, type=ir.NUMBER, how=_TOTALS[keys[0]], things=things, each=each, amount=amount)
    return None


def _numbered(found: Description, at: Span, scope: Scope) -> Description:
    """Without those that have no number, such as jokers."""
    test = has_number_predicate(found.type, at, scope)
    return (
        found
        if test is None or isinstance(test(found.new_local(scope.symbols)), ir.Constant)
        else found.such_that(test)
    )


def longest_run(found: Description, at: Span, scope: Scope) -> ir.Value:
    things, each = _numbered(found, at, scope).to_things(scope.symbols), found.new_local(scope.symbols)
    amount = (
        each if found.type == ir.NUMBER else attribute_of(each, Syntax("NAME", at, text="number"), scope, ir.NUMBER)
    )
    return ir.Total(at=at, type=ir.NUMBER, how="run", things=things, each=each, amount=amount)


def are_consecutive(found: Description, at: Span, scope: Scope) -> ir.Value:
    return build.boolean("is", at, longest_run(found, at, scope), build.count(found.to_things(scope.symbols), at))


def are_alike(found: Description, name: Syntax, scope: Scope) -> ir.Value:
    """`with the same number`. Things that have no number do not have the same one."""
    symbols, at = scope.symbols, name.at
    things, each = found.to_things(symbols), found.new_local(symbols)
    amount = attribute_of(each, name, scope)
    alike = ir.Total(at=at, type=ir.TRUTH, how="same", things=things, each=each, amount=amount)
    numbered = _numbered(found, at, scope) if name_key(name) == "number" else found
    if numbered is found:
        return alike
    counts = build.count(numbered.to_things(symbols), at), build.count(things, at)
    return build.all_of([alike, build.boolean("is", at, *counts)], at)


def set_noun(name: Syntax, scope: Scope) -> str | None:
    """The key of the author's noun for a set, such as `meld`, if this is one."""
    nouns = scope.symbols.nouns
    key = singular(name_key(name), nouns)
    return key if key and is_set_definition(nouns[key].node, scope.symbols.is_own_word) else None


def fits_set_noun(key: str, whole: ir.Value | None, member: ir.Type, at: Span, scope: Scope) -> ir.Defined:
    index = scope.context.force(scope.symbols.nouns[key], at)
    parameter = scope.symbols.definitions[index].parameter
    assert parameter
    if parameter.type.member != member:
        raise type_error(at, ir.set_type(member), parameter.type)
    return ir.Defined(at=at, type=ir.TRUTH, definition=index, argument=whole)


def resolve_set_test(subject: Syntax, predicate: Syntax, at: Span, scope: Scope) -> ir.Value | None:
    """`they are a meld`, `they are consecutive`, or the author's adjective for sets. None for any other test."""
    symbols, predicate = scope.symbols, unwrap_chain(predicate)
    words = words_of(predicate) if predicate.kind in ("a", "bare") else []
    if len(words) != 1:
        return None
    text, noun = name_key(words[0]), set_noun(words[0], scope) if predicate.kind == "a" else None
    is_own = any(type.sort == "set" and name == text for type, name in symbols.adjectives)
    if not (noun or is_own or (text == "consecutive" and not symbols.is_own_word(text) and text not in scope.names)):
        return None
    found = as_several(scope.context.resolve_expression(subject, scope, nouns_first=True), scope)
    if noun:
        return fits_set_noun(noun, gather(found, symbols), found.type, at, scope)
    if not is_own:
        return are_consecutive(found, at, scope)
    deferred = symbols.adjectives.get((ir.set_type(found.type), text))
    if deferred is None or not (found.several or (found.type, text) not in symbols.adjectives):
        return None
    return as_value(use_definition(deferred, gather(found, symbols), words[0], scope), scope)


def resolve_leftover(node: Syntax, scope: Scope) -> ir.Value:
    """`the least total value left after taking melds from your hand`."""
    symbols, name = scope.symbols, node.child("noun")
    key = set_noun(name, scope)
    if key is None:
        if scope.diagnostics.has_failed(name):
            raise scope.diagnostics.unknown_name(name, "set", [], "")
        example = f"a {name.text.removesuffix('s')} is at least 3 cards with the same number"
        raise make_error(name.at, ErrorKind.NOT_A_SET, name=name.text, example=example)
    found = as_several(scope.context.resolve_expression(node.child("source"), scope, nouns_first=True), scope)
    melds = fits_set_noun(key, None, found.type, name.at, scope)
    things, each = found.to_things(symbols), replace(found, alias=None).new_local(symbols)
    amount = attribute_of(each, node.child("measure"), scope, ir.NUMBER)
    return ir.Total(at=node.at, type=ir.NUMBER, how="left", things=things, each=each, amount=amount, melds=melds)


def mentions_set(node: Syntax, scope: Scope, whole: ir.Value) -> bool:
    """Whether some text speaks of a set as a whole, by `they`, `them`, `their` or its name."""
    names = {"their", *(name for name, value in scope.names.items() if value is whole)}
    nouns = {each.noun for each in scope.referents if each.value is whole}
    return any(
        (each.kind == "NAME" and name_key(each) in names)
        or (each.kind == "the" and name_key(words_of(each)[-1]) in nouns)
        for each in node.walk()
    )
