"""Relations that follow routes: `from X going D by N through Y`, and `between X and Y going D`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..description import Description, as_description, describe_all
from ..errors import ErrorKind, ResolveError, make_error, quoted_list
from ..names import fold_case, name_key
from ..scope import Context, Scope
from ..syntax_queries import children_of, words_of
from .adjectives import is_ownable, resolve_adjective
from .coercions import as_located, as_players, as_spaces
from .directions import holds_direction, possible_directions
from .links import as_links, resolve_along
from .nouns import is_noun
from .relations import stray_relation_error
from .subexpressions import resolve_value

_COVERING_ROUTES = ("around", "clockwise")  # Taken both ways, these have all the links of the built-in routes.


@dataclass
class WalkClause:
    """A `from` or `between`, with the `through`, `along` and `going` that follow it."""

    start: Syntax
    through: Syntax | None = None
    going: Syntax | None = None
    along: Syntax | None = None


def split_walks(relations: list[Syntax]) -> tuple[list[Syntax], list[WalkClause]]:
    """Splits relations into those that are no part of a walk, and the walks."""
    others: list[Syntax] = []
    walks: list[WalkClause] = []
    for node in relations:
        last = walks[-1] if walks else None
        if node.kind in ("reach", "between"):
            walks.append(WalkClause(node))
        elif node.kind == "through" and last and last.start.kind == "reach" and not last.through:
            last.through = node
        elif node.kind == "along" and last and last.start.kind == "reach" and not last.along:
            last.along = node
        elif node.kind == "going" and last and last.start.kind == "between" and not last.going:
            last.going = node
        else:
            others.append(node)
    return others, walks


def _resolve_directions(node: Syntax | None, joins: ir.Type, scope: Scope) -> tuple[ir.Direction, ...]:
    symbols = scope.symbols
    found = []
    written = children_of(node, "directions")
    if node and not written:
        own = [
            each
            for each in symbols.routes.values()
            if each.joins == joins.sort and (not each.built_in or each.name in _COVERING_ROUTES)
        ]
        if not own:
            raise make_error(
                node.at, ErrorKind.MISSING, what="route", example="one to the board, such as `route forward: lane`"
            )
        return tuple(ir.Direction(route=each.name, against=way) for each in own for way in (False, True))
    for direction in written:
        name, against = direction.child("name"), direction.optional("against") is not None
        if holds_direction(name, scope):
            if len(written) > 1:
                raise make_error(name.at, ErrorKind.STRAY_RELATION, relation="either", example="going the direction")
            return possible_directions(joins, against, symbols)
        route = symbols.routes.get(name_key(name))
        if route is None and name_key(name) == "backward" and "forward" in symbols.routes:
            route, against = symbols.routes["forward"], not against
        if route is None:
            known = [each.name for each in symbols.routes.values() if each.joins == joins.sort]
            known += ["backward"] * ("forward" in known)
            advice = (
                f"the routes are {quoted_list(known, 'and')}"
                if known
                else f"declare `route {name.text}: …` on the board"
            )
            raise (
                ResolveError()
                if _grid_has_failed(scope)
                else scope.diagnostics.unknown_name(name, "route", known, advice)
            )
        if route.joins == "player" and joins != ir.PLAYER:
            raise make_error(name.at, ErrorKind.SEAT_ROUTE, name=name.text)
        if route.joins != joins.sort:
            raise make_error(name.at, ErrorKind.WRONG_TYPE, found="a route on the board", wanted="one round the table",
                         advice="go `clockwise` or `anticlockwise`")  # fmt: skip
        found.append(ir.Direction(route=route.name, against=against))
    return tuple(dict.fromkeys(found))


def _grid_has_failed(scope: Scope) -> bool:
    return "grid" in scope.diagnostics.failed_names


def _differs_by_seat(ways: tuple[ir.Direction, ...], scope: Scope) -> bool:
    routes = [scope.symbols.routes[fold_case(each.route)] for each in ways]
    return any(seat != route.ways[0] for route in routes for seat in route.ways[1:])


def _follows_owners_route(things: ir.Things, ways: tuple[ir.Direction, ...], scope: Scope) -> bool:
    return things.type.sort == "piece" and is_ownable(things.type, scope) and _differs_by_seat(ways, scope)


def _common_owner(things: ir.Things) -> ir.Value | None:
    """The one player who owns all of some pieces, where the description says so."""
    if isinstance(things, ir.Listed) and len(things.values) == 1:
        return build.attribute("owner", things.values[0], ir.PLAYER, things.at)
    tests = [things.condition] if isinstance(things, ir.Where) else []
    while tests and isinstance(things, ir.Where):
        match tests.pop():
            case ir.Operation(operator="and", operands=operands):
                tests += operands
            case ir.Operation(operator="is", operands=(ir.Attribute(name="owner", of=ir.Local(id=each)), owner)):
                mentions = any(isinstance(x, ir.Local) and x.id == each for x in owner.walk())
                if each == things.each.id and not mentions:
                    return owner
    return None


def resolve_headings(
    node: Syntax | None, start: ir.Things, scope: Scope, joins: ir.Type = ir.SPACE, along: Syntax | None = None
) -> list[tuple[ir.Things, ir.Heading]]:
    """Pairs of origin and heading: one, or one for each seat if the pieces follow their own owners' routes."""
    symbols, ways, at = scope.symbols, _resolve_directions(node, joins, scope), node.at if node else start.at
    starts: list[tuple[ir.Things, ir.Value]] = []
    if not _follows_owners_route(start, ways, scope):
        starts = [(start, build.you(at))]
    elif owner := _common_owner(start):
        starts = [(start, owner)]
    for seat in () if starts else build.constants(range(symbols.players), ir.PLAYER, at).values:
        each = symbols.new_local(start.type.of, start.type, at)
        owned = build.boolean("is", at, build.attribute("owner", each, ir.PLAYER, at), seat)
        starts.append((build.where(start, each, owned, at), seat))
    freely = bool(node and node.optional("freely"))
    written = [each.child("name") for each in children_of(node, "directions")]
    pointer = next((resolve_value(each, scope, ir.WORD) for each in written if holds_direction(each, scope)), None)
    if along and joins == ir.PLAYER:
        raise stray_relation_error(along)
    links = resolve_along(along, ways if written and not pointer else (), scope) if along else None
    return [
        (
            things if things.type in (ir.PLAYER, ir.LINK) else build.places(things),
            ir.Heading(at=at, directions=ways, seat=seat, freely=freely, pointer=pointer, along=links),
        )
        for things, seat in starts
    ]


