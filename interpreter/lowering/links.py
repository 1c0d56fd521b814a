"""Lowers what is said of links as things: their ends, and the gates of a walk that may take only some of them.

For walks, the links are sorted into planes. Those of a plane are all as long, counting by the numbers of the spaces,
and each has a different first end. So a set of them is a bitboard of spaces, and a step along them is a shift.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from rulesrun.dsl import ir

from ..core.algebra import all_of, clamp, cond, evaluate_once, load, lookup, num, pack
from ..core.expressions import Const, Expr, Gates, Links, members
from ..core.filters import filter_set
from ..core.sets import bit, intersect, minus, set_of, union, union_of, union_over
from .route_links import Way
from .scope import Scope


def lower_gates(
    scope: Scope,
    things: ir.Things,
    is_among: Callable[[Expr, ir.Things], Expr],
    holds: Callable[[ir.Local, Expr, ir.Value], Expr],
) -> Gates:
    """The gates of a walk along some links. `open` and `closed` are read as whole planes."""
    layout, width = scope.layout, scope.layout.board_width
    tests: list[tuple[ir.Local, ir.Value]] = []
    while isinstance(things, ir.Where):
        tests[:0] = [(things.each, test) for test in _conjuncts(things.condition)]
        things = things.things
    base, states = things, [_required_state(each, test) for each, test in tests]
    others = [test for test, state in zip(tests, states, strict=True) if state is None]

    def gate(index: int, links: dict[int, int]) -> Expr:
        def passes(space: Expr) -> Expr:
            link = lookup([links.get(each, min(links.values())) for each in range(width)], space)
            return all_of([is_among(link, base), *(holds(each, link, test) for each, test in others)])

        starts: Expr = set_of(links, width)
        for is_closed in (state for state in states if state is not None):
            assert layout.closed_planes
            starts = (intersect if is_closed else minus)(starts, load(layout.closed_planes, num(index)))
        return filter_set(starts, passes) if others or not isinstance(base, ir.Every) else starts

    by_length: dict[int, list[Expr]] = {}
    for index, (length, links) in enumerate(layout.link_planes):
        by_length.setdefault(length, []).append(gate(index, links))
    return tuple((length, union_of(each, width)) for length, each in by_length.items())


def _conjuncts(test: ir.Value) -> Iterator[ir.Value]:
    if isinstance(test, ir.Operation) and test.operator == "and":
        for each in test.operands:
            yield from _conjuncts(each)
    else:
        yield test


def _required_state(link: ir.Local, test: ir.Value) -> bool | None:
    """True if a test says just that the link is closed, False if that it is open, and otherwise None."""
    match test:
        case ir.Operation(operator="not", operands=(inner,)):
            state = _required_state(link, inner)
            return None if state is None else not state
        case ir.Count(counter=ir.CLOSED, holder=ir.Local(id=link.id)):
            return True
    return None


def update_planes(scope: Scope, link: Expr) -> None:
    """Copy whether a link is closed from its counter into its plane."""
    layout = scope.layout
    if (planes := layout.closed_planes) is None:
        return
    places = {
        each: (index, first) for index, (_, links) in enumerate(layout.link_planes) for first, each in links.items()
    }
    rows = [places.get(each, (0, layout.spare)) for each in range(layout.width(ir.LINK))]
    plane, first = (lookup(column, link) for column in zip(*rows, strict=True))
    old, one = load(planes, plane), bit(first, layout.board_width)
    scope.code.store(planes, cond(load(layout.counters[ir.CLOSED], link), union(old, one), minus(old, one)), plane)


def _image(things: Expr, table: list[int], width: int) -> Expr:
    """The union of a table's sets for some things."""
    if isinstance(things, Const):
        return set_of((each for thing in members(things.value) for each in members(table[thing])), width)
    return union_over(things, width, lambda thing: lookup(table, thing, width))


def _links_by_space(scope: Scope, ends: Callable[[ir.Link], tuple[int, ...]]) -> list[int]:
    table = [0] * scope.layout.board_width
    for index, link in enumerate(scope.game.rules.board.links):
        for space in ends(link):
            table[space] |= 1 << index
    return table


def touching(scope: Scope, type: ir.Type, others: Expr) -> Expr:
    """The links of some spaces, or the spaces of some links."""
    if type == ir.LINK:
        return _image(others, _links_by_space(scope, lambda link: link.ends), scope.layout.width(type))
    ends = [sum(1 << space for space in link.ends) for link in scope.game.rules.board.links]
    return _image(others, ends, scope.layout.board_width)


def links_between(scope: Scope, origin: Expr, goal: Expr) -> Expr:
    width = scope.layout.width(ir.LINK)
    firsts = _links_by_space(scope, lambda link: link.ends[:1])
    seconds = _links_by_space(scope, lambda link: link.ends[1:])

    def either_way(one: Expr, other: Expr) -> Expr:
        pairs = ((one, other), (other, one))
        return union_of((intersect(_image(a, firsts, width), _image(b, seconds, width)) for a, b in pairs), width)

    return evaluate_once(origin, lambda one: evaluate_once(goal, lambda other: either_way(one, other)))


def links_leaving(scope: Scope, heading: ir.Heading, which: Expr, origin: Expr) -> Expr:
    """The links by which one leaves some spaces in a direction, with those on the rim that face that way."""
    ways, width, size = scope.game.ways, scope.layout.width(ir.LINK), origin.width
    tables = []
    for links, sides in zip(ways.merged(heading), ways.compass_points(heading), strict=False):

        def starts(link: ir.Link, links: Links = links, sides: set[str] = sides) -> tuple[int, ...]:
            if link.second is None:
                return link.ends if link.side in sides else ()
            return tuple(a for a, b in (link.ends, link.ends[::-1]) if links.successors[a] >> b & 1)

        tables.append(_links_by_space(scope, starts))
    if len(tables) == 1:
        return _image(origin, tables[0], width)
    flat, row = [each for table in tables for each in table], clamp(which, 0, len(tables) - 1)
    return union_over(origin, width, lambda space: lookup(flat, pack(row, space, size), width))


def sideways(rules: ir.Rules, way: Way) -> Way:
    """A way for links to go: from each link to that whose ends are one step on from its own."""
    by_ends: dict[tuple[object, ...], list[int]] = {}
    for index, link in enumerate(rules.board.links):
        by_ends.setdefault((link.first, link.side if link.second is None else link.second), []).append(index)

    def onward(link: ir.Link, links: Links) -> Iterator[int]:
        for first in members(links.successors[link.first]):
            if link.second is None:
                yield from by_ends.get((first, link.side), ())
            else:
                for second in members(links.successors[link.second]):
                    yield from by_ends.get((min(first, second), max(first, second)), ())

    listed = list(enumerate(rules.board.links))
    return tuple(
        Links(len(listed), tuple(sorted({(index, end) for index, link in listed for end in onward(link, links)})))
        for links in way
    )
