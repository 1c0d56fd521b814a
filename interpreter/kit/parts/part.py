"""A part to cut out, and a group of parts that are made in the same way."""

from dataclasses import dataclass

from ..output.figure import Figure


@dataclass(frozen=True)
class Part:
    """`meaning` holds what, beside its name, must be equal for a part from the box to serve for this one.

    `on_screen` stands in for a front that makes sense only on paper, such as one that is folded.
    """

    name: str
    copies: int
    front: Figure
    back: Figure | None = None
    meaning: object = None
    on_screen: Figure | None = None


@dataclass(frozen=True)
class PartGroup:
    """`noun` is what one of its parts is called. If it `is_grid`, they are equal rectangles that share their cuts.

    If it `has_secrets`, nothing on the backs may tell the parts apart. If it `is_one_thing`, they are joined.
    """

    noun: str
    instructions: str
    parts: tuple[Part, ...]
    is_grid: bool = False
    has_secrets: bool = False
    is_one_thing: bool = False
    declared: str = ""  # For a die, spinner or wheel, whose noun depends on what others there are.

    @property
    def count(self) -> int:
        return sum(part.copies for part in self.parts)

    @property
    def has_backs(self) -> bool:
        return any(part.back for part in self.parts)
