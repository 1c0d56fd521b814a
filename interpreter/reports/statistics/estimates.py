"""The result types of `compare`, `sweep` and `report`. Their field names are the keys of `--json`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ...simulation.intervals import Interval
from ...simulation.results import StallCount

OptionValue = bool | int | str


@dataclass(frozen=True)
class Difference:
    """An estimate less that of the base. The intervals of all differences in one answer hold simultaneously at 95%.

    `found` says that the difference is statistically significant.
    """

    value: float
    interval: Interval
    found: bool

    @property
    def bound(self) -> float:
        """The largest absolute difference that the interval allows."""
        return max(map(abs, self.interval))


@dataclass(frozen=True)
class Estimate:
    """A share or a mean with its own 95% confidence interval. For an exact value, both ends equal the value."""

    value: float
    interval: Interval
    change: Difference | None = None


@dataclass(frozen=True)
class Contender:
    """A seat, a bot or a named piece. It has a payoff only in a game that keeps score."""

    name: str
    win_share: Estimate
    payoff: Estimate | None


@dataclass(frozen=True)
class RuleRate:
    name: str
    per_game: Estimate


@dataclass(frozen=True)
class MeasureSummary:
    """One of the user's measures, or the final scores. The mean of a test is the share of times that it holds.

    `histogram` has pairs of a value and its share. Values from 1,024 up are cut to ten binary digits there.
    """

    name: str
    each_round: bool
    is_test: bool
    mean: Estimate | None
    deviation: float | None
    percentiles: Mapping[int, int]
    histogram: tuple[tuple[int, float], ...] = field(repr=False)


@dataclass(frozen=True)
class GameSummary:
    """How one game goes, for one number of players and one value of each option.

    Shares are of all games; turns, minutes and payoffs are means of finished games, and None unless two finished.
    `edge` is the first seat's win share less the mean of the others', and None where all play on one side. `bots` is
    empty unless they were rotated. `losses` are games that everybody lost. `minute_range` runs from a brisk table to a
    slow one.
    """

    name: str
    title: str
    players: int
    options: Mapping[str, OptionValue]
    seats: tuple[Contender, ...]
    bots: tuple[Contender, ...]
    edge: Estimate | None
    draws: Estimate
    losses: Estimate
    unfinished: Estimate
    turns: Estimate | None
    rules: tuple[RuleRate, ...]
    stalls: tuple[StallCount, ...]
    minutes: Estimate | None = None
    minute_range: Interval | None = None
    measures: tuple[MeasureSummary, ...] = ()


@dataclass(frozen=True)
class Method:
    """How an answer was obtained. `games` is how many were played of each game, or 0 if all were solved.

    `chosen_by` says what set that number. `text` says it all in words, and `command` gives the same answer again.
    `pace` has the seconds that the minutes allow for each activity.
    """

    exact: bool
    games: int
    seed: int
    bots: tuple[str, ...]
    chosen_by: Literal["games", "precision", "seconds", "interrupt"] | None
    text: str
    command: str
    pace: Mapping[str, float] | None = None
