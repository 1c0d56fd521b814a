"""Writes the names of paths beside them and numbers the sides of grids, so that every space can be found by name."""

import math
from collections.abc import Iterator, Mapping, Sequence

from rulesrun.dsl import ir

from ..layout.geometry import Spot
from ..layout.links import spaces_of
from ..layout.placement import Point
from ..output.figure import Text
from ..output.palette import FAINT
from ..output.text import shortened, width_of
from .arrows import Arrows
from .styles import Looks

_SIZE = 11.5
MARGIN = 20  # Points around the board in which captions may stand.

Box = tuple[float, float, float, float]  # Its centre, half its width and half its height, in units.


def is_captioned(looks: Looks, area: ir.Area) -> bool:
    """Whether an area's spaces go by its name and their index, and not by numbers or labels of their own."""
    spaces = spaces_of(area)
    if area.shape in ("grid", "hex"):
        return sum(other.columns > 0 for other in looks.rules.board.areas) > 1 and bool(looks.label(area.name))
    is_named = area.shape == "spaces" and len({looks.of_space(space) for space in spaces}) == len(spaces) > 1
    is_numbered = all(looks.rules.board.spaces[space].number is not None for space in spaces)
    is_alone = len(looks.rules.board.areas) == 1
    return looks.hint("label", area.name) is not None or not (is_named or (is_numbered and is_alone))


def captions(looks: Looks, arrows: Arrows, labels: Mapping[int, str]) -> Iterator[Text]:
    """Each caption stands in the nearest gap, and is left out if there is none. `labels` are for single spaces."""
    layout, pitch = arrows.layout, arrows.pitch
    page = _Page(layout.width, layout.height, MARGIN / pitch)
    for spot in layout.spots:
        page.fill((spot.x, spot.y, spot.radius * 0.95, spot.radius * (1.15 if spot.outline == "hexagon" else 1)))
    for link, way in arrows.ways.items():
        for x, y in way:
            page.fill((x, y, *((0.05, 0.05) if link.is_jump else (0.2, 0.2))))

    for area in looks.rules.board.areas:
        for text, at in _sides(looks.rules, area, arrows):
            if page.claim((*at, width_of(text, 10.5) / 2 / pitch, 4 / pitch)):
                yield Text(text, at[0] * pitch, at[1] * pitch, 10.5, FAINT)
    wanted = [(label, [space], [space]) for space, label in labels.items()]
    for area in looks.rules.board.areas:
        if (len(looks.rules.board.areas) > 1 or looks.hint("label", area.name)) and is_captioned(looks, area):
            wanted.append((looks.label(area.name), spaces_of(area), _anchors(area, layout.spots)))
    for label, spaces, anchors in wanted:
        text = shortened(label, _SIZE, 160, bold=True)
        half = (width_of(text, _SIZE, bold=True) / 2 / pitch + 0.03, _SIZE / 2 / pitch)
        places = _places(set(spaces), anchors, layout.spots, half) if text else ()
        if found := next((at for at in places if page.claim((*at, *half))), None):
            yield Text(text, found[0] * pitch, found[1] * pitch, _SIZE, FAINT, bold=True)


def _sides(rules: ir.Rules, area: ir.Area, arrows: Arrows) -> Iterator[tuple[str, Point]]:
    cells = [(rules.board.spaces[n], arrows.layout.spots[n]) for n in spaces_of(area) if rules.board.spaces[n].row]
    if not cells:
        return
    is_hex = area.shape == "hex"
    out = 0.5 + 10 / arrows.pitch
    left, top = min(spot.x for _, spot in cells), min(spot.y for _, spot in cells)
    for row, spot in {cell.row: spot for cell, spot in reversed(cells)}.items():
        yield str(row), ((spot.x if is_hex else left) - out, spot.y)
    for column, spot in {cell.column: spot for cell, spot in reversed(cells)}.items():
        yield str(column), (spot.x - 0.25, spot.y - out - 0.08) if is_hex else (spot.x, top - out)


def _anchors(area: ir.Area, spots: Sequence[Spot]) -> list[int]:
    """The spaces that an area's caption may stand by, the best first."""
    spaces = spaces_of(area)
    if area.columns:
        return [spaces[min(area.columns, len(spaces)) // 2], spaces[-1 - min(area.columns, len(spaces)) // 2]]
    middle = spaces[len(spaces) // 2 if len(spaces) < 16 else 1]
    return sorted(spaces, key=lambda n: (spots[n].y if area.shape == "spaces" else 0, abs(n - middle)))[:12]


def _places(own: set[int], anchors: list[int], spots: Sequence[Spot], half: Point) -> Iterator[Point]:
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


class _Page:
    """The boxes that are taken."""

    def __init__(self, width: float, height: float, margin: float) -> None:
        self._size, self._margin = (width, height), margin
        self._cells: dict[tuple[int, int], list[Box]] = {}

    def fill(self, box: Box) -> None:
        for cell in _cells_of(box):
            self._cells.setdefault(cell, []).append(box)

    def claim(self, box: Box) -> bool:
        x, y, across, down = box
        if min(x - across, y - down, self._size[0] - x - across, self._size[1] - y - down) < -self._margin:
            return False
        others = (other for cell in _cells_of(box) for other in self._cells.get(cell, ()))
        if any(abs(x - ox) < across + wide and abs(y - oy) < down + tall for ox, oy, wide, tall in others):
            return False
        self.fill(box)
        return True


def _cells_of(box: Box) -> Iterator[tuple[int, int]]:
    x, y, across, down = box
    for column in range(math.floor(x - across), math.floor(x + across) + 1):
        yield from ((column, row) for row in range(math.floor(y - down), math.floor(y + down) + 1))
