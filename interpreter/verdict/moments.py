"""Sums over games played on the same dice, from which come means, paired differences and their intervals."""

from __future__ import annotations

from math import sqrt
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..analysis.intervals import share_interval
from ..analysis.jobs import Job
from ..analysis.tallies import Records
from .figures import Change, Figure

Floats = NDArray[np.float64]
What = Literal["win", "bot_win", "draws", "losses", "unfinished", "edge", "turns", "payoff", "bot_payoff", "rule"]
SHARES = ("win", "bot_win", "draws", "losses", "unfinished")
_MEANS = ("turns", "payoff", "bot_payoff")
_ALL, _FINISHED, _RIVALS = range(3)  # The first columns of a table, by whose sums the others' are divided.


class Measure(NamedTuple):
    """Something measured in each game, and the seat, place in the list of bots, or rule that it is of."""

    what: What
    of: int | str = 0


class Estimate(NamedTuple):
    """A ratio of two sums. Each game's row times `weights` is what that game adds to its error."""

    value: float
    games: int
    weights: Floats


def critical(tests: int, count: int) -> float:
    """How many standard errors make so many intervals, each from `count` games, hold together at 95% (Bonferroni)."""
    level = 1 - 0.025 / max(tests, 1)
    if count < 1000:
        from scipy.special import stdtrit

        return float(stdtrit(max(count - 1, 1), level))
    z = NormalDist().inv_cdf(level)
    return z + (z**3 + z) / (4 * count)


def margin(variance: float, count: int, tests: int) -> float:
    """Half an interval. As in Wilson's, a few games are added to the spread, for what is too rare to have been seen."""
    z = critical(tests, count)
    return z * sqrt(variance * count / max(count - 1, 1) + (z / count) ** 2)


class Table:
    """Turns a job's records into whole numbers: a row for each game, and a column for each measure."""

    def __init__(self, job: Job) -> None:
        self._job, self._origins = job, dict[Measure, int]()
        program, seats = job.game.program, range(job.game.players)
        self._events = [program.events[number] for number in job.watch.columns(program)]
        per_seat: list[What] = ["win", "payoff"] if program.payoffs else ["win"]
        if job.rotate:
            per_seat += ["bot_win", "bot_payoff"] if program.payoffs else ["bot_win"]
        whole: list[What] = ["draws", "losses", "unfinished", "turns"]
        measures = [Measure(what, seat) for what in per_seat for seat in seats] + [Measure(what) for what in whole]
        measures += [Measure("edge")] * (len(seats) > 1) + [Measure("rule", rule.name) for rule in job.game.rules.rules]
        self.columns = {measure: column for column, measure in enumerate(measures, _RIVALS + 1)}
        self.width = len(measures) + _RIVALS + 1

    def origin(self, measure: Measure) -> int:
        """What has been taken off each value, so that a small spread of large payoffs is not rounded away."""
        return self._origins.get(measure, 0)

    def rows(self, records: Records, first: int) -> Floats:
        """The games numbered from `first`."""
        finished, wins, players = ~records.unfinished, records.wins, records.players
        games = np.arange(len(finished))
        rows = np.empty((len(games), self.width), order="F")
        rows[:, _ALL], rows[:, _FINISHED], rows[:, _RIVALS] = 1, finished, players - 1
        for measure, column in self.columns.items():
            seat = measure.of if isinstance(measure.of, int) else 0
            match measure.what:
                case "win" | "payoff":
                    values = (wins if measure.what == "win" else records.payoffs)[:, seat]
                case "bot_win" | "bot_payoff":
                    seats = (seat + first - 1 + games) % players
                    values = (wins if measure.what == "bot_win" else records.payoffs)[games, seats]
                case "draws":
                    values = records.drawn
                case "losses":
                    values = finished & ~records.drawn & ~wins.any(axis=1)
                case "unfinished":
                    values = ~finished
                case "edge":
                    values = players * wins[:, 0] - wins.sum(axis=1)
                case "turns":
                    values = records.turns
                case "rule":
                    own = [event.kind == "rule" and event.name == measure.of for event in self._events]
                    values = records.events[:, own].sum(axis=1)
            if measure.what in _MEANS:
                if finished.any():
                    self._origins.setdefault(measure, int(values[finished.argmax()]))
                values = (values - self.origin(measure)) * finished
            rows[:, column] = values
        return rows


class Moments:
    """The sums of products of every two columns of a game's table and its base's. Their size never grows."""

    def __init__(self, table: Table, base: Table | None) -> None:
        self.table, self.base = table, base
        width = table.width + (base.width if base else 0)
        self._sums = np.zeros((width, width))

    def add(self, rows: Floats, base_rows: Floats) -> None:
        both = np.hstack([rows, base_rows]) if self.base else rows
        self._sums += both.T @ both

    def figure(self, measure: Measure) -> Figure | None:
        found = self._estimate(self.table, 0, measure)
        if found is None:
            return None
        if measure.what in SHARES:
            return Figure(found.value, share_interval(round(found.value * found.games), found.games))
        half = margin(self._variance(found), found.games, 1)
        low, high = found.value - half, found.value + half
        if measure.what == "edge":
            low, high = max(low, -1.0), min(high, 1.0)
        return Figure(found.value, (max(low, 0.0) if measure.what in ("rule", "turns") else low, high))

    def change(self, measure: Measure, tests: int) -> Change | None:
        """The difference from the base, as one of so many in an answer."""
        found = self._difference(measure)
        if found is None:
            return None
        half = margin(self._variance(found), found.games, tests)
        most = 1.0 if measure.what in SHARES else 2.0 if measure.what == "edge" else np.inf
        interval = max(found.value - half, -most), min(found.value + half, most)
        return Change(found.value, interval, abs(found.value) > half)

    def variances(self, measure: Measure) -> tuple[float, float]:
        """The squared standard errors of a figure and of its change; 0 where there is none."""
        own, change = self._estimate(self.table, 0, measure), self._difference(measure)
        return self._variance(own) if own else 0, self._variance(change) if change else 0

    def _estimate(self, table: Table, start: int, measure: Measure) -> Estimate | None:
        if measure not in table.columns:
            return None
        is_mean = measure.what in _MEANS
        column = start + table.columns[measure]
        over = start + (_FINISHED if is_mean else _RIVALS if measure.what == "edge" else _ALL)
        sums = self._sums[_ALL]
        if is_mean and sums[over] < 2:
            return None
        ratio, weights = sums[column] / sums[over], np.zeros(len(sums))
        weights[column], weights[over] = 1 / sums[over], -ratio / sums[over]
        return Estimate(float(ratio + table.origin(measure)), int(sums[over if is_mean else _ALL]), weights)

    def _difference(self, measure: Measure) -> Estimate | None:
        own = self._estimate(self.table, 0, measure)
        base = self.base and self._estimate(self.base, self.table.width, measure)
        if not (own and base):
            return None
        return Estimate(own.value - base.value, min(own.games, base.games), own.weights - base.weights)

    def _variance(self, estimate: Estimate) -> float:
        return max(float(estimate.weights @ self._sums @ estimate.weights), 0.0)
