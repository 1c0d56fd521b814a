"""What is counted over a run of games. Both engines give the same, and those of consecutive runs add up."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import NDArray

from ..core.expressions import Fault
from ..core.program import EventKind, Program, Stall
from .pace import Pace

ACTION_HASH_MULTIPLIER = 0x100000001B3
SeatAndBot = tuple[int, int]  # A seat, and the place in the list of bots of the one that sat there; both from 0.


@dataclass(frozen=True)
class TallySpec:
    """What to count besides how games end. The native engine compiles in only that."""

    events: frozenset[EventKind] = frozenset({"rule", "skip"})
    landings: bool = False
    finishers: bool = False
    decisions: bool = False
    records: bool = False
    action_hashes: bool = False  # Only with `records`.
    pace: Pace | None = None  # Only with `records`.

    def columns(self, program: Program) -> list[int]:
        """The indices of the event sites that are counted."""
        return [number for number, event in enumerate(program.events) if event.kind in self.events]


@dataclass(frozen=True, eq=False)
class GameRecords:
    """A row for each game, in order. Unfinished games have no winners, and payoffs of 0."""

    players: int
    rows: NDArray[np.int64]
    measures: int = 0  # How many the program has. Each takes two of the last columns.

    TURNS, WINNERS, DRAWN, UNFINISHED, ACTION_HASH, MILLISECONDS, PAYOFFS = range(7)

    @property
    def turns(self) -> NDArray[np.int64]:
        return self.rows[:, self.TURNS]

    @property
    def wins(self) -> NDArray[np.bool_]:
        """A column for each seat."""
        return (self.rows[:, self.WINNERS, None] >> np.arange(self.players) & 1).astype(bool)

    @property
    def drawn(self) -> NDArray[np.bool_]:
        return self.rows[:, self.DRAWN].astype(bool)

    @property
    def unfinished(self) -> NDArray[np.bool_]:
        return self.rows[:, self.UNFINISHED].astype(bool)

    @property
    def action_hashes(self) -> NDArray[np.int64]:
        """A hash of the game's actions in order, or 0 without `TallySpec.action_hashes`."""
        return self.rows[:, self.ACTION_HASH]

    @property
    def milliseconds(self) -> NDArray[np.int64]:
        """How long the game would take at the table, or 0 without `TallySpec.pace`."""
        return self.rows[:, self.MILLISECONDS]

    @property
    def payoffs(self) -> NDArray[np.int64]:
        """A column for each seat."""
        return self.rows[:, self.PAYOFFS : self.PAYOFFS + self.players]

    @property
    def events(self) -> NDArray[np.int64]:
        """How often each of `TallySpec.columns` happened."""
        return self.rows[:, self.PAYOFFS + self.players : self.rows.shape[1] - 2 * self.measures]

    def measured(self, measure: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The sum of the values that a measure took in each game, and their count."""
        first = self.rows.shape[1] - 2 * (self.measures - measure)
        return self.rows[:, first], self.rows[:, first + 1]


@dataclass
class Tally:
    """Whole numbers only, so that the order of adding does not matter.

    Wins, payoffs and lengths are those of finished games; the rest count unfinished ones too.
    """

    games: int = 0
    draws: int = 0
    losses: int = 0  # Games that everybody lost.
    wins: Counter[SeatAndBot] = field(default_factory=Counter)
    payoffs: Counter[SeatAndBot] = field(default_factory=Counter)
    payoff_squares: Counter[SeatAndBot] = field(default_factory=Counter)  # Of the payoffs.
    lengths: Counter[int] = field(default_factory=Counter)  # By turns.
    stalls: Counter[Stall] = field(default_factory=Counter)
    first_stalled: dict[Stall, int] = field(default_factory=dict)  # The number of the first game with each stall.
    events: Counter[int] = field(default_factory=Counter)  # By the index of the event's site.
    landings: Counter[int] = field(default_factory=Counter)  # By space.
    # By the kind and value of the piece that landed last in a game that was won.
    finishers: Counter[tuple[str, int]] = field(default_factory=Counter)
    measured: Counter[tuple[int, int]] = field(default_factory=Counter)  # By measure and bin; see `measure_sites`.
    decisions: int = 0
    choices: int = 0  # Decisions with more than one legal action.
    record_chunks: list[NDArray[np.int64]] = field(default_factory=list, compare=False, repr=False)

    def __add__(self, later: Tally) -> Tally:
        both = Tally()
        for each in fields(self):
            mine, theirs = getattr(self, each.name), getattr(later, each.name)
            if isinstance(mine, Counter):  # Its own `+` would drop negative payoffs.
                getattr(both, each.name).update(mine)
                getattr(both, each.name).update(theirs)
            else:
                setattr(both, each.name, theirs | mine if isinstance(mine, dict) else mine + theirs)
        return both

    @property
    def unfinished(self) -> int:
        return self.stalls.total()

    def records(self, players: int, measures: int = 0) -> GameRecords:
        """With `TallySpec.records`, every game by itself."""
        return GameRecords(
            players,
            np.concatenate(self.record_chunks or [np.zeros((0, GameRecords.PAYOFFS + players), np.int64)]),
            measures,
        )


class GameFaulted(Exception):
    """Play could not go on in one game of a run."""

    def __init__(self, game: int, fault: Fault) -> None:
        super().__init__(game, fault)
        self.game, self.fault = game, fault


def bot_in_seat(seat: int, game: int, players: int, rotate: bool) -> int:
    """The place in the list of bots of the one in a seat. Rotation moves each one seat on in each game."""
    return (seat - (game - 1)) % players if rotate else seat
