"""The figures that `compare`, `sweep` and `report` give for a game, and how they were obtained."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ...simulation.intervals import Interval
from ...simulation.results import Stalled

Value = bool | int | str


@dataclass(frozen=True)
class Change:
    """A figure less that of the base. The intervals of all changes in one answer hold together, at 95%."""

    value: float
    interval: Interval
    found: bool

    @property
    def bound(self) -> float:
        """The most that the difference can be, either way."""
        return max(map(abs, self.interval))


@dataclass(frozen=True)
class Figure:
    """A share or a mean with its own 95% interval, whose ends are both the value if that is exact."""

    value: float
    interval: Interval
    change: Change | None = None


@dataclass(frozen=True)
class Contender:
    """A seat or a bot. It has a payoff only in a game that keeps score."""

    name: str
    win_share: Figure
    payoff: Figure | None


@dataclass(frozen=True)
class RuleRate:
    name: str
    per_game: Figure


@dataclass(frozen=True)
class Side:
    """How one game goes, for one number of players and one value of each option.

    Shares are of all games; turns and payoffs are means of finished games, and None unless two finished. `edge` is
    the first seat's win share less the mean of the others', and None where all play on one side. `bots` is empty
    unless they were rotated. `losses` are games that everybody lost.
    """

    name: str
    title: str
    players: int
    options: Mapping[str, Value]
    seats: tuple[Contender, ...]
    bots: tuple[Contender, ...]
    edge: Figure | None
    draws: Figure
    losses: Figure
    unfinished: Figure
    turns: Figure | None
    rules: tuple[RuleRate, ...]
    stalls: tuple[Stalled, ...]


@dataclass(frozen=True)
class Method:
    """How an answer was obtained. `games` is how many were played of each game, or 0 if all were solved.

    `chosen_by` says what set that number. `text` says it all in words, and `command` gives the same answer again.
    """

    exact: bool
    games: int
    seed: int
    bots: tuple[str, ...]
    chosen_by: Literal["games", "precision", "seconds"] | None
    text: str
    command: str
