"""Lowers the test of whether a link is a corridor: whether the spaces at its ends are open towards each other."""

from __future__ import annotations

from rulesrun.dsl import ir
from rulesrun.dsl.ir.sides import FACING

from ..core.algebra import ONE, ZERO, both, cond, equal, evaluate_once, load, lookup, mod, num, pack, sub
from ..core.bit_masks import has_flag
from ..core.expressions import Expr
from .scope import Scope

_SIDE_TOWARDS = {(0, 1): 1, (1, 0): 2}  # A link's second end lies east or south of its first.


def is_corridor(scope: Scope, link: Expr) -> Expr:
    board = scope.game.rules.board
    if not board.links:
        return ZERO
    sides = [_side_crossed(board, each) for each in board.links]
    firsts = [each.first for each in board.links]
    seconds = [each.first if each.second is None else each.second for each in board.links]
    leaving = lookup([4 if side is None else side for side in sides], link)  # No space has a fifth side.
    entering = lookup([((side or 0) + 2) % 4 for side in sides], link)
    return both(
        has_flag(_open_sides(scope, lookup(firsts, link)), leaving),
        has_flag(_open_sides(scope, lookup(seconds, link)), entering),
    )


def _side_crossed(board: ir.Board, link: ir.Link) -> int | None:
    """The side of its first end that a link crosses; None unless it joins neighbours in one grid of squares."""
    grids = (area.cells for area in board.areas if area.shape == "grid")
    if link.second is None or not any(link.first in cells and link.second in cells for cells in grids):
        return None
    first, second = board.spaces[link.first], board.spaces[link.second]
    return _SIDE_TOWARDS.get((second.row - first.row, second.column - first.column))


def _open_sides(scope: Scope, space: Expr) -> Expr:
    """Those of the tile on a space, or with no tile the space's own. To a strategy, an unknown tile has none."""
    rules, layout = scope.game.rules, scope.layout
    assert rules.sides
    printed = lookup([rules.sides.of(each.marks) for each in rules.board.spaces], space)
    storage = layout.cards.get(rules.sides.tiles)
    if storage is None or storage.on is None:
        return printed
    turned = [rules.sides.of(face.marks, facing) for face in storage.kind.faces for facing in range(4)]

    def of_tile(tile: Expr) -> Expr:
        sides = lookup(turned, pack(load(storage.face, tile), mod(load(layout.counters[FACING], tile), num(4)), 4))
        return cond(has_flag(load(storage.seen, tile), scope.you), sides, ZERO) if scope.in_strategy else sides

    return evaluate_once(load(storage.on, space), lambda on: cond(equal(on, ZERO), printed, of_tile(sub(on, ONE))))