def charge_for_copies(copies: Sequence[ir.Node], context: Context) -> None:
    """Charges the budget for the extra copies of a walk that is written out once for each seat."""
    if len(copies) > 1:
        context.budget.charge(copies[0].at, size=sum(1 for _ in copies[0].walk()) * (len(copies) - 1))


def _union(found: Sequence[ir.Things], context: Context) -> ir.Things:
    charge_for_copies(found, context)
    return ir.AnyOf(at=found[0].at, type=found[0].type, choices=tuple(found)) if len(found) > 1 else found[0]


def resolve_through(node: Syntax | None, type: ir.Type, scope: Scope) -> ir.Things | None:
    """What follows `through`: a description, or bare adjectives."""
    if node is None:
        return None
    short = node.child("object")
    words = words_of(short) if short.kind == "bare" else []
    last = words[-1] if words else None
    if (
        last
        and not is_noun(last, scope.symbols)
        and (name_key(last) not in scope.names or scope.names[name_key(last)].type == ir.WORD)
    ):
        tests = [resolve_adjective(word, type, scope) for word in words]
        return describe_all(type, short.at).such_that(*tests).to_things(scope.symbols)
    meaning = scope.context.resolve_expression(short, scope, nouns_first=True)
    if type == ir.PLAYER:
        return as_players(meaning, scope).to_things(scope.symbols)
    return as_links(meaning, scope).to_things(scope.symbols) if type == ir.LINK else as_spaces(meaning, scope)


def apply_walk(found: Description, walk: WalkClause, nearest: bool, scope: Scope) -> Description:
    """Narrows a description to what a walk reaches; if `nearest`, to the first match along each way."""
    symbols, at, type = scope.symbols, walk.start.at, found.type
    if type.sort not in ("space", "piece", "card", "player", "link") or (
        type == ir.PLAYER and walk.start.kind == "between"
    ):
        raise stray_relation_error(walk.start)
    on_spaces = type.sort in ("piece", "card")
    if type == ir.LINK:
        reached = _resolve_links(walk, found.to_things(symbols) if nearest else None, scope)
    elif walk.start.kind == "between":
        reached = _resolve_between(walk, scope)
    else:
        stops = (build.places(found.to_things(symbols)) if on_spaces else found.to_things(symbols)) if nearest else None
        reached = _resolve_reach(walk, ir.PLAYER if type == ir.PLAYER else ir.SPACE, stops, scope)
    if on_spaces:
        return found.such_that(lambda thing: build.lies(thing, reached, at))
    if nearest:
        return replace(found, base=reached, tests=())
    base = found.base
    if isinstance(base, ir.Every) and type in (ir.SPACE, ir.LINK):
        return replace(found, base=reached)
    return replace(found, base=reached, tests=(lambda thing: build.among(thing, base, at), *found.tests))


