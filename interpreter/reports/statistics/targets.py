"""The measure that a sweep aims at, and the setting that comes closest."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from ..errors import ReportArgumentError
from .estimates import Estimate, GameSummary
from .significance import critical_value

TARGET_MEASURES: dict[str, Callable[[GameSummary], Estimate | None]] = {
    "turns": attrgetter("turns"),
    "win_share": lambda side: side.seats[0].win_share,
    "edge": attrgetter("edge"),
    "draws": attrgetter("draws"),
    "losses": attrgetter("losses"),
    "unfinished": attrgetter("unfinished"),
}


@dataclass(frozen=True)
class SweepTarget:
    """`closest` names a setting, and `rivals` those that may truly be as close.

    `in_range` is false if every setting lies to one side of the value. `closest` is None if none has such a figure.
    """

    measure: str
    value: float
    closest: str | None
    rivals: tuple[str, ...]
    in_range: bool


def check_target(target: Mapping[str, float]) -> tuple[str, float]:
    """The measure and the value, checked before any game is played."""
    if len(target) != 1:
        raise ReportArgumentError("`target` names one figure")
    ((measure, value),) = target.items()
    if measure not in TARGET_MEASURES:
        raise ReportArgumentError(f"`target` can be one of {', '.join(TARGET_MEASURES)}, not {measure!r}")
    if measure == "turns" and not 0 <= value < math.inf:
        raise ReportArgumentError(f"`target` needs a number of turns from 0 up, not {value:g}")
    if measure != "turns" and not -(measure == "edge") <= value <= 1:
        raise ReportArgumentError(f"`target` needs a share for {measure}, such as 0.25 for 25%, not {value:g}")
    return measure, value


def find_closest(sides: Sequence[GameSummary], measure: str, value: float, games: int) -> SweepTarget:
    figures = {side.name: estimate for side in sides if (estimate := TARGET_MEASURES[measure](side))}
    if not figures:
        return SweepTarget(measure, value, None, (), False)
    stretch = critical_value(len(figures), games) / critical_value(1, games) if games else 1  # Bonferroni correction.
    ranges = {
        name: [each.value - value + (end - each.value) * stretch for end in each.interval]
        for name, each in figures.items()
    }
    best, *rest = sorted(figures, key=lambda name: abs(figures[name].value - value))
    farthest = max(map(abs, ranges[best])) + 1e-9
    rivals = tuple(name for name in rest if max(ranges[name][0], -ranges[name][1], 0) <= farthest)
    ends = [end for each in ranges.values() for end in each]
    return SweepTarget(measure, value, best, rivals, min(ends) - 1e-9 <= 0 <= max(ends) + 1e-9)
