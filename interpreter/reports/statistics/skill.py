"""Luck against skill: how much better than random play a bot does."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from ...runtime.game import Game
from ...simulation.jobs import Job
from .estimates import Estimate, GameSummary
from .measurement import WATCH_RECORDS
from .significance import unpaired_difference

SEARCH_BOT = "search:200"  # A light search, since many quick games tell more than a few thorough ones.


@dataclass(frozen=True)
class Skill:
    """A bot among random players, in each seat in turn; or, where all play on one side, in every seat.

    Changes are from random play, whose own `games` is 0 if its figures are exact.
    """

    bot: str
    games: int
    win_share: Estimate
    payoff: Estimate | None
    turns: Estimate | None
    unfinished: Estimate


def skill_job(game: Game, seed: int, bot: str, cooperative: bool) -> Job:
    """The job that measures a bot: rotated among random players or, in a cooperative game, in every seat."""
    if cooperative:
        return Job(game, seed, bot, watch=WATCH_RECORDS)
    return Job(game, seed, [bot, *["random"] * (game.players - 1)], rotate=True, watch=WATCH_RECORDS)


def random_baseline(side: GameSummary, games: int) -> Skill:
    """What a random player gets, in each seat in turn."""
    payoffs = [seat.payoff for seat in side.seats if seat.payoff]
    wins = _mean_estimate([seat.win_share for seat in side.seats])
    return Skill("random", games, wins, _mean_estimate(payoffs) if payoffs else None, side.turns, side.unfinished)


def skill_over_random(side: GameSummary, bot: str, games: int, random: Skill, tests: int) -> Skill:
    """A bot's results with their differences from random play. `side` summarises its `skill_job`."""
    own = (side.bots or side.seats)[0]

    def against(estimate: Estimate, base: Estimate) -> Estimate:
        return replace(estimate, change=unpaired_difference(estimate, base, games, tests))

    payoff = own.payoff and random.payoff and against(own.payoff, random.payoff)
    turns = side.turns and random.turns and against(side.turns, random.turns)
    return Skill(bot, games, against(own.win_share, random.win_share), payoff, turns or side.turns, side.unfinished)


def _mean_estimate(figures: Sequence[Estimate]) -> Estimate:
    """The mean of some estimates. Averaging the ends of their intervals is conservative under any correlation."""
    low, high = (fmean(estimate.interval[end] for estimate in figures) for end in (0, 1))
    return Estimate(fmean(estimate.value for estimate in figures), (low, high))
