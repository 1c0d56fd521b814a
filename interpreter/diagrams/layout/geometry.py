"""Where each space of a board stands. It needs no Graphviz, so any table can use it.

Lengths are in units of one space: no two centres are closer than about 1. x runs right and y runs down from 0.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from rulesrun.dsl import ir

from .links import Islands, Link, Pair, links_of, rings_of, spaces_of
from .placement import Floor, Point
from .rings import nest
from .track import PAGE_SHAPE, STEP, wind
from .track_coordinates import onward_of

Outline = Literal["circle", "square", "hexagon"]

_BETWEEN_PARTS = 0.7
_RADIUS = 0.43
_LARGEST_RADIUS = 1.0


@dataclass(frozen=True)
class Spot:
    """The centre of a space, and the radius of the largest circle inside it."""

    x: float
    y: float
    radius: float
    outline: Outline


@dataclass(frozen=True)
class Layout:
    """`spots` is in the order of the board's spaces. A link with a bend runs through those points."""

    spots: tuple[Spot, ...]
    links: tuple[Link, ...]
    bends: Mapping[Pair, tuple[Point, ...]]
    width: float
    height: float


def lay_out(rules: ir.Rules) -> Layout:
    """The same rules always give the same layout."""
    links = links_of(rules)
    parts = list(_parts(rules, links))
    outlines = _outlines(rules)
    radii = dict(_radii(rules, parts, links, outlines))
    spots: dict[int, Spot] = {}
    bends: dict[Pair, tuple[Point, ...]] = {}
    corners, width, height = _shelve([_bounds(part, radii) for part in parts])
    for part, (dx, dy) in zip(parts, corners, strict=True):
        spots |= {
            n: Spot(round(x + dx, 4), round(y + dy, 4), radii[n], outlines[n]) for n, (x, y) in part.points.items()
        }
        bends |= {pair: tuple((x + dx, y + dy) for x, y in bend) for pair, bend in part.bends.items()}
    return Layout(tuple(spots[space] for space in range(len(spots))), links, bends, width, height)


def _track(rules: ir.Rules, links: tuple[Link, ...]) -> list[Pair]:
    """The track off the grids, with one link for each pair of spaces."""
    pairs = {(link.start, link.end) for link in links if not link.is_jump}
    closing = {(area.cells[-1], area.cells[0]) for area in rules.board.areas if len(area.cells) > 2}
    kept = (p for p in pairs if p[::-1] not in pairs or p in closing or (p[0] < p[1] and p[::-1] not in closing))
    return sorted(pair for pair in kept if not any(rules.board.spaces[space].row for space in pair))


