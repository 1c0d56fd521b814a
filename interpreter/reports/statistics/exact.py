"""Figures from the solver, for games small enough to solve in a moment."""

from __future__ import annotations

from dataclasses import replace

from rulesrun.dsl.diagnostics import RulesError

from ...simulation.jobs import Job
from .figures import Change, Figure
from .measures import Measure
from .paired_runs import Reading, comparable

# For one game, and for all of a sweep. They are counts and not times, so that a question is always answered one way.
POSITIONS, ALL_POSITIONS = 200_000, 4_000_000
_HEADROOM = 30  # Games that are this many times as long as the mean are too rare to matter.
_ROUNDING = 1e-8


def solved(job: Job, limit: int = POSITIONS) -> Reading | None:
    """None unless solving is quick and gives what playing would: the solver knows nothing of the limit of turns."""
    from ...solver import solve

    game, names = job.game, [bot for bot in job.bots if isinstance(bot, str)]
    if job.rotate or len(names) < game.players:
        return None
    try:
        solution = solve(game, bots=names, limit=limit)
    except RulesError:  # Too large, or bots that only playing can judge. Playing also reports any fault in the rules.
        return None
    turns = solution.turns.mean
    if solution.endless or turns is None or turns * _HEADROOM > game.program.turn_limit:
        return None
    shares = [seat.win_share for seat in solution.seats]
    values = {
        Measure("draws"): solution.draws,
        Measure("losses"): solution.losses,
        Measure("unfinished"): 0.0,
        Measure("turns"): turns,
        **{Measure("win", seat): share for seat, share in enumerate(shares)},
        **{Measure("payoff", seat): each.payoff for seat, each in enumerate(solution.seats) if game.program.payoffs},
        **{Measure("rule", rule.name): rule.per_game for rule in solution.rules},
    }
    if game.players > 1:
        values[Measure("edge")] = shares[0] - sum(shares[1:]) / (game.players - 1)
    return {measure: Figure(float(value), (float(value), float(value))) for measure, value in values.items()}


def against(reading: Reading, players: int, base: Reading, base_players: int) -> Reading:
    """Exact figures with their changes from a base's."""

    def change(measure: Measure) -> Change | None:
        if measure not in base or not comparable(measure, players, base_players):
            return None
        value = reading[measure].value - base[measure].value
        found = abs(value) > _ROUNDING * max(1, abs(base[measure].value))
        return Change(value, (value, value), True) if found else Change(0.0, (0.0, 0.0), False)

    return {measure: replace(figure, change=change(measure)) for measure, figure in reading.items()}
