"""The figure that a sweep aims at, and the setting that comes closest."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from ...runtime.labels import listed
from ..statistics.figures import Figure, Side
from ..statistics.moments import critical
from ..statistics.sample_size import BadRequest
from .numbers import amount, percent, short

MEASURES: dict[str, Callable[[Side], Figure | None]] = {
    "turns": attrgetter("turns"),
    "win_share": lambda side: side.seats[0].win_share,
    "edge": attrgetter("edge"),
    "draws": attrgetter("draws"),
    "losses": attrgetter("losses"),
    "unfinished": attrgetter("unfinished"),
}
_MOST_NAMED = 4


@dataclass(frozen=True)
class Target:
    """`closest` names a setting, and `rivals` those that may truly be as close.

    `in_range` is false if every setting lies to one side of the value. `closest` is None if none has such a figure.
    """

    measure: str
    value: float
    closest: str | None
    rivals: tuple[str, ...]
    in_range: bool


def aim_of(target: Mapping[str, float]) -> tuple[str, float]:
    """The measure and the value, checked before any game is played."""
    if len(target) != 1:
        raise BadRequest("`target` names one figure")
    ((measure, value),) = target.items()
    if measure not in MEASURES:
        raise BadRequest(f"`target` can be one of {', '.join(MEASURES)}, not {measure!r}")
    if measure == "turns" and not 0 <= value < math.inf:
        raise BadRequest(f"`target` needs a number of turns from 0 up, not {value:g}")
    if measure != "turns" and not -(measure == "edge") <= value <= 1:
        raise BadRequest(f"`target` needs a share for {measure}, such as 0.25 for 25%, not {value:g}")
    return measure, value


def closest(sides: Sequence[Side], measure: str, value: float, games: int) -> Target:
    figures = {side.name: figure for side in sides if (figure := MEASURES[measure](side))}
    if not figures:
        return Target(measure, value, None, (), False)
    stretch = critical(len(figures), games) / critical(1, games) if games else 1  # So that all hold together.
    ranges = {
        name: [each.value - value + (end - each.value) * stretch for end in each.interval]
        for name, each in figures.items()
    }
    best, *rest = sorted(figures, key=lambda name: abs(figures[name].value - value))
    farthest = max(map(abs, ranges[best])) + 1e-9
    rivals = tuple(name for name in rest if max(ranges[name][0], -ranges[name][1], 0) <= farthest)
    ends = [end for each in ranges.values() for end in each]
    return Target(measure, value, best, rivals, min(ends) - 1e-9 <= 0 <= max(ends) + 1e-9)


def said(target: Target, sides: Sequence[Side]) -> str:
    aim = _phrase(target.measure, target.value, 6)
    figure = next((MEASURES[target.measure](side) for side in sides if side.name == target.closest), None)
    if figure is None:
        why = "too few games finish" if target.measure == "turns" else "no seat plays against another"
        return f"No setting can be held to {aim}: {why}."
    best = f"{target.closest}, with {_phrase(target.measure, figure.value, 3)}"
    text = f"Closest to {aim} is {best}." if target.in_range else f"No setting reaches {aim}; the closest is {best}."
    if len(target.rivals) > _MOST_NAMED:
        return f"{text} {len(target.rivals)} other settings may be as close."
    return f"{text} {listed(target.rivals)} may be as close." if target.rivals else text


def _phrase(measure: str, value: float, figures: int) -> str:
    if measure == "turns":
        return amount(value, "turn", figures)
    if measure == "edge":
        return f"an edge of {amount(round(100 * value, figures - 1) + 0.0, 'point', figures)}"
    share = percent(value, 1) if figures <= 3 else f"{short(100 * value, figures)}%"
    return f"a win share of {share}" if measure == "win_share" else f"{share} {measure}"
