"""Paints the board: roads, spaces, arrows, what is written on the spaces, and what lies on them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...dsl import ir
from . import palette, tokens
from .arrows import Arrows, route_colours, space_id
from .captions import MARGIN, captions, is_captioned
from .figure import Figure, Item, Shape, Text, disc
from .geometry import Layout, Spot
from .lettering import shortened, size_to_fit, width_of
from .links import Link
from .looks import Look, Looks
from .palette import BLANK, CHANGED, EDGE, INK, PAPER, ink_on
from .scene import Scene
from .symbols import symbol

_PITCHES = (50, 110)  # Below the least, text in a space is not legible, so the page grows instead.
_TALLEST = 780


@dataclass(frozen=True)
class Overlay:
    """What is shown on top of the board: a figure for each space, or what a variant changed."""

    heat: Sequence[float] = ()
    spaces: frozenset[int] = frozenset()
    added: frozenset[Link] = frozenset()
    removed: Sequence[Link] = field(default=())


def pitch_of(layout: Layout, room: float) -> float:
    """How many points a unit of the layout takes."""
    return max(_PITCHES[0], min(_PITCHES[1], (room - 2 * MARGIN) / layout.width, _TALLEST / layout.height))


def board_figure(looks: Looks, layout: Layout, pitch: float, scene: Scene, overlay: Overlay) -> Figure:
    arrows = Arrows(layout, pitch)
    spots = [replace(spot, x=spot.x * pitch, y=spot.y * pitch, radius=spot.radius * pitch) for spot in layout.spots]
    styles = [looks.of_space(space) for space in range(len(spots))]
    colours = route_colours(looks, layout.links)
    for link in layout.links:
        if link.is_jump and styles[link.start].fills == (BLANK,):
            styles[link.start] = replace(styles[link.start], fills=(palette.tint(colours[link.routes[0]]),))
    hottest = max(overlay.heat, default=0) or 1
    if overlay.heat:
        styles = [
            replace(look, fills=(palette.heat(each / hottest),))
            for look, each in zip(styles, overlay.heat, strict=True)
        ]
    board = Figure(layout.width * pitch, layout.height * pitch, [*arrows.roads()])

    for space, (spot, look) in enumerate(zip(spots, styles, strict=True)):
        board.add(replace(outline(spot, look), id=space_id(space), tooltip=_tooltip(looks, space)))
    for link in layout.links:
        colour = CHANGED if link in overlay.added else colours[link.routes[0]] if link.is_jump else EDGE
        board.add(arrow := arrows.arrow(link, colour))
        if link.is_jump:
            board.add(disc(*arrow.points[0], 1.5 * arrow.pen, colour))
    board.add(*(arrows.arrow(link, CHANGED, dashed=True) for link in overlay.removed))
    board.add(
        *(replace(outline(spots[space], Look(())), line=CHANGED, pen=pitch / 12) for space in sorted(overlay.spaces))
    )

    indices, crossed = _indices(looks), arrows.crossed() - scene.cards.keys()
    for space, (spot, look) in enumerate(zip(spots, styles, strict=True)):
        number = looks.rules.board.spaces[space].number
        tag = indices.get(space, "") if number is None else str(number)
        contents = (
            _heated(spot, look, tag, overlay.heat[space])
            if overlay.heat
            else _contents(looks, scene, space, spot, look, tag)
        )
        for item in contents:
            # Words stay clear of the jumps that pass under them.
            if (
                isinstance(item, Text)
                and space in crossed
                and item.colour == ink_on(look.fills[0])
                and space not in scene.pieces
            ):
                board.add(
                    Shape(
                        "circle",
                        item.x,
                        item.y,
                        width_of(item.text, item.size, item.bold) + 7,
                        item.size * 1.25,
                        look.fills[:1],
                    )
                )
            board.add(item)
    board.add(*captions(looks, arrows))
    framed = Figure(board.width + 2 * MARGIN, board.height + 2 * MARGIN)
    framed.put(board, MARGIN, MARGIN)
    return framed


def outline(spot: Spot, look: Look) -> Shape:
    height = 2 * spot.radius * (2 / math.sqrt(3) if spot.outline == "hexagon" else 1)
    return Shape(spot.outline, spot.x, spot.y, 2 * spot.radius, height, look.fills, EDGE, 1.1)


def _tooltip(looks: Looks, space: int) -> str:
    marks = ", ".join(looks.marks_of(space))
    return looks.rules.board.spaces[space].name + f": {marks}" * bool(marks)


def _indices(looks: Looks) -> Mapping[int, str]:
    """The index that names each space of a captioned path."""
    areas: list[ir.Area] = [area for area in looks.rules.board.areas if not area.columns and len(area.cells) > 1]
    named = (area for area in areas if looks.label(area.name) and is_captioned(looks, area))
    return {
        space: str(index) for area in named for index, space in enumerate(area.cells, area.first) if space is not None
    }


def _text(text: str, x: float, y: float, size: float, room: float, colour: str, bold: bool = False) -> Iterator[Text]:
    if text:
        size = max(min(size, 7), size_to_fit(text, size, room, bold))
        yield Text(shortened(text, size, room + 0.1, bold), x, y, size, colour, bold)


def _symbols(look: Look, x: float, y: float, r: float, colour: str) -> Iterator[Item]:
    shown = look.symbols[:3]
    r *= (1, 1, 0.8, 0.6)[len(shown)]
    for place, name in enumerate(shown):
        yield from symbol(name, x + (place - (len(shown) - 1) / 2) * 2.3 * r, y, r, colour)


def _contents(looks: Looks, scene: Scene, space: int, spot: Spot, look: Look, tag: str) -> Iterator[Item]:
    x, y, r = spot.x, spot.y, spot.radius
    ink = ink_on(look.fills[0])
    pieces, cards, counts = (
        scene.pieces.get(space, ()),
        scene.cards.get(space, ()),
        " ".join(scene.counts.get(space, ())),
    )
    small = min(13, max(8.5, 0.34 * r))
    is_numbered = looks.rules.board.spaces[space].number is not None
    wide = 1.8 * r if spot.outline == "square" else 1.45 * r
    if len(look.fills) > 1:
        yield disc(x, y, 0.8 * r, PAPER + "e6")
        ink = INK
    for place, card in enumerate(cards):
        side = (1.65 if spot.outline == "square" else 1.45) * r / (1 + 0.3 * (len(cards) - 1))
        shift = 0.3 * side * (place - (len(cards) - 1) / 2)
        yield from tokens.card(looks, card, x + shift, y + shift, side, side)
    if cards:
        yield from tokens.pieces(looks, pieces, x, y, 0.6 * r) if pieces else ()
        yield from _text(counts, x, y + 0.62 * r, small, wide, INK, bold=True)
    elif pieces or counts:
        above, below = tag if is_numbered or not look.label else "", counts if pieces and counts else look.label
        if len(set(pieces)) > 4 or r < 30 and above:
            above, below = ("", "") if len(set(pieces)) > 4 else (above, counts * bool(pieces))
        room = r * (0.52 if above and below else 0.66 if above or below else 0.76 if len(pieces) == 1 else 0.94)
        middle = y + 0.2 * r * (bool(above) - bool(below))
        yield from _text(above, x, y - 0.7 * r, small, r, ink, is_numbered)
        yield from (
            tokens.pieces(looks, pieces, x, middle, room)
            if pieces
            else _text(counts, x, middle, 0.8 * r, wide, ink, True)
        )
        yield from _text(below, x, y + 0.68 * r, small, wide * 0.85, ink)
    elif look.symbols:
        yield from _text(tag, x, y - 0.62 * r, small + 1.5 * is_numbered, r, ink, is_numbered)
        size = r * (0.28 if tag and look.label else 0.36 if tag or look.label else 0.5)
        yield from _symbols(look, x, y + r * (0.16 * bool(tag) - 0.2 * bool(look.label)), size, ink)
        yield from _text(look.label, x, y + 0.52 * r, small, wide, ink)
    else:
        size = (0.62 if is_numbered else 0.42) * r
        yield from _text(tag, x, y - 0.2 * r * bool(look.label), size, wide, ink, is_numbered)
        yield from _text(look.label, x, y + 0.45 * r * bool(tag), small, wide * (1 if tag else 1.2), ink)


def _heated(spot: Spot, look: Look, tag: str, landings: float) -> Iterator[Item]:
    x, y, r = spot.x, spot.y, spot.radius
    ink = ink_on(look.fills[0])
    yield from _text(tag, x, y - 0.58 * r, min(12, max(8, 0.32 * r)), r, ink)
    yield from _text(figure_of(landings), x, y, min(20, 0.5 * r), 1.6 * r, ink, bold=True)
    yield from _symbols(look, x, y + 0.58 * r, 0.2 * r, ink)


def figure_of(landings: float) -> str:
    """As many digits as a space has room for."""
    if 0 < landings < 0.005:
        return "<.01"
    return f"{landings:.0f}" if landings >= 99.5 or not landings else f"{landings:.{1 if landings >= 9.95 else 2}f}"
