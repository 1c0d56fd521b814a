"""The open sides of tiles and spaces, which compass points among their marks declare."""

from __future__ import annotations

from collections.abc import Container

from .base import Model
from .statements import Change
from .values import Count, Operation, Value

COMPASS = ("north", "east", "south", "west")  # A set of sides has a bit for each, in this order.
FACING = "facing"  # The counter of a tile's quarter turns clockwise.


class Sides(Model):
    """`words` has the word for each compass point, if the game has it. `tiles` is the kind of card with sides."""

    words: tuple[int | None, ...]
    tiles: str = ""

    def of(self, marks: Container[int], facing: int = 0) -> int:
        """The set of open sides of a thing with these marks, once it is turned."""
        return sum(
            1 << (side + facing) % 4 for side, word in enumerate(self.words) if word is not None and word in marks
        )

    def rotation_in(self, node: object) -> tuple[Value, Value] | None:
        """The tile and the count of quarter turns, if a statement is what `rotate` becomes."""
        match node:
            case Change(
                target=Count(counter=counter, holder=tile),
                value=Operation(operator="mod", operands=(Operation(operator="+", operands=(Count(), turns)), _)),
            ) if counter == FACING and tile and tile.type.of == self.tiles:
                return tile, turns
        return None
