"""Paints the board: roads, spaces, arrows, what is written on the spaces, and what lies on them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rulesrun.dsl import ir

from ...table_values import in_a_line
from ..layout.board_layout import BoardLayout, PlacedSpace
from ..layout.link_shapes import shape_links
from ..layout.links import Link, spaces_of
from ..output import palette
from ..output.canvas import Canvas, CanvasItem, Primitive, Text, disc
from ..output.palette import CHANGED, OUTLINE, PAPER, PLAIN_SPACE
from ..output.text_metrics import text_width
from .captions import MARGIN, is_captioned, paint_captions
from .crossings import paint_lines
from .link_routing import LinkRouter, route_colours, space_id
from .links import paint_dots, paint_links
from .spaces import SpaceNumber, is_crowded, paint_contents, paint_landings
from .styles import SpaceStyle, Stylesheet
from .visible_position import VisiblePosition

_PITCH_RANGE = (50, 110)  # Below the least, text in a space is not legible, so the page grows instead.
_MAX_HEIGHT = 780
HIGHLIGHT = "#ff9d00"


@dataclass(frozen=True)
class Overlay:
    """What is shown on top of the board: a heat value for each space, or what a variant changed."""

    heat: Sequence[float] = ()
    spaces: frozenset[int] = frozenset()
    added: frozenset[Link] = frozenset()
    removed: Sequence[Link] = ()


def choose_pitch(layout: BoardLayout, max_width: float) -> float:
    """How many points a unit of the layout takes."""
    return max(
        _PITCH_RANGE[0], min(_PITCH_RANGE[1], (max_width - 2 * MARGIN) / layout.width, _MAX_HEIGHT / layout.height)
    )


def paint_board(
    styles: Stylesheet, layout: BoardLayout, pitch: float, position: VisiblePosition, overlay: Overlay
) -> Canvas:
    router = LinkRouter(layout, pitch)
    spots = [replace(spot, x=spot.x * pitch, y=spot.y * pitch, radius=spot.radius * pitch) for spot in layout.spots]
    space_styles = _space_styles(styles, layout, overlay)
    board = Canvas(layout.width * pitch, layout.height * pitch, [*router.roads()])
    for space, (spot, style) in enumerate(zip(spots, space_styles, strict=True)):
        outline = replace(space_outline(spot, style), id=space_id(space), tooltip=_tooltip(styles, space))
        is_unlined = styles.hint("shape", space) in ("dots", "crossing")
        board.add(replace(outline, line=style.fills[0]) if is_unlined else outline)
    board.add(*paint_lines(styles, spots))
    board.add(*_paint_links(styles, router, overlay))
    board.add(*paint_links(styles, shape_links(styles.rules, layout, router.polylines), pitch, position.links))
    board.add(*paint_dots(dotted_corners(styles, spots), pitch))
    for space in sorted(overlay.spaces):
        rim = space_outline(spots[space], SpaceStyle(()))
        board.add(replace(rim, line=PAPER, pen=pitch / 9), replace(rim, line=CHANGED, pen=pitch / 14))

    tags, crossed = (
        space_numbers(styles),
        router.crossed_spaces() - {*position.cards, *position.pieces, *position.counts},
    )
    for space, (spot, style, tag) in enumerate(zip(spots, space_styles, tags, strict=True)):
        items = (
            paint_landings(styles, spot, style, tag.text, overlay.heat[space])
            if overlay.heat
            else paint_contents(styles, position, space, spot, style, tag)
        )
        for item in items:
            # Words stay clear of the arcs that pass under them.
            if isinstance(item, Text) and space in crossed and len(style.fills) == 1:
                width = min(text_width(item.text, item.size, item.bold) + 7, 1.6 * spot.radius)
                board.add(Primitive("circle", item.x, item.y, width, item.size * 1.2, style.fills))
            board.add(item)
    for space in position.highlights:
        board.add(*paint_highlight(spots[space]))
    pushed_out = {
        space: space_styles[space].label
        for space, pieces in position.pieces.items()
        if is_crowded(pieces) and styles.rules.board.spaces[space].word is None
    }
    board.add(*paint_captions(styles, router, pushed_out))
    framed = Canvas(board.width + 2 * MARGIN, board.height + 2 * MARGIN)
    framed.put(board, MARGIN, MARGIN)
    return framed


def dotted_corners(styles: Stylesheet, spots: Sequence[PlacedSpace]) -> set[tuple[float, float]]:
    """The corners of the spaces that are drawn as dots."""
    return {
        (round(spot.x + across * spot.radius, 1), round(spot.y + down * spot.radius, 1))
        for space, spot in enumerate(spots)
        if styles.hint("shape", space) == "dots"
        for across in (-1, 1)
        for down in (-1, 1)
    }


def _space_styles(styles: Stylesheet, layout: BoardLayout, overlay: Overlay) -> list[SpaceStyle]:
    space_styles = [styles.of_space(space) for space in range(len(layout.spots))]
    if overlay.heat:
        hottest = max(overlay.heat) or 1
        return [
            replace(style, fills=(palette.heat_colour(overlay.heat[n] / hottest),))
            for n, style in enumerate(space_styles)
        ]
    colours = route_colours(styles, layout.links)
    for link in layout.links:
        if link.is_jump and space_styles[link.start].fills == (PLAIN_SPACE,):
            space_styles[link.start] = replace(space_styles[link.start], fills=(palette.tint(colours[link.routes[0]]),))
    return space_styles


def _paint_links(styles: Stylesheet, router: LinkRouter, overlay: Overlay) -> Iterator[CanvasItem]:
    colours = route_colours(styles, router.layout.links)
    if overlay.added or overlay.removed:
        colours = {route: palette.blend_colours(colour, PAPER, 0.5) for route, colour in colours.items()}
    for link in router.layout.links:
        if link.routes == (ir.MAP_ROUTE,) and styles.rules.board.links and link not in overlay.added:
            # These run both ways, so they need no arrows.
            if router.is_arc(link) and link.start < link.end:
                yield router.arrow(link, has_head=False)
            continue
        colour = CHANGED if link in overlay.added else colours[link.routes[0]] if link.is_jump else OUTLINE
        if colour == OUTLINE and _would_cross_a_name(styles, router.layout, link):
            continue
        yield (arrow := router.arrow(link, colour))
        if link.is_jump:
            yield disc(*arrow.points[0], 1.5 * arrow.pen, colour)
    yield from (router.arrow(link, CHANGED, dashed=True) for link in overlay.removed)


def _would_cross_a_name(styles: Stylesheet, layout: BoardLayout, link: Link) -> bool:
    """Whether a link joins named spaces that touch, one above the other. The arrows along the rows show the way."""
    start, end = layout.spots[link.start], layout.spots[link.end]
    is_named = all(styles.rules.board.spaces[each].word is not None for each in (link.start, link.end))
    return is_named and start.x == end.x and abs(start.y - end.y) < 1.05


def space_outline(spot: PlacedSpace, style: SpaceStyle) -> Primitive:
    height = 2 * spot.radius * (2 / math.sqrt(3) if spot.outline == "hexagon" else 1)
    return Primitive(spot.outline, spot.x, spot.y, 2 * spot.radius, height, style.fills, OUTLINE, 1.1)


def paint_highlight(spot: PlacedSpace) -> list[CanvasItem]:
    rim = space_outline(spot, SpaceStyle(()))
    return [replace(rim, line=palette.INK, pen=spot.radius / 4), replace(rim, line=HIGHLIGHT, pen=spot.radius / 6.5)]


def _tooltip(styles: Stylesheet, space: int) -> str:
    marks = ", ".join(styles.marks_of(space))
    if values := styles.space_values.get(space):
        marks = f"{styles.of_space(space).label}, {in_a_line(values)}"
    return styles.rules.board.spaces[space].name + f": {marks}" * bool(marks)


def space_numbers(styles: Stylesheet) -> list[SpaceNumber]:
    board = styles.rules.board
    tags = [SpaceNumber() if space.number is None else SpaceNumber(str(space.number), True) for space in board.spaces]
    for area in board.areas:
        if not area.columns and len(area.cells) > 1 and styles.label(area.name) and is_captioned(styles, area):
            for index, space in enumerate(spaces_of(area), area.first):
                tags[space] = tags[space] if tags[space].is_number else SpaceNumber(str(index))
    return tags
