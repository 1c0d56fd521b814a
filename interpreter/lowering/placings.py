"""Lowers placings of shapes. They are too many to test one by one, so they are found an orientation at a time.

What a placing covers is one step of a walk from its anchor. `core/filters.py` therefore turns tests of those spaces
into walks backwards, which give all the anchors of one orientation at once.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..core.algebra import ONE, ZERO, add, all_of, conjuncts, empty_set, full_set, lookup, negate, pack, unpack, var
from ..core.expressions import Expr, Var
from ..core.filters import filter_by_variable
from ..core.placings import Placings
from ..core.sets import bit, count, hoisted_fold, is_nonempty, minus, union, union_over, walk_ends


class PlacingLevels(NamedTuple):
    """Two nested loops: over some orientations, and for each of those over its `anchors`."""

    orientation: Var
    orientations: Expr
    anchor: Var
    anchors: Expr
    placing: Expr

    def how_many(self) -> Expr:
        total = var(0, self.orientations.width * self.anchors.width)
        return hoisted_fold(self.orientations, ZERO, self.orientation, total, add(total, count(self.anchors)))

    def exists(self) -> Expr:
        return is_nonempty(filter_by_variable(self.orientations, self.orientation, is_nonempty(self.anchors)))

    def as_bit_set(self, width: int) -> Expr:
        total, radix = var(width=width), self.anchors.width
        some = union_over(self.anchors, width, lambda anchor: bit(pack(self.orientation, anchor, radix), width))
        return hoisted_fold(self.orientations, empty_set(width), self.orientation, total, union(total, some))


def placings_that_pass(placings: Placings, test: Callable[[Expr], Expr]) -> PlacingLevels:
    orientation, anchor = var(0, len(placings.orientations) - 1), var(0, placings.radix - 1)
    placing = pack(orientation, anchor, placings.radix)
    outer: list[Expr] = []
    inner: list[Expr] = []
    for part in conjuncts(test(placing)):  # A test that can fault stays behind those that may be guarding it.
        (inner if anchor.id in part.free or (inner and part.faults) else outer).append(part)
    orientations = filter_by_variable(full_set(len(placings.orientations)), orientation, all_of(outer))
    anchors = filter_by_variable(lookup(placings.anchors, orientation, placings.radix), anchor, all_of(inner))
    return PlacingLevels(orientation, orientations, anchor, anchors, placing)


def spaces_covered(placings: Placings, placing: Expr) -> Expr:
    orientation, anchor = unpack(placing, placings.radix)
    return walk_ends(placings.covering, orientation, bit(anchor, placings.radix), full_set(placings.radix), ONE, ONE)


def lies_within(placings: Placings, placing: Expr, spaces: Expr) -> Expr:
    return negate(is_nonempty(minus(spaces_covered(placings, placing), spaces)))


def shape_of(placings: Placings, placing: Expr) -> Expr:
    return lookup([each.word for each in placings.orientations], unpack(placing, placings.radix)[0])


def is_reoriented(placings: Placings, placing: Expr, how: str) -> Expr:
    """Whether it is `turned`, or `flipped`."""
    table = [int(each.is_flipped if how == "flipped" else each.turns > 0) for each in placings.orientations]
    return lookup(table, unpack(placing, placings.radix)[0])
