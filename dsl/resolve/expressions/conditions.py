"""Conditions written with `is` and `there is`."""

from __future__ import annotations

from itertools import takewhile

from ... import ir
from ...diagnostics import Span
from ...syntax.tree import Syntax
from .. import build
from ..areas import lettered_space
from ..card_parts import part_known
from ..description import Description, Predicate
from ..errors import ErrorKind, make_error, with_article
from ..names import name_key
from ..noun_phrase import NounPhrase
from ..scope import Scope
from ..syntax_queries import filters_of, lone_name, unwrap_chain, words_of
from .adjectives import (
    has_number_predicate,
    lookup_adjective,
    no_adjective_error,
    number_predicate,
    resolve_adjective,
    word_predicate,
)
from .coercions import as_players, as_value, dereference_word, type_error, words_for_type
from .columns import word_test
from .families import describe_held, holding_counter, is_nothing
from .nesting import nested
from .noun_phrases import resolve_noun_phrase
from .nouns import is_noun
from .patterns import resolve_set_test
from .relations import owner_predicate, resolve_relation, stray_relation_error


def describe_existential(node: Syntax, scope: Scope) -> Description:
    """The description in `there is a …` or `there is no …`."""
    head = node.child("quantity")
    if head.kind == "another":
        other = Syntax("NAME", head.at, text="other")
        head = Syntax("a", head.at, (Syntax("words", head.at, (other, *words_of(head))),))
    phrase = NounPhrase(node.at, head, node.child("relations").children("relations"), filters_of(node))
    found = resolve_noun_phrase(phrase, scope, nouns_first=True)
    if not isinstance(found, Description):
        raise type_error(node.child("quantity").at, found.type, "a description")
    return found


def resolve_there_is(node: Syntax, scope: Scope) -> ir.Value:
    found = describe_existential(node, scope)
    if found.alias and not node.optional("where"):
        raise make_error(found.alias.at, ErrorKind.STRAY_ALIAS, name=found.alias.text)
    some = build.exists(found.to_things(scope.symbols), node.at)
    return build.negate(some, node.at) if node.child("quantity").kind == "none" else some


def is_the_game(node: Syntax, scope: Scope) -> bool:
    node = unwrap_chain(node)
    is_written = node.kind == "the" and [name_key(word) for word in words_of(node)] == ["game"]
    return is_written and "game" not in scope.names and "game" not in scope.symbols.declared


def resolve_is(node: Syntax, scope: Scope) -> ir.Value:
    at, negated, predicate = node.at, node.optional("not") is not None, node.child("predicate")

    def test(thing: ir.Value) -> ir.Value:
        holds = resolve_predicate(thing, predicate, at, scope)
        return build.negate(holds, at) if negated else holds

    if is_the_game(node.child("subject"), scope):
        state = _resolve_game_status(predicate, at, scope)
        return build.negate(state, at) if negated else state
    if together := resolve_set_test(node.child("subject"), predicate, at, scope):
        return build.negate(together, at) if negated else together
    if (holding := holding_counter(lone_name(node.child("subject")), scope)) and is_nothing(
        lone_name(predicate), scope
    ):
        some = build.exists(describe_held(holding, at).to_things(scope.symbols), at)
        return some if negated else build.negate(some, at)
    subject = scope.context.resolve_expression(node.child("subject"), scope)
    if isinstance(subject, Description):
        if subject.several:  # `every pawn is home`: none is not.
            exceptions = subject.such_that(lambda thing: build.negate(test(thing), at))
            return build.negate(build.exists(exceptions.to_things(scope.symbols), at), at)
        if NounPhrase.from_syntax(node.child("subject")).head.kind == "a":
            return build.exists(subject.such_that(test).to_things(scope.symbols), at)
    return test(as_value(subject, scope))


def _resolve_game_status(predicate: Syntax, at: Span, scope: Scope) -> ir.Value:
    name = lone_name(predicate)
    if name is None or name_key(name) not in ("over", "drawn"):
        text = name.text if name else "that"
        raise make_error(
            predicate.at, ErrorKind.NO_ADJECTIVE, thing="the game", name=text, advice="it can be `over` or `drawn`"
        )
    if scope.section != "example" and not scope.in_trial:
        raise make_error(at, ErrorKind.ONLY_IN, name=f"the game is {name.text}", where="an example's `expect`")
    return ir.Quality(at=at, type=ir.TRUTH, name="over" if name_key(name) == "over" else "drawn")


