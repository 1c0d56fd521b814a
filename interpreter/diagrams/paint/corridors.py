"""Paints tiles and spaces that have open sides, as corridors between walls."""

from rulesrun.dsl import ir

from ..output.canvas import CanvasItem, Primitive
from ..output.palette import INK, blend_colours

TILE_WALL, PRINTED_WALL, FLOOR = "#a9825c", "#6f5a48", "#fbf3dc"
_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_WIDTH = 0.5  # Of a corridor, as a share of the tile.


def tile_marks(rules: ir.Rules) -> dict[tuple[str, str], tuple[int, ...]]:
    """The marks of each tile, by its kind and its face."""
    kinds = (each for each in rules.cards if rules.sides and each.name == rules.sides.tiles)
    return {(kind.name, rules.words[face.word]): face.marks for kind in kinds for face in kind.faces}


def paint_corridors(sides: int, x: float, y: float, size: float, wall: str, floor: str = FLOOR) -> list[CanvasItem]:
    wide, out = _WIDTH * size, (1 - _WIDTH) * size / 4
    arms = [
        Primitive("square", x + dx * out, y + dy * out, wide + 2 * out * abs(dx), wide + 2 * out * abs(dy), (floor,))
        for side, (dx, dy) in enumerate(_STEPS)
        if sides >> side & 1
    ]
    rim = Primitive("square", x, y, size, size, (), blend_colours(wall, INK, 0.4), 0.6)
    return [Primitive("square", x, y, size, size, (wall,)), *arms, rim]
