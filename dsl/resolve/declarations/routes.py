"""Declares routes: the built-in ones of grids and the seating order, and those of `route`, `link` and `unlink` lines.

All lines are read into drafts first. Each draft is then finished after the routes that it includes, in depth-first
order, and a cycle among them is an error.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise, product

from ... import ir, limits
from ...diagnostics import Span
from ...syntax.tree import Syntax
from ..areas import find_space
from ..compass import COMPASS_OFFSETS
from ..errors import ErrorKind, ResolveError, make_error
from ..literals import parse_integer
from ..names import name_key
from ..scope import Context
from ..symbols import SymbolTable
from .leaps import leap_along_routes, leap_on_grids
from .space_lookup import SpaceLookup

Link = tuple[int, int]

_DIRECTION_GROUPS = {
    "orthogonally": ("north", "east", "south", "west"),
    "diagonally": ("northeast", "southeast", "southwest", "northwest"),
}
_AXES = ("east", "southeast", "south", "southwest")
_SEAT_STEPS = {"clockwise": 1, "anticlockwise": -1}


@dataclass
class _RouteEdit:
    """A `route`, `link` or `unlink` line, for one seat or (None) for all."""

    line: Syntax | None
    seat: int | None = None
    links: list[Link] = field(default_factory=list)
    included: list[_RouteDraft] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return self.line.kind if self.line else "route"


@dataclass
class _RouteDraft:
    """A route's lines as read. `ways` is empty until `_finish_route` works it out for each seat."""

    name: str
    at: Span
    built_in: bool
    edits: list[_RouteEdit] = field(default_factory=list)
    ways: tuple[tuple[ir.Way, ...], ...] = ()
    own_ways: list[ir.Way] = field(default_factory=list)  # Without those of the routes that it includes.
    backwards: bool = False
    is_leap: bool = False  # One link along each included route in turn.


def declare_routes(lines: list[Syntax], lookup: SpaceLookup, context: Context) -> None:
    symbols = context.symbols
    drafts = _compass_routes(symbols)
    in_order = list(drafts.values())
    reader = _RouteReader(drafts, lookup, context)
    edits = sorted(
        (line for line in lines if line.kind in ("route", "link", "unlink")), key=lambda x: x.kind != "route"
    )
    for line in edits:
        with context.recovering(line.child("name")):
            if new := reader.read(line):
                in_order.append(new)
    for draft in in_order:
        _finish_route(draft, context)
    for name, draft in drafts.items():
        symbols.routes[name] = ir.Route(at=draft.at, name=draft.name, ways=draft.ways, built_in=draft.built_in)
    axes = (way for draft in in_order if not draft.built_in or draft.name in _AXES for way in draft.own_ways if way)
    symbols.axes = list(dict.fromkeys(axes))
    symbols.route_links = [link for draft in in_order if not draft.built_in for way in draft.own_ways for link in way]


def declare_seat_routes(at: Span, symbols: SymbolTable) -> None:
    for name, step in _SEAT_STEPS.items():
        way = tuple((seat, (seat + step) % symbols.players) for seat in range(symbols.players))
        route = ir.Route(at=at, name=name, ways=((way,),) * symbols.players, built_in=True, joins="player")
        symbols.routes.setdefault(name, route)


def _compass_routes(symbols: SymbolTable) -> dict[str, _RouteDraft]:
    grids = [area for area in symbols.areas.values() if area.columns]
    drafts: dict[str, _RouteDraft] = {}
    for area in grids:
        here = [(index, symbols.spaces[index]) for index in area.cells if index is not None]
        for name, (down, right) in COMPASS_OFFSETS[area.shape].items():
            ends = ((index, find_space(area, (space.row + down, space.column + right))) for index, space in here)
            draft = drafts.setdefault(name, _RouteDraft(name, area.at, True, [_RouteEdit(None)]))
            draft.edits[0].links += [(start, end) for start, end in ends if end is not None]
    groups = {"around": tuple(drafts)} if grids else {}
    for name, members in ((_DIRECTION_GROUPS if "north" in drafts else {}) | groups).items():
        drafts[name] = _RouteDraft(
            name, grids[0].at, True, [_RouteEdit(None, included=[drafts[each] for each in members])]
        )
    return drafts


