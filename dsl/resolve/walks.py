"""Relations that follow routes: `from X going D by N through Y`, and `between X and Y going D`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .. import ir
from ..syntax.tree import Syntax
from . import adjectives, build, coercions, descriptions, nouns, phrases
from .box import Box
from .description import Description, every
from .faults import Fault, Refusal, refuse
from .names import fold, key, listing
from .scope import Scope
from .trees import first, part, parts, words_of

_ALL = ("around", "clockwise")  # Taken both ways, these have all the links of the built-in routes.


@dataclass
class Walk:
    """A `from` or `between`, with the `through` and `going` that follow it."""

    start: Syntax
    through: Syntax | None = None
    going: Syntax | None = None


def gather(relations: list[Syntax]) -> tuple[list[Syntax], list[Walk]]:
    """Sorts relations into walks and the rest."""
    others: list[Syntax] = []
    walks: list[Walk] = []
    for node in relations:
        last = walks[-1] if walks else None
        if node.kind in ("reach", "between"):
            walks.append(Walk(node))
        elif node.kind == "through" and last and last.start.kind == "reach" and not last.through:
            last.through = node
        elif node.kind == "going" and last and last.start.kind == "between" and not last.going:
            last.going = node
        else:
            others.append(node)
    return others, walks


def directions(node: Syntax | None, joins: ir.Type, scope: Scope) -> tuple[ir.Direction, ...]:
    box = scope.box
    found = []
    said = [each for each in parts(node) if each.kind == "direction"]
    if node and not said:
        own = [
            each
            for each in box.routes.values()
            if each.joins == joins.sort and (not each.built_in or each.name in _ALL)
        ]
        if not own:
            raise refuse(
                node.at, Fault.MISSING, what="route", example="one to the board, such as `route forward: lane`"
            )
        return tuple(ir.Direction(route=each.name, against=way) for each in own for way in (False, True))
    for direction in said:
        name, against = part(direction, 1), direction.parts[0] is not None
        route = box.routes.get(key(name))
        if route is None and key(name) == "backward" and "forward" in box.routes:
            route, against = box.routes["forward"], not against
        if route is None:
            known = [each.name for each in box.routes.values() if each.joins == joins.sort]
            known += ["backward"] * ("forward" in known)
            advice = (
                f"the routes are {listing(known, 'and')}" if known else f"declare `route {name.text}: …` on the board"
            )
            raise Refusal() if _board_is_broken(scope) else box.unknown(name, "route", known, advice)
        if route.joins == "player" and joins != ir.PLAYER:
            raise refuse(name.at, Fault.SEAT_ROUTE, name=name.text)
        if route.joins != joins.sort:
            raise refuse(name.at, Fault.WRONG_TYPE, found="a route on the board", wanted="one round the table",
                         advice="go `clockwise` or `anticlockwise`")  # fmt: skip
        found.append(ir.Direction(route=route.name, against=against))
    return tuple(dict.fromkeys(found))


def _board_is_broken(scope: Scope) -> bool:
    return "grid" in scope.box.broken


def _by_seat(ways: tuple[ir.Direction, ...], scope: Scope) -> bool:
    routes = [scope.box.routes[fold(each.route)] for each in ways]
    return any(seat != route.ways[0] for route in routes for seat in route.ways[1:])


def _walks_own_way(things: ir.Things, ways: tuple[ir.Direction, ...], scope: Scope) -> bool:
    return things.type.sort == "piece" and adjectives.is_ownable(things.type, scope) and _by_seat(ways, scope)


def _owner(things: ir.Things) -> ir.Value | None:
    """The one player who owns all of some pieces, where the description says so."""
    if isinstance(things, ir.Listed) and len(things.values) == 1:
        return build.fact("owner", things.values[0], ir.PLAYER, things.at)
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


def searches(
    node: Syntax | None, start: ir.Things, scope: Scope, joins: ir.Type = ir.SPACE
) -> list[tuple[ir.Things, ir.Heading]]:
    """Where to start and which ways to go: once, or once for each seat if pieces go their own owners' ways."""
    box, ways, at = scope.box, directions(node, joins, scope), node.at if node else start.at
    starts: list[tuple[ir.Things, ir.Value]] = []
    if not _walks_own_way(start, ways, scope):
        starts = [(start, build.you(at))]
    elif owner := _owner(start):
        starts = [(start, owner)]
    for seat in () if starts else build.constants(range(box.players), ir.PLAYER, at).values:
        each = box.local(start.type.of, start.type, at)
        owned = build.test("is", at, build.fact("owner", each, ir.PLAYER, at), seat)
        starts.append((build.where(start, each, owned, at), seat))
    return [
        (
            things if joins == ir.PLAYER else build.places(things),
            ir.Heading(at=at, directions=ways, seat=seat, freely=first(parts(node), "freely") is not None),
        )
        for things, seat in starts
    ]