def resolve_predicate(thing: ir.Value, predicate: Syntax, at: Span, scope: Scope) -> ir.Value:
    """The condition that a thing fits what follows `is`."""
    predicate = unwrap_chain(predicate)
    if known := part_known(thing, predicate, scope.symbols):
        return known
    if predicate.kind == "placed":
        thing = _dereference(thing, scope)
        relations = predicate.children("relations")
        places = list(takewhile(lambda each: each.kind in ("on", "in", "in_row", "in_column"), relations))
        if further := relations[len(places) :]:  # `on a target of the pawn`
            if places[-1].kind not in ("on", "in"):
                raise stray_relation_error(further[0])
            places[-1] = nested(places[-1], further)
        tests = [resolve_relation(each, thing.type, scope)(thing) for each in places]
        return build.all_of(tests, at).model_copy(update={"at": at})
    if predicate.kind == "yours":
        you = build.you(predicate.at)
        if thing.type in (ir.PLAYER, ir.WORD) and scope.symbols.colours:
            return resolve_equality(thing, you, at, scope)
        return owner_predicate(as_players(you, scope), thing.type, at, scope)(thing)
    if predicate.kind == "bare" and (tested := _test_adjectives(thing, words_of(predicate), at, scope)):
        return tested
    other = scope.context.resolve_expression(predicate, scope, thing.type)
    for whole, own in ((thing, other), (other, thing)):
        match whole, own:
            case ir.Local(id=one, name=noun), ir.Attribute(of=ir.Local(id=same), name=name, column=None) if one == same:
                raise make_error(at, ErrorKind.ITSELF, noun=noun, name=name)
    if not isinstance(other, Description):
        return resolve_equality(thing, other, at, scope)
    if other.type == thing.type and not (isinstance(thing, ir.Summary) and thing.type == ir.WORD):
        return other.matches(thing)
    if thing.type.sort in ("piece", "card") and other.type == ir.SPACE:
        return build.lies(thing, other.to_things(scope.symbols), at)
    return build.exists(
        other.such_that(lambda each: resolve_equality(thing, each, at, scope)).to_things(scope.symbols), at
    )


def _dereference(thing: ir.Value, scope: Scope) -> ir.Value:
    return as_value(dereference_word(thing, scope), scope) if thing.type == ir.WORD else thing


def _test_adjectives(thing: ir.Value, words: list[Syntax], at: Span, scope: Scope) -> ir.Value | None:
    """Tests a thing against bare adjectives; None if the words name a value or a noun instead."""
    symbols, last = scope.symbols, words[-1]
    is_value = name_key(last) in scope.names or name_key(last) in symbols.declared or name_key(last) == "nobody"
    is_value = is_value or (name_key(last) == "nowhere" and "nowhere" not in symbols.word_ids)
    if thing.type == ir.WORD:
        if len(words) == 1 and not is_value and (by_table := word_test(thing, last, symbols)):
            return by_table
        if len(words) == 1 and (is_value or name_key(last) in symbols.word_ids):
            return None
        # A word is tested as the piece or the player that it names: `shown is backed`.
        for wanted in (None, ir.PLAYER):
            named = dereference_word(thing, scope, wanted)
            if named.type not in (ir.WORD, ir.SPACE) and lookup_adjective(last, named.type, scope):
                thing = as_value(named, scope)
                break
    variable = scope.names.get(name_key(last))
    tests: list[Predicate | None] = [
        lookup_adjective(last, thing.type, scope) if not variable or variable.type == ir.WORD else None
    ]
    if tests[0] is None:
        if is_value or is_noun(last, symbols) or thing.type in (ir.WORD, ir.NUMBER, ir.TRUTH):
            return None
        if len(words) == 1 and lettered_space(last, symbols) is not None:
            return None
        raise no_adjective_error(last, thing.type, scope)
    tests[:0] = [resolve_adjective(word, thing.type, scope) for word in words[:-1]]
    return build.all_of([test(thing) for test in tests if test], at)


def resolve_equality(left: ir.Value, right: ir.Value, at: Span, scope: Scope) -> ir.Value:
    for one, other in ((left, right), (right, left)):
        # A card with no suit at all is not of the same suit as anything.
        if isinstance(one, ir.Summary) and one.type == ir.WORD:
            each = scope.symbols.new_local("word", ir.WORD, at)
            return build.exists(build.where(one.things, each, resolve_equality(other, each, at, scope), at), at)
    if left.type == right.type:
        return build.all_of([build.boolean("is", at, left, right), *_number_guards(left, right, scope)], at)
    for one, other in ((left, right), (right, left)):
        if other.type == ir.WORD and (test := word_predicate(other, one.type, scope)):
            return test(one).model_copy(update={"at": at})
        if other.type == ir.NUMBER and (test := number_predicate(other, one.type, scope)):
            return test(one)
        if other.type == ir.SPACE and one.type.sort in ("piece", "card"):
            if isinstance(other, ir.Constant) and other.value == len(scope.symbols.spaces):
                return build.negate(build.lies(one, ir.Every(at=at, type=ir.SPACE), at), at)
            return build.lies(one, build.singleton(other), at)
        if one.type.sort == "card" and other.type.sort == "piece" and words_for_type(other.type, scope.symbols):
            return build.marked(one, build.attribute("name", other, ir.WORD, at), at)
    raise make_error(at, ErrorKind.UNLIKE, left=with_article(left.type), right=with_article(right.type))


def _number_guards(left: ir.Value, right: ir.Value, scope: Scope) -> list[ir.Value]:
    """Extra conditions for comparing two cards' numbers, so that two unnumbered cards are not equal."""
    sides = [each.of for each in (left, right) if isinstance(each, ir.Attribute) and each.name == "number"]
    cards = [each for each in sides if each.type.sort == "card"]
    tests = [test(card) for card in cards if (test := has_number_predicate(card.type, left.at, scope))]
    return [each for each in tests if not isinstance(each, ir.Constant)] if len(cards) == 2 else []
