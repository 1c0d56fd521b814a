"""Runs the simulations and the solver that a report needs, and builds the profiles of a game and its base."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import comb

from ...runtime.bot_specs import Bot, Bots
from ...runtime.game import Game
from ...runtime.pace import Pace
from ...simulation.batches import Progress, Run, Workers
from ...simulation.jobs import Job
from ...simulation.lineup import resolve_lineup
from ...simulation.results import summarise
from .estimates import GameSummary
from .exact import exact_estimates
from .game_profile import GameProfile, SeatBalance, StrategyPlay, mean_landings, winning_pieces
from .measurement import WATCH_RECORDS, is_cooperative, solve_all, summarise_game, summarise_games
from .paired_runs import PairedRuns, play_in_rounds
from .sample_size import PILOT_FIRST_GAME, SampleBudget, SampleSize, choose_sample_size
from .significance import share_range
from .skill import SEARCH_BOT, Skill, random_baseline, skill_job, skill_over_random

_WATCH_ALL = replace(WATCH_RECORDS, landings=True, finishers=True, decisions=True)
_PROBE_GAMES = 200  # Random games that show whether there are choices, and whether all play on one side.
SEARCH_PRECISION, SEARCH_TIME_SHARE = 3, 0.6  # In points, and as a share of the time allowed.


@dataclass(frozen=True)
class ProfiledGames:
    """`profiles` are in the order of the games. `search_sample_size` is None if the search bot did not play."""

    job: Job
    profiles: tuple[GameProfile, ...]
    exact: bool
    sample_size: SampleSize
    budget: SampleBudget
    search_sample_size: SampleSize | None
    search_budget: SampleBudget
    stopped: bool  # By Ctrl-C.


class _GameProfiler:
    """Holds the runs that one game needs besides the main one, and builds its profile from them."""

    def __init__(
        self, game: Game, measuring: Game, name: str, bots: Sequence[Bot], seed: int, pace: Pace, workers: Workers
    ) -> None:
        self.game, self.name, self._bots, self._seed, self._pace = game, name, bots, seed, pace
        self.job = self._job(measuring, main=True)
        is_random = all(bot == "random" for bot in self.job.bots)
        random = self.job if is_random else Job(game, seed, watch=_WATCH_ALL)
        probe = workers.play(random, _PROBE_GAMES, PILOT_FIRST_GAME).tally
        won = probe.games - probe.draws - probe.losses - probe.unfinished
        wins, payoffs = ([of[seat, seat] for seat in range(game.players)] for of in (probe.wins, probe.payoffs))
        cooperative = is_cooperative(wins, won, payoffs)
        self.random = None if is_random or not probe.choices else PairedRuns([random], reduced=True)
        strategies = game.strategies if probe.choices else ()
        self.skill_runs = {
            bot: PairedRuns([skill_job(game, seed, bot, cooperative)], reduced=True) for bot in strategies
        }
        self.strategy_runs: PairedRuns | None = None
        if strategies and is_random:
            self.strategy_runs = PairedRuns(
                [Job(measuring, seed, strategies[0], watch=replace(WATCH_RECORDS, pace=pace))], reduced=True
            )
        self.search = PairedRuns([skill_job(game, seed, SEARCH_BOT, cooperative)]) if probe.choices else None
        self.solved: dict[int, GameSummary] = {}
        self.played: dict[int, PairedRuns] = {}

    def add_other_player_counts(self, try_solving: bool) -> None:
        """Solve or simulate each other player count. After one is too large to solve, larger ones are not tried."""
        for players in self.game.rules.player_counts:
            if players != self.game.players:
                job = self._job(self.game.changed(players))
                estimates = exact_estimates(job) if try_solving or players < self.game.players else None
                if estimates:
                    self.solved[players] = summarise_game(self.name, job, estimates)
                else:
                    self.played[players], try_solving = PairedRuns([job]), False

    @property
    def all_runs(self) -> list[PairedRuns]:
        return [*self.played.values(), *self.skill_runs.values(), *filter(None, [self.random, self.strategy_runs])]

    def profile(self, side: GameSummary, is_exact: bool, main: PairedRuns, place: int) -> GameProfile:
        game, tally = self.game, main.tallies[place]
        tables = [(side, is_exact), *((each, True) for each in self.solved.values())]
        tables += [(self._summarise(runs), False) for runs in self.played.values()]
        seatings = [_seat_balance(each, 0 if solved else main.games, self._seat_pairs) for each, solved in tables]
        return GameProfile(
            side,
            tuple(sorted(seatings, key=lambda seating: seating.players)),
            summarise(self.job, Run(tally, 0)).turns,
            self._strategy_play(),
            bool(game.program.outcomes),
            self._skills(side, 0 if is_exact else main.games),
            tally.decisions / tally.games,
            tally.choices / tally.games,
            winning_pieces(game, tally),
            mean_landings(game, tally),
        )

    def _strategy_play(self) -> StrategyPlay | None:
        if not self.strategy_runs:
            return None
        runs = self.strategy_runs
        place = [job.game for job in runs.jobs].index(self.job.game)
        side = summarise_games([self.name] * len(runs.jobs), runs.jobs, runs)[place]
        lengths = summarise(runs.jobs[place], Run(runs.tallies[place], 0)).turns
        seating = _seat_balance(side, runs.games, self._seat_pairs)
        return StrategyPlay(self.game.strategies[0], runs.games, seating, side.turns, side, lengths)

    @property
    def _seat_pairs(self) -> int:
        """How many pairs of seats the report compares."""
        counts = [*self.game.rules.player_counts, *[self.game.players] * bool(self.strategy_runs)]
        return sum(comb(players, 2) for players in counts)

    def _skills(self, side: GameSummary, games: int) -> tuple[Skill, ...]:
        if not self.search:
            return ()
        random = (
            random_baseline(self._summarise(self.random), self.random.games)
            if self.random
            else random_baseline(side, games)
        )
        skill_runs = {bot: runs for bot, runs in {**self.skill_runs, SEARCH_BOT: self.search}.items() if runs.games}
        tests = len(skill_runs) * (3 if random.payoff else 2)
        return random, *(
            skill_over_random(self._summarise(runs), bot, runs.games, random, tests) for bot, runs in skill_runs.items()
        )

    def _summarise(self, runs: PairedRuns) -> GameSummary:
        return summarise_game(self.name, runs.jobs[0], runs.estimates(0))

    def _job(self, game: Game, main: bool = False) -> Job:
        """Different bots are rotated through the seats, or a seat would get the credit for its bot."""
        bots = [self._bots[seat % len(self._bots)] for seat in range(game.players)]
        watch = replace(_WATCH_ALL if main else WATCH_RECORDS, pace=self._pace)
        return Job(game, self._seed, bots, any(bot != bots[0] for bot in bots), watch=watch)


def profile_games(
    games: dict[str, Game],
    measuring: dict[str, Game],
    seed: int,
    bots: Bots,
    pace: Pace,
    budget: SampleBudget,
    search_games: int | None,
    workers: Workers,
    progress: Progress | None,
) -> ProfiledGames:
    """Profile the games, given by name. The last is the one reported on. `measuring` has each made to record."""
    seat_bots = resolve_lineup([*games.values()][-1], bots)
    profilers = [
        _GameProfiler(game, measuring[name], name, seat_bots, seed, pace, workers) for name, game in games.items()
    ]
    main = PairedRuns([profiler.job for profiler in profilers])
    if len(strategy_jobs := [each.strategy_runs.jobs[0] for each in profilers if each.strategy_runs]) > 1:
        profilers[0].strategy_runs = profilers[1].strategy_runs = PairedRuns(strategy_jobs, reduced=True)
    exact_values = solve_all(main.jobs, progress)
    for profiler in profilers:
        profiler.add_other_player_counts(try_solving=bool(exact_values))
    all_runs = [main, *dict.fromkeys(runs for profiler in profilers for runs in profiler.all_runs)]
    searches = [profiler.search for profiler in profilers if profiler.search and search_games != 0]
    search_budget = SampleBudget(search_games, SEARCH_PRECISION, budget.seconds * SEARCH_TIME_SHARE)
    if searches and search_games is None:
        budget = replace(budget, seconds=budget.seconds - search_budget.seconds)

    sample = choose_sample_size(workers, all_runs, budget)
    is_done, search_sample_size = play_in_rounds(workers, all_runs, sample.games, progress), None
    if not is_done:
        sample = SampleSize(main.games, "games")
    elif searches:
        try:
            search_sample_size = choose_sample_size(workers, searches, search_budget)
            is_done = play_in_rounds(workers, searches, search_sample_size.games, progress)
        except KeyboardInterrupt:
            is_done = False
        if not is_done:
            search_sample_size = SampleSize(searches[0].games, "games") if searches[0].games else None

    sides = summarise_games(list(games), main.jobs, exact_values or main)
    profiles = [
        profiler.profile(sides[place], bool(exact_values), main, place) for place, profiler in enumerate(profilers)
    ]
    return ProfiledGames(
        profilers[-1].job, tuple(profiles), bool(exact_values), sample, budget, search_sample_size, search_budget,
        stopped=not is_done,
    )  # fmt: skip


def _seat_balance(side: GameSummary, games: int, tests: int) -> SeatBalance:
    gap = share_range([seat.win_share.value for seat in side.seats], games, tests) if side.edge else None
    return SeatBalance(side.players, not games, side.seats, gap, side.unfinished)
