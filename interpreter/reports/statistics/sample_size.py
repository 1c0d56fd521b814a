"""Two-stage sample size selection: a pilot run estimates the variance and the speed, which fix the number of games.

The pilot's games are discarded and have their own game numbers, since stopping on a result would bias it.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...simulation.batches import Workers
from ...simulation.intervals import Z
from ...simulation.simulate import MAX_GAMES
from ..errors import ReportArgumentError
from .paired_runs import PairedRuns, play_all
from .sample_matrix import SHARE_KINDS
from .significance import critical_value

PILOT_FIRST_GAME, PILOT_GAMES = 10**12 + 1, 2048
MIN_GAMES = 10
_PILOT_TIME_SHARE, _OVERTIME_SHARE = 0.1, 0.3  # As shares of the time allowed.
_MAX_PILOT_SECONDS = 2.0  # Ctrl-C has nothing to show until the pilot is over.


@dataclass(frozen=True)
class SampleBudget:
    """A fixed number of games, or else as many as `precision` needs and `seconds` of play allow.

    Precision is in percentage points of a share; a mean length is to be within half as many percent.
    """

    games: int | None
    precision: float
    seconds: float

    @staticmethod
    def from_arguments(
        games: int | None, precision: float | None, seconds: float | None, default: SampleBudget
    ) -> SampleBudget:
        if games is not None and (precision is not None or seconds is not None):
            raise ReportArgumentError(
                "`games` fixes the number of games, so it does not go with `precision` or `seconds`"
            )
        if games is not None and not (2 <= games <= MAX_GAMES and games == int(games)):
            raise ReportArgumentError(f"`games` must be a whole number from 2 to {MAX_GAMES:,}, not {games}")
        if precision is not None and not 0.001 <= precision <= 50:
            raise ReportArgumentError(f"`precision` must be from 0.001 to 50 points, not {precision:g}")
        if seconds is not None and not 0 < seconds < math.inf:
            raise ReportArgumentError(f"`seconds` must be a number above 0, not {seconds:g}")
        return SampleBudget(games and int(games), precision or default.precision, seconds or default.seconds)


class SampleSize(NamedTuple):
    games: int
    chosen_by: Literal["games", "precision", "seconds"]


def choose_sample_size(workers: Workers, all_runs: Sequence[PairedRuns], budget: SampleBudget) -> SampleSize:
    """One number of games for all the runs. The pilot plays copies, so the runs themselves are untouched."""
    if budget.games:
        return SampleSize(budget.games, "games")
    pilots = [PairedRuns(runs.jobs, runs.reduced, PILOT_FIRST_GAME) for runs in all_runs]
    played, step, rate, left = 0, 2, 0.0, min(_PILOT_TIME_SHARE * budget.seconds, _MAX_PILOT_SECONDS)
    while True:
        seconds = max(play_all(workers, pilots, step, None), 1e-6)
        played, left, slower, rate = played + step, left - seconds, rate, step / seconds
        needed = round_games(max(_games_needed(pilot, budget.precision / 100) for pilot in pilots), up=True)
        allowed = round_games(rate * budget.seconds, up=False)
        affordable = int(rate * left)
        if rate > 2 * slower:  # Short runs are mostly overhead: while the rate climbs, go a little over time.
            affordable = max(affordable, min(4 * step, int(rate * (left + _OVERTIME_SHARE * budget.seconds))))
        if (played >= PILOT_GAMES and needed <= allowed) or affordable < step:
            break
        step = min(affordable, 31 * played, PILOT_GAMES - played if played < PILOT_GAMES else affordable)
    games = min(needed, allowed)
    # Round up so that rotated bots sit in each seat equally often.
    lap = math.lcm(*(job.game.players for runs in all_runs for job in runs.jobs if job.rotate and not runs.reduced))
    return SampleSize(-(-games // lap) * lap, "precision" if needed <= allowed else "seconds")


def _games_needed(pilot: PairedRuns, precision: float) -> float:
    """How many games put every share and length, and every change in them, within the precision."""
    needed, z = (Z / 2 / precision) ** 2, critical_value(pilot.tests, MAX_GAMES)
    for moments in [] if pilot.reduced else pilot.moments:
        for measure in (each for each in moments.matrix.columns if each.kind in (*SHARE_KINDS, "turns")):
            value, own, change = moments.value_and_variances(measure)
            if half := precision * (value / 2 if measure.kind == "turns" else 1):
                needed = max(needed, pilot.games * max(own * Z**2, change * z**2) / half**2)
    return needed


def round_games(games: float, up: bool) -> int:
    """Round to two significant digits, so that the number is easy to type."""
    games = min(max(games, MIN_GAMES), PILOT_FIRST_GAME - 1)
    unit: int = 10 ** (len(str(int(games))) - 2)
    return (math.ceil if up else math.floor)(games / unit) * unit
