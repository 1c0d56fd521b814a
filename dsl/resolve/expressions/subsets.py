"""Descriptions of sets, such as `3 cards in your hand` or `any cubes where …`: to choose, to define and to test for."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import reduce

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..description import Description, Referent, describe_all
from ..errors import ErrorKind, make_error, with_article
from ..names import name_key
from ..noun_phrase import NounPhrase
from ..scope import Scope
from ..sets import MEMBER_SORTS, members_of
from ..syntax_queries import as_plain_description, first_of_kind
from .coercions import type_error
from .conditions import resolve_equality
from .modifiers import apply_modifiers, describe_noun_phrase
from .nouns import member_type_of, noun_key
from .patterns import are_alike, are_consecutive, attribute_of, fits_set_noun, mentions_set, set_noun
from .subexpressions import resolve_value


@dataclass(frozen=True)
class Subsets:
    """The sets of `least` to `most` of some `members` that pass `tests`. In `scope` the set is `local`."""

    local: ir.Local
    members: Description
    least: ir.Value | None
    most: ir.Value | None
    tests: list[ir.Value]
    scope: Scope


def read_choice(line: Syntax, scope: Scope) -> Subsets | Syntax:
    """What follows `choose`: the sets that it describes, or else the syntax of a description of one thing."""
    if line.kind == "subset":
        plain = as_plain_description(line, lambda word: scope.symbols.is_own_word(word) or word in scope.names)
        return plain or _any_one(line, scope) or _resolve_subsets(line, scope)
    phrase = NounPhrase.from_syntax(line)
    if phrase.head.kind == "a" and (noun := set_noun(phrase.words[-1], scope)):
        return _named_subsets(phrase, noun, scope)
    return line


def _any_one(line: Syntax, scope: Scope) -> Syntax | None:
    """`any card`, in the singular, is `a card`."""
    noun = line.child("words").children("words")[-1]
    if (
        line.child("size").kind != "any_count"
        or noun_key(noun, scope.symbols) != name_key(noun)
        or line.optional("same")
    ):
        return None
    chain = Syntax("chain", line.at, (Syntax("a", line.at, (line.child("words"),)), line.child("relations")))
    return Syntax("qualified", line.at, (chain, line.optional("alias"), line.optional("where")))


def as_operand(sets: Subsets, line: Syntax) -> ir.Operand:
    return ir.Operand(
        at=line.at,
        local=sets.local,
        things=sets.members.to_things(sets.scope.symbols),
        least=sets.least,
        most=sets.most,
        condition=build.all_of(sets.tests, line.at) if sets.tests else None,
    )


def _resolve_size(size: Syntax, scope: Scope) -> tuple[ir.Value | None, ir.Value | None]:
    if size.kind == "any_count":
        return None, None
    amount = resolve_value(size.child("amount"), scope, ir.NUMBER)
    return (None if size.kind == "most_count" else amount), (None if size.kind == "least_count" else amount)


def _phrase_of(node: Syntax, words: list[Syntax]) -> NounPhrase:
    head = Syntax("bare", node.child("words").at, (Syntax("words", node.child("words").at, tuple(words)),))
    return NounPhrase(node.at, head, node.child("relations").children("relations"), [])


def _check_members(members: Description) -> Description:
    if members.type.sort not in MEMBER_SORTS:
        advice = "a set holds cards, dice, pieces, spaces, players or words, as in `3 cards in your hand`"
        raise make_error(
            members.at,
            ErrorKind.WRONG_TYPE,
            found=with_article(members.type),
            wanted="a member of a set",
            advice=advice,
        )
    return members


def _resolve_subsets(node: Syntax, scope: Scope, local: ir.Local | None = None) -> Subsets:
    """With `local`, that is the set, and the scope has it already."""
    symbols, (*adjectives, noun) = scope.symbols, node.child("words").children("words")
    least, most = _resolve_size(node.child("size"), scope)
    in_run = [each for each in adjectives if name_key(each) == "consecutive" and not symbols.is_own_word("consecutive")]
    phrase = _phrase_of(node, [*(each for each in adjectives if each not in in_run), noun])
    members = _check_members(describe_noun_phrase(phrase, scope))
    if local and local.type.member != members.type:
        raise type_error(node.at, ir.set_type(members.type), local.type)
    alias = clause.child("name") if (clause := node.optional("alias")) else None
    local = local or symbols.new_local((alias or noun).text, ir.set_type(members.type), node.at)
    inner = scope.with_referent(Referent(local, name_key(noun)), alias)
    tests = [
        are_alike(members_of(local, symbols), same.child("name"), scope) for same in [node.optional("same")] if same
    ]
    tests += [are_consecutive(members_of(local, symbols), each.at, scope) for each in in_run]
    return _with_where(Subsets(local, members, least, most, tests, inner), node.optional("where"), scope)


def _named_subsets(phrase: NounPhrase, key: str, scope: Scope) -> Subsets:
    """`a meld in your hand`."""
    symbols, (*adjectives, noun) = scope.symbols, phrase.words
    if best := first_of_kind(phrase.filters, "best"):
        example = f"prefer a {noun.text} with the most count"
        raise make_error(best.at, ErrorKind.STRAY_RELATION, relation="with the", example=example)
    type = member_type_of(symbols.nouns[key].node, scope.context)
    members = apply_modifiers(describe_all(type, phrase.at), adjectives, replace(phrase, filters=[]), scope)
    alias = clause.child("name") if (clause := first_of_kind(phrase.filters, "alias")) else None
    local = symbols.new_local((alias or noun).text, ir.set_type(type), phrase.at)
    inner = scope.with_referent(Referent(local, key), alias)
    sets = Subsets(local, members, None, None, [fits_set_noun(key, local, type, noun.at, scope)], inner)
    return _with_where(sets, first_of_kind(phrase.filters, "where"), scope)


def _with_where(sets: Subsets, where: Syntax | None, outer: Scope) -> Subsets:
    """A `where` that speaks of the set tests the set. Any other tests each member, as `it`."""
    if where is None:
        return sets
    if mentions_set(where, sets.scope, sets.local):
        return replace(sets, tests=[*sets.tests, resolve_value(where.child("condition"), sets.scope, ir.TRUTH)])
    return replace(
        sets, members=apply_modifiers(sets.members, [], NounPhrase(sets.members.at, where, [], [where]), outer)
    )


def define_set(node: Syntax, scope: Scope) -> ir.Definition:
    """`a meld is at least 3 cards …`, as a test of whether a set is one."""
    symbols, name, meaning = scope.symbols, node.child("name"), node.child("meaning")
    local = symbols.new_local(name.text, ir.set_type(member_type_of(node, scope.context)), name.at)
    scope, ways = scope.with_referent(Referent(local, name_key(name))), []
    for line in meaning.children("values") if meaning.kind == "any_of" else [meaning]:
        if line.kind != "subset":
            raise make_error(line.at, ErrorKind.MIXED_SET, name=name.text)
        sets, at = _resolve_subsets(line, scope, local), line.at
        size = build.count(members_of(local, symbols).to_things(symbols), at)
        if sets.least and sets.least is sets.most:
            tests: list[ir.Value] = [build.boolean("is", at, size, sets.least)]
        else:
            tests = [build.boolean(">=", at, size, sets.least)] if sets.least else []
            tests += [build.boolean("<=", at, size, sets.most)] if sets.most else []
        if sets.members.tests or not isinstance(sets.members.base, ir.Every):
            tests.append(_all_fit(members_of(local, symbols), sets.members, scope))
        ways.append(build.all_of([*tests, *sets.tests], at))
    value = reduce(lambda one, other: build.boolean("or", meaning.at, one, other), ways)
    return ir.Definition(at=node.at, name=name.text, parameter=local, value=value)


def _all_fit(members: Description, wanted: Description, scope: Scope) -> ir.Value:
    at = wanted.at
    misfits = members.such_that(lambda thing: build.negate(wanted.matches(thing), at))
    return build.negate(build.exists(misfits.to_things(scope.symbols), at), at)


def resolve_there_are(node: Syntax, scope: Scope) -> ir.Value:
    """`there are 3 cubes with the same number`: some thing has so many like it. A bare number means at least."""
    symbols, at, size, name = scope.symbols, node.at, node.child("size"), node.child("same").child("name")
    if size.kind in ("any_count", "most_count"):
        example = "there are 3 cards in your hand with the same number"
        raise make_error(size.at, ErrorKind.STRAY_RELATION, relation="any` or `up to", example=example)
    found = describe_noun_phrase(_phrase_of(node, node.child("words").children("words")), scope)
    wanted = resolve_value(size.child("amount"), scope, ir.NUMBER)

    def has_enough_alike(one: ir.Value) -> ir.Value:
        alike = found.such_that(
            lambda other: resolve_equality(attribute_of(other, name, scope), attribute_of(one, name, scope), at, scope)
        )
        count = build.count(alike.to_things(symbols), at)
        return build.boolean("is" if size.kind == "exact_count" else ">=", at, count, wanted)

    return build.exists(found.such_that(has_enough_alike).to_things(symbols), at)