class _RouteReader:
    def __init__(self, drafts: dict[str, _RouteDraft], lookup: SpaceLookup, context: Context) -> None:
        self.drafts, self.lookup, self.context = drafts, lookup, context
        self.declared: dict[tuple[str, int | None], Syntax] = {}
        self.links_left = limits.LINKS

    def read(self, line: Syntax) -> _RouteDraft | None:
        """Adds a line to its route, and returns the route if it is new."""
        name, symbols = line.child("name"), self.context.symbols
        edit = _RouteEdit(line, self._resolve_seat(line.optional("seat")))
        for way in line.child("ways").children("ways"):
            if way.kind == "leap":
                edit.included.append(self._read_leap(way, line))
                continue
            stretches = [way.child("name")] if way.kind == "reversal" else way.children("stretches")
            only = stretches[0]
            if way.kind == "reversal" and line.kind == "unlink":
                raise make_error(way.at, ErrorKind.ROUTE_STRETCH, name=only.text)
            if way.kind == "reversal":
                source = self._lookup_route(only, "earlier route")
                edit.included.append(
                    _RouteDraft(source.name, source.at, True, [_RouteEdit(None, included=[source])], backwards=True)
                )
            elif (
                len(stretches) == 1
                and only.kind == "NAME"
                and name_key(only) not in symbols.areas
                and line.kind != "unlink"
            ):
                edit.included.append(self._lookup_route(only, "path or earlier route"))
            else:
                self._add_way(way, edit.links)
        if line.kind != "route":
            self._lookup_route(name, "route").edits.append(edit)
            return None
        earlier = self.declared.setdefault((name_key(name), edit.seat), line)
        if earlier is not line and edit.seat != symbols.players:
            raise make_error(name.at, ErrorKind.TWICE, what=f"`{name.text}`", line=earlier.at.line)
        draft = self.drafts.get(name_key(name))
        if draft and not draft.built_in:
            draft.edits.append(edit)
            return None
        self.drafts[name_key(name)] = _RouteDraft(name.text, line.at, False, [edit])
        return self.drafts[name_key(name)]

    def _read_leap(self, leap: Syntax, line: Syntax) -> _RouteDraft:
        names = leap.children("routes")
        if line.kind == "unlink":
            raise make_error(leap.at, ErrorKind.ROUTE_STRETCH, name=names[0].text)
        steps = [self._lookup_route(name, "earlier route") for name in names]
        return _RouteDraft(line.child("name").text, leap.at, True, [_RouteEdit(None, included=steps)], is_leap=True)

    def _lookup_route(self, name: Syntax, what: str) -> _RouteDraft:
        if name_key(name) in self.drafts:
            return self.drafts[name_key(name)]
        if name_key(name) in _SEAT_STEPS:
            raise make_error(name.at, ErrorKind.SEAT_ROUTE, name=name.text)
        raise self.context.diagnostics.unknown_name(
            name, what, [*self.drafts, *self.context.symbols.areas], "declare it on the board"
        )

    def _resolve_seat(self, name: Syntax | None) -> int | None:
        """The seat that a line is for. Any seat that is not playing counts as one past the last."""
        symbols = self.context.symbols
        if name is None:
            return None
        if name.kind == "NUMBER" and 1 <= parse_integer(name) <= symbols.player_counts[-1]:
            return min(parse_integer(name) - 1, symbols.players)
        word = symbols.word_ids.get(name_key(name))
        if word is None or word not in symbols.colours:
            advice = f"use a seat's colour, or its number from 1 to {symbols.player_counts[-1]}"
            raise self.context.diagnostics.unknown_name(name, "seat", symbols.spellings(symbols.colours), advice)
        return symbols.seat_colours.index(word) if word in symbols.seat_colours else symbols.players

    def _add_way(self, way: Syntax, links: list[Link]) -> tuple[list[int], list[int]]:
        """Adds a way's links, and returns the spaces where it starts and where it ends."""
        stretches = [self._add_stretch(each, links) for each in way.children("stretches")]
        for (_, ends), (starts, _) in pairwise(stretches):
            self._count_links(len(ends) * len(starts), way)
            links += product(ends, starts)
        return stretches[0][0], stretches[-1][1]

    def _add_stretch(self, node: Syntax, links: list[Link]) -> tuple[list[int], list[int]]:
        if node.kind == "fork":
            branches = [self._add_way(way, links) for way in node.children("ways")]
            return [x for starts, _ in branches for x in starts], [x for _, ends in branches for x in ends]
        area = self.context.symbols.areas.get(name_key(node))
        if not area and name_key(node) in self.drafts:
            raise make_error(node.at, ErrorKind.ROUTE_STRETCH, name=node.text)
        if area and area.columns:
            raise make_error(node.at, ErrorKind.GRID_STRETCH)
        spaces = self.lookup.spaces(node)
        self._count_links(len(spaces), node)
        if area and area.shape == "spaces":
            return spaces, spaces
        links += pairwise(spaces)
        return spaces[:1], spaces[-1:]

    def _count_links(self, count: int, node: Syntax) -> None:
        if self.links_left < 0:
            raise ResolveError
        self.links_left -= count
        if self.links_left < 0:
            raise make_error(node.at, ErrorKind.TOO_MANY, limit=limits.LINKS, what="links")


