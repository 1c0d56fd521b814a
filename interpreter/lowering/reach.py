"""Lowers the descriptions that walk along routes (`from`, `between`), and spaces that are named by an index."""

from __future__ import annotations

from collections.abc import Callable

from rulesrun.dsl import ir

from ..core.algebra import (
    ONE,
    ZERO,
    checked,
    clamp,
    cond,
    evaluate_once,
    full_set,
    less,
    lookup,
    maximum,
    minimum,
    mod,
    num,
    pack,
    sub,
    with_summaries,
)
from ..core.expressions import INT32_MIN, Distance, Expr, Fault, Gates
from ..core.sets import bit, fold, intersect, minus, union_of, union_over, walk_ends
from .links import links_leaving, sideways
from .properties import players_still_in
from .route_links import Way, is_acyclic, reverse
from .scope import Scope

MAX_WALK_LENGTH = 10_000


def lower_reach(
    scope: Scope,
    node: ir.Reach,
    seat: Expr,
    gates: Gates,
    value: Callable[[ir.Value], Expr],
    members: Callable[[ir.Things], Expr],
) -> Expr:
    origin = members(node.origin)
    if node.type != node.origin.type:
        return links_leaving(scope, node.heading, seat, origin)
    width = origin.width
    exactly, least, most = (value(each) if each else None for each in (node.exactly, node.least, node.most))
    one_step = exactly == ONE or (most == ONE and least is None)
    ways = [scope.game.ways.merged(node.heading)] if one_step else scope.game.ways.separate(node.heading)
    if node.type == ir.LINK:
        ways = [sideways(scope.game.rules, way) for way in scope.game.ways.separate(node.heading)]
    fault = Fault(
        node.at, f"this goes more than {MAX_WALK_LENGTH:,} links", "on a loop, use `mod` to leave out whole laps", scope
    )

    def links(way: Way, steps: Expr) -> Expr:
        return clamp(
            steps if is_acyclic(way) else checked(steps, INT32_MIN, MAX_WALK_LENGTH, fault), 0, MAX_WALK_LENGTH
        )

    def walk(way: Way, origin: Expr, through: Expr) -> Expr:
        def just(way: Way, steps: Expr) -> Expr:
            return evaluate_once(
                links(way, steps), lambda held: walk_ends(way, seat, origin, through, held, held, gates)
            )

        if exactly is None:
            return walk_ends(way, seat, origin, through, links(way, least or ONE), most, gates)
        if exactly.low >= 0:
            return just(way, exactly)
        return cond(less(exactly, ZERO), just(reverse(way), maximum(sub(ZERO, exactly), ZERO)), just(way, exactly))

    def search(through: Expr) -> Expr:
        if len(ways) == 1:
            return walk(ways[0], origin, through)
        scope.game.charge_work(node.at, len(ways) * (origin.size + through.size) // 10)
        return union_of((walk(way, origin, through) for way in ways), width)

    through = members(node.through) if node.through else full_set(width)
    if node.first:
        wanted = members(node.first)
        found = intersect(search(minus(through, wanted)), wanted)
    else:
        found = search(through)
    return intersect(found, players_still_in(scope.layout)) if node.type.sort == "player" else found


def lower_between(scope: Scope, node: ir.Between, seat: Expr, origin: Expr, goal: Expr) -> Expr:
    width, everywhere = origin.width, full_set(origin.width)

    def passed(origin: Expr, goal: Expr) -> Expr:
        def along(way: Way) -> Expr:
            back = walk_ends(reverse(way), seat, goal, everywhere, ONE, None)
            return intersect(walk_ends(way, seat, origin, everywhere, ONE, None), back)

        def along_cycle(way: Way) -> Expr:
            return union_over(
                origin, width, lambda one: union_over(goal, width, lambda other: between_on_cycle(way, one, other))
            )

        ways = scope.game.ways.separate(node.heading)
        return union_of((along(way) if is_acyclic(way) else along_cycle(way) for way in ways), width)

    def between_on_cycle(way: Way, origin: Expr, goal: Expr) -> Expr:
        start, end = bit(origin, width), bit(goal, width)
        elsewhere = minus(minus(everywhere, start), end)
        back = walk_ends(reverse(way), seat, end, elsewhere, ONE, None)
        return intersect(intersect(walk_ends(way, seat, start, elsewhere, ONE, None), back), elsewhere)

    return evaluate_once(origin, lambda start: evaluate_once(goal, lambda end: passed(start, end)))


def nearest_picker(way: Way, seat: Expr, origin: Expr, stays: bool, gates: Gates) -> Callable[[Expr], Expr]:
    """Picks the member of a set that is fewest links from `origin`. The origin itself comes last, unless `stays`."""
    width, which = origin.width, clamp(seat, 0, len(way) - 1)

    def rank(thing: Expr) -> Expr:
        onward = origin if stays else walk_ends(way, seat, origin, full_set(width), ONE, ONE, gates)
        return pack(
            with_summaries(Distance(way, which, onward, full_set(width), bit(thing, width), gates, high=width)),
            thing,
            width,
        )

    def pick(things: Expr) -> Expr:
        beyond = (width + 1) * width
        return mod(fold(things, num(beyond), lambda best, thing: minimum(best, rank(thing)), 0, beyond), num(width))

    return pick


def space_at(scope: Scope, node: ir.SpaceAt, indices: list[Expr]) -> Expr:
    area = next(each for each in scope.game.rules.board.areas if each.name == node.area)
    if area.columns:
        rows = len(area.cells) // area.columns
        hint = f"it has rows 1 to {rows} and columns 1 to {area.columns}"
    else:
        hint = f"its spaces are {area.first} to {area.first + len(area.cells) - 1}"
    fault = Fault(node.at, f"`{area.name}` has no such space", hint, scope)
    if area.columns:
        row, column = checked(indices[0], 1, rows, fault), checked(indices[1], 1, area.columns, fault)
        cell = pack(sub(row, ONE), sub(column, ONE), area.columns)
    else:
        cell = sub(checked(indices[0], area.first, area.first + len(area.cells) - 1, fault), num(area.first))
    spaces = [-1 if each is None else each for each in area.cells]
    return checked(lookup(spaces, cell, default=-1), 0, scope.layout.spare - 1, fault)
