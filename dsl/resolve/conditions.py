"""Tests with `is` and `there is`."""

from __future__ import annotations

from .. import ir
from ..diagnostics import Span
from ..syntax.tree import Syntax
from . import adjectives, build, chains, coercions, descriptions, nouns, phrases
from .description import Description, Test
from .faults import Fault, a, refuse
from .names import key
from .scope import Scope
from .trees import alone, first, lone_name, part, parts, words_of


def existing(node: Syntax, scope: Scope) -> Description:
    """The description in `there is a …` or `there is no …`."""
    head = part(node)
    if head.kind == "another":
        other = Syntax("NAME", head.at, text="other")
        head = Syntax("a", head.at, (Syntax("words", head.at, (other, *words_of(head))),))
    chain = chains.Chain(node.at, head, parts(part(node, 1)), parts(node, 2))
    found = chains.meaning(chain, scope, nouns_first=True)
    if not isinstance(found, Description):
        raise coercions.wrong_type(part(node).at, found.type, "a description")
    return found


def there_is(node: Syntax, scope: Scope) -> ir.Value:
    found = existing(node, scope)
    if found.alias and not first(parts(node), "where"):
        raise refuse(found.alias.at, Fault.STRAY_ALIAS, name=found.alias.text)
    some = build.exists(found.things(scope.box), node.at)
    return build.negated(some, node.at) if part(node).kind == "none" else some


def is_the_game(node: Syntax, scope: Scope) -> bool:
    node = alone(node)
    said = node.kind == "the" and [key(word) for word in words_of(node)] == ["game"]
    return said and "game" not in scope.names and "game" not in scope.box.declared


def is_test(node: Syntax, scope: Scope) -> ir.Value:
    at, denied, predicate = node.at, node.parts[1] is not None, part(node, 2)

    def test(thing: ir.Value) -> ir.Value:
        holds = matches(thing, predicate, at, scope)
        return build.negated(holds, at) if denied else holds

    if is_the_game(part(node), scope):
        state = _game_is(predicate, at, scope)
        return build.negated(state, at) if denied else state
    subject = phrases.phrase(part(node), scope)
    if isinstance(subject, Description):
        if subject.several:  # `every pawn is home`: none is not.
            exceptions = subject.such_that(lambda thing: build.negated(test(thing), at))
            return build.negated(build.exists(exceptions.things(scope.box), at), at)
        if chains.Chain.of(part(node)).head.kind == "a":
            return build.exists(subject.such_that(test).things(scope.box), at)
    return test(coercions.as_value(subject, scope))


def _game_is(predicate: Syntax, at: Span, scope: Scope) -> ir.Value:
    name = lone_name(predicate)
    if name is None or key(name) not in ("over", "drawn"):
        text = name.text if name else "that"
        raise refuse(
            predicate.at, Fault.NO_ADJECTIVE, thing="the game", name=text, advice="it can be `over` or `drawn`"
        )
    if scope.place != "example":
        raise refuse(at, Fault.ONLY_IN, name=f"the game is {name.text}", where="an example's `expect`")
    return ir.Quality(at=at, type=ir.TRUTH, name="over" if key(name) == "over" else "drawn")


def matches(thing: ir.Value, predicate: Syntax, at: Span, scope: Scope) -> ir.Value:
    """Whether a thing is what follows `is`."""
    predicate = alone(predicate)
    if predicate.kind == "placed":
        thing = _unworded(thing, scope)
        tests = [descriptions.relation(each, thing.type, scope)(thing) for each in parts(predicate)]
        return build.all_of(tests, at).model_copy(update={"at": at})
    if predicate.kind == "yours":
        you = build.you(predicate.at)
        if thing.type in (ir.PLAYER, ir.WORD) and scope.box.colours:
            return _equal(thing, you, at, scope)
        return descriptions.owned_by(coercions.as_players(you, scope), thing.type, at, scope)(thing)
    if predicate.kind == "bare" and (tested := _adjectives(thing, words_of(predicate), at, scope)):
        return tested
    other = phrases.phrase(predicate, scope, thing.type)
    for whole, own in ((thing, other), (other, thing)):
        match whole, own:
            case ir.Local(id=one, name=noun), ir.Attribute(of=ir.Local(id=same), name=name) if one == same:
                raise refuse(at, Fault.ITSELF, noun=noun, name=name)
    if not isinstance(other, Description):
        return _equal(thing, other, at, scope)
    if other.type == thing.type and not (isinstance(thing, ir.Summary) and thing.type == ir.WORD):
        return other.holds(thing)
    if thing.type.sort in ("piece", "card") and other.type == ir.SPACE:
        return build.lies(thing, other.things(scope.box), at)
    return build.exists(other.such_that(lambda each: _equal(thing, each, at, scope)).things(scope.box), at)


