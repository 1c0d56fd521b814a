"""How a choice among sets numbers its actions: by the places of the chosen things among those on offer.

The things on offer stand in slots, in an order that the chooser can see. A set of any size is numbered by the bit mask
of its slots. A small set is numbered by its size and then its colexicographic rank (the combinatorial number system).
"""

from __future__ import annotations

from math import comb
from typing import NamedTuple

from .expressions import members

MAX_SETS = 100_000
MAX_MASK_SLOTS, MAX_RANKED_SIZE = 16, 6


class SubsetNumbering(NamedTuple):
    """Sets of up to `size` of `slots` things are ranked. With `size` 0, any set is a mask."""

    slots: int
    size: int

    @staticmethod
    def fitting(things: int, most: int) -> SubsetNumbering:
        """The numbering with room for as many of some things as can be, if at most `most` are chosen."""
        if things <= 8 or not 1 <= most <= MAX_RANKED_SIZE:
            return SubsetNumbering(min(things, MAX_MASK_SLOTS), 0)
        fits = (SubsetNumbering(slots, most) for slots in range(things, 0, -1))
        return next(each for each in fits if each.total <= MAX_SETS)

    @property
    def total(self) -> int:
        """How many numbers it uses."""
        return sum(comb(self.slots, size) for size in range(self.size + 1)) if self.size else 1 << self.slots

    def term(self, nth: int, slot: int) -> int:
        """What the `nth` lowest slot of a ranked set, from 0, adds to its number."""
        return comb(self.slots, nth) + comb(slot, nth + 1)

    def decode(self, number: int) -> list[int]:
        """The slots of a set, lowest first."""
        if not self.size:
            return members(number)
        size = 0
        while number >= comb(self.slots, size):
            number, size = number - comb(self.slots, size), size + 1
        found, slot = [], self.slots
        for nth in range(size, 0, -1):
            slot = next(each for each in range(slot - 1, -1, -1) if comb(each, nth) <= number)
            number -= comb(slot, nth)
            found.append(slot)
        return found[::-1]
