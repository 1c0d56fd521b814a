"""Turns the IR's routes into the core's links, and lowers the search for a line of spaces along them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial, reduce
from itertools import zip_longest

from rulesrun.dsl import ir

from ..core.algebra import ONE, ZERO, add, both, clamp, cond, evaluate_once, full_set, less, lookup, maximum, num, pack
from ..core.bit_masks import flags_and, flags_or, shift_left, shift_right
from ..core.expressions import Expr, Links
from ..core.sets import bit, count, has, intersect, is_nonempty, union, union_of, walk_ends

_NARROW, _LONGEST_WINDOW = 128, 12
Way = tuple[Links, ...]  # For each seat, or one for all. With a pointer, for each seat in each direction.


class RouteLinks:
    """A cache of the links of a game's routes."""

    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self.routes = {route.name: route for route in rules.routes}
        self.size = max(len(rules.board.spaces), 1)
        self._cache: dict[tuple[object, ...], list[Way]] = {}

    def separate(self, heading: ir.Heading) -> list[Way]:
        """The ways of a heading, each to be searched by itself. With no direction, the board's axes."""
        return [self.merged(heading)] if heading.freely else self._separate_ways(heading)

    def merged(self, heading: ir.Heading) -> Way:
        """All the links of a heading together. With no direction, every link of the board both ways."""
        key = "merged", *heading.directions
        if key not in self._cache:
            ways = self._separate_ways(heading)
            if not heading.directions:
                ways = ways + [reverse(way) for way in ways]
            size, seats = ways[0][0].size if ways else self.size, max(map(len, ways), default=1)
            pairs = [[pair for way in ways for pair in way[seat % len(way)].pairs] for seat in range(seats)]
            self._cache[key] = [tuple(_links(size, each) for each in pairs)]
        return self._cache[key][0]

    def _separate_ways(self, heading: ir.Heading) -> list[Way]:
        key = heading.directions
        if key not in self._cache and heading.pointer:
            self._cache[key] = self._pointed_ways(heading)
        if key not in self._cache:
            ways = [way for direction in heading.directions for way in self._ways_of(direction)]
            self._cache[key] = ways if key else [(_links(self.size, axis),) for axis in self.rules.board.axes]
        return self._cache[key]

    def which(self, heading: ir.Heading, seat: Expr, word: Expr | None) -> Expr:
        """The index into a heading's ways, given the values of its seat and its pointer."""
        if word is None:
            return seat
        rows = {direction.word: row for row, direction in enumerate(self._nameable(heading), 1)}
        row, seats = lookup([rows.get(each.casefold(), 0) for each in self.rules.words], word), self._seats(heading)
        return pack(row, clamp(seat, 0, seats - 1), seats)

    def compass_points(self, heading: ir.Heading) -> list[set[str]]:
        """For each index into a heading's merged way: the points of the compass that it goes in, wholly."""
        points = {name: set(route.ways[0][0]) for name, route in self.routes.items() if _is_one_way(route)}
        ways = [set(links.pairs) for links in self.merged(heading)]
        return [{name for name, pairs in points.items() if pairs <= way} for way in ways]

    def _nameable(self, heading: ir.Heading) -> list[ir.Direction]:
        """The directions that some word of the game names."""
        words = {word.casefold() for word in self.rules.words}
        return [direction for direction in heading.directions if direction.word in words]

    def _seats(self, heading: ir.Heading) -> int:
        return max((len(way) for each in self._nameable(heading) for way in self._ways_of(each)), default=1)

    def _pointed_ways(self, heading: ir.Heading) -> list[Way]:
        """The first row of each way leads nowhere, and is for a word that is no direction."""
        joins_seats = any(self.routes[each.route].joins == "player" for each in heading.directions)
        nowhere: Way = (Links(self.rules.players if joins_seats else self.size, ()),)
        rows, seats = [[nowhere], *map(self._ways_of, self._nameable(heading))], self._seats(heading)
        return [
            tuple(way[seat % len(way)] for way in column for seat in range(seats))
            for column in zip_longest(*rows, fillvalue=nowhere)
        ]

    def _ways_of(self, direction: ir.Direction) -> list[Way]:
        route = self.routes[direction.route]
        size = self.rules.players if route.joins == "player" else self.size
        seats = route.ways[:1] if all(ways == route.ways[0] for ways in route.ways) else route.ways
        ways = [tuple(_links(size, pairs) for pairs in way) for way in zip_longest(*seats, fillvalue=())]
        return [reverse(way) for way in ways] if direction.against else ways


