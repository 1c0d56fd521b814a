"""A setting that is being tried: its games so far, and how far they put it from the goals."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from ...simulation.batches import Workers
from ...simulation.intervals import Z
from ...simulation.jobs import Job
from ..statistics.estimates import GameSummary
from ..statistics.measurement import summarise_game
from ..statistics.paired_runs import PairedRuns, ProgressCounter
from ..statistics.significance import critical_value
from .goals import Goal
from .space import Point

# The first games show how fast the rest will be. In machine code, a few would show only the cost of starting.
_FIRST_NATIVE_GAMES, _FIRST_PYTHON_GAMES, _GROWTH = 128, 4, 32


class Candidate:
    """Plays a job's games from number `first`. Its bounds hold together with those of `tests` others, at 95%.

    `distance` is from the goals, and lies between `nearest` and `farthest`. It is infinite if a figure is missing, as
    when no game ends. `figures` has a value and its standard error for each goal.
    """

    side: GameSummary

    def __init__(self, point: Point, name: str, job: Job, goals: Sequence[Goal], first: int, tests: int) -> None:
        self.point, self.name, self.job, self._goals, self._tests = point, name, job, goals, tests
        self._runs = PairedRuns([job], first=first)
        self.games, self.distance, self.nearest, self.farthest = 0, math.inf, math.inf, math.inf
        self.figures: list[tuple[float, float]] = []
        self.misses: list[float] = []

    @property
    def turns_a_game(self) -> float:
        """A measure of a game's cost that is the same on every machine."""
        stalled = self.side.unfinished.value * self.job.game.rules.turn_limit
        return max(self.side.turns.value if self.side.turns else 0, 1) + stalled

    def play(self, workers: Workers, games: int, seconds: float, on_progress: Callable[[], None]) -> bool:
        """Play until it has so many games in all. False if only fewer fit in about so many seconds."""
        runs, began = self._runs, self._runs.seconds
        first = min(_FIRST_NATIVE_GAMES if self.job.is_native else _FIRST_PYTHON_GAMES, games)
        while runs.games < games:
            affordable = (seconds - (runs.seconds - began)) * runs.games / max(runs.seconds, 1e-9)
            step = int(min(games - runs.games, _GROWTH * runs.games, affordable)) if runs.games else first
            if step < min(games - runs.games, 1 + runs.games // 8):
                return False
            runs.play(workers, step, ProgressCounter(lambda done, wanted: on_progress(), step))
            self._summarise()
        return True

    def _summarise(self) -> None:
        runs = self._runs
        side = summarise_game(self.name, self.job, runs.estimates(0), runs.tallies[0])
        stretch = critical_value(self._tests * len(self._goals), runs.games) / critical_value(1, runs.games)
        figures, misses, nearest, farthest = [], [], [], []
        for goal in self._goals:
            if (found := goal.figure(side)) is None:
                self.side, self.games = side, runs.games
                return
            miss = goal.miss(found.value)
            low, high = (miss + (goal.miss(end) - miss) * stretch for end in found.interval)
            figures.append((found.value, (found.interval[1] - found.interval[0]) / 2 / Z))
            misses.append(miss)
            nearest.append(max(low, -high, 0))
            farthest.append(max(-low, high))
        self.side, self.games, self.figures, self.misses = side, runs.games, figures, misses
        self.distance, self.nearest, self.farthest = (math.hypot(*each) for each in (misses, nearest, farthest))
