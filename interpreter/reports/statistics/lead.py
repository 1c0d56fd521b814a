"""Does the leader run away? Follows the chance of each result through games, by playing on from every tenth of them.

A result is the set of winners, so teams, shared wins and games against the box need no cases of their own.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ...simulation.intervals import share_interval
from .estimates import Estimate
from .sample_matrix import FloatArray
from .samples import mean_estimate

if TYPE_CHECKING:
    from ...simulation.continuations import Continuations, Integers

STAGES = 10
SETTLED, CLEAR_LEAD = 0.9, 0.2  # A chance, and a difference between two.
MIN_GAMES, _MIN_PLAYOUTS = 8, 60  # The playouts are those from one position.
_FIRST_PLAYOUT, _MAX_BYTES = 2 * 10**12, 1 << 24  # Playouts have game numbers of their own.
_UNFINISHED = -1


@dataclass(frozen=True)
class Lead:
    """How the chances moved in `games` finished games, with `playouts` from each tenth of each.

    `settled` is the share of a game that has gone by when the eventual result has a chance of 90% for good. `changes`
    counts how often a clear lead passes to another. `halfway` is how often the favourite at half time goes on to win.
    `curve` has the mean chance of the eventual result at the start, after a tenth, and so on. In a game that
    `has_secrets`, the chances are those of an onlooker who sees what any player has seen.
    """

    games: int
    playouts: int
    settled: Estimate
    changes: Estimate
    halfway: Estimate
    curve: tuple[Estimate, ...]
    has_secrets: bool


def measure_lead(player: Continuations, budget: int) -> Lead | None:
    """None if there is only one result, or too few games finish. It plays on about `budget` times."""
    # Noise in a chance biases what is read off it, so the playouts grow with the games: the bias shrinks as fast as
    # the interval does.
    playouts = max(_MIN_PLAYOUTS, round(1.5 * math.sqrt(budget / STAGES)))
    numbers = np.arange(1, max(budget // (STAGES * playouts), MIN_GAMES) + 1)
    whole = player.play(numbers)
    rng, results = np.random.default_rng(abs(player.seed)), set(whole.winners[whole.finished].tolist())
    # A chance near a threshold may fall on its wrong side, so each figure is also read with the threshold moved by half
    # a standard error either way, and its interval takes in all three.
    shifts = np.array([0, -0.5, 0.5]) / math.sqrt(playouts)
    settled, changes, halfway, curves = [], [], 0, []
    for game in np.flatnonzero(whole.finished & (whole.turns > 0)):
        turns = np.arange(STAGES) * whole.turns[game] // STAGES
        endings, result = _play_on(player, int(numbers[game]), turns, playouts, rng), int(whole.winners[game])
        seen = np.union1d(endings, [result, _UNFINISHED])
        chances = (endings[:, :, None] == seen).mean(axis=1)
        results.update(seen[seen != _UNFINISHED].tolist())
        curve, ranked = chances[:, np.searchsorted(seen, result)], np.sort(chances)
        settled.append([_settled_at(curve, SETTLED + each * math.sqrt(SETTLED * (1 - SETTLED))) for each in shifts])
        favourites = seen[chances.argmax(axis=1)]
        leaders = ([*favourites[ranked[:, -1] - ranked[:, -2] >= CLEAR_LEAD + each], result] for each in shifts)
        changes.append([np.count_nonzero(np.diff(each)) for each in leaders])
        halfway += int(favourites[STAGES // 2] == result)
        curves.append(curve)
    if len(curves) < MIN_GAMES // 2 or len(results) < 2:
        return None
    return Lead(
        len(curves),
        playouts,
        _envelope(settled, 1),
        _envelope(changes, STAGES),
        Estimate(halfway / len(curves), share_interval(halfway, len(curves))),
        tuple(mean_estimate(stage, 0, 1) for stage in np.transpose(curves)),
        player.game.layout.has_secrets,
    )


def _settled_at(curve: FloatArray, threshold: float) -> float:
    doubtful = np.flatnonzero(curve < threshold)
    return float(doubtful[-1] + 1) / STAGES if len(doubtful) else 0


def _envelope(readings: ArrayLike, most: float) -> Estimate:
    """The mean of the first column, with an interval that holds those of all the columns."""
    first, *others = (mean_estimate(column, 0, most) for column in np.transpose(readings))
    ends = [end for each in (first, *others) for end in each.interval]
    return Estimate(first.value, (min(ends), max(ends)))


def _play_on(player: Continuations, game: int, turns: Integers, playouts: int, rng: np.random.Generator) -> Integers:
    """The results of playing on, with a row for each count of turns. All the rows have the same dice."""
    distinct, row_of = np.unique(turns, return_inverse=True)
    starts = player.play(np.full(len(distinct), game), halt_turns=distinct).positions
    rows = np.repeat(np.arange(len(distinct)), playouts)
    dice = _FIRST_PLAYOUT + game * playouts + np.tile(np.arange(playouts), len(distinct))
    step, endings = max(_MAX_BYTES // (16 * player.position_bytes), 1), []
    for first in range(0, len(rows), step):
        part = rows[first : first + step]
        player.redeal(positions := starts[part], rng)
        played = player.play_on(positions, np.arange(len(part)), distinct[part], dice[first : first + step])
        endings.append(np.where(played.finished, played.winners, _UNFINISHED))
    return np.concatenate(endings).reshape(len(distinct), playouts)[row_of]
