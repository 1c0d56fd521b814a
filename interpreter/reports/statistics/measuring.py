"""Gets the figures of some games against a base: by solving if that is quick, else by playing."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...runtime.tallies import Tally, Watch
from ...simulation.batches import Progress, Run, Workers
from ...simulation.jobs import Job
from ...simulation.lineup import name_of
from ...simulation.results import summarise
from . import exact
from .figures import Contender, RuleRate, Side
from .measures import Measure, What
from .paired_runs import Reading, Trial, play_all
from .sample_size import Effort, Plan, plan

RECORDS = Watch(events=frozenset({"rule"}), records=True)
USUAL = Effort(None, precision=1, seconds=10)


@dataclass(frozen=True)
class Measured:
    """Without a plan, the figures are exact."""

    sides: tuple[Side, ...]
    plan: Plan | None


def measure(
    jobs: Sequence[Job], names: Sequence[str], effort: Effort, workers: Workers, progress: Progress | None
) -> Measured:
    """The first job is the base. Asking for a number of games has them played, even if they could be solved."""
    readings = None if effort.games else solve_all(jobs, progress)
    if readings:
        return Measured(sides_of(names, jobs, readings), None)
    for done, job in enumerate(jobs, 1):
        job.prepare()
        if progress:
            progress(done, len(jobs))
    trial = Trial(jobs)
    chosen = plan(workers, [trial], effort)
    play_all(workers, [trial], chosen.games, progress)
    return Measured(sides_of(names, jobs, trial), chosen)


def solve_all(jobs: Sequence[Job], progress: Progress | None) -> list[Reading] | None:
    """All or none, since two games played on the same dice tell more than one played and one solved."""
    found: list[Reading] = []
    for job in reversed(jobs):  # The last of a sweep is likely to be the largest.
        if (reading := exact.solved(job, min(exact.POSITIONS, exact.ALL_POSITIONS // len(jobs)))) is None:
            return None
        found.insert(0, reading)
        if progress:
            progress(len(found), len(jobs))
    players = [job.game.players for job in jobs]
    others = zip(found[1:], players[1:], strict=True)
    return [found[0], *(exact.against(reading, count, found[0], players[0]) for reading, count in others)]


def sides_of(names: Sequence[str], jobs: Sequence[Job], source: Trial | Sequence[Reading]) -> tuple[Side, ...]:
    """From games played, or from exact figures."""
    if isinstance(source, Trial):
        base, *others = map(side_of, names, jobs, map(source.reading, range(len(jobs))), source.tallies)
    else:
        base, *others = map(side_of, names, jobs, source)
    return base, *(_only_comparable(side, base) for side in others)


def plays_together(shares: Sequence[float], won: float, payoffs: Sequence[float]) -> bool:
    """Whether every seat has a part in every game that is won, and all score alike."""
    alike = all(math.isclose(payoff, payoffs[0], abs_tol=1e-9) for payoff in payoffs)
    return alike and all(math.isclose(share, won, abs_tol=1e-9) for share in shares)


def _only_comparable(side: Side, base: Side) -> Side:
    if side.edge and not base.edge:
        side = replace(side, edge=replace(side.edge, change=None))
    if side.players != base.players and (side.edge or base.edge):
        first = replace(side.seats[0], win_share=replace(side.seats[0].win_share, change=None))
        side = replace(side, seats=(first, *side.seats[1:]))
    return side


def side_of(name: str, job: Job, reading: Reading, tally: Tally | None = None) -> Side:
    game, seats = job.game, range(job.game.players)

    def contenders(names: Sequence[str], win: What, payoff: What) -> tuple[Contender, ...]:
        return tuple(
            Contender(name, reading[Measure(win, place)], reading.get(Measure(payoff, place)))
            for place, name in enumerate(names)
        )

    draws, losses, unfinished = (reading[Measure(what)] for what in ("draws", "losses", "unfinished"))
    won = 1 - draws.value - losses.value - unfinished.value
    seated = contenders([game.words.player(seat) for seat in seats], "win", "payoff")
    payoffs = [seat.payoff.value for seat in seated if seat.payoff]
    together = plays_together([seat.win_share.value for seat in seated], won, payoffs)
    stalls = summarise(job, Run(tally, 0)).stalls if tally and tally.unfinished else ()
    return Side(
        name,
        game.title,
        game.players,
        game.options,
        seated,
        contenders([name_of(bot) for bot in job.bots if job.rotate], "bot_win", "bot_payoff"),
        None if together else reading.get(Measure("edge")),
        draws,
        losses,
        unfinished,
        reading.get(Measure("turns")),
        tuple(RuleRate(rule.name, reading[Measure("rule", rule.name)]) for rule in game.rules.rules),
        stalls,
    )
