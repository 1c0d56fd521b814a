"""Measures games a second time with everybody on the file's first strategy, since random play can mislead."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...runtime.bot_specs import Bots, list_bots
from ...simulation.batches import Progress, Workers
from ...simulation.jobs import Job, PlayError
from ...simulation.simulate import MAX_GAMES
from ..errors import ReportArgumentError
from .measurement import Measurement, measure_games
from .sample_size import SampleBudget

SENSIBLE_PRECISION = 2  # In points, unless one is asked for. Strategies are slower than guessing.
_GAMES_DIVISOR, _MIN_GAMES = 4, 1000  # Where the number of games is fixed.


class SensiblePlan(NamedTuple):
    jobs: Sequence[Job]
    budget: SampleBudget


class SensibleOutcome(NamedTuple):
    """A fault in the rules spoils only this part. `stopped` says that Ctrl-C came, here or before."""

    measured: Measurement | None = None
    fault: PlayError | None = None
    stopped: bool = False


def plan_sensible_play(
    jobs: Sequence[Job], bots: Bots, budget: SampleBudget, precision: float | None, games: int | None
) -> tuple[SampleBudget, SensiblePlan | None]:
    """What is left of the budget, and a plan unless bots were named, a game has no strategy or `games` is 0."""
    if games is not None and not ((games == 0 or 2 <= games <= MAX_GAMES) and games == int(games)):
        raise ReportArgumentError(f"`sensible_games` must be 0, or a whole number from 2 up, not {games}")
    if games and list_bots(bots):
        raise ReportArgumentError("`bots` says who plays, so it does not go with `sensible_games`")
    if list_bots(bots) or games == 0 or not all(job.game.strategies for job in jobs):
        return budget, None
    first = jobs[0].game.strategies[0]
    bots = [first if first in job.game.strategies else job.game.strategies[0] for job in jobs]
    sensible = [Job(job.game, job.seed, bot, watch=job.watch) for job, bot in zip(jobs, bots, strict=True)]
    if games is None and budget.games:
        games = max(budget.games // _GAMES_DIVISOR, min(budget.games, _MIN_GAMES))
    budget = budget if games else replace(budget, seconds=budget.seconds / 2)
    own = SampleBudget(games and int(games), precision or SENSIBLE_PRECISION, budget.seconds)
    return budget, SensiblePlan(sensible, own)


def measure_sensible_play(
    plan: SensiblePlan | None, names: Sequence[str], main: Measurement, workers: Workers, progress: Progress | None
) -> SensibleOutcome:
    """It is solved only if random play was, so that one command repeats both."""
    if not plan or main.stopped:
        return SensibleOutcome(stopped=main.stopped)
    try:
        measured = measure_games(plan.jobs, names, plan.budget, workers, progress, may_solve=main.sample_size is None)
    except PlayError as fault:
        return SensibleOutcome(fault=fault)
    except KeyboardInterrupt:
        return SensibleOutcome(stopped=True)
    return SensibleOutcome(measured, stopped=measured.stopped)
