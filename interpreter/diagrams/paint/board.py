"""Paints the board: roads, spaces, arrows, what is written on the spaces, and what lies on them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..layout.geometry import Layout, Spot
from ..layout.links import Link, spaces_of
from ..output import palette
from ..output.figure import Figure, Item, Shape, Text, disc
from ..output.palette import BLANK, CHANGED, EDGE, PAPER
from ..output.text import width_of
from .arrows import Arrows, route_colours, space_id
from .captions import MARGIN, captions, is_captioned
from .position import Scene
from .spaces import Tag, contents, heated, is_crowded
from .styles import Look, Looks

_PITCHES = (50, 110)  # Below the least, text in a space is not legible, so the page grows instead.
_TALLEST = 780


@dataclass(frozen=True)
class Overlay:
    """What is shown on top of the board: a figure for each space, or what a variant changed."""

    heat: Sequence[float] = ()
    spaces: frozenset[int] = frozenset()
    added: frozenset[Link] = frozenset()
    removed: Sequence[Link] = ()


def pitch_of(layout: Layout, room: float) -> float:
    """How many points a unit of the layout takes."""
    return max(_PITCHES[0], min(_PITCHES[1], (room - 2 * MARGIN) / layout.width, _TALLEST / layout.height))


def board_figure(looks: Looks, layout: Layout, pitch: float, scene: Scene, overlay: Overlay) -> Figure:
    arrows = Arrows(layout, pitch)
    spots = [replace(spot, x=spot.x * pitch, y=spot.y * pitch, radius=spot.radius * pitch) for spot in layout.spots]
    styles = _styles(looks, layout, overlay)
    board = Figure(layout.width * pitch, layout.height * pitch, [*arrows.roads()])
    for space, (spot, look) in enumerate(zip(spots, styles, strict=True)):
        board.add(replace(outline(spot, look), id=space_id(space), tooltip=_tooltip(looks, space)))
    board.add(*_links(looks, arrows, overlay))
    for space in sorted(overlay.spaces):
        rim = outline(spots[space], Look(()))
        board.add(replace(rim, line=PAPER, pen=pitch / 9), replace(rim, line=CHANGED, pen=pitch / 14))

    tags, crossed = _tags(looks), arrows.crossed() - {*scene.cards, *scene.pieces, *scene.counts}
    for space, (spot, look, tag) in enumerate(zip(spots, styles, tags, strict=True)):
        items = (
            heated(spot, look, tag.text, overlay.heat[space])
            if overlay.heat
            else contents(looks, scene, space, spot, look, tag)
        )
        for item in items:
            # Words stay clear of the arcs that pass under them.
            if isinstance(item, Text) and space in crossed and len(look.fills) == 1:
                width = min(width_of(item.text, item.size, item.bold) + 7, 1.6 * spot.radius)
                board.add(Shape("circle", item.x, item.y, width, item.size * 1.2, look.fills))
            board.add(item)
    pushed_out = {space: styles[space].label for space, pieces in scene.pieces.items() if is_crowded(pieces)}
    board.add(*captions(looks, arrows, pushed_out))
    framed = Figure(board.width + 2 * MARGIN, board.height + 2 * MARGIN)
    framed.put(board, MARGIN, MARGIN)
    return framed


def _styles(looks: Looks, layout: Layout, overlay: Overlay) -> list[Look]:
    styles = [looks.of_space(space) for space in range(len(layout.spots))]
    if overlay.heat:
        hottest = max(overlay.heat) or 1
        return [replace(look, fills=(palette.heat(overlay.heat[n] / hottest),)) for n, look in enumerate(styles)]
    colours = route_colours(looks, layout.links)
    for link in layout.links:
        if link.is_jump and styles[link.start].fills == (BLANK,):
            styles[link.start] = replace(styles[link.start], fills=(palette.tint(colours[link.routes[0]]),))
    return styles


def _links(looks: Looks, arrows: Arrows, overlay: Overlay) -> Iterator[Item]:
    colours = route_colours(looks, arrows.layout.links)
    if overlay.added or overlay.removed:
        colours = {route: palette.mixed(colour, PAPER, 0.5) for route, colour in colours.items()}
    for link in arrows.layout.links:
        colour = CHANGED if link in overlay.added else colours[link.routes[0]] if link.is_jump else EDGE
        yield (arrow := arrows.arrow(link, colour))
        if link.is_jump:
            yield disc(*arrow.points[0], 1.5 * arrow.pen, colour)
    yield from (arrows.arrow(link, CHANGED, dashed=True) for link in overlay.removed)


def outline(spot: Spot, look: Look) -> Shape:
    height = 2 * spot.radius * (2 / math.sqrt(3) if spot.outline == "hexagon" else 1)
    return Shape(spot.outline, spot.x, spot.y, 2 * spot.radius, height, look.fills, EDGE, 1.1)


def _tooltip(looks: Looks, space: int) -> str:
    marks = ", ".join(looks.marks_of(space))
    return looks.rules.board.spaces[space].name + f": {marks}" * bool(marks)


def _tags(looks: Looks) -> list[Tag]:
    board = looks.rules.board
    tags = [Tag() if space.number is None else Tag(str(space.number), True) for space in board.spaces]
    for area in board.areas:
        if not area.columns and len(area.cells) > 1 and looks.label(area.name) and is_captioned(looks, area):
            for index, space in enumerate(spaces_of(area), area.first):
                tags[space] = tags[space] if tags[space].is_number else Tag(str(index))
    return tags
