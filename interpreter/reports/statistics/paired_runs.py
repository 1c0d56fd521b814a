"""Paired simulation with common random numbers: game n of every job uses the same random streams.

Pairing reduces the variance of the difference between each job and the first.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace

from ...runtime.tallies import Tally
from ...simulation.batches import Progress, Workers
from ...simulation.jobs import Job
from .estimates import Estimate
from .moments import Moments
from .sample_matrix import SECONDARY_KINDS, Measure, SampleMatrix

Estimates = dict[Measure, Estimate]
_MAX_ENTRIES = 1 << 21  # The most entries in one sample matrix, so that memory does not grow with the number of games.
_MIN_REDUCED_GAMES = 200
_FIRST_NATIVE_ROUND, _FIRST_PYTHON_ROUND, _ROUND_GROWTH, _ROUND_SECONDS = 256, 4, 64, 1.0
_PER_SEAT_KINDS = ("win", "payoff", "bot_win", "bot_payoff")


def is_comparable(measure: Measure, players: int, base_players: int) -> bool:
    """Seats cannot be paired across player counts, except the first, which stands for all in a cooperative game."""
    return players == base_players or measure.kind not in _PER_SEAT_KINDS or measure == Measure("win", 0)


class ProgressCounter:
    """Counts the games of several runs towards one total."""

    def __init__(self, progress: Progress | None, wanted: int) -> None:
        self._progress, self._wanted, self._done = progress, wanted, 0

    def next_run(self, games: int) -> Callable[[int, int], None] | None:
        """The progress callback for the next run, which has `games` games."""
        progress, before = self._progress, self._done
        self._done += games
        return progress and (lambda done, _: progress(before + done, self._wanted))


class PairedRuns:
    """Accumulates the results of jobs that keep records. The first is the base. Each `play` continues from the last.

    If `reduced`, it plays a tenth of the games requested, so that slow bots do not hold up the other runs.
    """

    def __init__(self, jobs: Sequence[Job], reduced: bool = False, first: int = 1) -> None:
        self.jobs, self.reduced, self._first, self.games, self.seconds = jobs, reduced, first, 0, 0.0
        matrices = [SampleMatrix(job) for job in jobs]
        self.moments = [Moments(matrix, matrices[0] if index else None) for index, matrix in enumerate(matrices)]
        self.tallies = [Tally() for _ in jobs]
        self.compared = [
            [
                each
                for each in matrix.columns
                if index and each in matrices[0].columns and self._is_comparable(each, job)
            ]
            for index, (job, matrix) in enumerate(zip(jobs, matrices, strict=True))
        ]
        self._all_tests = sum(map(len, self.compared))
        self.tests = sum(each.kind not in SECONDARY_KINDS for measures in self.compared for each in measures)

    def games_for(self, asked: int) -> int:
        """The games that each job plays. If reduced, a multiple of the player count, with a minimum outside a pilot."""
        lap, tenth = self.jobs[0].game.players, max(asked // 10, _MIN_REDUCED_GAMES if self._first == 1 else 1)
        return -(-tenth // lap) * lap if self.reduced else asked

    def play(self, workers: Workers, asked: int, counter: ProgressCounter) -> None:
        self.play_until(workers, self.games + self.games_for(asked), counter)

    def play_until(self, workers: Workers, total: int, counter: ProgressCounter) -> None:
        """Play until each job has so many games. Ctrl-C leaves all the jobs with the same games."""
        step = max(1, _MAX_ENTRIES // max(moments.matrix.width for moments in self.moments))
        while self.games < total:
            first, count = self._first + self.games, min(step, total - self.games)
            all_moments, tallies = list(map(copy, self.moments)), list(self.tallies)
            for index, (job, moments) in enumerate(zip(self.jobs, all_moments, strict=True)):
                run = workers.play(job, count, first, counter.next_run(count))
                rows = moments.matrix.rows(run.tally.records(job.game.players, len(moments.matrix.own)), first)
                if not index:
                    base_rows = rows
                moments.add(rows, base_rows)
                tallies[index] += replace(run.tally, record_chunks=[])
                self.seconds += run.seconds
            self.moments, self.tallies, self.games = all_moments, tallies, self.games + count

    def estimates(self, index: int) -> Estimates:
        """The estimates for the job at an index."""
        moments, compared = self.moments[index], set(self.compared[index])
        changes = {
            each: moments.change(each, self._all_tests if each.kind in SECONDARY_KINDS else self.tests)
            for each in compared
        }
        return {
            measure: replace(estimate, change=changes.get(measure))
            for measure in moments.matrix.columns
            if (estimate := moments.estimate(measure))
        }

    def _is_comparable(self, measure: Measure, job: Job) -> bool:
        return is_comparable(measure, job.game.players, self.jobs[0].game.players)


def play_all(workers: Workers, all_runs: Sequence[PairedRuns], games: int, progress: Progress | None) -> float:
    """Play all the runs, and return the seconds that the games took."""
    counter = ProgressCounter(progress, sum(runs.games_for(games) * len(runs.jobs) for runs in all_runs))
    before = sum(runs.seconds for runs in all_runs)
    for runs in all_runs:
        runs.play(workers, games, counter)
    return sum(runs.seconds for runs in all_runs) - before


def play_in_rounds(workers: Workers, all_runs: Sequence[PairedRuns], games: int, progress: Progress | None) -> bool:
    """Play fresh runs a second or so at a time. False if Ctrl-C stopped them; it is raised if no round was finished.

    The first run is played last in each round, so no other has fewer games than it should have beside that one.
    """
    counter = ProgressCounter(progress, sum(runs.games_for(games) * len(runs.jobs) for runs in all_runs))
    jobs = [job for runs in all_runs for job in runs.jobs]
    lap = math.lcm(*(job.game.players for job in jobs if job.rotate))
    done, step = 0, _FIRST_NATIVE_ROUND if all(job.is_native for job in jobs) else _FIRST_PYTHON_ROUND
    began = time.perf_counter()
    try:
        while done < games:
            done = min(done + -(-step // lap) * lap, games)
            for runs in reversed(all_runs):
                runs.play_until(workers, runs.games_for(done), counter)
            spent = max(time.perf_counter() - began, 1e-6)
            # Each round has a cost of its own, so they lengthen: Ctrl-C loses a second, or a fifth of the games.
            step = int(done * min(max(_ROUND_SECONDS / spent, 0.25), _ROUND_GROWTH)) + 1
    except KeyboardInterrupt:
        if all_runs[0].games < 2:
            raise
        return False
    return True
