"""Measures games against a base: exactly if all can be solved quickly, otherwise by simulation."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...runtime.bot_specs import bot_name
from ...runtime.measure_sites import measure_names, value_of
from ...runtime.pace import Pace, minute_range
from ...runtime.tallies import Tally, TallySpec
from ...simulation.batches import Progress, Run, Workers
from ...simulation.jobs import Job
from ...simulation.results import summarise
from .estimates import Contender, GameSummary, MeasureSummary, RuleRate
from .exact import MAX_POSITIONS, MAX_TOTAL_POSITIONS, ExactEstimates, exact_estimates, with_exact_differences
from .own_measures import summarise_measure
from .paired_runs import Estimates, PairedRuns, play_in_rounds
from .sample_matrix import Measure, MeasureKind
from .sample_size import SampleBudget, SampleSize, choose_sample_size

WATCH_RECORDS = TallySpec(events=frozenset({"rule"}), records=True, pace=Pace())
DEFAULT_BUDGET = SampleBudget(None, precision=1, seconds=10)
_LAST_BUDGET = SampleBudget(None, precision=1, seconds=0.3)


@dataclass(frozen=True)
class Measurement:
    """`sample_size` is None if the values are exact. If Ctrl-C `stopped` it, some of the games may have no side."""

    sides: tuple[GameSummary, ...]
    sample_size: SampleSize | None
    stopped: bool = False


def measure_games(
    jobs: Sequence[Job],
    names: Sequence[str],
    budget: SampleBudget,
    workers: Workers,
    progress: Progress | None,
    may_solve: bool = True,
) -> Measurement:
    """The first job is the base. Asking for a number of games has them played, even if they could be solved."""
    solved: dict[int, Estimates] = {}
    try:
        exact_values = None if budget.games or not may_solve else solve_all(jobs, progress, solved)
    except KeyboardInterrupt:
        if len(solved) < 2:
            raise
        names, jobs = [names[each] for each in sorted(solved)], [jobs[each] for each in sorted(solved)]
        return Measurement(summarise_games(names, jobs, _with_differences(jobs, solved)), None, stopped=True)
    if exact_values:
        return Measurement(summarise_games(names, jobs, exact_values), None)
    ready = 0
    try:
        for ready, job in enumerate(jobs):
            job.prepare()
            if progress:
                progress(ready + 1, len(jobs))
    except KeyboardInterrupt:
        if ready < 2:
            raise
        # Compiling is most of a wide sweep's work, so a moment of play makes use of what has been done.
        return replace(_play_games(jobs[:ready], names[:ready], _LAST_BUDGET, workers, None), stopped=True)
    return _play_games(jobs, names, budget, workers, progress)


def _play_games(
    jobs: Sequence[Job], names: Sequence[str], budget: SampleBudget, workers: Workers, progress: Progress | None
) -> Measurement:
    runs = PairedRuns(jobs)
    sample = choose_sample_size(workers, [runs], budget)
    is_done = play_in_rounds(workers, [runs], sample.games, progress)
    sample = sample if is_done and budget is not _LAST_BUDGET else SampleSize(runs.games, "games")
    return Measurement(summarise_games(names, jobs, runs), sample, stopped=not is_done)


def solve_all(
    jobs: Sequence[Job], progress: Progress | None, solved: dict[int, Estimates] | None = None
) -> list[Estimates] | None:
    """Solve all the jobs or none, since two paired simulations give a tighter difference than a mixed pair.

    Each job's values go into `solved`, under its index, as soon as they are known.
    """
    solved, limit = {} if solved is None else solved, min(MAX_POSITIONS, MAX_TOTAL_POSITIONS // len(jobs))
    for index in [len(jobs) - 1, *range(len(jobs) - 1)]:  # The last of a sweep is likely to be the largest.
        if (estimates := exact_estimates(jobs[index], limit)) is None:
            return None
        solved[index] = estimates
        if progress:
            progress(len(solved), len(jobs))
    return _with_differences(jobs, solved)


def _with_differences(jobs: Sequence[Job], solved: dict[int, Estimates]) -> list[Estimates]:
    found, players = [solved[index] for index in sorted(solved)], [job.game.players for job in jobs]
    others = zip(found[1:], players[1:], strict=True)
    return [found[0], *(with_exact_differences(estimates, count, found[0], players[0]) for estimates, count in others)]


def summarise_games(
    names: Sequence[str], jobs: Sequence[Job], source: PairedRuns | Sequence[Estimates]
) -> tuple[GameSummary, ...]:
    """A summary of each job, from simulated games or from exact values. The first is the base."""
    if isinstance(source, PairedRuns):
        base, *others = map(summarise_game, names, jobs, map(source.estimates, range(len(jobs))), source.tallies)
    else:
        base, *others = map(summarise_game, names, jobs, source)
    return base, *(_drop_incomparable(side, base) for side in others)


def is_cooperative(shares: Sequence[float], won: float, payoffs: Sequence[float]) -> bool:
    """Whether every seat shares in every win, and all have the same payoff."""
    alike = all(math.isclose(payoff, payoffs[0], abs_tol=1e-9) for payoff in payoffs)
    return alike and all(math.isclose(share, won, abs_tol=1e-9) for share in shares)


def _drop_incomparable(side: GameSummary, base: GameSummary) -> GameSummary:
    """Remove the differences that mean nothing, because the games differ in their players or in being cooperative."""
    if side.edge and not base.edge:
        side = replace(side, edge=replace(side.edge, change=None))
    if side.players != base.players and (side.edge or base.edge):
        first = replace(side.seats[0], win_share=replace(side.seats[0].win_share, change=None))
        side = replace(side, seats=(first, *side.seats[1:]))
    return side


def summarise_game(name: str, job: Job, estimates: Estimates, tally: Tally | None = None) -> GameSummary:
    game, seats = job.game, range(job.game.players)

    def contenders(names: Sequence[str], win: MeasureKind, payoff: MeasureKind) -> tuple[Contender, ...]:
        return tuple(
            Contender(name, estimates[Measure(win, place)], estimates.get(Measure(payoff, place)))
            for place, name in enumerate(names)
        )

    draws, losses, unfinished = (estimates[Measure(kind)] for kind in ("draws", "losses", "unfinished"))
    won = 1 - draws.value - losses.value - unfinished.value
    seat_results = contenders([game.labels.player(seat) for seat in seats], "win", "payoff")
    payoffs = [seat.payoff.value for seat in seat_results if seat.payoff]
    cooperative = is_cooperative([seat.win_share.value for seat in seat_results], won, payoffs)
    stalls = summarise(job, Run(tally, 0)).stalls if tally and tally.unfinished else ()
    minutes = estimates.get(Measure("minutes"))
    return GameSummary(
        name,
        game.title,
        game.players,
        game.options,
        seat_results,
        contenders([bot_name(bot) for bot in job.bots if job.rotate], "bot_win", "bot_payoff"),
        None if cooperative else estimates.get(Measure("edge")),
        draws,
        losses,
        unfinished,
        estimates.get(Measure("turns")),
        tuple(RuleRate(rule.name, estimates[Measure("rule", rule.name)]) for rule in game.rules.rules),
        stalls,
        minutes,
        minute_range(minutes.value) if minutes else None,
        _summarise_measures(job, estimates, tally),
    )


def _summarise_measures(job: Job, estimates: Estimates, tally: Tally | None) -> tuple[MeasureSummary, ...]:
    summaries = []
    for number, name in enumerate(measure_names(job.game.program)):
        if isinstance(estimates, ExactEstimates):
            weights = estimates.chances[name]
        else:
            weights = {value_of(bin): n for (of, bin), n in (tally.measured if tally else {}).items() if of == number}
        summaries.append(summarise_measure(job.game, name, estimates.get(Measure("own", name.casefold())), weights))
    return tuple(summaries)
