"""Luck against skill: how much better than random play a bot does."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot
from statistics import fmean

from ...runtime.game import Game
from ...simulation.jobs import Job
from .figures import Change, Figure, Side
from .measuring import RECORDS
from .moments import critical

SEARCH = "search:200"  # A light search, since many quick games tell more than a few thorough ones.


@dataclass(frozen=True)
class Skill:
    """A bot among random players, in each seat in turn; or, where all play on one side, in every seat.

    Changes are from random play, whose own `games` is 0 if its figures are exact.
    """

    bot: str
    games: int
    win_share: Figure
    payoff: Figure | None
    turns: Figure | None
    unfinished: Figure


def duel(game: Game, seed: int, bot: str, together: bool) -> Job:
    if together:
        return Job(game, seed, bot, watch=RECORDS)
    return Job(game, seed, [bot, *["random"] * (game.players - 1)], rotate=True, watch=RECORDS)


def at_random(side: Side, games: int) -> Skill:
    """What a random player gets, in each seat in turn."""
    payoffs = [seat.payoff for seat in side.seats if seat.payoff]
    wins = _mean([seat.win_share for seat in side.seats])
    return Skill("random", games, wins, _mean(payoffs) if payoffs else None, side.turns, side.unfinished)


def skill_of(side: Side, bot: str, games: int, random: Skill, tests: int) -> Skill:
    """`side` is how a `duel` went."""
    own = (side.bots or side.seats)[0]

    def against(figure: Figure, base: Figure) -> Figure:
        return replace(figure, change=unpaired(figure, base, games, tests))

    payoff = own.payoff and random.payoff and against(own.payoff, random.payoff)
    turns = side.turns and random.turns and against(side.turns, random.turns)
    return Skill(bot, games, against(own.win_share, random.win_share), payoff, turns or side.turns, side.unfinished)


def unpaired(figure: Figure, base: Figure, games: int, tests: int) -> Change:
    """A difference from two figures' own intervals, by Newcombe's method, as one of so many."""
    value, stretch = figure.value - base.value, critical(tests, games) / critical(1, games)
    low = value - stretch * hypot(figure.value - figure.interval[0], base.interval[1] - base.value)
    high = value + stretch * hypot(figure.interval[1] - figure.value, base.value - base.interval[0])
    return Change(value, (low, high), low > 0 or high < 0)


def _mean(figures: Sequence[Figure]) -> Figure:
    """The mean of the ends holds however the seats' fortunes are linked."""
    low, high = (fmean(figure.interval[end] for figure in figures) for end in (0, 1))
    return Figure(fmean(figure.value for figure in figures), (low, high))
