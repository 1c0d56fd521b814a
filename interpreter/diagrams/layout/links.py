"""Classifies a board's links as track, which gives the board its shape, or as jumps, which cut across it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise

from rulesrun.dsl import ir

from ...leaps import leap_offsets

Pair = tuple[int, int]


@dataclass(frozen=True)
class Link:
    """A link between two spaces. Neighbours on a path that no route uses are joined too, with no routes."""

    start: int
    end: int
    routes: tuple[str, ...]
    is_jump: bool = False


class DisjointSets:
    """Union-find with path compression, for the connected components of the spaces."""

    def __init__(self, count: int, pairs: Iterable[Pair] = ()) -> None:
        self._parents = list(range(count))
        for pair in pairs:
            self.union(*pair)

    def find(self, space: int) -> int:
        while self._parents[space] != space:
            self._parents[space] = space = self._parents[self._parents[space]]
        return space

    def union(self, one: int, other: int) -> None:
        self._parents[self.find(one)] = self.find(other)


def classify_links(rules: ir.Rules) -> tuple[Link, ...]:
    """Every link that the file declares. Built-in compass routes are left out, since a grid already shows them."""
    board = rules.board
    paths = [list(pairwise(spaces_of(area))) for area in board.areas if area.shape == "path"]
    steps = {pair for path in paths for a, b in path for pair in ((a, b), (b, a))}
    ends = {(path[0][0], path[-1][1]) for path in paths if path}
    compass = {pair for route in rules.routes if route.built_in for pair in _route_pairs(route, set())}
    routes = _declared_routes(rules)
    main = {name: pairs for name, pairs in routes.items() if 2 * len(steps.intersection(pairs)) >= len(pairs)}

    track: dict[Pair, list[str]] = {}
    for name, pairs in main.items():
        for pair in filter(steps.__contains__, pairs):
            track.setdefault(pair, []).append(name)
    for path in paths:
        if not any((a, b) in track or (b, a) in track for a, b in path):
            track.update({pair: [] for pair in path})
    leads_on, led_to = {a for a, _ in track}, {b for _, b in track}

    components = DisjointSets(len(board.spaces), [*track, *compass])
    rings = find_rings(rules, {pair for pairs in routes.values() for pair in pairs})
    ring_of = {space: number for number, ring in enumerate(rings) for space in ring}
    jumps = []
    for name, pairs in (main | routes).items():
        added = []
        for a, b in pairs:
            if name in track.get((a, b), ()):
                continue
            carries_on = name in main and (a not in leads_on or b not in led_to or (min(a, b), max(a, b)) in ends)
            is_spoke = a in ring_of and b in ring_of and ring_of[a] != ring_of[b]
            if a != b and (carries_on or is_spoke or (a, b) in compass or components.find(a) != components.find(b)):
                track.setdefault((a, b), []).append(name)
                added.append((a, b))
            else:
                jumps.append(Link(a, b, (name,), is_jump=True))
        for pair in added:
            components.union(*pair)
    return (*(Link(a, b, tuple(names)) for (a, b), names in sorted(track.items())), *jumps)


def find_rings(rules: ir.Rules, pairs: Collection[Pair]) -> list[list[int]]:
    """The spaces of each path whose ends are linked."""
    paths = (spaces_of(area) for area in rules.board.areas if area.shape == "path")
    return [path for path in paths if len(path) > 2 and ((path[-1], path[0]) in pairs or (path[0], path[-1]) in pairs)]


def spaces_of(area: ir.Area) -> list[int]:
    return [cell for cell in area.cells if cell is not None]


def _declared_routes(rules: ir.Rules) -> dict[str, list[Pair]]:
    """The links of each of the author's routes, the longest route first."""
    borrowed = {
        way for route in rules.routes if route.built_in and route.joins == "space" for way in _distinct_ways(route)
    }
    borrowed |= {tuple(sorted(way)) for way in rules.board.leaps}
    borrowed |= {tuple(sorted((b, a) for a, b in way)) for way in borrowed}
    routes = {route.name: _route_pairs(route, borrowed) for route in rules.routes if not route.built_in}
    # Arrows for leaps from every space would only hide the board.
    routes = {name: pairs for name, pairs in routes.items() if not leap_offsets(rules, pairs)}
    return {name: pairs for name, pairs in sorted(routes.items(), key=lambda each: -len(each[1])) if pairs}


def _distinct_ways(route: ir.Route) -> set[ir.Way]:
    return {tuple(sorted(way)) for way in {way for ways in route.ways for way in ways}}


def _route_pairs(route: ir.Route, borrowed: set[ir.Way]) -> list[Pair]:
    return sorted({pair for way in _distinct_ways(route) - borrowed for pair in way}) if route.joins == "space" else []
