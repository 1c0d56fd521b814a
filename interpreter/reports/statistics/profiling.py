"""Plays and solves all that a report needs, for a game and for its base."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import comb

from ...runtime.game import Game
from ...simulation.batches import Progress, Run, Workers
from ...simulation.jobs import Job
from ...simulation.lineup import Bot, Bots, lineup
from ...simulation.results import summarise
from . import exact
from .evenness import spread
from .figures import Side
from .measuring import RECORDS, plays_together, side_of, sides_of, solve_all
from .paired_runs import Trial, play_all
from .profile import Portrait, Practised, Seating, landings_of, pieces_of
from .sample_size import PILOT_FIRST, Effort, Plan, plan
from .skill import SEARCH, Skill, at_random, duel, skill_of

_EVERYTHING = replace(RECORDS, landings=True, finishers=True, decisions=True)
_PROBE = 200  # Random games that show whether there are choices, and whether all play on one side.
SEARCH_PRECISION, SEARCH_TIME = 3, 0.6  # In points, and as a share of the time allowed.


@dataclass(frozen=True)
class Survey:
    """`portraits` are in the order of the games. There is no plan for `search` if it did not play."""

    job: Job
    portraits: tuple[Portrait, ...]
    exact: bool
    plan: Plan
    effort: Effort
    search_plan: Plan | None
    search_effort: Effort


class Subject:
    """One game, and the trials that it needs besides the main one."""

    def __init__(self, game: Game, name: str, bots: Sequence[Bot], seed: int, workers: Workers) -> None:
        self.game, self.name, self._bots, self._seed = game, name, bots, seed
        self.job = self._job(game, main=True)
        is_random = all(bot == "random" for bot in self.job.bots)
        random = self.job if is_random else Job(game, seed, watch=_EVERYTHING)
        probe = workers.play(random, _PROBE, PILOT_FIRST).tally
        won = probe.games - probe.draws - probe.losses - probe.unfinished
        wins, payoffs = ([of[seat, seat] for seat in range(game.players)] for of in (probe.wins, probe.payoffs))
        together = plays_together(wins, won, payoffs)
        self.random = None if is_random or not probe.choices else Trial([random], light=True)
        strategies = game.strategies if probe.choices else ()
        self.duels = {bot: Trial([duel(game, seed, bot, together)], light=True) for bot in strategies}
        self.practised = None
        if strategies and is_random:
            self.practised = Trial([Job(game, seed, strategies[0], watch=RECORDS)], light=True)
        self.search = Trial([duel(game, seed, SEARCH, together)]) if probe.choices else None
        self.solved: dict[int, Side] = {}
        self.played: dict[int, Trial] = {}

    def seat_others(self, try_solving: bool) -> None:
        """Every other number of players. More players seldom make a game smaller, so solving stops when it fails."""
        for players in self.game.rules.player_counts:
            if players != self.game.players:
                job = self._job(self.game.changed(players))
                reading = exact.solved(job) if try_solving or players < self.game.players else None
                if reading:
                    self.solved[players] = side_of(self.name, job, reading)
                else:
                    self.played[players], try_solving = Trial([job]), False

    @property
    def trials(self) -> list[Trial]:
        return [*self.played.values(), *self.duels.values(), *filter(None, [self.random, self.practised])]

    def portrait(self, side: Side, is_exact: bool, main: Trial, place: int) -> Portrait:
        game, tally = self.game, main.tallies[place]
        tables = [(side, is_exact), *((each, True) for each in self.solved.values())]
        tables += [(self._side(trial), False) for trial in self.played.values()]
        seatings = [_seating(each, 0 if solved else main.games, self._pairs) for each, solved in tables]
        return Portrait(
            side,
            tuple(sorted(seatings, key=lambda seating: seating.players)),
            summarise(self.job, Run(tally, 0)).turns,
            self._practised(),
            bool(game.program.outcomes),
            self._skills(side, 0 if is_exact else main.games),
            tally.decisions / tally.games,
            tally.choices / tally.games,
            pieces_of(game, tally),
            landings_of(game, tally),
        )

    def _practised(self) -> Practised | None:
        if not self.practised:
            return None
        side, games = self._side(self.practised), self.practised.games
        return Practised(self.game.strategies[0], games, _seating(side, games, self._pairs), side.turns)

    @property
    def _pairs(self) -> int:
        """How many pairs of seats the report compares."""
        counts = [*self.game.rules.player_counts, *[self.game.players] * bool(self.practised)]
        return sum(comb(players, 2) for players in counts)

    def _skills(self, side: Side, games: int) -> tuple[Skill, ...]:
        if not self.search:
            return ()
        random = at_random(self._side(self.random), self.random.games) if self.random else at_random(side, games)
        duels = {bot: trial for bot, trial in {**self.duels, SEARCH: self.search}.items() if trial.games}
        tests = len(duels) * (3 if random.payoff else 2)
        return random, *(skill_of(self._side(trial), bot, trial.games, random, tests) for bot, trial in duels.items())

    def _side(self, trial: Trial) -> Side:
        return side_of(self.name, trial.jobs[0], trial.reading(0))

    def _job(self, game: Game, main: bool = False) -> Job:
        """Unlike bots go round the table, or a seat would get the credit for its bot."""
        bots = [self._bots[seat % len(self._bots)] for seat in range(game.players)]
        return Job(game, self._seed, bots, any(bot != bots[0] for bot in bots), watch=_EVERYTHING if main else RECORDS)


def survey(
    games: dict[str, Game],
    seed: int,
    bots: Bots,
    effort: Effort,
    search_games: int | None,
    workers: Workers,
    progress: Progress | None,
) -> Survey:
    """The games are by name, and the last is the one reported on."""
    seated = lineup([*games.values()][-1], bots)
    subjects = [Subject(game, name, seated, seed, workers) for name, game in games.items()]
    main = Trial([subject.job for subject in subjects])
    readings = solve_all(main.jobs, progress)
    for subject in subjects:
        subject.seat_others(try_solving=bool(readings))
    trials = [main, *(trial for subject in subjects for trial in subject.trials)]
    searches = [subject.search for subject in subjects if subject.search and search_games != 0]
    search_effort = Effort(search_games, SEARCH_PRECISION, effort.seconds * SEARCH_TIME)
    if searches and search_games is None:
        effort = replace(effort, seconds=effort.seconds - search_effort.seconds)

    chosen = plan(workers, trials, effort)
    play_all(workers, trials, chosen.games, progress)
    search_plan = plan(workers, searches, search_effort) if searches else None
    if search_plan:
        play_all(workers, searches, search_plan.games, progress)

    sides = sides_of(list(games), main.jobs, readings or main)
    portraits = [subject.portrait(sides[place], bool(readings), main, place) for place, subject in enumerate(subjects)]
    return Survey(subjects[-1].job, tuple(portraits), bool(readings), chosen, effort, search_plan, search_effort)


def _seating(side: Side, games: int, tests: int) -> Seating:
    gap = spread([seat.win_share.value for seat in side.seats], games, tests) if side.edge else None
    return Seating(side.players, not games, side.seats, gap, side.unfinished)
