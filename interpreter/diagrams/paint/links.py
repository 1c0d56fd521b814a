"""Paints the links that the rules speak of: their marks and numbers, walls where they are closed, and their owners."""

from collections.abc import Iterator, Mapping, Sequence

from rulesrun.dsl import ir

from ..layout.link_shapes import LinkShape
from ..layout.placement import Point
from ..output.canvas import CanvasItem, Primitive, Stroke, Text, disc, polyline
from ..output.palette import INK, OUTLINE, PAPER
from ..output.text_metrics import text_width
from .styles import Stylesheet
from .visible_position import VisibleLink

WALL = "#5b3a1e"


def link_colour(styles: Stylesheet, link: VisibleLink) -> str:
    """Its owner's colour, or else that of walls."""
    return styles.seat_colour(link.seat) if link.seat else styles.hint("colour", "link") or WALL


def paint_links(
    styles: Stylesheet, shapes: Sequence[LinkShape], pitch: float, states: Mapping[int, VisibleLink]
) -> Iterator[CanvasItem]:
    links = styles.rules.board.links
    for link, shape in zip(links, shapes, strict=False):
        colours = filter(None, (styles.colour(styles.rules.words[mark]) for mark in link.marks))
        if colour := next(colours, None):
            yield _line(shape.wall if shape.is_side else shape.road, pitch, colour, 0.05)
    for index, state in sorted(states.items()):
        points = shapes[index].wall if state.is_closed else shapes[index].road
        yield _line(points, pitch, INK, 0.15)
        yield _line(
            points, pitch, link_colour(styles, state), 0.115, f"{'wall' if state.is_closed else 'owned'}-{index}"
        )
    for index, (link, shape) in enumerate(zip(links, shapes, strict=False)):
        if not (index in states and states[index].is_closed):
            yield from _tag(styles, link, shape.middle, pitch)


def _line(points: Sequence[Point], pitch: float, colour: str, pen: float, id: str = "") -> Stroke:
    return Stroke(polyline([(x * pitch, y * pitch) for x, y in points]), colour, pen * pitch, id=id)


def _tag(styles: Stylesheet, link: ir.Link, middle: Point, pitch: float) -> Iterator[CanvasItem]:
    words = [styles.rules.words[mark] for mark in link.marks]
    parts = [styles.label(word) for word in words if not styles.is_colour(word)]
    if text := " ".join([*parts, *[str(link.number)] * (link.number is not None)]).strip():
        x, y, size = middle[0] * pitch, middle[1] * pitch, max(8, 0.13 * pitch)
        yield Primitive("rounded", x, y, text_width(text, size, True) + 7, size * 1.4, (PAPER,), OUTLINE, 0.7)
        yield Text(text, x, y, size, bold=True)


def paint_dots(corners: set[Point], pitch: float) -> Iterator[CanvasItem]:
    """The dots that stand for the outlines of spaces with the shape `dots`."""
    return (disc(x, y, 0.075 * pitch, INK) for x, y in sorted(corners))


def link_entries(styles: Stylesheet, states: Mapping[int, VisibleLink]) -> Iterator[tuple[list[CanvasItem], str]]:
    """For the legend: a sample of each way that a link is drawn in a position, and what it means."""
    for state in sorted(set(states.values())):
        whose = f"{styles.seat_name(state.seat)}'s " if state.seat else ""
        noun = styles.hint("label", "link") or ("closed link" if state.is_closed else "link")
        sample = ((2, 13), (24, 13))
        yield [_line(sample, 1, INK, 7), _line(sample, 1, link_colour(styles, state), 5)], whose + noun
