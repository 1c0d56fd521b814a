"""Paints the board at playing size, with letters wherever a diagram would rely on colour."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...diagrams.layout.board_layout import BoardLayout, PlacedSpace, lay_out_board
from ...diagrams.layout.link_shapes import shape_links
from ...diagrams.output.canvas import CanvasItem, Stroke
from ...diagrams.output.palette import INK
from ...diagrams.output.paper import POINTS_PER_MM
from ...diagrams.paint.board import Overlay, paint_board
from ...diagrams.paint.captions import MARGIN
from ...diagrams.paint.link_routing import LinkRouter, route_colours
from ...diagrams.paint.symbols import paint_picture, paint_symbol
from ...diagrams.paint.visible_position import VisiblePosition
from ..output.figure import Figure, polar
from .cards import lies_on_the_board
from .styles import USUAL_SPACE, KitStyles, initials, paint_badge


@dataclass(frozen=True)
class PrintedBoard:
    """`spots` are in the figure's millimetres. `key` says what each badge on the board stands for."""

    figure: Figure
    spots: tuple[PlacedSpace, ...]
    layout: BoardLayout
    key: dict[str, str]


def make_board(styles: KitStyles) -> PrintedBoard:
    """It is painted in points with spaces of the usual size, for which diagrams choose their type, and then scaled."""
    layout = lay_out_board(styles.rules)
    pitch = USUAL_SPACE * POINTS_PER_MM / (2 * min(spot.radius for spot in layout.spots))
    canvas = paint_board(styles, layout, pitch, VisiblePosition(), Overlay())
    spots = [_scaled(spot, pitch, MARGIN) for spot in layout.spots]
    letters = _letters(styles, layout)
    shown: set[str] = set()
    for space, spot, words in zip(styles.rules.board.spaces, spots, _unspelt_colours(styles), strict=True):
        canvas.add(*paint_space_badges(spot, [letters[word] for word in words], space.word is not None))
        shown.update(words)
    for word, at in [*_coloured_links(styles, layout, pitch, canvas.items)]:
        canvas.add(*paint_badge(letters[word], at, 7))
        shown.add(word)
    canvas.add(*_paint_edge_symbols(styles, spots))
    scale = styles.space / USUAL_SPACE / POINTS_PER_MM
    key = {letter: word for word, letter in letters.items() if word in shown}
    return PrintedBoard(Figure.of(canvas, scale), tuple(_scaled(spot, scale) for spot in spots), layout, key)


def _scaled(spot: PlacedSpace, scale: float, shift: float = 0) -> PlacedSpace:
    return replace(spot, x=spot.x * scale + shift, y=spot.y * scale + shift, radius=spot.radius * scale)


def _letters(styles: KitStyles, layout: BoardLayout) -> dict[str, str]:
    """Colours come first, so that they have the same letters as on every other part."""
    colours = [word for word in styles.rules.words if styles.is_colour(word)]
    marks = [word for word in styles.rules.words if styles.hint("colour", word)]
    return initials([*colours, *route_colours(styles, layout.links), *marks, *styles.marks])


def _unspelt_colours(styles: KitStyles) -> list[list[str]]:
    """For each space, the marks that nothing but its colour shows."""
    spaces = range(len(styles.rules.board.spaces))
    looks = [styles.of_space(space) for space in spaces]
    found, alike = [], defaultdict(list)
    for space, look in zip(spaces, looks, strict=True):
        spelt = [] if any(look.pictures) or styles.sides_of_space(space) else look.label.split()
        found.append([x for x in styles.marks_of(space) if styles.is_colour(x) and styles.label(x) not in spelt])
        alike[look.symbols, look.label, tuple(found[space])].append(space)
    # A common mark has no symbol, only a tint. It needs letters where spaces without it look otherwise the same.
    for group in alike.values():
        tints = {n: [x for x in styles.marks_of(n) if styles.hint("colour", x) and x not in found[n]] for n in group}
        for space in group if len(set(map(tuple, tints.values()))) > 1 else ():
            found[space] += tints[space]
    return found


def _paint_edge_symbols(styles: KitStyles, spots: Sequence[PlacedSpace]) -> Iterator[CanvasItem]:
    """Tiles hide what is printed under them, so a symbol at the edge of a grid is repeated just outside it."""
    rules = styles.rules
    if not any(lies_on_the_board(rules, kind) for kind in rules.cards):
        return
    xs, ys = [spot.x for spot in spots], [spot.y for spot in spots]
    for space, spot in enumerate(spots):
        symbol = "".join(styles.of_space(space).symbols[:1])
        if spot.outline != "square" or styles.sides_of_space(space) or not symbol:
            continue
        picture = "".join(styles.of_space(space).pictures[:1])
        dx, dy = (spot.x == max(xs)) - (spot.x == min(xs)), (spot.y == max(ys)) - (spot.y == min(ys))
        dx, out = dx * (not dy), spot.radius + 9
        for aside in (-0.5 * spot.radius, 0.5 * spot.radius) if dx or dy else ():  # The grid's numbers stand between.
            x, y = spot.x + dx * out + dy * aside, spot.y + dy * out + dx * aside
            yield from paint_picture(styles, picture, x, y, 14, paint_symbol(symbol, x, y, 5.5, INK))


def paint_space_badges(spot: PlacedSpace, letters: list[str], is_named: bool) -> Iterator[CanvasItem]:
    """A named space has words at its top and its foot, so there they stand halfway down."""
    radius = min(0.25 * spot.radius, 10)
    for place, each in enumerate(letters):
        if is_named:
            at = (spot.x + spot.radius - (1.2 + 2.1 * place) * radius, spot.y + 0.2 * spot.radius)
        elif spot.outline == "square":
            at = (spot.x + spot.radius - (1.2 + 2.1 * place) * radius, spot.y + spot.radius - 1.2 * radius)
        else:
            at = polar((spot.x, spot.y), spot.radius - 0.8 * radius, 0.14 + place * 0.42 * radius / spot.radius)
        yield from paint_badge(each, at, radius)


def _coloured_links(
    styles: KitStyles, layout: BoardLayout, pitch: float, painted: list[CanvasItem]
) -> Iterator[tuple[str, tuple[float, float]]]:
    """Each route or mark that only a link's colour shows, and a point on that link."""
    if len(route_colours(styles, layout.links)) > 1:
        routes = {f"jump-{link.start}-{link.end}": link.routes[0] for link in layout.links if link.is_jump}
        for stroke in (item for item in painted if isinstance(item, Stroke) and item.id in routes):
            yield routes[stroke.id], stroke.points[0]
    links, words = styles.rules.board.links, styles.rules.words
    if any(styles.is_colour(words[mark]) for link in links for mark in link.marks):
        for link, shape in zip(
            links, shape_links(styles.rules, layout, LinkRouter(layout, pitch).polylines), strict=True
        ):
            for place, word in enumerate(words[mark] for mark in link.marks if styles.is_colour(words[mark])):
                yield word, (shape.middle[0] * pitch + MARGIN + 15 * place, shape.middle[1] * pitch + MARGIN + 14)
