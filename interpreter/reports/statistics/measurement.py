"""Measures games against a base: exactly if all can be solved quickly, otherwise by simulation."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...runtime.bot_specs import bot_name
from ...runtime.pace import Pace
from ...runtime.tallies import Tally, TallySpec
from ...simulation.batches import Progress, Run, Workers
from ...simulation.jobs import Job
from ...simulation.results import summarise
from .estimates import Contender, GameSummary, RuleRate
from .exact import MAX_POSITIONS, MAX_TOTAL_POSITIONS, exact_estimates, with_exact_differences
from .paired_runs import Estimates, PairedRuns, play_all
from .sample_matrix import Measure, MeasureKind
from .sample_size import SampleBudget, SampleSize, choose_sample_size

WATCH_RECORDS = TallySpec(events=frozenset({"rule"}), records=True, pace=Pace())
DEFAULT_BUDGET = SampleBudget(None, precision=1, seconds=10)


@dataclass(frozen=True)
class Measurement:
    """`sample_size` is None if the values are exact."""

    sides: tuple[GameSummary, ...]
    sample_size: SampleSize | None


def measure_games(
    jobs: Sequence[Job], names: Sequence[str], budget: SampleBudget, workers: Workers, progress: Progress | None
) -> Measurement:
    """The first job is the base. Asking for a number of games has them played, even if they could be solved."""
    exact_values = None if budget.games else solve_all(jobs, progress)
    if exact_values:
        return Measurement(summarise_games(names, jobs, exact_values), None)
    for done, job in enumerate(jobs, 1):
        job.prepare()
        if progress:
            progress(done, len(jobs))
    runs = PairedRuns(jobs)
    sample = choose_sample_size(workers, [runs], budget)
    play_all(workers, [runs], sample.games, progress)
    return Measurement(summarise_games(names, jobs, runs), sample)


def solve_all(jobs: Sequence[Job], progress: Progress | None) -> list[Estimates] | None:
    """Solve all the jobs or none, since two paired simulations give a tighter difference than a mixed pair."""
    found: list[Estimates] = []
    for job in reversed(jobs):  # The last of a sweep is likely to be the largest.
        if (estimates := exact_estimates(job, min(MAX_POSITIONS, MAX_TOTAL_POSITIONS // len(jobs)))) is None:
            return None
        found.insert(0, estimates)
        if progress:
            progress(len(found), len(jobs))
    players = [job.game.players for job in jobs]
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
        estimates.get(Measure("minutes")),
    )
