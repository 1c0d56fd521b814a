"""Descriptions: adjectives and a noun, then relations, then filters."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from .. import ir
from ..diagnostics import Span
from ..syntax.tree import Syntax
from . import adjectives, attributes, build, chains, coercions, nouns, phrases, walks
from .description import Description, Test, described, every
from .faults import Fault, Refusal, a, refuse
from .names import key
from .scope import Scope
from .trees import first, lone_name, part

_SPOKEN = {"span": "from … to", "reach": "from … going", "alias": "as", "best": "with the"}
_EXAMPLES = {
    "span": "a number from 1 to 6",
    "through": "a space from it going north through unoccupied",
    "between": "a space between the pawn and the space going around",
}
_FIRST_FEW = {
    "top": "deal 2 from deck to your hand",
    "bottom": "repeat 2 times:",
    "next": "every space from the pawn going forward by at most 2",
}


def describe(chain: chains.Chain, scope: Scope) -> Description:
    *before, noun = chain.words
    for word in chain.words:
        nouns.refuse_if_stray(word, scope)
    found = nouns.things_called(noun, scope)
    if isinstance(found.base, ir.Every) and found.type == ir.NUMBER:
        span = first(chain.relations, "span")
        if span is None:
            raise refuse(chain.at, Fault.INCOMPLETE, name=noun.text, example="a number from 1 to 6")
        low, high = (phrases.value(part(span, index), scope, ir.NUMBER) for index in (0, 1))
        found = replace(found, base=ir.Numbers(at=chain.at, type=ir.NUMBER, low=low, high=high))
        chain = chain.without(span)
    return narrow(found, before, chain, scope)


def narrow(found: Description, words: list[Syntax], chain: chains.Chain, scope: Scope) -> Description:
    """Applies some adjectives, and a chain's relations and filters."""
    for word, following in pairwise(words):
        if found.several and key(word) in _FIRST_FEW and adjectives.is_a_number(following, scope):
            raise refuse(following.at, Fault.NOT_A_COUNT, name=following.text, example=_FIRST_FEW[key(word)])
    said = found.adjectives | {key(word) for word in words}
    found = replace(found, at=chain.at, several=found.several or chain.head.kind == "every", adjectives=said)
    nearest = None
    for place, word in enumerate(words, 1):
        if key(word) == "another":
            word = replace(word, text="other")
        if key(word) == "next" and not adjectives.lookup(word, found.type, scope):
            nearest = word
        else:
            found = found.such_that(_adjective(word, words[place:], found.type, scope))
    others, ways = walks.gather(chain.relations)
    for each in others:
        found = found.such_that(relation(each, found.type, scope))
    filters = chain.filters
    if nearest:  # `the next space where …` is the first that passes, not the first if it passes.
        for each in filters:
            found = found if each.kind == "best" else _filter(found, each, scope)
        filters = [each for each in filters if each.kind == "best"]
    if nearest and not (ways and ways[0].start.kind == "reach"):
        if found.type != ir.PLAYER or not any(each.joins == "player" for each in scope.box.routes.values()):
            raise refuse(nearest.at, Fault.INCOMPLETE, name=nearest.text, example="a next space from it going north")
        found = walks.next_to_play(found, scope)
    for way in ways:
        found = walks.along(found, way, nearest is not None and way is ways[0], scope)
    for each in filters:
        found = _filter(found, each, scope)
    return found


def _adjective(word: Syntax, after: list[Syntax], type: ir.Type, scope: Scope) -> Test:
    """`the top facedown card` is the topmost of the facedown ones."""
    test = adjectives.adjective(word, type, scope)
    if key(word) not in ("top", "bottom") or not after:
        return test

    def among_the_rest(thing: ir.Value) -> ir.Value:
        plain = test(thing)
        if not isinstance(plain, ir.Quality):
            return plain
        tests = [adjectives.adjective(each, type, scope) for each in after if key(each) != "next"]
        return plain.model_copy(update={"among": every(type, word.at).such_that(*tests).things(scope.box)})

    return among_the_rest


def spoken(relation: Syntax) -> str:
    return _SPOKEN.get(relation.kind, relation.kind)


def stray(node: Syntax) -> Refusal:
    example = _EXAMPLES.get(node.kind, "a space from it going north")
    return refuse(node.at, Fault.STRAY_RELATION, relation=spoken(node), example=example)


def relation(node: Syntax, type: ir.Type, scope: Scope) -> Test:
    """The test made by `on`, `in` or `of`."""
    if node.kind not in ("on", "in", "of"):
        raise stray(node)
    at, target = node.at, phrases.phrase(part(node), scope)
    if node.kind == "of" and type == ir.NUMBER:
        raise refuse(at, Fault.INCOMPLETE, name="of", example="the count of your pawns on apple spaces >= 2")
    if node.kind == "of" and target.type in (ir.PLAYER, ir.WORD):
        return owned_by(coercions.as_players(target, scope), type, at, scope)
    if target.type.sort == "pile":
        if type != ir.Type(sort="card", of=target.type.of):
            raise refuse(at, Fault.CANNOT_LIE, thing=a(type), place=f"a pile that holds {a(target.type.of)}")
        piles = described(target).things(scope.box)
        return lambda card: build.lies(card, piles, at)
    spaces = coercions.as_spaces(target, scope)
    if type == ir.SPACE:
        return lambda space: build.among(space, spaces, at)
    if type.sort not in ("piece", "card"):
        raise refuse(at, Fault.CANNOT_LIE, thing=a(type), place="a space")
    return lambda thing: build.lies(thing, spaces, at)


def owned_by(players: Description, type: ir.Type, at: Span, scope: Scope) -> Test:
    if not adjectives.is_ownable(type, scope):
        raise refuse(at, Fault.UNOWNED, thing=a(type))
    owners = players.things(scope.box)
    if isinstance(owners, ir.Listed) and len(owners.values) == 1:
        return lambda thing: build.test("is", at, build.fact("owner", thing, ir.PLAYER, at), owners.values[0])
    return lambda thing: build.among(build.fact("owner", thing, ir.PLAYER, at), owners, at)


def about(found: Description, thing: ir.Value, scope: Scope) -> Scope:
    """The scope of a filter: `it` is the thing, but `the …` goes on meaning what it did."""
    return scope.introducing(found.referent(thing, named=True), found.alias)


def _filter(found: Description, node: Syntax, scope: Scope) -> Description:
    if node.kind == "alias":
        return replace(found, alias=part(node))
    if node.kind == "where":
        return found.such_that(lambda thing: phrases.value(part(node), about(found, thing, scope), ir.TRUTH))
    things, each = found.things(scope.box), found.local(scope.box)
    amount = measure(part(node, 1), about(found, each, scope))
    best = ir.Best(
        at=found.at, type=found.type, things=things, each=each, amount=amount, most=part(node).kind == "most"
    )
    return replace(found, base=best, tests=())


def measure(node: Syntax, scope: Scope) -> ir.Value:
    """What follows `with the most`: a number, a bare attribute of `it`, or things in the plural to be counted."""
    name = lone_name(node)
    found: ir.Value | Description | None = None
    if name and scope.it and key(name) not in scope.names:
        found = attributes.lookup(scope.it, name, scope)
    found = found or phrases.phrase(node, scope)
    if isinstance(found, Description) and found.several and found.type != ir.NUMBER:
        return build.count(found.things(scope.box), node.at)
    return coercions.as_value(found, scope, ir.NUMBER)
