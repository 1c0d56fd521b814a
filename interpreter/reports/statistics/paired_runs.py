"""Plays several games on the same dice, and sets each against one of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...runtime.tallies import Tally
from ...simulation.batches import Progress, Workers
from ...simulation.jobs import Job
from .figures import Figure
from .measures import Measure, Table
from .moments import Moments

Reading = dict[Measure, Figure]
_CELLS = 1 << 21  # Of one table, so that memory does not grow with the number of games.
_FEWEST_LIGHT = 200
_OF_SEATS = ("win", "payoff", "bot_win", "bot_payoff")


def comparable(measure: Measure, players: int, base_players: int) -> bool:
    """Seats at tables of different sizes cannot be paired, but the first stands for all if they play on one side."""
    return players == base_players or measure.what not in _OF_SEATS or measure == Measure("win", 0)


class Meter:
    """Counts the games of several runs towards one total."""

    def __init__(self, progress: Progress | None, wanted: int) -> None:
        self._progress, self._wanted, self._done = progress, wanted, 0

    def part(self, games: int) -> Callable[[int, int], None] | None:
        """What to tell the progress of the next run, of so many games."""
        progress, before = self._progress, self._done
        self._done += games
        return progress and (lambda done, _: progress(before + done, self._wanted))


class Trial:
    """Jobs that watch records. The first is the base of the others. Each `play` goes on where the last one stopped.

    A `light` trial plays a tenth of the games that it is asked for, so that slow bots do not hold up the others.
    """

    def __init__(self, jobs: Sequence[Job], light: bool = False, first: int = 1) -> None:
        self.jobs, self.light, self._first, self.games, self.seconds = jobs, light, first, 0, 0.0
        tables = [Table(job) for job in jobs]
        self.moments = [Moments(table, tables[0] if place else None) for place, table in enumerate(tables)]
        self.tallies = [Tally() for _ in jobs]
        self.compared = [
            [each for each in table.columns if place and each in tables[0].columns and self._comparable(each, job)]
            for place, (job, table) in enumerate(zip(jobs, tables, strict=True))
        ]
        self.tests = sum(map(len, self.compared))

    def share(self, asked: int) -> int:
        """How many games each job plays: if light, whole laps of the table, and outside a pilot not too few."""
        lap, tenth = self.jobs[0].game.players, max(asked // 10, _FEWEST_LIGHT if self._first == 1 else 1)
        return -(-tenth // lap) * lap if self.light else asked

    def play(self, workers: Workers, asked: int, meter: Meter) -> None:
        games = self.share(asked)
        step = max(1, _CELLS // max(moments.table.width for moments in self.moments))
        for done in range(0, games, step):
            first, count = self._first + self.games, min(step, games - done)
            for place, (job, moments) in enumerate(zip(self.jobs, self.moments, strict=True)):
                run = workers.play(job, count, first, meter.part(count))
                rows = moments.table.rows(run.tally.records(job.game.players), first)
                if not place:
                    base_rows = rows
                moments.add(rows, base_rows)
                self.tallies[place] += replace(run.tally, pages=[])
                self.seconds += run.seconds
            self.games += count

    def reading(self, place: int) -> Reading:
        """The figures of one of the jobs."""
        moments, compared = self.moments[place], set(self.compared[place])
        return {
            measure: replace(figure, change=moments.change(measure, self.tests) if measure in compared else None)
            for measure in moments.table.columns
            if (figure := moments.figure(measure))
        }

    def _comparable(self, measure: Measure, job: Job) -> bool:
        return comparable(measure, job.game.players, self.jobs[0].game.players)


def play_all(workers: Workers, trials: Sequence[Trial], games: int, progress: Progress | None) -> float:
    """Gives the seconds of play that it took."""
    meter = Meter(progress, sum(trial.share(games) * len(trial.jobs) for trial in trials))
    before = sum(trial.seconds for trial in trials)
    for trial in trials:
        trial.play(workers, games, meter)
    return sum(trial.seconds for trial in trials) - before
