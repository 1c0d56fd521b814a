"""Exact values from the solver, for games small enough to solve quickly."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.disk_cache import cached, is_cached

from ...runtime.measure_sites import measure_names
from ...simulation.jobs import Job
from .estimates import Difference, Estimate
from .paired_runs import Estimates, is_comparable
from .sample_matrix import Measure

if TYPE_CHECKING:
    from ...solver.results import DetailedSolution

# The most positions to solve for one game, and for a whole sweep. Counts, unlike times, keep the answer deterministic.
MAX_POSITIONS, MAX_TOTAL_POSITIONS = 200_000, 4_000_000
_TOLERANCE = 1e-8
_TOO_LARGE = "too-large"


class ExactEstimates(dict[Measure, Estimate]):
    """With the chance of each value of each of the user's measures, by its name."""

    def __init__(self, estimates: Estimates, chances: Mapping[str, Mapping[int, float]]) -> None:
        super().__init__(estimates)
        self.chances = chances


def exact_estimates(job: Job, limit: int = MAX_POSITIONS) -> Estimates | None:
    """None unless solving is quick and agrees with simulation, which it does only if the turn limit is never met."""
    game, names = job.game, [bot for bot in job.bots if isinstance(bot, str)]
    if job.rotate or len(names) < game.players:
        return None
    if any(each.each_round and each.name in measure_names(game.program) for each in game.rules.measures):
        return None
    found = _solve(job, names, limit)
    if found is None or (turns := found.solution.turns.mean) is None:
        return None
    solution = found.solution
    shares = [seat.win_share for seat in solution.seats]
    values = {
        Measure("draws"): solution.draws,
        Measure("losses"): solution.losses,
        Measure("unfinished"): 0.0,
        Measure("turns"): turns,
        Measure("minutes"): found.minutes,
        **{Measure("win", seat): share for seat, share in enumerate(shares)},
        **{Measure("payoff", seat): each.payoff for seat, each in enumerate(solution.seats) if game.program.payoffs},
        **{Measure("rule", rule.name): rule.per_game for rule in solution.rules},
    }
    if game.players > 1:
        values[Measure("edge")] = shares[0] - sum(shares[1:]) / (game.players - 1)
    for name, chances in found.measured.items():
        values[Measure("own", name.casefold())] = sum(x * chance for x, chance in chances.items()) / sum(
            chances.values()
        )
    estimates = {measure: Estimate(float(value), (float(value), float(value))) for measure, value in values.items()}
    return ExactEstimates(estimates, found.measured)


def _solve(job: Job, bots: list[str], limit: int) -> DetailedSolution | None:
    """Finding that a game has too many positions takes longer than playing it, so the cache remembers that."""
    installed = Path(__file__).stat().st_mtime_ns  # Another version may count positions in another way.
    key = repr((installed, bots, limit, job.watch.pace, job.game.given, job.game.rules)).encode()
    if is_cached(_TOO_LARGE, key):
        return None
    from ...solver.driver import solve_within_turn_limit  # Imported here to save start-up time.
    from ...solver.errors import TooLarge

    try:
        return solve_within_turn_limit(job.game, bots, limit, job.watch.pace)
    except RulesError as error:  # Playing can judge any bots, and also reports any fault in the rules.
        if isinstance(error, TooLarge) and error.remedies:  # With no remedy, this machine was short of memory.
            cached(_TOO_LARGE, key, bytes)
        return None


def with_exact_differences(estimates: Estimates, players: int, base: Estimates, base_players: int) -> Estimates:
    """Exact values, each with its difference from the base's."""

    def change(measure: Measure) -> Difference | None:
        if measure not in base or not is_comparable(measure, players, base_players):
            return None
        value = estimates[measure].value - base[measure].value
        found = abs(value) > _TOLERANCE * max(1, abs(base[measure].value))
        return Difference(value, (value, value), True) if found else Difference(0.0, (0.0, 0.0), False)

    changed = {measure: replace(estimate, change=change(measure)) for measure, estimate in estimates.items()}
    return ExactEstimates(changed, estimates.chances if isinstance(estimates, ExactEstimates) else {})