def _finish_route(draft: _RouteDraft, context: Context) -> None:
    """Works out each seat's ways, after those of the routes that this one includes."""
    waiting, started = [draft], set()
    while waiting:
        top = waiting[-1]
        started.add(id(top))
        sources = (each for edit in top.edits for each in edit.included)
        if source := next((each for each in sources if not each.ways), None):
            if id(source) not in started:
                waiting.append(source)
                continue
            context.diagnostics.report(make_error(source.at, ErrorKind.CIRCULAR, name=source.name))
        elif not top.ways:
            with context.recovering():
                top.ways = _ways_by_seat(top, context.symbols)
        top.ways = top.ways or ((),) * context.symbols.players
        waiting.pop()


def _ways_by_seat(draft: _RouteDraft, symbols: SymbolTable) -> tuple[tuple[ir.Way, ...], ...]:
    sources = [each for edit in draft.edits for each in edit.included]
    same = all(edit.seat is None for edit in draft.edits) and all(x.ways[0] is x.ways[-1] for x in sources)
    missing: dict[tuple[int, Link], tuple[Span, bool]] = {}
    seats = [
        _leap_ways(draft, seat, symbols) if draft.is_leap else _ways_for_seat(draft, seat, missing)
        for seat in range(1 if same else symbols.players)
    ]
    for (_, (start, end)), (at, absent) in missing.items():
        if absent:
            raise make_error(
                at, ErrorKind.NO_LINK, name=draft.name, start=symbols.spaces[start].name, end=symbols.spaces[end].name
            )
    return tuple(seats * symbols.players if same else seats)


def _leap_ways(draft: _RouteDraft, seat: int, symbols: SymbolTable) -> tuple[ir.Way, ...]:
    steps = draft.edits[0].included
    if all(each.built_in and each.name in COMPASS_OFFSETS["grid"] for each in steps):
        ways = tuple(filter(None, [leap_on_grids([each.name for each in steps], symbols)]))
    else:
        ways = leap_along_routes([each.ways[seat] for each in steps], draft.at)
    symbols.leaps += ways
    return ways


def _ways_for_seat(
    draft: _RouteDraft, seat: int, missing: dict[tuple[int, Link], tuple[Span, bool]]
) -> tuple[ir.Way, ...]:
    """One seat's ways. `missing` notes, for each link to be removed, whether no seat so far has had it."""
    has_own = any(edit.kind == "route" and edit.seat == seat for edit in draft.edits)
    ways: list[dict[Link, None]] = [{}]
    for edit in draft.edits:
        if edit.seat not in (None, seat) or (has_own and edit.kind == "route" and edit.seat is None):
            continue
        if edit.line and edit.kind == "unlink":
            for link in dict.fromkeys(edit.links):
                absent = missing.get((id(edit), link), (None, True))[1] and not any(link in way for way in ways)
                missing[id(edit), link] = edit.line.at, absent
                for way in ways:
                    way.pop(link, None)
        else:
            ways[0].update(dict.fromkeys(edit.links))
            source_ways = {id(way): way for each in edit.included for way in each.ways[seat]}
            ways += [dict.fromkeys(way) for way in source_ways.values()]
    draft.own_ways.append(tuple(ways[0]))
    if draft.backwards:
        ways = [{(end, start): None for start, end in way} for way in ways]
    return tuple(dict.fromkeys(tuple(way) for way in ways if way))
