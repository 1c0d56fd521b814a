"""Routes: those that grids and the table bring, and those that the board declares and changes."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise, product

from .. import ir, limits
from ..diagnostics import Span
from ..syntax.tree import Syntax
from .amounts import integer
from .box import Box
from .faults import Fault, Refusal, refuse
from .names import key
from .spots import Spots, cell
from .trees import part, parts

Link = tuple[int, int]

_STEPS = {
    "grid": {
        "north": (-1, 0), "northeast": (-1, 1), "east": (0, 1), "southeast": (1, 1),
        "south": (1, 0), "southwest": (1, -1), "west": (0, -1), "northwest": (-1, -1),
    },
    "hex": {
        "northeast": (-1, 1), "east": (0, 1), "southeast": (1, 0),
        "southwest": (1, -1), "west": (0, -1), "northwest": (-1, 0),
    },
}  # fmt: skip
_SQUARE = {
    "orthogonally": ("north", "east", "south", "west"),
    "diagonally": ("northeast", "southeast", "southwest", "northwest"),
}
_AXES = ("east", "southeast", "south", "southwest")
_TABLE = {"clockwise": 1, "anticlockwise": -1}


@dataclass
class _Edit:
    """A `route`, `link` or `unlink` line, for one seat or (None) for all."""

    line: Syntax | None
    seat: int | None = None
    links: list[Link] = field(default_factory=list)
    borrowed: list[_Draft] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return self.line.kind if self.line else "route"


@dataclass
class _Draft:
    name: str
    at: Span
    built_in: bool
    edits: list[_Edit] = field(default_factory=list)
    ways: tuple[tuple[ir.Way, ...], ...] = ()
    own: list[ir.Way] = field(default_factory=list)
    backwards: bool = False


def lay_routes(lines: list[Syntax], spots: Spots, box: Box) -> None:
    drafts = _compass(box)
    in_order = list(drafts.values())
    reader = _Reader(drafts, spots, box)
    edits = sorted(
        (line for line in lines if line.kind in ("route", "link", "unlink")), key=lambda x: x.kind != "route"
    )
    for line in edits:
        with box.recovering(part(line)):
            if new := reader.read(line):
                in_order.append(new)
    for draft in in_order:
        _finish(draft, box)
    for name, draft in drafts.items():
        box.routes[name] = ir.Route(at=draft.at, name=draft.name, ways=draft.ways, built_in=draft.built_in)
    axes = (way for draft in in_order if not draft.built_in or draft.name in _AXES for way in draft.own if way)
    box.axes = list(dict.fromkeys(axes))


def seat_routes(at: Span, box: Box) -> None:
    for name, step in _TABLE.items():
        way = tuple((seat, (seat + step) % box.players) for seat in range(box.players))
        route = ir.Route(at=at, name=name, ways=((way,),) * box.players, built_in=True, joins="player")
        box.routes.setdefault(name, route)


def _compass(box: Box) -> dict[str, _Draft]:
    grids = [area for area in box.areas.values() if area.columns]
    drafts: dict[str, _Draft] = {}
    for area in grids:
        here = [(index, box.spaces[index]) for index in area.cells if index is not None]
        for name, (down, right) in _STEPS[area.shape].items():
            ends = ((index, cell(area, (space.row + down, space.column + right))) for index, space in here)
            draft = drafts.setdefault(name, _Draft(name, area.at, True, [_Edit(None)]))
            draft.edits[0].links += [(start, end) for start, end in ends if end is not None]
    groups = {"around": tuple(drafts)} if grids else {}
    for name, members in ((_SQUARE if "north" in drafts else {}) | groups).items():
        drafts[name] = _Draft(name, grids[0].at, True, [_Edit(None, borrowed=[drafts[each] for each in members])])
    return drafts


class _Reader:
    def __init__(self, drafts: dict[str, _Draft], spots: Spots, box: Box) -> None:
        self.drafts, self.spots, self.box = drafts, spots, box
        self.declared: dict[tuple[str, int | None], Syntax] = {}
        self.room = limits.LINKS

    def read(self, line: Syntax) -> _Draft | None:
        """Adds a line to its route, and returns the route if it is new."""
        name, box = part(line), self.box
        edit = _Edit(line, self._seat(line.parts[1]))
        for way in parts(part(line, 2)):
            only = part(way)
            if way.kind == "reversal" and line.kind == "unlink":
                raise refuse(way.at, Fault.ROUTE_STRETCH, name=only.text)
            if way.kind == "reversal":
                lender = self._route(only, "earlier route")
                edit.borrowed.append(
                    _Draft(lender.name, lender.at, True, [_Edit(None, borrowed=[lender])], backwards=True)
                )
            elif len(way.parts) == 1 and only.kind == "NAME" and key(only) not in box.areas and line.kind != "unlink":
                edit.borrowed.append(self._route(only, "path or earlier route"))
            else:
                self._way(way, edit.links)
        if line.kind != "route":
            self._route(name, "route").edits.append(edit)
            return None
        earlier = self.declared.setdefault((key(name), edit.seat), line)
        if earlier is not line and edit.seat != box.players:
            raise refuse(name.at, Fault.TWICE, what=f"`{name.text}`", line=earlier.at.line)
        draft = self.drafts.get(key(name))
        if draft and not draft.built_in:
            draft.edits.append(edit)
            return None
        self.drafts[key(name)] = _Draft(name.text, line.at, False, [edit])
        return self.drafts[key(name)]

    def _route(self, name: Syntax, what: str) -> _Draft:
        if key(name) in self.drafts:
            return self.drafts[key(name)]
        if key(name) in _TABLE:
            raise refuse(name.at, Fault.SEAT_ROUTE, name=name.text)
        raise self.box.unknown(name, what, [*self.drafts, *self.box.areas], "declare it on the board")

    def _seat(self, name: Syntax | None) -> int | None:
        """The seat that a line is for. Any seat that is not playing counts as one past the last."""
        box = self.box
        if name is None:
            return None
        if name.kind == "NUMBER" and 1 <= integer(name) <= box.player_counts[-1]:
            return min(integer(name) - 1, box.players)
        word = box.word_ids.get(key(name))
        if word is None or word not in box.colours:
            advice = f"use a seat's colour, or its number from 1 to {box.player_counts[-1]}"
            raise box.unknown(name, "seat", box.spelt(box.colours), advice)
        return box.seats.index(word) if word in box.seats else box.players

    def _way(self, way: Syntax, links: list[Link]) -> tuple[list[int], list[int]]:
        """Adds a way's links, and returns the spaces where it starts and where it ends."""
        stretches = [self._stretch(each, links) for each in parts(way)]
        for (_, ends), (starts, _) in pairwise(stretches):
            self._use(len(ends) * len(starts), way)
            links += product(ends, starts)
        return stretches[0][0], stretches[-1][1]

    def _stretch(self, node: Syntax, links: list[Link]) -> tuple[list[int], list[int]]:
        if node.kind == "fork":
            branches = [self._way(way, links) for way in parts(node)]
            return [x for starts, _ in branches for x in starts], [x for _, ends in branches for x in ends]
        area = self.box.areas.get(key(node))
        if not area and key(node) in self.drafts:
            raise refuse(node.at, Fault.ROUTE_STRETCH, name=node.text)
        if area and area.columns:
            raise refuse(node.at, Fault.GRID_STRETCH)
        spaces = self.spots.spaces(node)
        self._use(len(spaces), node)
        if area and area.shape == "spaces":
            return spaces, spaces
        links += pairwise(spaces)
        return spaces[:1], spaces[-1:]

    def _use(self, count: int, node: Syntax) -> None:
        if self.room < 0:
            raise Refusal
        self.room -= count
        if self.room < 0:
            raise refuse(node.at, Fault.TOO_MANY, limit=limits.LINKS, what="links")


