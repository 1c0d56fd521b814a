"""The board in words: its paths and grids with their marks, and the routes that join them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from rulesrun.dsl import ir

from ..leaps import leap_offsets
from .document import Passage
from .grammar import counted, join, number_runs, sentence, shortened, with_article
from .tables import space_rows
from .vocabulary import COMPASS, Vocabulary

_MOST_LISTED = 40
_MOST_LOCATED = 2  # Of more alike spaces than this on a grid, only the count is given.
_MOST_LOCATED_IN_ORDER = 9  # The same for numbered spaces, which a player has to find one by one.

Links = set[tuple[int, int]]


def describe_board(vocabulary: Vocabulary) -> Iterator[tuple[str, Passage]]:
    """A passage for each path, grid and route, with what to call it."""
    for area in vocabulary.rules.board.areas:
        if any(cell is not None and vocabulary.rules.board.spaces[cell].word is not None for cell in area.cells):
            yield vocabulary.area(area.name), space_rows(area, vocabulary)
            continue
        text = _grid(area, vocabulary) if area.shape in ("grid", "hex") else _path(area, vocabulary)
        yield vocabulary.area(area.name), Passage(text)
    for route in vocabulary.rules.routes:
        if not route.built_in and not (route.name == ir.MAP_ROUTE and vocabulary.rules.board.links):
            yield vocabulary.route(route.name), _route(route, vocabulary)
    if links := _listed_links(vocabulary):
        yield "the links", Passage(sentence(f"the map has {'; '.join(shortened(links, 4 * _MOST_LISTED))}"))


def _listed_links(vocabulary: Vocabulary) -> list[str]:
    """The links that have marks or a number, or that no other route has."""
    rules = vocabulary.rules
    own = {link for route in rules.routes if route.name == ir.MAP_ROUTE for link in links_of(route.ways[0])}
    return [
        ("the " + name if link.side else with_article(name)) + f", numbered {link.number}" * (link.number is not None)
        for link, name in zip(rules.board.links, vocabulary.link_names, strict=True)
        if link.marks or link.number is not None or link.ends in own
    ]


def marks_of(space: ir.Space, vocabulary: Vocabulary) -> str:
    return " ".join(map(vocabulary.word, space.marks))


def _path(area: ir.Area, vocabulary: Vocabulary) -> str:
    spaces = [vocabulary.rules.board.spaces[cell] for cell in area.cells if cell is not None]
    shape = f"a path of {counted(len(spaces), 'space')}" if area.shape == "path" else counted(len(spaces), "space")
    text, numbers = (
        f"{vocabulary.area(area.name)}: {shape}",
        [each.number for each in spaces if each.number is not None],
    )
    if len(numbers) == len(spaces):
        text += f", numbered {join(shortened(number_runs(numbers), _MOST_LISTED))}"
        marked: dict[str, list[int]] = defaultdict(list)
        for space, number in zip(spaces, numbers, strict=True):
            marked[marks_of(space, vocabulary)].append(number)
        parts = [
            f"{marks} on {join(shortened(number_runs(where), _MOST_LISTED))}"
            for marks, where in marked.items()
            if marks
        ]
        return sentence(f"{text}, with {'; '.join(shortened(parts, _MOST_LISTED))}" if parts else text)
    names = [f"{marks_of(each, vocabulary)} {'' if each.number is None else each.number}".strip() for each in spaces]
    if not any(names):
        return sentence(text)
    runs = [(name or "plain", len(list(alike))) for name, alike in groupby(names)]
    listed = ", ".join(shortened([name if count == 1 else f"{count} {name}" for name, count in runs], 3 * _MOST_LISTED))
    return sentence(f"{text} ({listed})")


def _grid(area: ir.Area, vocabulary: Vocabulary) -> str:
    spaces = [vocabulary.rules.board.spaces[cell] for cell in area.cells if cell is not None]
    size = f"{counted(len(area.cells) // area.columns, 'row')} by {counted(area.columns, 'column')}"
    text = f"{vocabulary.area(area.name)}: a grid of {'hexagons, ' * (area.shape == 'hex')}{size}"
    text += ", with some gaps" * (len(spaces) < len(area.cells)) + " (counted from the top left)"
    if vocabulary.rules.drawing.has_pattern(area.name, "lettered"):
        text += ", whose spaces are named from a1 at the bottom left"
    groups: dict[tuple[str, bool], list[ir.Space]] = defaultdict(list)
    for space in spaces:
        groups[marks_of(space, vocabulary), space.number is not None].append(space)
    parts = []
    for (marks, is_numbered), alike in sorted(groups.items(), key=lambda each: -len(each[1])):
        noun = f"{marks or 'plain'} space"
        part = with_article(noun) if len(alike) == 1 else counted(len(alike), noun)
        if is_numbered:
            part += f" numbered {join(shortened(number_runs(sorted({x.number or 0 for x in alike})), _MOST_LISTED))}"
        places = [f"row {each.row}, column {each.column}" for each in sorted(alike, key=lambda x: x.number or 0)]
        if len(alike) <= _MOST_LOCATED:
            part += f" in {join(places)}"
        elif is_numbered and len(alike) <= _MOST_LOCATED_IN_ORDER:
            part += f" (in order: {'; '.join(places)})"
        parts.append(part)
    is_plain = list(groups) == [("", False)]
    return sentence(text) + ("" if is_plain else f" It has {'; '.join(shortened(parts, _MOST_LISTED))}.")


def links_of(ways: Iterable[ir.Way]) -> Links:
    return {link for way in ways for link in way}


def _route(route: ir.Route, vocabulary: Vocabulary) -> Passage:
    name, by_seat = vocabulary.route(route.name), [links_of(ways) for ways in route.ways]
    if all(links == by_seat[0] for links in by_seat):
        return Passage(sentence(f"{name} leads {_course(by_seat[0], vocabulary)}"))
    seats = (
        Passage(sentence(f"for {vocabulary.player(seat)}, it leads {_course(links, vocabulary)}"))
        for seat, links in enumerate(by_seat)
    )
    return Passage(sentence(f"{name} depends on the player", ":"), tuple(seats))


def _course(links: Links, vocabulary: Vocabulary) -> str:
    """Whole directions and whole paths by their names, and then each link that is left."""
    rules, parts = vocabulary.rules, []
    compass = {each.name: links_of(each.ways[0]) for each in rules.routes if each.built_in and each.name in COMPASS}
    if directions := [name for name, each in compass.items() if each and each <= links]:
        parts.append(join((COMPASS[name] for name in directions), "or"))
        links = links.difference(*(compass[name] for name in directions))
    if leaps := [set(way) for way in rules.board.leaps if way and set(way) <= links and _leap(way, rules)]:
        parts.append(
            f"in one leap, over whatever lies between, {join(dict.fromkeys(_leap(way, rules) for way in leaps), 'or')}"
        )
        links = links.difference(*leaps)
    if offsets := leap_offsets(rules, links):
        return "; ".join([*parts, _leaps(offsets)])
    if tour := _tour(links, vocabulary):
        return "; ".join([*parts, tour])
    along = {area.name: set(pairwise(area.cells)) for area in rules.board.areas if area.shape == "path"}
    if paths := [name for name, each in along.items() if each and each <= links]:
        parts.append(f"along {join(shortened(list(map(vocabulary.area, paths)), _MOST_LISTED))}")
        links = links.difference(*(along[name] for name in paths))
    backwards = {name: {(end, start) for start, end in each} for name, each in along.items()}
    if paths := [name for name, each in backwards.items() if len(each) > 1 and each <= links]:
        parts.append(f"backwards along {join(shortened(list(map(vocabulary.area, paths)), _MOST_LISTED))}")
        links = links.difference(*(backwards[name] for name in paths))
    return "; ".join([*parts, *describe_links(links, vocabulary)]) or "nowhere"


def _leap(links: Iterable[tuple[int, int]], rules: ir.Rules) -> str:
    """`2 up and 1 right`; empty unless all the links go alike on a grid."""
    ends = [(rules.board.spaces[start], rules.board.spaces[end]) for start, end in links]
    offsets = {(end.row - start.row, end.column - start.column) for start, end in ends}
    if len(offsets) != 1:
        return ""
    ((down, right),) = offsets
    parts = ((down, "down" if down > 0 else "up"), (right, "right" if right > 0 else "left"))
    return " and ".join(f"{abs(count)} {way}" for count, way in parts if count)


def _leaps(offsets: set[tuple[int, int]]) -> str:
    def leap(down: int, right: int) -> str:
        steps = ((down, "down" if down > 0 else "up"), (right, "right" if right > 0 else "left"))
        return " and ".join(f"{abs(count)} {way}" for count, way in steps if count)

    far, near = max(max(map(abs, each)) for each in offsets), min(min(map(abs, each)) for each in offsets)
    every_way = {(a * x, b * y) for x, y in ((far, near), (near, far)) for a in (1, -1) for b in (1, -1)}
    if near and offsets == every_way:
        return f"{far} spaces along a row or column and {near} across, over anything between"
    return f"{join((leap(*each) for each in sorted(offsets)), 'or')}, over anything between"


def _tour(links: Links, vocabulary: Vocabulary) -> str:
    """`along the lane, then the garden or the woods, then the glade`, if whole paths follow each other so simply."""
    areas = [x for x in vocabulary.rules.board.areas if x.shape == "path" or len(x.cells) == 1]
    ends = {space for link in links for space in link}
    areas = [x for x in areas if set(pairwise(x.cells)) <= links and ends & set(x.cells)]
    joins = links.difference(*(pairwise(each.cells) for each in areas))
    after = {x.name: [y for y in areas if (x.cells[-1], y.cells[0]) in joins] for x in areas}
    if not joins or sum(map(len, after.values())) != len(joins):
        return ""
    entered = {each.name for following in after.values() for each in following}
    first = stage = [each for each in areas if each.name not in entered] or areas[:1]
    stages: list[list[ir.Area]] = []
    while stage and stage not in stages:
        stages.append(stage)
        if any(after[each.name] != after[stage[0].name] for each in stage):
            return ""
        stage = after[stage[0].name]
    if sum(map(len, stages)) != len(areas) or stage not in ([], first):
        return ""
    names = ("either " * (len(each) > 1) + join((vocabulary.area(x.name) for x in each), "or") for each in stages)
    return f"along {', then '.join(names)}" + ", and round again" * bool(stage)


def describe_links(links: Links, vocabulary: Vocabulary) -> list[str]:
    """`from space 1 to space 38`, and so on. Links that leave one space are a fork."""

    def end(space: int, place: int, word: str) -> str:
        area, position = vocabulary.area_of[space]
        is_end = area.shape == "path" and len(area.cells) > 1 and position == place % len(area.cells)
        is_numbered = vocabulary.space(space).count(" ") == 1
        return f"the {word} of {vocabulary.area(area.name)}" if is_end and not is_numbered else vocabulary.space(space)

    parts = [
        f"from {end(start, -1, 'end')} to {join((end(goal, 0, 'start') for _, goal in fork), 'or')}"
        for start, fork in groupby(sorted(links), lambda link: link[0])
    ]
    return shortened(parts, _MOST_LISTED)