def repeated(copies: Sequence[ir.Node], box: Box) -> None:
    """Counts the size of a search that is written out once for each seat."""
    if len(copies) > 1:
        box.spend(copies[0].at, size=sum(1 for _ in copies[0].walk()) * (len(copies) - 1))


def _any_of(found: Sequence[ir.Things], box: Box) -> ir.Things:
    repeated(found, box)
    return ir.AnyOf(at=found[0].at, type=found[0].type, choices=tuple(found)) if len(found) > 1 else found[0]


def passable(node: Syntax | None, type: ir.Type, scope: Scope) -> ir.Things | None:
    """What follows `through`: a description, or bare adjectives."""
    if node is None:
        return None
    short = part(node)
    words = words_of(short) if short.kind == "bare" else []
    last = words[-1] if words else None
    if (
        last
        and not nouns.is_noun(last, scope.box)
        and (key(last) not in scope.names or scope.names[key(last)].type == ir.WORD)
    ):
        tests = [adjectives.adjective(word, type, scope) for word in words]
        return every(type, short.at).such_that(*tests).things(scope.box)
    meaning = phrases.phrase(short, scope, nouns_first=True)
    if type == ir.PLAYER:
        return coercions.as_players(meaning, scope).things(scope.box)
    return coercions.as_spaces(meaning, scope)


def along(found: Description, walk: Walk, nearest: bool, scope: Scope) -> Description:
    """Narrows a description to what a walk reaches; if `nearest`, to the first match along each way."""
    box, at, type = scope.box, walk.start.at, found.type
    if type.sort not in ("space", "piece", "card", "player") or (type == ir.PLAYER and walk.start.kind == "between"):
        raise descriptions.stray(walk.start)
    on_spaces = type.sort in ("piece", "card")
    if walk.start.kind == "between":
        reached = _between(walk, scope)
    else:
        stops = (build.places(found.things(box)) if on_spaces else found.things(box)) if nearest else None
        reached = _reach(walk, ir.PLAYER if type == ir.PLAYER else ir.SPACE, stops, scope)
    if on_spaces:
        return found.such_that(lambda thing: build.lies(thing, reached, at))
    if nearest:
        return replace(found, base=reached, tests=())
    base = found.base
    if isinstance(base, ir.Every) and type == ir.SPACE:
        return replace(found, base=reached)
    return replace(found, base=reached, tests=(lambda thing: build.among(thing, base, at), *found.tests))


def next_to_play(found: Description, scope: Scope) -> Description:
    """`the next player`: the first match after you, whichever way play is going round."""
    box, at = scope.box, found.at
    backwards = ir.Quality(at=at, type=ir.TRUTH, name="reversed")
    seats = next(each for each in box.routes.values() if each.joins == "player")

    def search(against: bool) -> ir.Things:
        way = ir.Direction(route=seats.name, against=against != (seats.name == "anticlockwise"))
        heading = ir.Heading(at=at, directions=(way,), seat=build.you(at))
        reach = ir.Reach(
            at=at, type=ir.PLAYER, origin=build.just(build.you(at)), heading=heading, first=found.things(box)
        )
        going = backwards if against else build.negated(backwards, at)
        return build.where(reach, found.local(box), going, at) if box.reverses else reach

    both = ir.AnyOf(at=at, type=ir.PLAYER, choices=(search(False), search(True))) if box.reverses else None
    return replace(found, base=both or search(False), tests=())


def _between(walk: Walk, scope: Scope) -> ir.Things:
    node = walk.start
    if walk.going is None:
        raise refuse(node.at, Fault.INCOMPLETE, name="between", example="between the pawn and the space going around")
    start = coercions.as_placed(phrases.phrase(part(node), scope), scope).things(scope.box)
    goal = coercions.as_spaces(phrases.phrase(part(node, 1), scope), scope)
    found = [
        ir.Between(at=node.at, type=ir.SPACE, origin=origin, goal=goal, heading=going)
        for origin, going in searches(part(walk.going), start, scope)
    ]
    return _any_of(found, scope.box)


def _reach(walk: Walk, type: ir.Type, stops: ir.Things | None, scope: Scope) -> ir.Things:
    box, node, at = scope.box, walk.start, walk.start.at
    meaning = phrases.phrase(part(node), scope)
    origin = (coercions.as_players if type == ir.PLAYER else coercions.as_placed)(meaning, scope)
    starts = searches(part(node, 1), origin.things(box), scope, type)
    steps = node.parts[2]
    count = phrases.value(part(steps), scope, ir.NUMBER) if steps else None
    bounds = {
        each: count if steps and steps.kind == each else None for each in ("exactly", "steps_at_least", "steps_at_most")
    }
    through = passable(walk.through, type, scope)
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
    return _any_of(found, box)
