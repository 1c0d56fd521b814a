"""Expressions for who plays after whom."""

from __future__ import annotations

from ..core.algebra import ONE, clamp, cond, less, load, lookup, num, sub
from ..core.expressions import Expr
from ..core.layout import StateLayout


def adjacent_seat(layout: StateLayout, seat: Expr, step: int) -> Expr:
    def along(step: int) -> Expr:
        if layout.players == 2:
            return sub(ONE, seat)
        return lookup([(each + step) % layout.players for each in range(layout.players)], seat)

    return cond(load(layout.backwards), along(-step), along(step)) if layout.backwards else along(step)


def following_seat(layout: StateLayout) -> Expr:
    """Whose turn comes next, unless they are out."""
    following = adjacent_seat(layout, load(layout.seat), 1)
    if layout.next_seat:
        named = load(layout.next_seat)
        following = cond(less(named, num(layout.players)), clamp(named, 0, layout.players - 1), following)
    return following
