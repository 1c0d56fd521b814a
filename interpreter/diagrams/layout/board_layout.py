"""Board layout: computes a position and a radius for each space. It needs no Graphviz, so the terminal uses it too.

The board is divided into components: hinted spaces, each grid, each connected track, and unlinked spaces. Each is laid
out by the first method that fits (concentric rings, a ring, serpentine rows, stress majorisation), and the components
are then shelf-packed. The result is deterministic and no two spaces overlap.

Lengths are in units of one space: no two centres are closer than about 1. x runs right and y runs down from 0.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from rulesrun.dsl import ir

from .concentric_rings import lay_out_concentric
from .links import DisjointSets, Link, Pair, classify_links, find_rings, spaces_of
from .placement import Placement, Point
from .track import PAGE_ASPECT_RATIO, SPACING, lay_out_track
from .track_coordinates import successor_lists

SpaceShape = Literal["circle", "square", "hexagon"]

_COMPONENT_GAP = 0.7
_DEFAULT_RADIUS = 0.43
_MAX_RADIUS = 1.0
_MAP_SPREAD = 1.5  # The links of a map need room for their marks, numbers and owners.


@dataclass(frozen=True)
class PlacedSpace:
    """The centre of a space, and the radius of the largest circle inside it."""

    x: float
    y: float
    radius: float
    outline: SpaceShape


@dataclass(frozen=True)
class BoardLayout:
    """`spots` is in the order of the board's spaces. `bends` holds the points that a curved link passes through."""

    spots: tuple[PlacedSpace, ...]
    links: tuple[Link, ...]
    bends: Mapping[Pair, tuple[Point, ...]]
    width: float
    height: float


def lay_out_board(rules: ir.Rules) -> BoardLayout:
    """The same rules always give the same layout."""
    links = classify_links(rules)
    parts = list(_components(rules, links))
    outlines = _space_shapes(rules)
    radii = dict(_radii(rules, parts, links, outlines))
    spots: dict[int, PlacedSpace] = {}
    bends: dict[Pair, tuple[Point, ...]] = {}
    corners, width, height = _pack_shelves([_bounding_box(part, radii) for part in parts])
    for part, (dx, dy) in zip(parts, corners, strict=True):
        spots |= {
            n: PlacedSpace(round(x + dx, 4), round(y + dy, 4), radii[n], outlines[n])
            for n, (x, y) in part.points.items()
        }
        bends |= {pair: tuple((x + dx, y + dy) for x, y in bend) for pair, bend in part.bends.items()}
    return BoardLayout(tuple(spots[space] for space in range(len(spots))), links, bends, width, height)


def _track_pairs(rules: ir.Rules, links: tuple[Link, ...]) -> list[Pair]:
    """The track's links outside the grids, with one direction kept for each pair of spaces."""
    pairs = {(link.start, link.end) for link in links if not link.is_jump}
    closing = {(area.cells[-1], area.cells[0]) for area in rules.board.areas if len(area.cells) > 2}
    kept = (p for p in pairs if p[::-1] not in pairs or p in closing or (p[0] < p[1] and p[::-1] not in closing))
    return sorted(pair for pair in kept if not any(rules.board.spaces[space].row for space in pair))


