"""The measures taken of each game played, and the sample matrix that holds them."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...runtime.measure_sites import measure_names
from ...runtime.pace import MILLISECONDS_A_MINUTE
from ...runtime.tallies import GameRecords
from ...simulation.jobs import Job
from .own_measures import is_test

FloatArray = NDArray[np.float64]
MeasureKind = Literal[
    "win", "bot_win", "draws", "losses", "unfinished", "edge", "turns", "minutes", "payoff", "bot_payoff", "rule", "own"
]
SHARE_KINDS = ("win", "bot_win", "draws", "losses", "unfinished")
MEAN_KINDS = ("turns", "minutes", "payoff", "bot_payoff")
# Changes in these are a family of their own for Bonferroni's correction, so that they do not widen the main intervals.
SECONDARY_KINDS = ("minutes", "own")
ALL, FINISHED, RIVALS = range(3)  # The first columns, whose sums are the denominators of the estimates.


class Measure(NamedTuple):
    """Something measured in each game. `subject` is the seat, the index in the list of bots, or a name."""

    kind: MeasureKind
    subject: int | str = 0

    @property
    def unit(self) -> float:
        """What 1 in its column of the sample matrix stands for."""
        return 1 / MILLISECONDS_A_MINUTE if self.kind == "minutes" else 1


class SampleMatrix:
    """Converts a job's records to a matrix of whole numbers, with a row for each game and a column for each measure."""

    def __init__(self, job: Job) -> None:
        self._job, self._origins = job, dict[Measure, int]()
        program, seats = job.game.program, range(job.game.players)
        self._events = [program.events[number] for number in job.watch.columns(program)]
        per_seat: list[MeasureKind] = ["win", "payoff"] if program.payoffs else ["win"]
        if job.rotate:
            per_seat += ["bot_win", "bot_payoff"] if program.payoffs else ["bot_win"]
        whole: list[MeasureKind] = ["draws", "losses", "unfinished", "turns", "minutes"]
        measures = [Measure(kind, seat) for kind in per_seat for seat in seats] + [Measure(kind) for kind in whole]
        measures += [Measure("edge")] * (len(seats) > 1) + [Measure("rule", rule.name) for rule in job.game.rules.rules]
        self.own = [Measure("own", name.casefold()) for name in measure_names(program)]
        self.tests = {
            each for each, name in zip(self.own, measure_names(program), strict=True) if is_test(job.game, name)
        }
        measures += self.own
        self.columns = {measure: column for column, measure in enumerate(measures, RIVALS + 1)}
        # How many values each of the user's measures took has a column too, as the denominator of its mean.
        self.counts = {measure: column for column, measure in enumerate(self.own, len(measures) + RIVALS + 1)}
        self.width = len(measures) + len(self.own) + RIVALS + 1

    def origin(self, measure: Measure) -> int:
        """The shift subtracted from each value, so that the variance of large payoffs does not suffer cancellation."""
        return self._origins.get(measure, 0)

    def rows(self, records: GameRecords, first: int) -> FloatArray:
        """The matrix for some records, whose games are numbered from `first`."""
        finished, wins, players = ~records.unfinished, records.wins, records.players
        games = np.arange(len(finished))
        rows = np.empty((len(games), self.width), order="F")
        rows[:, ALL], rows[:, FINISHED], rows[:, RIVALS] = 1, finished, players - 1
        for measure, column in self.columns.items():
            seat = measure.subject if isinstance(measure.subject, int) else 0
            match measure.kind:
                case "win" | "payoff":
                    values = (wins if measure.kind == "win" else records.payoffs)[:, seat]
                case "bot_win" | "bot_payoff":
                    seats = (seat + first - 1 + games) % players
                    values = (wins if measure.kind == "bot_win" else records.payoffs)[games, seats]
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
                case "minutes":
                    values = records.milliseconds
                case "rule":
                    own = [event.kind == "rule" and event.name == measure.subject for event in self._events]
                    values = records.events[:, own].sum(axis=1)
                case "own":
                    values, counts = records.measured(self.own.index(measure))
                    if counts.any():
                        self._origins.setdefault(measure, int(values[counts.argmax()] // counts.max()))
                    values, rows[:, self.counts[measure]] = values - self.origin(measure) * counts, counts
            if measure.kind in MEAN_KINDS:
                if finished.any():
                    self._origins.setdefault(measure, int(values[finished.argmax()]))
                values = (values - self.origin(measure)) * finished
            rows[:, column] = values
        return rows
