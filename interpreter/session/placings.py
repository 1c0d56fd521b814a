"""What a table needs to offer placings: each one's shape as it lies, and the spaces that it covers."""

from __future__ import annotations

from dataclasses import dataclass

from rulesrun.dsl import ir
from rulesrun.dsl.ir.shapes import Cells, sketch

from ..runtime.labels import Labels


@dataclass(frozen=True)
class Placing:
    """`cells` and `covers` are in the same order, which is reading order."""

    shape: str
    is_flipped: bool
    turns: int
    cells: Cells
    covers: tuple[int, ...]


def placing_in(labels: Labels, action: int) -> tuple[Placing, tuple[tuple[str, str], ...]] | None:
    """An action's last placing, if it has any, and the parts by which a menu asks for it."""
    run, values = labels.decode_action(action, chance=False)
    codes = [value for (type, _, _), value in zip(run.operands, values, strict=True) if type == ir.PLACING]
    if not codes:
        return None
    placings = labels.layout.placings
    lying, covers = placings.orientation_of(codes[-1]), tuple(placings.spaces_under(codes[-1]))
    shape, way = labels.word(lying.word), f"{' / '.join(sketch(lying.cells))}  {labels.orientation(lying)}".strip()
    parts = ("shape", shape), ("lying", way), ("first square at", labels.space(covers[0]))
    return Placing(shape, lying.is_flipped, lying.turns, lying.cells, covers), parts
