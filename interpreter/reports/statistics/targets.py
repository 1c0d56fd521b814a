"""The measure that a sweep aims at, and the setting that comes closest."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from ...runtime.game import Game
from ...runtime.measure_sites import measure_names
from ..errors import ReportArgumentError
from .estimates import Estimate, GameSummary
from .own_measures import is_test
from .significance import critical_value

TARGET_MEASURES: dict[str, Callable[[GameSummary], Estimate | None]] = {
    "turns": attrgetter("turns"),
    "minutes": attrgetter("minutes"),
    "win_share": lambda side: side.seats[0].win_share,
    "edge": attrgetter("edge"),
    "draws": attrgetter("draws"),
    "losses": attrgetter("losses"),
    "unfinished": attrgetter("unfinished"),
}
LENGTHS = ("turns", "minutes")
SHARES = tuple(name for name in TARGET_MEASURES if name not in LENGTHS)  # Any other target is a user's measure.


def target_figure(side: GameSummary, measure: str) -> Estimate | None:
    if measure in TARGET_MEASURES:
        return TARGET_MEASURES[measure](side)
    return next((each.mean for each in side.measures if each.name.casefold() == measure.casefold()), None)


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


def check_targets(targets: Mapping[str, float], games: Sequence[Game]) -> None:
    """Refuse senseless targets before any game is played. The games are as they will be measured."""
    own = {name.casefold(): is_test(game, name) for game in games for name in measure_names(game.program)}
    for measure, value in targets.items():
        if measure in TARGET_MEASURES or own.get(str(measure).casefold()):
            _check_target(measure, value)
        elif str(measure).casefold() not in own:
            known = ", ".join([*TARGET_MEASURES, *own])
            raise ReportArgumentError(f"`target` can be one of {known}, or the name of a `measure`, not {measure!r}")
        elif not math.isfinite(value):
            raise ReportArgumentError(f"`target` needs a number for {measure}, not {value:g}")


def _check_target(measure: str, value: float) -> None:
    if measure in LENGTHS and not 0 <= value < math.inf:
        raise ReportArgumentError(f"`target` needs a number of {measure} from 0 up, not {value:g}")
    if measure not in LENGTHS and not -(measure == "edge") <= value <= 1:
        raise ReportArgumentError(f"`target` needs a share for {measure}, such as 0.25 for 25%, not {value:g}")


def find_closest(sides: Sequence[GameSummary], targets: Mapping[str, float], games: int) -> tuple[SweepTarget, ...]:
    """The setting nearest to all the targets at once, named in a result for each.

    Distance is Euclidean, with a miss of 1% in length counting like one of a point in a share. A target that no setting
    has a figure for is left out of it.
    """
    stretch = critical_value(len(sides) * len(targets), games) / critical_value(1, games) if games else 1  # Bonferroni.
    misses = {measure: _misses(sides, measure, value, stretch) for measure, value in targets.items()}
    usable = [each for each in misses.values() if each]
    names = [side.name for side in sides if usable and all(side.name in each for each in usable)]
    if not names:
        return tuple(SweepTarget(measure, value, None, (), False) for measure, value in targets.items())
    best, *rest = sorted(names, key=lambda name: math.hypot(*(each[name].value for each in usable)))
    farthest = math.hypot(*(max(map(abs, each[best].interval)) for each in usable)) + 1e-9

    def nearest_possible(name: str) -> float:
        return math.hypot(*(max(each[name].interval[0], -each[name].interval[1], 0) for each in usable))

    rivals, found = tuple(name for name in rest if nearest_possible(name) <= farthest), []
    for measure, value in targets.items():
        ends = [end for miss in misses[measure].values() for end in miss.interval]
        in_range = bool(ends) and min(ends) - 1e-9 <= 0 <= max(ends) + 1e-9
        found.append(SweepTarget(measure, value, best if ends else None, rivals if ends else (), in_range))
    return tuple(found)


def _misses(sides: Sequence[GameSummary], measure: str, value: float, stretch: float) -> dict[str, Estimate]:
    """How far each setting that has this figure lies above the target, as a share of it for a length."""
    scale, misses = 1 if measure in SHARES else max(abs(value), 1), {}
    for side in sides:
        if each := target_figure(side, measure):
            low, high = ((each.value - value + (end - each.value) * stretch) / scale for end in each.interval)
            misses[side.name] = Estimate((each.value - value) / scale, (low, high))
    return misses
