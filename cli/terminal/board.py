"""Draws the board's spaces, links and labels on a grid of characters, at each of several scales."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from rich.text import Text

from rulesrun.interpreter.diagrams.layout.board_layout import BoardLayout
from rulesrun.interpreter.diagrams.layout.links import Link, spaces_of
from rulesrun.interpreter.runtime.coordinates import lettered_spaces

from .spaces import AnnotatedScene, SpaceRenderer
from .styled_text import plain
from .walls import link_places, wall_characters


class Scale(NamedTuple):
    """The columns and rows from one space to the next, and those of a space itself."""

    across: int
    down: float
    width: int
    height: int


GRID_SCALES = (Scale(6, 2, 6, 2), Scale(5, 2, 5, 2), Scale(5, 1, 5, 1), Scale(4, 1, 4, 1), Scale(3, 1, 3, 1))
WALLED_SCALES = (Scale(7, 3, 6, 2), Scale(6, 2, 5, 1), Scale(4, 2, 3, 1))  # With room between the spaces.
TRACK_SCALES = (
    Scale(7, 3, 5, 2), Scale(6, 2, 5, 1), Scale(5, 2, 4, 1), Scale(6, 1.5, 5, 1), Scale(5, 1.5, 4, 1),
    Scale(6, 1, 5, 1), Scale(5, 1, 4, 1), Scale(4, 1, 3, 1), Scale(3, 1.5, 2, 1),
)  # fmt: skip
NAMED_SCALES = (Scale(11, 2, 10, 2), Scale(9, 2, 8, 2), Scale(7, 2, 6, 2), Scale(7, 1, 6, 1), *TRACK_SCALES[5:])
_LINES = {"→": "─", "←": "─", "↑": "│", "↓": "│"}
_BENDS = {"→↑": "╯", "→↓": "╮", "←↑": "╰", "←↓": "╭", "↑→": "╭", "↑←": "╮", "↓→": "╰", "↓←": "╯"}

Point = tuple[int, int]  # Row and column.


def canvases_by_scale(renderer: SpaceRenderer, layout: BoardLayout) -> list[BoardCanvas]:
    """The board at each scale, the largest first."""
    is_grid = all(space.row for space in renderer.styles.game.rules.board.spaces) and not layout.links
    is_named = any(space.word is not None for space in renderer.styles.game.rules.board.spaces)
    on_grid = WALLED_SCALES if renderer.styles.game.rules.board.links else GRID_SCALES
    scales = on_grid if is_grid else NAMED_SCALES if is_named else TRACK_SCALES
    return [BoardCanvas(renderer, layout, scale) for scale in scales if layout.spots]


def _link_paths(start: Point, end: Point, scale: Scale) -> Iterator[dict[Point, str]]:
    """The candidate paths of a link between two spaces, given their top left corners: straight, or with one bend."""
    (row, column), (to_row, to_column), last = start, end, scale.width - 1
    across, down = "→" if to_column > column else "←", "↓" if to_row > row else "↑"

    def horizontal(row: int, a: int, b: int) -> dict[Point, str]:
        return {(row, each): across for each in range(min(a, b) + 1, max(a, b))}

    def vertical(column: int, a: int, b: int) -> dict[Point, str]:
        return {(each, column): down for each in range(min(a, b) + 1, max(a, b))}

    leave, reach = (column + last, to_column) if to_column > column else (column, to_column + last)
    if abs(to_column - column) <= last:
        yield vertical((column + to_column + last) // 2, row, to_row)
    elif abs(to_row - row) < scale.height:
        yield horizontal(max(row, to_row), leave, reach)
    else:
        first, second = column + last // 2, to_column + last // 2
        yield vertical(first, row, to_row) | {(to_row, first): _BENDS[down + across]} | horizontal(to_row, first, reach)
        yield horizontal(row, leave, second) | {(row, second): _BENDS[across + down]} | vertical(second, row, to_row)


class BoardCanvas:
    """The board laid out at one scale. `lines` fills in what lies on the spaces."""

    def __init__(self, renderer: SpaceRenderer, layout: BoardLayout, scale: Scale) -> None:
        self.renderer, self.layout, self.scale = renderer, layout, scale
        self._links = set(layout.links)
        self._corners: list[Point] = []
        self._covered: set[Point] = set()
        self._annotations: dict[Point, str] = {}
        self._paths: dict[tuple[int, ...], dict[Point, str]] = {}  # By the ends of their links, in order.
        left, top = min(spot.x for spot in layout.spots), min(spot.y for spot in layout.spots)
        for spot in layout.spots:
            down = scale.down / (math.sqrt(3) / 2 if spot.outline == "hexagon" else 1)  # Their rows interlock.
            self._place_space(int((spot.y - top) * down + 0.51), int((spot.x - left) * scale.across + 0.51))
        for link in layout.links:
            if not link.is_jump:
                self._draw_link(link)
        self._walls = [
            link_places(each, self._corners, scale.width, scale.height, self._paths.get(each.ends, {}))
            for each in renderer.styles.game.rules.board.links
        ]
        self._annotations = {place: " " for each in self._walls for place in each.wall} | self._annotations
        self._number_grids()
        self._label_areas()
        rows, columns = zip(*self._covered, *self._annotations, strict=True)
        self._rows, self._columns = range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)
        self.width, self.height = len(self._columns), len(self._rows)

    def lines(self, annotated: AnnotatedScene) -> list[Text]:
        starts = {
            (row + n, column): text
            for space, (row, column) in enumerate(self._corners)
            for n, text in enumerate(self.renderer.rows(annotated, space, self.scale.width, self.scale.height))
        }
        lines, walls = [], wall_characters(self._walls, annotated.scene.links)
        for row in self._rows:
            line = Text(no_wrap=True, overflow="crop")
            for place in ((row, column) for column in self._columns):
                if place in starts:
                    line.append_text(starts[place])
                elif place in walls and place not in self._covered:
                    line.append(*walls[place])
                elif place not in self._covered:
                    line.append(self._annotations.get(place, " "), "dim" if place in self._annotations else None)
            lines.append(line)
        return lines

    def _footprint(self, row: int, column: int, margin: int = 0) -> set[Point]:
        across = range(column - margin, column + self.scale.width + margin)
        return {(row + down, each) for down in range(self.scale.height) for each in across}

    def _place_space(self, row: int, column: int) -> None:
        """Rounding may make two spaces overlap, in which case the later one moves to the nearest free position."""
        margin = min(1, self.scale.across - self.scale.width)
        nudges = (
            (down, across)
            for far in count()
            for down, across in ((0, far), (0, -far), (far // 4, 0), (-(far // 4), 0))
        )  # fmt: skip
        places = ((row + down, column + across) for down, across in nudges)
        corner = next(place for place in places if not self._footprint(*place, margin) & self._covered)
        self._corners.append(corner)
        self._covered |= self._footprint(*corner)

    def _draw_link(self, link: Link) -> None:
        """Draw the path that overlaps least with what is there. Spaces that touch need none."""
        paths = _link_paths(self._corners[link.start], self._corners[link.end], self.scale)
        path = min(paths, key=lambda path: sum(5 * (at in self._covered) + (at in self._annotations) for at in path))
        path = {place: sign for place, sign in path.items() if place not in self._covered}
        self._paths[tuple(sorted((link.start, link.end)))] = path
        straight = [place for place, sign in path.items() if sign in _LINES]
        is_one_way = link.routes and Link(link.end, link.start, link.routes) not in self._links
        head = straight[len(straight) // 2] if straight and is_one_way else None
        self._annotations = {
            at: sign if at == head else _LINES.get(sign, sign) for at, sign in path.items()
        } | self._annotations

    def _is_free(self, place: Point) -> bool:
        return place not in self._covered and place not in self._annotations

    def _try_write(self, text: str, row: int, column: int) -> bool:
        letters = plain(text)
        places = [(row, column + n) for n in range(letters.cell_len)]
        if is_free := all(map(self._is_free, places)):
            # Wide letters take several columns, so all of the text goes in the first.
            self._annotations |= dict.fromkeys(places, "") | dict.fromkeys(places[:1], letters.plain)
        return is_free

    def _number_grids(self) -> None:
        rules = self.renderer.styles.game.rules
        board = rules.board
        above = (1, 2) if board.links else (1,)  # The rim may have walls.
        for area in (area for area in board.areas if area.columns):
            names = lettered_spaces(rules, area) or {
                space: (str(board.spaces[space].column), str(board.spaces[space].row)) for space in spaces_of(area)
            }
            cells = [(name, self._corners[space]) for space, name in reversed(names.items())]
            top, left = (min((corner[n] for _, corner in cells), default=0) for n in (0, 1))
            for number, (row, column) in {number: corner for (_, number), corner in cells}.items():
                self._try_write(f"{number:>2}", row, (column if area.shape == "hex" else left) - 3)
            for heading, (_, column) in {heading: corner for (heading, _), corner in cells}.items():
                any(self._try_write(heading, top - up, column + (self.scale.width - 1) // 2) for up in above)

    def _label_areas(self) -> None:
        for area in self.renderer.named_areas if len(self.renderer.styles.game.rules.board.areas) > 1 else ():
            name = self.renderer.styles.stylesheet.label(area.name)[:20]
            any(self._try_write(name, *place) for place in self._label_positions(spaces_of(area), len(name)))

    def _label_positions(self, spaces: list[int], length: int) -> Iterator[Point]:
        """Positions for an area's label: first those that touch no other area's spaces, then any above its own."""
        own = {place for space in spaces for place in self._footprint(*self._corners[space])}
        bottom, right = (max(place[n] for place in self._covered) for n in (0, 1))
        corners = [self._corners[space] for space in sorted(spaces, key=lambda n: abs(n - spaces[len(spaces) // 2]))]
        above = [(row - 1, column) for row, column in corners]
        around = [*above, *((row + self.scale.height, column) for row, column in corners)]
        for row, column in corners[-2:]:
            around += [(row, column - length - 2), (row, column + self.scale.width + 2)]
        for row, column in around:
            near = {(row + down, column + across) for down in (-1, 0, 1) for across in range(-1, length + 1)}
            if 0 <= row <= bottom and 0 <= column <= right - length and near & self._covered <= own:
                yield row, column
        yield from (place for place in above if place[1] <= right - length + 1)
