"""Picks the settings to show, and plays them again on fresh dice.

The best of many noisy figures is likely to flatter its setting, so the search's own games are not reported.
"""

from __future__ import annotations

import math

from ...simulation.batches import Workers
from ...simulation.intervals import Z
from .candidates import Candidate
from .optimiser import Optimiser
from .results import NEAR_ENOUGH

_MAX_OTHERS, _EMPHASIS = 3, 5
_OTHERS_SHARE = 4  # The answer gets so many times the games of each other setting.
_MIN_TIME_SHARE = 0.15
MAX_CONFIRMING_GAMES = 10**11  # Game numbers above these are the search's.


def shortlist(search: Optimiser) -> list[Candidate]:
    """The leader; for each goal, the best when that goal counts most; and then the runners-up."""
    leader, *rest = search.ranked()

    def emphasising(goal: int) -> Candidate:
        return min([leader, *rest], key=lambda each: math.hypot(each.distance, _EMPHASIS * each.misses[goal]))

    unlike = [each for each in rest if each.misses != leader.misses]
    chosen = dict.fromkeys([leader, *map(emphasising, range(len(search.goals))), *unlike])
    others = [each for each in chosen if each is not leader and each.point != search.space.own][:_MAX_OTHERS]
    return [leader, *sorted(others, key=lambda each: each.distance)]


def confirming_games(precision: float) -> int:
    """Enough to put an edge, the noisiest of the shares, within half the precision."""
    games = min(math.ceil((2 * Z / precision) ** 2), MAX_CONFIRMING_GAMES)
    unit: int = 10 ** max(len(str(games)) - 2, 0)
    return -(-games // unit) * unit


def confirm(search: Optimiser, shown: list[Candidate], workers: Workers) -> list[Candidate]:
    """The same settings with games from number 1, which the search never plays. The first is the answer."""
    games, fresh = confirming_games(search.budget.precision), []
    seconds = max(search.seconds_until(1), _MIN_TIME_SHARE * search.budget.seconds) / (len(shown) - 1 + _OTHERS_SHARE)
    for place, each in enumerate(shown):
        again, weight = Candidate(each.point, each.name, each.job, search.goals, 1, 1), 1 if place else _OTHERS_SHARE
        wanted = max(games * weight // _OTHERS_SHARE, 4)
        search.was_short_of_time |= not again.play(workers, wanted, seconds * weight, search.show_progress)
        fresh.append(again)
    return fresh


def has_reached(answer: Candidate, precision: float) -> bool | None:
    """Whether a setting meets the goals. None if its bounds leave that open by more than the precision asked for."""
    if answer.distance <= NEAR_ENOUGH:
        return True if answer.farthest <= NEAR_ENOUGH + min(precision, NEAR_ENOUGH) else None
    return False if answer.nearest >= NEAR_ENOUGH - min(precision, NEAR_ENOUGH / 2) else None