def describe_next_player(found: Description, scope: Scope) -> Description:
    """`the next player`: the first match after you, whichever way play is going round."""
    symbols, at = scope.symbols, found.at
    backwards = ir.Quality(at=at, type=ir.TRUTH, name="reversed")
    seats = next(each for each in symbols.routes.values() if each.joins == "player")

    def search(against: bool) -> ir.Things:
        way = ir.Direction(route=seats.name, against=against != (seats.name == "anticlockwise"))
        heading = ir.Heading(at=at, directions=(way,), seat=build.you(at))
        reach = ir.Reach(
            at=at,
            type=ir.PLAYER,
            origin=build.singleton(build.you(at)),
            heading=heading,
            first=found.to_things(symbols),
        )
        going = backwards if against else build.negate(backwards, at)
        return build.where(reach, found.new_local(symbols), going, at) if symbols.can_reverse else reach

    both = ir.AnyOf(at=at, type=ir.PLAYER, choices=(search(False), search(True))) if symbols.can_reverse else None
    return replace(found, base=both or search(False), tests=())


def _resolve_links(walk: WalkClause, stops: ir.Things | None, scope: Scope) -> ir.Things:
    """The links between some spaces, those that leave some spaces, or those that lie on from some other links."""
    node, resolve = walk.start, scope.context.resolve_expression
    if node.kind == "reach" and resolve(node.child("source"), scope).type == ir.LINK and not walk.along:
        return _resolve_reach(walk, ir.LINK, stops, scope)
    if stops or walk.going or walk.through or walk.along or (node.kind == "reach" and node.optional("steps")):
        example = "a link from the space going north` or `a link between the pawn and the space"
        raise make_error(node.at, ErrorKind.ONE_LINK, example=example)
    if node.kind == "reach":
        return _resolve_reach(walk, ir.LINK, None, scope)
    origin, goal = (as_spaces(resolve(node.child(end), scope), scope) for end in ("first", "second"))
    heading = ir.Heading(at=node.at, directions=(), seat=build.you(node.at))
    return ir.Between(at=node.at, type=ir.LINK, origin=origin, goal=goal, heading=heading)


def _resolve_between(walk: WalkClause, scope: Scope) -> ir.Things:
    node = walk.start
    if walk.going is None:
        raise make_error(
            node.at, ErrorKind.INCOMPLETE, name="between", example="between the pawn and the space going around"
        )
    start = as_located(scope.context.resolve_expression(node.child("first"), scope), scope).to_things(scope.symbols)
    goal = as_spaces(scope.context.resolve_expression(node.child("second"), scope), scope)
    found = [
        ir.Between(at=node.at, type=ir.SPACE, origin=origin, goal=goal, heading=going)
        for origin, going in resolve_headings(walk.going.child("heading"), start, scope)
    ]
    return _union(found, scope.context)


def _resolve_reach(walk: WalkClause, type: ir.Type, stops: ir.Things | None, scope: Scope) -> ir.Things:
    node, at = walk.start, walk.start.at
    meaning = scope.context.resolve_expression(node.child("source"), scope)
    if type == meaning.type == ir.LINK:
        origin = as_description(meaning)
    else:
        origin = (as_players if type == ir.PLAYER else as_located)(meaning, scope)
    joins = ir.PLAYER if type == ir.PLAYER else ir.SPACE
    starts = resolve_headings(node.child("heading"), origin.to_things(scope.symbols), scope, joins, walk.along)
    steps = node.optional("steps")
    count = resolve_value(steps.child("amount"), scope, ir.NUMBER) if steps else None
    bounds = {
        each: count if steps and steps.kind == each else None for each in ("exactly", "steps_at_least", "steps_at_most")
    }
    through = resolve_through(walk.through, type, scope)
    found = [
        ir.Reach(
            at=at,
            type=type,
            origin=start,
            heading=going,
            exactly=bounds["exactly"],
            least=bounds["steps_at_least"],
            most=bounds["steps_at_most"],
            through=through,
            first=stops,
        )
        for start, going in starts
    ]
    return _union(found, scope.context)