def _components(rules: ir.Rules, links: tuple[Link, ...]) -> Iterator[Placement]:
    """Lay out each component of the board: the hinted spaces, each grid, each track, and unlinked spaces."""
    track, jumps = _track_pairs(rules, links), [(link.start, link.end) for link in links if link.is_jump]
    grids = [_grid_points(rules, area) for area in rules.board.areas if area.shape in ("grid", "hex")]
    hinted = _lay_out_hinted(rules, grids, track)
    yield from (
        part
        for part in (hinted, *(Placement(grid) for grid in grids if not grid.keys() & hinted.points))
        if part.points
    )

    components = DisjointSets(len(rules.board.spaces), track)
    groups: dict[int, list[int]] = {}
    for index, space in enumerate(rules.board.spaces):
        if not space.row and index not in hinted.points:
            groups.setdefault(components.find(index), []).append(index)
    joins: dict[int, list[Pair]] = {}
    for pair in track:
        joins.setdefault(components.find(pair[0]), []).append(pair)
    for component, spaces in groups.items():
        if component in joins:
            yield _lay_out_linked(rules, spaces, joins[component], jumps)
    alone = {spaces[0] for component, spaces in groups.items() if component not in joins}
    for area in rules.board.areas:
        if loose := [space for space in spaces_of(area) if space in alone]:
            across = rules.drawing.width or (len(loose) if len(loose) <= 6 else math.ceil(math.sqrt(len(loose))))
            step = 1.5 if len(loose) <= 6 else SPACING
            yield Placement({space: (n % across * step, n // across * step) for n, space in enumerate(loose)})


def _lay_out_linked(rules: ir.Rules, spaces: list[int], pairs: list[Pair], jumps: list[Pair]) -> Placement:
    rings = find_rings(rules, set(pairs))
    if square := _lay_out_square(rules, spaces, pairs):
        return square
    if sum(map(len, rings)) == len(spaces) and (nested := lay_out_concentric(rings, pairs)):
        return nested
    in_order = sum(abs(a - b) == 1 for a, b in pairs)
    is_web = (len(pairs) > len(spaces) and 2 * in_order <= len(pairs) + 1) or len(pairs) > 1.35 * len(spaces)
    joined = {link for route in rules.routes if route.name == ir.MAP_ROUTE for link in route.ways[0][0]}
    is_map = bool(rules.board.links) and 2 * len(joined.intersection(pairs)) > len(pairs)
    if not (is_web or is_map) and (placement := lay_out_track(spaces, pairs, jumps, rules.drawing.width)):
        return placement
    from .stress_majorisation import lay_out_graph  # Imported here: numpy is slow to load, and few boards need it.

    placement = lay_out_graph(spaces, pairs)
    if not is_map:
        return placement
    return Placement({space: (x * _MAP_SPREAD, y * _MAP_SPREAD) for space, (x, y) in placement.points.items()})


def _lay_out_square(rules: ir.Rules, spaces: list[int], pairs: list[Pair]) -> Placement | None:
    """A plain ring of named spaces goes clockwise round a square from its bottom right, which leaves room for names."""
    side, extra = divmod(len(spaces), 4)
    is_ring = set(pairs) == set(zip(spaces, [*spaces[1:], spaces[0]], strict=True))
    if extra or side < 3 or not is_ring or all(rules.board.spaces[space].word is None for space in spaces):
        return None
    edges = [[(side - n, side), (0, side - n), (n, 0), (side, n)] for n in range(side)]
    return Placement({space: edges[index % side][index // side] for index, space in enumerate(spaces)})


def _grid_points(rules: ir.Rules, area: ir.Area) -> dict[int, Point]:
    cells = {index: rules.board.spaces[index] for index in spaces_of(area)}
    slant, rise = (0.5, math.sqrt(3) / 2) if area.shape == "hex" else (0, 1)
    return {index: (cell.column + slant * (cell.row - 1), 1 + rise * (cell.row - 1)) for index, cell in cells.items()}


def _lay_out_hinted(rules: ir.Rules, grids: list[dict[int, Point]], track: list[Pair]) -> Placement:
    """Place the spaces that have position hints, then the grids and the track attached to them."""
    wanted = {each.space: (each.column, each.row) for each in rules.drawing.positions}
    if not wanted:
        return Placement()
    for grid in grids:
        if (anchor := next((cell for cell in grid if cell in wanted), None)) is not None:
            dx, dy = wanted[anchor][0] - grid[anchor][0], wanted[anchor][1] - grid[anchor][1]
            wanted = {cell: (x + dx, y + dy) for cell, (x, y) in grid.items()} | wanted
        elif grid is grids[0] and not set(grid.values()) & set(wanted.values()):
            wanted = grid | wanted
    # Scale the hints up if they put consecutive spaces less than one unit apart.
    steps = [math.dist(wanted[n], wanted[n + 1]) for n in wanted if n + 1 in wanted]
    stretch = 1 / max(0.2, min([1.0, *steps]))
    placement = Placement({space: (x * stretch, y * stretch) for space, (x, y) in wanted.items()})

    neighbours = successor_lists(range(len(rules.board.spaces)), [*track, *((b, a) for a, b in track)])
    waiting = list(placement.points)
    for space in waiting:
        x, y = placement.points[space]
        behind = next((placement.points[other] for other in neighbours[space] if other in placement.points), (x - 1, y))
        length = math.dist(behind, (x, y))
        for other in neighbours[space]:
            if other not in placement.points:
                step = 1.3 if len(neighbours[other]) == 1 else 1
                placement.put(
                    other, (x + step * round((x - behind[0]) / length), y + step * round((y - behind[1]) / length))
                )
                waiting.append(other)
    return placement


def _space_shapes(rules: ir.Rules) -> dict[int, SpaceShape]:
    usual: dict[str, SpaceShape] = {"grid": "square", "hex": "hexagon"}
    outlines = {space: usual.get(area.shape, "circle") for area in rules.board.areas for space in spaces_of(area)}
    outlines |= {index: "square" for index, space in enumerate(rules.board.spaces) if space.word is not None}
    for hint in rules.drawing.hints:
        if hint.aspect == "shape" and isinstance(hint.target, int):
            outlines[hint.target] = "circle" if hint.value == "circle" else "square"
    return outlines


def _radii(
    rules: ir.Rules, parts: list[Placement], links: tuple[Link, ...], outlines: dict[int, SpaceShape]
) -> Iterator[tuple[int, float]]:
    """The radius of each space. Pieces gather at the ends of a track and on unlinked spaces, so those are enlarged."""
    ends = Counter(space for link in links if not link.is_jump for space in {link.start, link.end})
    alone = {area.cells[0] for area in rules.board.areas if len(area.cells) == 1} if rules.drawing.positions else ()
    for part, space, point in ((placement, *each) for placement in parts for each in placement.points.items()):
        if rules.board.spaces[space].row:
            yield space, 0.45 if outlines[space] == "circle" else 0.5
        elif rules.board.spaces[space].word is not None and outlines[space] == "square":
            # Squares that stand corner to corner need more room than those side by side.
            gaps = (
                max(abs(a - b) for a, b in zip(point, part.points[n], strict=True))
                for n, _ in part.near(point, 1.5)
                if n != space
            )
            yield space, min(0.47, round(0.47 * min(gaps, default=1), 3))
        elif outlines[space] == "circle" and (ends[space] < 2 or space in alone):
            room = min((gap for other, gap in part.near(point, 2.2) if other != space), default=2.2)
            yield space, min(_MAX_RADIUS, round(room / 2 - 0.04, 3)) if room > 1.2 else _DEFAULT_RADIUS
        else:
            yield space, _DEFAULT_RADIUS


def _bounding_box(part: Placement, radii: dict[int, float]) -> tuple[float, float, float, float]:
    discs = [(x, y, max(0.58, radii[space] + 0.06)) for space, (x, y) in part.points.items()]
    discs += [(x, y, 0.2) for bend in part.bends.values() for x, y in bend]
    left, top = min(x - r for x, _, r in discs), min(y - r for _, y, r in discs)
    return left, top, max(x + r for x, _, r in discs) - left, max(y + r for _, y, r in discs) - top


def _pack_shelves(boxes: list[tuple[float, float, float, float]]) -> tuple[list[Point], float, float]:
    """Shelf packing into centred rows of about a page's aspect ratio: each box's offset, and the total size."""
    area = sum((width + _COMPONENT_GAP) * (height + _COMPONENT_GAP) for _, _, width, height in boxes)
    room = max([8.0, math.sqrt(area * PAGE_ASPECT_RATIO) * 1.15, *(box[2] for box in boxes)])
    shelves: list[list[tuple[float, float, float, float]]] = []
    for box in boxes:
        if not shelves or sum(each[2] + _COMPONENT_GAP for each in shelves[-1]) + box[2] > room:
            shelves.append([])
        shelves[-1].append(box)
    widths = [sum(box[2] + _COMPONENT_GAP for box in shelf) - _COMPONENT_GAP for shelf in shelves]
    whole, y = max(widths, default=0.0), 0.0
    shifts = []
    for shelf, used in zip(shelves, widths, strict=True):
        x, tallest = (whole - used) / 2, max(box[3] for box in shelf)
        for left, top, width, height in shelf:
            shifts.append((x - left, y + (tallest - height) / 2 - top))
            x += width + _COMPONENT_GAP
        y += tallest + _COMPONENT_GAP
    return shifts, whole, max(0.0, y - _COMPONENT_GAP)