def _unworded(thing: ir.Value, scope: Scope) -> ir.Value:
    return coercions.as_value(coercions.named(thing, scope), scope) if thing.type == ir.WORD else thing


def _adjectives(thing: ir.Value, words: list[Syntax], at: Span, scope: Scope) -> ir.Value | None:
    """Bare words as a test of a thing, unless they name a value or a noun instead."""
    box, last = scope.box, words[-1]
    is_value = key(last) in scope.names or key(last) in box.declared or key(last) == "nobody"
    if thing.type == ir.WORD:
        if len(words) == 1 and (is_value or key(last) in box.word_ids):
            return None
        # A word is tested as the piece or the player that it names: `shown is backed`.
        for wanted in (None, ir.PLAYER):
            named = coercions.named(thing, scope, wanted)
            if named.type not in (ir.WORD, ir.SPACE) and adjectives.lookup(last, named.type, scope):
                thing = coercions.as_value(named, scope)
                break
    held = scope.names.get(key(last))
    tests: list[Test | None] = [
        adjectives.lookup(last, thing.type, scope) if not held or held.type == ir.WORD else None
    ]
    if tests[0] is None:
        if is_value or nouns.is_noun(last, box) or thing.type in (ir.WORD, ir.NUMBER, ir.TRUTH):
            return None
        raise adjectives.no_adjective(last, thing.type, scope)
    tests[:0] = [adjectives.adjective(word, thing.type, scope) for word in words[:-1]]
    return build.all_of([test(thing) for test in tests if test], at)


def _equal(left: ir.Value, right: ir.Value, at: Span, scope: Scope) -> ir.Value:
    for one, other in ((left, right), (right, left)):
        # A card with no suit at all is not of the same suit as anything.
        if isinstance(one, ir.Summary) and one.type == ir.WORD:
            each = scope.box.local("word", ir.WORD, at)
            return build.exists(build.where(one.things, each, _equal(other, each, at, scope), at), at)
    if left.type == right.type:
        return build.all_of([build.test("is", at, left, right), *_have_numbers(left, right, scope)], at)
    for one, other in ((left, right), (right, left)):
        if other.type == ir.WORD and (test := adjectives.bearing(other, one.type, scope)):
            return test(one).model_copy(update={"at": at})
        if other.type == ir.NUMBER and (test := adjectives.numbered(other, one.type, scope)):
            return test(one)
        if other.type == ir.SPACE and one.type.sort in ("piece", "card"):
            return build.lies(one, build.just(other), at)
        if one.type.sort == "card" and other.type.sort == "piece" and coercions.words_of(other.type, scope.box):
            return build.marked(one, build.fact("name", other, ir.WORD, at), at)
    raise refuse(at, Fault.UNLIKE, left=a(left.type), right=a(right.type))


def _have_numbers(left: ir.Value, right: ir.Value, scope: Scope) -> list[ir.Value]:
    """Two cards that bear no number do not bear the same one."""
    sides = [each.of for each in (left, right) if isinstance(each, ir.Attribute) and each.name == "number"]
    cards = [each for each in sides if each.type.sort == "card"]
    tests = [test(card) for card in cards if (test := adjectives.has_a_number(card.type, left.at, scope))]
    return [each for each in tests if not isinstance(each, ir.Constant)] if len(cards) == 2 else []
