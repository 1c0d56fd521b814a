"""Greedy label placement for the names of paths and the row and column numbers of grids."""

import math
from collections.abc import Iterator, Mapping, Sequence

from rulesrun.dsl import ir

from ...runtime.coordinates import lettered_spaces
from ..layout.board_layout import PlacedSpace
from ..layout.links import spaces_of
from ..layout.placement import Point
from ..output.canvas import Text
from ..output.palette import MUTED_INK
from ..output.text_metrics import text_width, truncate
from .link_routing import LinkRouter
from .styles import Stylesheet

_FONT_SIZE = 11.5
MARGIN = 20  # Points around the board in which captions may stand.

Rectangle = tuple[float, float, float, float]  # Its centre, half its width and half its height, in units.


def is_captioned(styles: Stylesheet, area: ir.Area) -> bool:
    """Whether an area's spaces go by its name and their index, and not by numbers or labels of their own."""
    spaces = spaces_of(area)
    if area.shape in ("grid", "hex"):
        return sum(other.columns > 0 for other in styles.rules.board.areas) > 1 and bool(styles.label(area.name))
    is_named = area.shape == "spaces" and len({styles.of_space(space) for space in spaces}) == len(spaces) > 1
    is_numbered = all(styles.rules.board.spaces[space].number is not None for space in spaces)
    is_alone = len(styles.rules.board.areas) == 1
    return styles.hint("label", area.name) is not None or not (is_named or (is_numbered and is_alone))


def paint_captions(styles: Stylesheet, router: LinkRouter, labels: Mapping[int, str]) -> Iterator[Text]:
    """Each caption stands in the nearest gap, and is left out if there is none. `labels` are for single spaces."""
    layout, pitch = router.layout, router.pitch
    occupancy = _Occupancy(layout.width, layout.height, MARGIN / pitch)
    for spot in layout.spots:
        occupancy.reserve(
            (spot.x, spot.y, spot.radius * 0.95, spot.radius * (1.15 if spot.outline == "hexagon" else 1))
        )
    for link, polyline in router.polylines.items():
        for x, y in polyline:
            occupancy.reserve((x, y, *((0.05, 0.05) if link.is_jump else (0.2, 0.2))))

    for area in styles.rules.board.areas:
        for text, at in _grid_numbers(styles.rules, area, router):
            if occupancy.try_reserve((*at, text_width(text, 10.5) / 2 / pitch, 4 / pitch)):
                yield Text(text, at[0] * pitch, at[1] * pitch, 10.5, MUTED_INK)
    wanted = [(label, [space], [space]) for space, label in labels.items()]
    for area in styles.rules.board.areas:
        if (len(styles.rules.board.areas) > 1 or styles.hint("label", area.name)) and is_captioned(styles, area):
            wanted.append((styles.label(area.name), spaces_of(area), _anchors(area, layout.spots)))
    for label, spaces, anchors in wanted:
        text = truncate(label, _FONT_SIZE, 160, bold=True)
        half = (text_width(text, _FONT_SIZE, bold=True) / 2 / pitch + 0.03, _FONT_SIZE / 2 / pitch)
        places = _candidate_points(set(spaces), anchors, layout.spots, half) if text else ()
        if found := next((at for at in places if occupancy.try_reserve((*at, *half))), None):
            yield Text(text, found[0] * pitch, found[1] * pitch, _FONT_SIZE, MUTED_INK, bold=True)


def _grid_numbers(rules: ir.Rules, area: ir.Area, router: LinkRouter) -> Iterator[tuple[str, Point]]:
    cells = [(rules.board.spaces[n], router.layout.spots[n]) for n in spaces_of(area) if rules.board.spaces[n].row]
    if not cells:
        return
    is_hex = area.shape == "hex"
    out = 0.5 + 10 / router.pitch + 0.06 * any(link.second is None for link in rules.board.links)
    left, top = min(spot.x for _, spot in cells), min(spot.y for _, spot in cells)
    names = [*lettered_spaces(rules, area).values()] or [(str(cell.column), str(cell.row)) for cell, _ in cells]
    named = [(name, spot) for name, (_, spot) in zip(names, cells, strict=True)][::-1]
    for row, spot in {row: spot for (_, row), spot in named}.items():
        yield row, ((spot.x if is_hex else left) - out, spot.y)
    for column, spot in {column: spot for (column, _), spot in named}.items():
        yield column, (spot.x - 0.25, spot.y - out - 0.08) if is_hex else (spot.x, top - out)


def _anchors(area: ir.Area, spots: Sequence[PlacedSpace]) -> list[int]:
    """The spaces that an area's caption may stand by, the best first."""
    spaces = spaces_of(area)
    if area.columns:
        return [spaces[min(area.columns, len(spaces)) // 2], spaces[-1 - min(area.columns, len(spaces)) // 2]]
    middle = spaces[len(spaces) // 2 if len(spaces) < 16 else 1]
    return sorted(spaces, key=lambda n: (spots[n].y if area.shape == "spaces" else 0, abs(n - middle)))[:12]


def _candidate_points(own: set[int], anchors: list[int], spots: Sequence[PlacedSpace], half: Point) -> Iterator[Point]:
    """Places for a caption, the best first: near its anchors, and nearer to its own spaces than to any other."""
    places: list[tuple[float, int, Point]] = []
    for rank, spot in enumerate(spots[anchor] for anchor in anchors):
        others = [
            other for n, other in enumerate(spots) if n not in own and abs(other.x - spot.x) + abs(other.y - spot.y) < 4
        ]
        for gap in (0.05, 0.2, 0.4):
            for dx, dy in ((0, -1), (0, 1), (1, 0), (-1, 0), (0.8, -0.8), (-0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)):
                at = (spot.x + dx * (spot.radius + half[0] + gap), spot.y + dy * (spot.radius + half[1] + gap))
                rival = min((math.dist(at, (other.x, other.y)) for other in others), default=9)
                places.append(
                    (rank * 0.1 + gap + 3 * max(0, math.dist(at, (spot.x, spot.y)) + 0.35 - rival), len(places), at)
                )
    return (at for _, _, at in sorted(places))


class _Occupancy:
    """A spatial hash of the rectangles that are already covered."""

    def __init__(self, width: float, height: float, margin: float) -> None:
        self._size, self._margin = (width, height), margin
        self._cells: dict[tuple[int, int], list[Rectangle]] = {}

    def reserve(self, box: Rectangle) -> None:
        for cell in _covered_cells(box):
            self._cells.setdefault(cell, []).append(box)

    def try_reserve(self, box: Rectangle) -> bool:
        """Reserve a rectangle if it is free and within the margin, and return whether it was."""
        x, y, across, down = box
        if min(x - across, y - down, self._size[0] - x - across, self._size[1] - y - down) < -self._margin:
            return False
        others = (other for cell in _covered_cells(box) for other in self._cells.get(cell, ()))
        if any(abs(x - ox) < across + wide and abs(y - oy) < down + tall for ox, oy, wide, tall in others):
            return False
        self.reserve(box)
        return True


def _covered_cells(box: Rectangle) -> Iterator[tuple[int, int]]:
    x, y, across, down = box
    for column in range(math.floor(x - across), math.floor(x + across) + 1):
        yield from ((column, row) for row in range(math.floor(y - down), math.floor(y + down) + 1))
