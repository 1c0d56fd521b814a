"""Paints shapes: small on the cards that bear them, and on the board as blocks that fill their spaces."""

from collections.abc import Mapping

from rulesrun.dsl import ir
from rulesrun.dsl.ir.shapes import Cells

from ..output.canvas import Canvas, CanvasItem, Primitive, Text
from ..output.palette import INK, PAPER, blend_colours, categorical_colour, text_colour_on

SHAPE_COLOUR = "#8a93a6"
_SMALL_SQUARE = 9


def block_kinds(rules: ir.Rules) -> set[str]:
    """The kinds of piece that are put on each space of a placing, and so make up its shape."""
    loops = (node for node in rules.walk() if isinstance(node, ir.ForEach)) if rules.shapes else ()
    return {
        move.thing.type.of
        for loop in loops
        if any(isinstance(each, ir.Places) and each.things.type == ir.PLACING for each in loop.things.walk())
        for move in loop.body
        if isinstance(move, ir.Move) and isinstance(move.to, ir.Local) and move.to.id == loop.each.id
    }


def shapes_by_face(rules: ir.Rules) -> dict[str, Cells]:
    """The shape of each word that names one, and of each face that bears such a word."""
    named = {shape.word: shape.cells for shape in rules.shapes}
    faces = (face for cards in rules.cards for face in cards.faces)
    borne = {face.word: named[mark] for face in faces for mark in face.marks if mark in named}
    return {rules.words[word]: cells for word, cells in (named | borne).items()}


def paint_block(x: float, y: float, side: float, colour: str, letters: str) -> list[CanvasItem]:
    inlay = Primitive("rounded", x, y, 0.66 * side, 0.66 * side, (blend_colours(colour, PAPER, 0.15),))
    initials = [Text(letters, x, y, 0.3 * side, text_colour_on(colour))] if letters else []
    return [Primitive("square", x, y, side, side, (colour,), blend_colours(colour, INK, 0.4)), inlay, *initials]


def noted_shape_colour(shapes: Mapping[int, str], name: str) -> str:
    """Each shape has its own, so that two which touch are told apart."""
    return blend_colours(categorical_colour(sorted(set(shapes.values())).index(name)), SHAPE_COLOUR, 0.6)


def paint_noted_shape(
    shapes: Mapping[int, str], space: int, x: float, y: float, side: float, is_bare: bool
) -> list[CanvasItem]:
    """One square of a shape that the counters of some spaces name. Pieces stand on it."""
    return paint_block(x, y, side, noted_shape_colour(shapes, shapes[space]), shapes[space][:2] * is_bare)


def paint_shape(cells: Cells, colour: str, side: float = _SMALL_SQUARE) -> Canvas:
    height, width = (side * (max(each) + 1) for each in zip(*cells, strict=True))
    line = blend_colours(colour, INK, 0.5)
    squares = (
        Primitive("square", (x + 0.5) * side, (y + 0.5) * side, side, side, (colour,), line, 0.7) for y, x in cells
    )
    return Canvas(width, height, [*squares])


def paint_shape_within(cells: Cells, colour: str, x: float, y: float, room: float) -> list[CanvasItem]:
    """Centred on a point, in a square of a given side."""
    shape, placed = paint_shape(cells, colour, room / max(3, 1 + max(map(max, cells)))), Canvas()
    placed.put(shape, x - shape.width / 2, y - shape.height / 2)
    return placed.items
