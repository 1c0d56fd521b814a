"""Runs the two costly analyses, which play on from positions: who plays, and how many playouts there is time for."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...runtime.bot_specs import Bots, bot_name, list_bots
from ...simulation.batches import Progress
from ...simulation.jobs import Job
from ..errors import ReportArgumentError
from .action_strength import ActionStrengths, measure_actions
from .estimates import Estimate
from .lead import Lead, measure_lead
from .sample_size import PILOT_FIRST_GAME, SampleBudget, round_games
from .significance import unpaired_difference

if TYPE_CHECKING:
    from ...simulation.continuations import Continuations

MIN_PLAYOUTS, USUAL_PLAYOUTS, MAX_PLAYOUTS = 5000, 500_000, 10**8
PLAYOUTS_A_GAME = 10  # The most, where the number of games is fixed.
_PILOT_SECONDS, _MAX_PILOT_GAMES, _MAX_STALLED = 0.1, 4096, 0.05


@dataclass(frozen=True)
class PlayedOn:
    """What came of playing on from the positions of one game, about `playouts` times for each question."""

    name: str
    bots: tuple[str, ...]
    playouts: int
    actions: ActionStrengths | None
    lead: Lead | None


class Questions(NamedTuple):
    """`playouts` is None to fit them to `budget`. If they are `optional`, a game that is too slow is left out."""

    actions: bool
    lead: bool
    playouts: int | None
    budget: SampleBudget
    optional: bool = False


def check_playouts(playouts: int | None) -> None:
    if playouts and not (MIN_PLAYOUTS <= playouts <= MAX_PLAYOUTS and playouts == int(playouts)):
        limits = f"{MIN_PLAYOUTS:,} to {MAX_PLAYOUTS:,}"
        raise ReportArgumentError(f"`playouts` must be 0, or a whole number from {limits}, not {playouts}")


def play_on_from_positions(
    jobs: Mapping[str, Job], bots: Bots, asked: Questions, cores: int | None, progress: Progress | None
) -> tuple[PlayedOn, ...]:
    """An answer for each job, by its name, or for none. Changes in the lead are from the first."""
    most = min(USUAL_PLAYOUTS, PLAYOUTS_A_GAME * (asked.budget.games or USUAL_PLAYOUTS))
    questions = asked.actions + asked.lead
    if not questions or asked.playouts == 0 or (asked.optional and (asked.playouts or most) < MIN_PLAYOUTS):
        return ()
    lineups, players, seconds = zip(*(_seat(job, bots, cores) for job in jobs.values()), strict=True)
    # A playout is half a game, on average.
    affordable = round_games(2 * asked.budget.seconds / (questions * sum(seconds)), up=False)
    if asked.optional and (asked.playouts or affordable) < MIN_PLAYOUTS:
        return ()
    playouts, done = int(asked.playouts or max(min(most, affordable), MIN_PLAYOUTS)), 0

    def count(games: int) -> None:
        nonlocal done
        done += games
        if progress:
            progress(done, max(done, playouts * questions * len(jobs)))

    found = []
    for name, lineup, player in zip(jobs, lineups, players, strict=True):
        player.on_played = count
        actions = measure_actions(player, playouts) if asked.actions else None
        found.append(PlayedOn(name, lineup, playouts, actions, measure_lead(player, playouts) if asked.lead else None))
    base, *others = found
    return base, *(replace(each, lead=_with_changes(each.lead, base.lead, 2 * len(others))) for each in others)


def _seat(job: Job, bots: Bots, cores: int | None) -> tuple[tuple[str, ...], Continuations, float]:
    """The bots, the game compiled for them, and the seconds that one game takes.

    Named bots play if they are plain strategies or random, and stay in their seats. Otherwise everybody follows the
    first strategy, or guesses if there is none or its games stall.
    """
    game, named = job.game, tuple(map(bot_name, job.bots))
    if list_bots(bots) and not job.rotate and set(named) <= {*game.strategies, "random"}:
        lineups: Sequence[tuple[str, ...]] = [named]
    else:
        lineups = [(bot,) * game.players for bot in (*game.strategies[:1], "random")]
    from ...simulation.continuations import Continuations  # Imported here to save start-up time.

    for lineup in lineups:
        strategies = [game.strategies.index(bot) if bot in game.strategies else None for bot in lineup]
        player = Continuations(game, strategies, job.seed, cores)
        count, seconds, stalled = 20, *_time_games(player, 20)
        if stalled <= _MAX_STALLED:
            break
    while seconds < _PILOT_SECONDS and count < _MAX_PILOT_GAMES:
        count *= 6
        seconds, _ = _time_games(player, count)
    return lineup, player, seconds / count


def _time_games(player: Continuations, count: int) -> tuple[float, float]:
    """The seconds that some games take, and the share of them that never end."""
    began = time.perf_counter()
    finished = player.play(PILOT_FIRST_GAME + np.arange(count)).finished
    return max(time.perf_counter() - began, 1e-6), 1 - float(finished.mean())


def _with_changes(lead: Lead | None, base: Lead | None, tests: int) -> Lead | None:
    if not (lead and base):
        return lead

    def against(own: Estimate, other: Estimate) -> Estimate:
        return replace(own, change=unpaired_difference(own, other, min(lead.games, base.games), tests))

    return replace(lead, settled=against(lead.settled, base.settled), changes=against(lead.changes, base.changes))