def _parts(rules: ir.Rules, links: tuple[Link, ...]) -> Iterator[Floor]:
    """The parts of the board that keep their own shape: what is hinted, each grid, each track, loose spaces."""
    track, jumps = _track(rules, links), [(link.start, link.end) for link in links if link.is_jump]
    grids = [_grid(rules, area) for area in rules.board.areas if area.shape in ("grid", "hex")]
    hinted = _hinted(rules, grids, track)
    yield from (
        part for part in (hinted, *(Floor(grid) for grid in grids if not grid.keys() & hinted.points)) if part.points
    )

    islands = Islands(len(rules.board.spaces), track)
    groups: dict[int, list[int]] = {}
    for index, space in enumerate(rules.board.spaces):
        if not space.row and index not in hinted.points:
            groups.setdefault(islands.of(index), []).append(index)
    joins: dict[int, list[Pair]] = {}
    for pair in track:
        joins.setdefault(islands.of(pair[0]), []).append(pair)
    for island, spaces in groups.items():
        if island in joins:
            yield _linked(rules, spaces, joins[island], jumps)
    alone = {spaces[0] for island, spaces in groups.items() if island not in joins}
    for area in rules.board.areas:
        if loose := [space for space in spaces_of(area) if space in alone]:
            across = rules.drawing.width or (len(loose) if len(loose) <= 6 else math.ceil(math.sqrt(len(loose))))
            step = 1.5 if len(loose) <= 6 else STEP
            yield Floor({space: (n % across * step, n // across * step) for n, space in enumerate(loose)})


def _linked(rules: ir.Rules, spaces: list[int], pairs: list[Pair], jumps: list[Pair]) -> Floor:
    rings = rings_of(rules, set(pairs))
    if sum(map(len, rings)) == len(spaces) and (nested := nest(rings, pairs)):
        return nested
    in_order = sum(abs(a - b) == 1 for a, b in pairs)
    is_web = (len(pairs) > len(spaces) and 2 * in_order <= len(pairs) + 1) or len(pairs) > 1.35 * len(spaces)
    if not is_web and (floor := wind(spaces, pairs, jumps, rules.drawing.width)):
        return floor
    from .stress_majorisation import spread  # It loads numpy, which few boards need.

    return spread(spaces, pairs)


def _grid(rules: ir.Rules, area: ir.Area) -> dict[int, Point]:
    cells = {index: rules.board.spaces[index] for index in spaces_of(area)}
    slant, rise = (0.5, math.sqrt(3) / 2) if area.shape == "hex" else (0, 1)
    return {index: (cell.column + slant * (cell.row - 1), 1 + rise * (cell.row - 1)) for index, cell in cells.items()}


def _hinted(rules: ir.Rules, grids: list[dict[int, Point]], track: list[Pair]) -> Floor:
    """The spaces that have positions, with the grids and the track that hang on them."""
    wishes = {each.space: (each.column, each.row) for each in rules.drawing.positions}
    if not wishes:
        return Floor()
    for grid in grids:
        if (anchor := next((cell for cell in grid if cell in wishes), None)) is not None:
            dx, dy = wishes[anchor][0] - grid[anchor][0], wishes[anchor][1] - grid[anchor][1]
            wishes = {cell: (x + dx, y + dy) for cell, (x, y) in grid.items()} | wishes
        elif grid is grids[0] and not set(grid.values()) & set(wishes.values()):
            wishes = grid | wishes
    # Spaces spread along too short a line need more room than they were given.
    steps = [math.dist(wishes[n], wishes[n + 1]) for n in wishes if n + 1 in wishes]
    stretch = 1 / max(0.2, min([1.0, *steps]))
    floor = Floor({space: (x * stretch, y * stretch) for space, (x, y) in wishes.items()})

    beside = onward_of(range(len(rules.board.spaces)), [*track, *((b, a) for a, b in track)])
    waiting = list(floor.points)
    for space in waiting:
        x, y = floor.points[space]
        behind = next((floor.points[other] for other in beside[space] if other in floor.points), (x - 1, y))
        length = math.dist(behind, (x, y))
        for other in beside[space]:
            if other not in floor.points:
                step = 1.3 if len(beside[other]) == 1 else 1
                floor.put(
                    other, (x + step * round((x - behind[0]) / length), y + step * round((y - behind[1]) / length))
                )
                waiting.append(other)
    return floor


def _outlines(rules: ir.Rules) -> dict[int, Outline]:
    usual: dict[str, Outline] = {"grid": "square", "hex": "hexagon"}
    outlines = {space: usual.get(area.shape, "circle") for area in rules.board.areas for space in spaces_of(area)}
    for hint in rules.drawing.hints:
        if hint.aspect == "shape" and isinstance(hint.target, int):
            outlines[hint.target] = "square" if hint.value == "square" else "circle"
    return outlines


def _radii(
    rules: ir.Rules, parts: list[Floor], links: tuple[Link, ...], outlines: dict[int, Outline]
) -> Iterator[tuple[int, float]]:
    """Pieces crowd at the ends of a track and on loose spaces, so those grow where there is room."""
    ends = Counter(space for link in links if not link.is_jump for space in {link.start, link.end})
    alone = {area.cells[0] for area in rules.board.areas if len(area.cells) == 1} if rules.drawing.positions else ()
    for part, space, point in ((floor, *each) for floor in parts for each in floor.points.items()):
        if rules.board.spaces[space].row:
            yield space, 0.45 if outlines[space] == "circle" else 0.5
        elif outlines[space] == "circle" and (ends[space] < 2 or space in alone):
            room = min((gap for other, gap in part.near(point, 2.2) if other != space), default=2.2)
            yield space, min(_LARGEST_RADIUS, round(room / 2 - 0.04, 3)) if room > 1.2 else _RADIUS
        else:
            yield space, _RADIUS


def _bounds(part: Floor, radii: dict[int, float]) -> tuple[float, float, float, float]:
    discs = [(x, y, max(0.58, radii[space] + 0.06)) for space, (x, y) in part.points.items()]
    discs += [(x, y, 0.2) for bend in part.bends.values() for x, y in bend]
    left, top = min(x - r for x, _, r in discs), min(y - r for _, y, r in discs)
    return left, top, max(x + r for x, _, r in discs) - left, max(y + r for _, y, r in discs) - top


def _shelve(boxes: list[tuple[float, float, float, float]]) -> tuple[list[Point], float, float]:
    """Put boxes in centred rows that fill the shape of a page: how far to shift each, and the size of the whole."""
    area = sum((width + _BETWEEN_PARTS) * (height + _BETWEEN_PARTS) for _, _, width, height in boxes)
    room = max([8.0, math.sqrt(area * PAGE_SHAPE) * 1.15, *(box[2] for box in boxes)])
    shelves: list[list[tuple[float, float, float, float]]] = []
    for box in boxes:
        if not shelves or sum(each[2] + _BETWEEN_PARTS for each in shelves[-1]) + box[2] > room:
            shelves.append([])
        shelves[-1].append(box)
    widths = [sum(box[2] + _BETWEEN_PARTS for box in shelf) - _BETWEEN_PARTS for shelf in shelves]
    whole, y = max(widths, default=0.0), 0.0
    shifts = []
    for shelf, used in zip(shelves, widths, strict=True):
        x, tallest = (whole - used) / 2, max(box[3] for box in shelf)
        for left, top, width, height in shelf:
            shifts.append((x - left, y + (tallest - height) / 2 - top))
            x += width + _BETWEEN_PARTS
        y += tallest + _BETWEEN_PARTS
    return shifts, whole, max(0.0, y - _BETWEEN_PARTS)
