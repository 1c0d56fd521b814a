"""What is measured in each game, as a table of whole numbers."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...runtime.tallies import Records
from ...simulation.jobs import Job

Floats = NDArray[np.float64]
What = Literal["win", "bot_win", "draws", "losses", "unfinished", "edge", "turns", "payoff", "bot_payoff", "rule"]
SHARES = ("win", "bot_win", "draws", "losses", "unfinished")
MEANS = ("turns", "payoff", "bot_payoff")
ALL, FINISHED, RIVALS = range(3)  # The first columns of a table, by whose sums the others' are divided.


class Measure(NamedTuple):
    """Something measured in each game, and the seat, place in the list of bots, or rule that it is of."""

    what: What
    of: int | str = 0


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
        self.columns = {measure: column for column, measure in enumerate(measures, RIVALS + 1)}
        self.width = len(measures) + RIVALS + 1

    def origin(self, measure: Measure) -> int:
        """What has been taken off each value, so that a small spread of large payoffs is not rounded away."""
        return self._origins.get(measure, 0)

    def rows(self, records: Records, first: int) -> Floats:
        """The games numbered from `first`."""
        finished, wins, players = ~records.unfinished, records.wins, records.players
        games = np.arange(len(finished))
        rows = np.empty((len(games), self.width), order="F")
        rows[:, ALL], rows[:, FINISHED], rows[:, RIVALS] = 1, finished, players - 1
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
            if measure.what in MEANS:
                if finished.any():
                    self._origins.setdefault(measure, int(values[finished.argmax()]))
                values = (values - self.origin(measure)) * finished
            rows[:, column] = values
        return rows
