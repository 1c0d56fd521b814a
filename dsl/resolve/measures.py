"""Numbers worked out from descriptions: counts, totals, distances and lines."""

from __future__ import annotations

from functools import reduce
from typing import Literal

from .. import ir
from ..syntax.tree import Syntax
from . import adjectives, attributes, build, chains, coercions, descriptions, phrases, walks
from .description import Description, described
from .faults import Fault, refuse
from .names import key
from .scope import Scope
from .trees import first, part

_TOTALS: dict[str, Literal["total", "highest", "lowest"]] = {"total": "total", "highest": "highest", "lowest": "lowest"}


def measure(chain: chains.Chain, scope: Scope) -> ir.Value | None:
    """The number that a chain asks for, if it has the form of a measure."""
    words = [key(word) for word in chain.words]
    of, box = first(chain.relations, "of"), scope.box
    own = words[0] in box.declared or any(name == words[0] for _, name in box.attributes)
    if words == ["count"] and of and not (own and _is_one(part(of))):
        return _count(chain, of, scope)
    if words == ["longest", "line"] and (of or not own):
        return _line(chain, of, scope)
    if len(words) == 2 and words[0] in _TOTALS and of:
        return _total(chain, of, scope)
    if words == ["distance"] and (first(chain.relations, "span") or not own):
        return _distance(chain, scope)
    if len(words) <= 2 and words[0] in ("count", *_TOTALS) and not own and words[0] not in box.word_ids:
        if words[0] in scope.names or adjectives.is_adjective(chain.words[0], scope):
            return None
        example = "(the count of pawns on it)" if words[0] == "count" else f"(the {words[0]} number of cards in deck)"
        raise refuse(chain.at, Fault.INCOMPLETE, name=words[0], example=example)
    return None


def _is_one(short: Syntax) -> bool:
    return short.kind in ("the", "it", "you", "spot")


def _things(chain: chains.Chain, of: Syntax, scope: Scope) -> Description:
    """What follows `of`. One pile stands for its cards."""
    with scope.box.deeper(chain.at):
        found = described(chains.meaning(chain.inside(of), scope, nouns_first=True))
    if found.type.sort == "pile" and not found.several:
        return coercions.as_cards(found, scope)
    if found.type.sort in ("number", "truth") and isinstance(found.base, ir.Listed):
        raise coercions.wrong_type(part(of).at, found.type, "a description")
    if (
        isinstance(found.base, ir.Listed)
        and found.type == ir.WORD
        and len(found.base.values) == 1
        and not found.several
    ):
        return described(coercions.named(found.base.values[0], scope))
    return found


def _count(chain: chains.Chain, of: Syntax, scope: Scope) -> ir.Value:
    return build.count(_things(chain, of, scope).things(scope.box), chain.at)


def _total(chain: chains.Chain, of: Syntax, scope: Scope) -> ir.Value:
    how, name = chain.words
    found = _things(chain, of, scope)
    things, each = found.things(scope.box), found.local(scope.box)
    amount = each if found.type == ir.NUMBER and key(name) == "number" else attributes.lookup(each, name, scope)
    if amount is None:
        raise attributes.no_attribute(found.type, name, scope)
    amount = coercions.as_value(amount, scope, ir.NUMBER)
    return ir.Total(at=chain.at, type=ir.NUMBER, how=_TOTALS[key(how)], things=things, each=each, amount=amount)


def _distance(chain: chains.Chain, scope: Scope) -> ir.Value:
    span, going, through = (first(chain.relations, kind) for kind in ("span", "going", "through"))
    if span is None:
        raise refuse(chain.at, Fault.INCOMPLETE, name="distance", example="the distance from it to the top space")
    for extra in chain.without(span, going, through).relations + chain.filters:
        example = "the distance from it to (a space where …)"
        raise refuse(extra.at, Fault.STRAY_RELATION, relation=descriptions.spoken(extra), example=example)
    start = coercions.as_placed(phrases.phrase(part(span), scope), scope).things(scope.box)
    goal = coercions.as_spaces(phrases.phrase(part(span, 1), scope), scope)
    passable = walks.passable(through, ir.SPACE, scope)
    found: list[ir.Value] = [
        ir.Distance(at=chain.at, type=ir.NUMBER, origin=origin, goal=goal, heading=heading, through=passable)
        for origin, heading in walks.searches(going and part(going), start, scope)
    ]
    walks.repeated(found, scope.box)
    return reduce(lambda a, b: ir.Operation(at=chain.at, type=ir.NUMBER, operator="min", operands=(a, b)), found)


def _line(chain: chains.Chain, of: Syntax | None, scope: Scope) -> ir.Value:
    going, through = first(chain.relations, "going"), first(chain.relations, "through")
    if of is None or through is None:
        example = "the longest line of your discs through the space"
        raise refuse(chain.at, Fault.INCOMPLETE, name="longest line", example=example)
    spaces = coercions.as_spaces(_things(chain.without(going, through), of, scope), scope)
    space = phrases.value(part(through), scope, ir.SPACE)
    ((_, heading),) = walks.searches(going and part(going), build.just(space), scope)
    return ir.Line(at=chain.at, type=ir.NUMBER, spaces=spaces, through=space, heading=heading)