def _finish(draft: _Draft, box: Box) -> None:
    """Works out each seat's ways, after those of the routes that this one borrows."""
    waiting, started = [draft], set()
    while waiting:
        top = waiting[-1]
        started.add(id(top))
        lenders = (each for edit in top.edits for each in edit.borrowed)
        if lender := next((each for each in lenders if not each.ways), None):
            if id(lender) not in started:
                waiting.append(lender)
                continue
            box.report(refuse(lender.at, Fault.CIRCULAR, name=lender.name))
        elif not top.ways:
            with box.recovering():
                top.ways = _seats_ways(top, box)
        top.ways = top.ways or ((),) * box.players
        waiting.pop()


def _seats_ways(draft: _Draft, box: Box) -> tuple[tuple[ir.Way, ...], ...]:
    lenders = [each for edit in draft.edits for each in edit.borrowed]
    same = all(edit.seat is None for edit in draft.edits) and all(x.ways[0] is x.ways[-1] for x in lenders)
    missing: dict[tuple[int, Link], tuple[Span, bool]] = {}
    seats = [_ways(draft, seat, missing) for seat in range(1 if same else box.players)]
    for (_, (start, end)), (at, absent) in missing.items():
        if absent:
            raise refuse(at, Fault.NO_LINK, name=draft.name, start=box.spaces[start].name, end=box.spaces[end].name)
    return tuple(seats * box.players if same else seats)


def _ways(draft: _Draft, seat: int, missing: dict[tuple[int, Link], tuple[Span, bool]]) -> tuple[ir.Way, ...]:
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
            lent = {id(way): way for each in edit.borrowed for way in each.ways[seat]}
            ways += [dict.fromkeys(way) for way in lent.values()]
    draft.own.append(tuple(ways[0]))
    if draft.backwards:
        ways = [{(end, start): None for start, end in way} for way in ways]
    return tuple(dict.fromkeys(tuple(way) for way in ways if way))