def _is_one_way(route: ir.Route) -> bool:
    return route.built_in and route.joins == "space" and len(route.ways[0]) == 1


def _links(size: int, pairs: Iterable[tuple[int, int]]) -> Links:
    return Links(size, tuple(sorted(set(pairs))))


def reverse(way: Way) -> Way:
    return tuple(links.reverse for links in way)


def is_acyclic(way: Way) -> bool:
    """A sufficient test for having no cycle: every link leads up the numbering of the spaces, or every link down."""
    return all(min(links.shifts, default=1) > 0 or max(links.shifts) < 0 for links in way)


def longest_line(ways: list[Way], seat: Expr, spaces: Expr, through: Expr) -> Expr:
    """The length of the longest unbroken line of `spaces` through one of them."""

    def measure(spaces: Expr, through: Expr) -> Expr:
        here = bit(through, spaces.width)
        best: Expr = ZERO
        for way in ways:
            onward, back = (walk_ends(each, seat, here, spaces, ONE, None) for each in (way, reverse(way)))
            best = maximum(best, count(intersect(union(union(onward, back), here), spaces)))
        return cond(has(spaces, through), maximum(best, ONE), ZERO)

    return evaluate_once(spaces, lambda held: evaluate_once(through, lambda space: measure(held, space)))


def has_line(ways: list[Way], spaces: Expr, through: Expr, length: int) -> Expr | None:
    """Whether that line has at least `length` spaces, by doubling shifts; None unless each way is a single shift."""
    if length < 2 or length > spaces.width or any(len(way) > 1 or len(way[0].shifts) > 1 for way in ways):
        return None
    if spaces.width > _NARROW and length <= _LONGEST_WINDOW:
        return evaluate_once(spaces, lambda held: evaluate_once(through, partial(_has_line_near, ways, length, held)))
    everywhere = full_set(spaces.width)

    def starts(way: Way, found: Expr, long: int) -> Expr:
        if long == length:
            return found
        more = min(long, length - long)
        back = num(more)
        return evaluate_once(
            found,
            lambda held: starts(way, intersect(held, walk_ends(way, ZERO, held, everywhere, back, back)), long + more),
        )

    def test(spaces: Expr, through: Expr) -> Expr:
        here, reach = bit(through, spaces.width), num(length - 1)
        backs = [reverse(way) for way in ways]
        lines = (
            intersect(starts(back, spaces, 1), walk_ends(back, ZERO, here, everywhere, ZERO, reach)) for back in backs
        )
        return is_nonempty(union_of(lines, spaces.width))

    return evaluate_once(spaces, lambda held: evaluate_once(through, lambda space: test(held, space)))


def _has_line_near(ways: list[Way], length: int, spaces: Expr, through: Expr) -> Expr:
    """On a wide board, look only at the spaces near one. Those along each way are gathered as the bits of a number."""
    reach = length - 1

    def runs(window: Expr, long: int = 1) -> Expr:
        if long == length:
            return window
        more = min(long, length - long)
        return evaluate_once(window, lambda held: runs(flags_and(held, shift_right(held, num(more))), long + more))

    def is_filled(links: Links, steps: int) -> Expr:
        """Past the end of the line, this tells of some other space."""
        return has(spaces, clamp(add(through, num(steps * min(links.shifts))), 0, spaces.width - 1))

    def is_half_filled(links: Links, side: int) -> Expr:
        return reduce(flags_and, (is_filled(links, side * steps) for steps in range(1, length // 2 + 1)))

    def along(links: Links) -> Expr:
        behind, ahead = (_links_left(each, reach) for each in (links.reverse, links))
        on_line = [(1 << back + on + 1) - 1 << reach - back for back, on in zip(behind, ahead, strict=True)]
        bits = (shift_left(is_filled(links, place - reach), num(place)) for place in range(2 * reach + 1))
        return runs(flags_and(reduce(flags_or, bits), lookup(on_line, through)))

    axes = [links for (links,) in ways if links.pairs]
    # A line has at least half of its other spaces on one side, which is seldom so and quicker to test.
    is_possible = reduce(flags_or, [ZERO, *(is_half_filled(links, side) for links in axes for side in (-1, 1))])
    return both(is_possible, less(ZERO, reduce(flags_or, [ZERO, *map(along, axes)])))


def _links_left(links: Links, most: int) -> list[int]:
    """How many links, up to `most`, can be followed from each space. All links must have one length."""
    left = [0] * links.size
    for start, end in reversed(links.pairs) if min(links.shifts) > 0 else links.pairs:
        left[start] = most if start == end else min(left[end] + 1, most)
    return left
