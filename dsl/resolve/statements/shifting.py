"""`shift`, which moves a row of pieces or cards one link on. It becomes a loop of moves, the front one first."""

from __future__ import annotations

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..description import as_description, describe_all
from ..errors import ErrorKind, make_error
from ..expressions.coercions import as_located, as_movable
from ..expressions.noun_phrases import resolve_noun_phrase
from ..expressions.walks import resolve_headings
from ..names import fold_case
from ..noun_phrase import NounPhrase
from ..scope import Scope
from ..syntax_queries import first_of_kind

_EXAMPLE = "shift every tile from the space going east"


def resolve_shift(node: Syntax, scope: Scope) -> ir.Statement:
    symbols, at, phrase = scope.symbols, node.at, NounPhrase.from_syntax(node.child("thing"))
    way = first_of_kind(phrase.relations, "reach") or first_of_kind(phrase.relations, "going")
    if way is None or (way.kind == "reach" and way.optional("steps")):
        raise make_error(at, ErrorKind.INCOMPLETE, name="shift", example=_EXAMPLE)
    found = as_movable(as_description(resolve_noun_phrase(phrase.without(way), scope, nouns_first=True)), scope)
    everywhere = describe_all(ir.SPACE, at)
    ((_, heading),) = resolve_headings(way.child("heading"), everywhere.base, scope)
    _check_is_a_row(heading, scope)
    one, zero = build.number(1, at), build.number(0, at)

    def beyond(space: ir.Value) -> ir.Things:
        return ir.Reach(at=at, type=ir.SPACE, origin=build.singleton(space), heading=heading, exactly=one)

    moving = found
    if way.kind == "reach":
        start = as_located(scope.context.resolve_expression(way.child("source"), scope), scope).to_things(symbols)
        row = ir.Reach(at=at, type=ir.SPACE, origin=build.places(start), heading=heading, least=zero)
        moving = found.such_that(lambda thing: build.lies(thing, row, at))
    ends = everywhere.such_that(lambda space: build.negate(build.exists(beyond(space), at), at)).to_things(symbols)
    turned = tuple(each.model_copy(update={"against": not each.against}) for each in heading.directions)
    back = ir.Reach(
        at=at, type=ir.SPACE, origin=ends, heading=heading.model_copy(update={"directions": turned}), least=zero
    )
    held, space = everywhere.new_local(symbols), everywhere.new_local(symbols)
    spaces = build.where(back, held, build.among(held, build.places(moving.to_things(symbols)), at), at)
    thing = found.new_local(symbols)
    step = ir.If(
        at=at,
        condition=build.exists(beyond(space), at),
        then=(ir.Move(at=at, thing=thing, to=build.single(beyond(space), at), landing=False),),
        otherwise=(ir.Take(at=at, thing=thing, for_good=False),),
    )
    here = found.such_that(lambda each: build.lies(each, build.singleton(space), at)).to_things(symbols)
    return ir.ForEach(
        at=at,
        each=space,
        things=spaces,
        body=(ir.ForEach(at=at, each=thing, things=here, body=(step,)),),
        is_shift=True,
    )


def _check_is_a_row(heading: ir.Heading, scope: Scope) -> None:
    """Refuses a route that forks, merges or loops, since no thing on it is plainly the front one."""
    if heading.pointer:
        return
    direction = heading.directions[0]
    route = scope.symbols.routes[fold_case(direction.route)]
    for ways in route.ways:
        links = [link for way in ways for link in way]
        onward, backward = dict(links), {end: start for start, end in links}
        front, left = [end for end in backward if end not in onward], len(links)
        while front := [backward[end] for end in front if end in backward]:
            left -= len(front)
            if left < 0:
                break
        if left or len(heading.directions) > 1 or not len(onward) == len(backward) == len(links):
            raise make_error(heading.at, ErrorKind.NOT_A_ROW, example=_EXAMPLE)
