"""Chooses where to divide a board among sheets, by a shortest path over the possible cuts along each axis in turn."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ...diagrams.layout.board_layout import PlacedSpace
from ..output.figure import Box

OVERLAP = 10
_SHEET_COST = 4  # One more sheet is worth it to spare more than so many spaces a cut.
_TOUCHING = 0.05

Span = tuple[float, float]


class Tiling(NamedTuple):
    """The panels of a board in the order in which they are glued, and what they cost in sheets and cut spaces."""

    panels: list[Box]
    cost: float


def tile_board(width: float, height: float, spots: Sequence[PlacedSpace], room: tuple[float, float]) -> Tiling:
    """Each panel fits the room, together with the overlap on its right and below it."""
    widths = [_span(spot.x, spot.radius) for spot in spots]
    heights = [_span(spot.y, spot.radius * (2 / math.sqrt(3) if spot.outline == "hexagon" else 1)) for spot in spots]
    by_rows = _tile_in_rows(width, height, widths, heights, room)
    by_columns = _tile_in_rows(height, width, heights, widths, room[::-1])
    if by_rows.cost < by_columns.cost + 0.5:
        return by_rows
    return Tiling([Box(top, left, down, across) for left, top, across, down in by_columns.panels], by_columns.cost)


def _tile_in_rows(
    width: float, height: float, widths: list[Span], heights: list[Span], room: tuple[float, float]
) -> Tiling:
    """Each row has seams of its own, like a course of bricks."""
    across = math.ceil(max(width - OVERLAP, 1) / (room[0] - OVERLAP))
    downs, _ = choose_cuts(height, heights, room[1], _SHEET_COST * across)
    panels, cost = [], float(sum(low < cut < high for cut in downs[1:-1] for low, high in heights))
    for top, bottom in pairwise(downs):
        within = [span for span, (low, high) in zip(widths, heights, strict=True) if low < bottom and high > top]
        cuts, row_cost = choose_cuts(width, within, room[0], _SHEET_COST)
        panels += [Box(left, top, right - left, bottom - top) for left, right in pairwise(cuts)]
        cost += row_cost
    return Tiling(panels, cost)


def _span(middle: float, radius: float) -> Span:
    return middle - radius + _TOUCHING, middle + radius - _TOUCHING


def choose_cuts(length: float, spaces: Sequence[Span], room: float, piece_cost: float) -> tuple[list[float], float]:
    """The cuts from 0 to `length`, and their cost. Of equally good ones, those furthest from any space win."""
    lows, highs = sorted(low for low, _ in spaces), sorted(high for _, high in spaces)
    edges = sorted({0, length, *(round(each, 3) for each in (*lows, *highs))})
    step = (room - OVERLAP) / 16
    clearance = {step * n: 0.0 for n in range(math.ceil(length / step))} | {length: 0.0}
    clearance |= {(a + b) / 2: min(b - a, 10) for a, b in pairwise(edges)}
    places = sorted(clearance)
    best = [(0.0, 0)]
    for index, place in enumerate(places[1:], 1):
        first = bisect_left(places, place - room + OVERLAP * (place < length) - 1e-9)
        through = bisect_left(lows, place) - bisect_right(highs, place)
        # The small terms only break ties: towards wide gaps, and towards pieces of equal length.
        cost = piece_cost + through - 1e-3 * (clearance[place] - 10)
        ways = ((best[n][0] + cost + 1e-3 * ((place - places[n]) / room) ** 2, n) for n in range(first, index))
        best.append(min(ways))
    cuts, index = [length], len(places) - 1
    while index:
        index = best[index][1]
        cuts.append(places[index])
    return cuts[::-1], best[-1][0]
