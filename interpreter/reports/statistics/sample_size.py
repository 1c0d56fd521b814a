"""Chooses how many games to play, from games that are then thrown away: stopping on a good result would bias it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...simulation.batches import Workers
from ...simulation.intervals import Z
from ...simulation.simulate import MOST_GAMES
from .measures import SHARES
from .moments import critical
from .paired_runs import Trial, play_all

PILOT_FIRST, PILOT_GAMES = 10**12 + 1, 2048
FEWEST = 10
_PILOT_TIME, _OVERTIME = 0.1, 0.3  # As shares of the time allowed.


class BadRequest(ValueError):
    """What was asked for makes no sense. The message has the names of the arguments at fault in backticks."""


@dataclass(frozen=True)
class Effort:
    """So many games, or else as many as `precision` needs and `seconds` of play allow.

    Precision is in points of a share; a mean length is to be within half as many percent.
    """

    games: int | None
    precision: float
    seconds: float

    @staticmethod
    def asked(games: int | None, precision: float | None, seconds: float | None, usual: Effort) -> Effort:
        if games is not None and (precision is not None or seconds is not None):
            raise BadRequest("`games` fixes the number of games, so it does not go with `precision` or `seconds`")
        if games is not None and not (2 <= games <= MOST_GAMES and games == int(games)):
            raise BadRequest(f"`games` must be a whole number from 2 to {MOST_GAMES:,}, not {games}")
        if precision is not None and not 0.001 <= precision <= 50:
            raise BadRequest(f"`precision` must be from 0.001 to 50 points, not {precision:g}")
        if seconds is not None and not 0 < seconds < math.inf:
            raise BadRequest(f"`seconds` must be a number above 0, not {seconds:g}")
        return Effort(games and int(games), precision or usual.precision, seconds or usual.seconds)


class Plan(NamedTuple):
    games: int
    chosen_by: Literal["games", "precision", "seconds"]


def plan(workers: Workers, trials: Sequence[Trial], effort: Effort) -> Plan:
    """One number of games for some trials, none of whose own games are played."""
    if effort.games:
        return Plan(effort.games, "games")
    pilots = [Trial(trial.jobs, trial.light, PILOT_FIRST) for trial in trials]
    played, step, rate, left = 0, 2, 0.0, _PILOT_TIME * effort.seconds
    while True:
        seconds = max(play_all(workers, pilots, step, None), 1e-6)
        played, left, slower, rate = played + step, left - seconds, rate, step / seconds
        needed = _rounded(max(_needed(pilot, effort.precision / 100) for pilot in pilots), up=True)
        allowed = _rounded(rate * effort.seconds, up=False)
        affordable = int(rate * left)
        if rate > 2 * slower:  # Short runs are mostly overhead: while the rate climbs, go a little over time.
            affordable = max(affordable, min(4 * step, int(rate * (left + _OVERTIME * effort.seconds))))
        if (played >= PILOT_GAMES and needed <= allowed) or affordable < step:
            break
        step = min(affordable, 31 * played, PILOT_GAMES - played if played < PILOT_GAMES else affordable)
    games = min(needed, allowed)
    # Bots that go round the table sit in each seat equally often.
    lap = math.lcm(*(job.game.players for trial in trials for job in trial.jobs if job.rotate and not trial.light))
    return Plan(-(-games // lap) * lap, "precision" if needed <= allowed else "seconds")


def _needed(pilot: Trial, precision: float) -> float:
    """How many games put every share and length, and every change in them, within the precision."""
    needed, z = (Z / 2 / precision) ** 2, critical(pilot.tests, MOST_GAMES)
    for moments in [] if pilot.light else pilot.moments:
        for measure in (each for each in moments.table.columns if each.what in (*SHARES, "turns")):
            value, own, change = moments.outlook(measure)
            if half := precision * (value / 2 if measure.what == "turns" else 1):
                needed = max(needed, pilot.games * max(own * Z**2, change * z**2) / half**2)
    return needed


def _rounded(games: float, up: bool) -> int:
    """To two figures, to be easy to type."""
    games = min(max(games, FEWEST), PILOT_FIRST - 1)
    unit: int = 10 ** (len(str(int(games))) - 2)
    return (math.ceil if up else math.floor)(games / unit) * unit
