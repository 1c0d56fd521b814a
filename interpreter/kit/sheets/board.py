"""Spreads the board over sheets, each with its overlaps, alignment marks and a small map."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...diagrams.layout.board_layout import PlacedSpace
from ...diagrams.output.canvas import Illustration, Point, Primitive, Stroke, Text, disc
from ...diagrams.output.palette import INK, MUTED_INK, PAPER
from ..output.figure import CUT, Box, Figure, Item, Path, Placed, fit_text, rectangle
from ..output.svg import SHADE
from ..parts.board import PrintedBoard
from .seams import OVERLAP, tile_board
from .sheet import Sheet

_HEAD = 15  # The height of the strip with the map.
_MARK = 2
_BLEED = 3
_JOINING = "Cut along the lines through the half circles, and glue it on so that the circles are whole."


class BoardSheets(NamedTuple):
    sheets: list[Sheet]
    panels: list[Box]


def board_sheets(board: PrintedBoard, room: tuple[float, float]) -> BoardSheets:
    """Upright or on their sides, whichever costs less. The map is always along a short side."""
    figure, (width, height) = board.figure, room
    for whole in (figure, figure.turned()):
        if whole.width <= width and whole.height <= height:
            body = Figure(*room, [Placed(whole, (width - whole.width) / 2, (height - whole.height) / 2)])
            return BoardSheets([Sheet("Board", body, is_board=True)], [Box(0, 0, figure.width, figure.height)])
    upright, sideways = (
        tile_board(figure.width, figure.height, board.spots, each)
        for each in ((width, height - _HEAD), (height - _HEAD, width))
    )
    is_sideways = sideways.cost < upright.cost - 0.5
    panels = (sideways if is_sideways else upright).panels
    marks = [*_alignment_marks(panels, board.spots)]
    sheets = []
    for number, panel in enumerate(panels, 1):
        piece = _paint_panel(figure, panel, marks)
        piece = piece.turned(clockwise=False) if is_sideways else piece
        body = Figure(*room, [Placed(piece, (width - piece.width) / 2, _HEAD)])
        small = paint_map(board, panels, 40, _HEAD - 2, number)
        body.put(small, 0, 0)
        body.add(Text(f"Board, sheet {number} of {len(panels)}", small.width + 4, 3, 3.8, INK, True, "left"))
        how = _JOINING if number > 1 else "Begin with this one. The next sheets are glued on, up to its dashed lines."
        body.add(Text(how, small.width + 4, 8.5, 2.9, MUTED_INK, align="left"))
        sheets.append(Sheet(f"Board {number}", body, is_board=True))
    return BoardSheets(sheets, panels)


def _paint_panel(board: Figure, panel: Box, marks: Sequence[Point]) -> Figure:
    """The picture goes on into the overlaps, so that a cut that is a little off leaves no white gap."""
    left, top, width, height = panel
    has_right, has_below = left + width < board.width - 1e-6, top + height < board.height - 1e-6
    window = Box(left, top, width + OVERLAP * has_right, height + OVERLAP * has_below)
    shown = Box(left, top, width + _BLEED * has_right, height + _BLEED * has_below)
    piece = Figure(window.width, window.height, [Placed(_within(board, shown), -left, -top, clip=shown)])
    if has_right:
        piece.add(
            rectangle(Box(width + _BLEED, 0, OVERLAP - _BLEED, window.height), SHADE),
            Path(((width, 0), (width, height)), CUT, dashed=True),
        )
    if has_below:
        piece.add(
            rectangle(Box(0, height + _BLEED, window.width, OVERLAP - _BLEED), SHADE),
            Path(((0, height), (width, height)), CUT, dashed=True),
        )
        piece.add(*fit_text("glue", (width / 2, height + 6.5), width, 5, 3, MUTED_INK, bold=False))
    if has_right:
        piece.add(*fit_text("glue", (width + 6.5, height / 2), 6.5, 5, 3, MUTED_INK, bold=False))
    if left:
        piece.add(Path(((0, 0), (0, window.height)), INK, 0.25))
    if top:
        piece.add(Path(((0, 0), (window.width, 0)), INK, 0.25))
    circles = Figure()
    for x, y in ((x - left, y - top) for x, y in marks):
        if -1e-6 <= x <= width + 1e-6 and -1e-6 <= y <= height + 1e-6:
            circles.add(disc(x, y, _MARK, PAPER, INK, 0.2))
            circles.add(
                Path(((x - _MARK, y), (x + _MARK, y)), pen=0.2), Path(((x, y - _MARK), (x, y + _MARK)), pen=0.2)
            )
    piece.add(Placed(circles, 0, 0, clip=Box(0, 0, window.width, window.height)))
    return piece


def _within(figure: Figure, window: Box) -> Figure:
    """Without what surely lies outside a window, or every sheet would hold the whole board."""
    kept: list[Item] = []
    for item in figure.items:
        if isinstance(item, Placed):
            inner = Box(
                (window.left - item.x) / item.scale,
                (window.top - item.y) / item.scale,
                window.width / item.scale,
                window.height / item.scale,
            )
            kept.append(Placed(_within(item.figure, inner), item.x, item.y, item.scale))
            continue
        if isinstance(item, Stroke | Path):
            points, reach = item.points, 5 * item.pen
        elif isinstance(item, Primitive):
            points, reach = ((item.x, item.y),), max(item.width, item.height) / 2 + item.pen
        else:
            points, reach = ((item.x, item.y),), item.size * (1 if isinstance(item, Illustration) else len(item.text))
        xs, ys = zip(*points, strict=True)
        is_across = min(xs) - reach < window.left + window.width and max(xs) + reach > window.left
        if is_across and min(ys) - reach < window.top + window.height and max(ys) + reach > window.top:
            kept.append(item)
    return Figure(figure.width, figure.height, kept)


def _alignment_marks(panels: Sequence[Box], spots: Sequence[PlacedSpace]) -> Iterator[Point]:
    """Two on each edge that is glued on, near its ends and off the spaces if they can be."""
    for left, top, width, height in panels:
        if left:
            yield from _marks_on((left, top), (left, top + height), spots)
        if top:
            yield from _marks_on((left, top), (left + width, top), spots)


def _marks_on(start: Point, end: Point, spots: Sequence[PlacedSpace]) -> Iterator[Point]:
    length = math.dist(start, end)
    near = [spot for spot in spots if math.dist((spot.x, spot.y), start) < length + 2 * spot.radius]

    def is_covered(at: Point) -> bool:
        return any(max(abs(at[0] - spot.x), abs(at[1] - spot.y)) < spot.radius + _MARK for spot in near)

    for a, b in ((start, end), (end, start)):
        shares = [step / length for step in range(_MARK + 1, max(_MARK + 2, int(length / 3)), 2)]
        yield min(((a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share) for share in shares), key=is_covered)


def paint_map(
    board: PrintedBoard, panels: Sequence[Box], width: float, height: float, own: int = 0, with_picture: bool = False
) -> Figure:
    """The panels with their numbers. One of them may be shaded."""
    scale = min(width / board.figure.width, height / board.figure.height)
    small = Figure(board.figure.width * scale, board.figure.height * scale)
    small.add(*[Placed(board.figure, 0, 0, scale)] * with_picture)
    for number, panel in enumerate(panels, 1):
        box = Box(*(each * scale for each in panel))
        small.add(rectangle(box, SHADE if number == own else "", INK, 0.5 if number == own else 0.2))
        size = min(3.5, 0.6 * box.height, 0.5 * box.width)
        x, y = box.left + box.width / 2, box.top + box.height / 2
        small.add(*[disc(x, y, 0.8 * size, PAPER, INK, 0.2)] * with_picture, Text(str(number), x, y, size, INK, True))
    return small
