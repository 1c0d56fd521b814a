"""`balance`: searches a game's options for the setting that meets several targets at once."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from rulesrun.dsl.diagnostics import RulesError, whole_file_span
from rulesrun.dsl.shell_quoting import join_command

from ..runtime.argument_checks import check_games
from ..runtime.bot_specs import Bot, Bots, list_bots, parse_bot, without_idle_forgetting
from ..runtime.command_line import file_for_command, game_flags
from ..runtime.game import Game
from ..runtime.random_streams import seed_or_new
from ..simulation.batches import Progress, Workers
from ..simulation.jobs import Job
from .errors import ReportArgumentError
from .interruption import AnalysisInterrupted
from .prose.balance import describe_balance, describe_players, describe_search
from .prose.guessing import describe_guessing
from .prose.methods import bot_names, describe_play
from .prose.minutes import pace_flags
from .search.candidates import Candidate
from .search.confirmation import confirm, has_reached, shortlist
from .search.goals import goals_for
from .search.optimiser import Optimiser, SearchBudget
from .search.results import Balance, TriedSetting
from .search.space import SettingSpace, Vary
from .statistics.estimates import Method, OptionValue
from .statistics.measurement import WATCH_RECORDS
from .statistics.own_measures import SCORES, measure_flags, measure_lines, measuring_games
from .statistics.sample_size import SampleBudget
from .statistics.table_pace import resolve_pace
from .statistics.targets import TARGET_MEASURES, check_targets
from .sweep_settings import format_vary

BALANCE_BUDGET = SampleBudget(None, precision=2, seconds=60)


def balance(
    game: Game,
    target: Mapping[str, float],
    *,
    vary: Vary = None,
    precision: float | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    bots: Bots = None,
    measure: str | Iterable[str] | None = None,
    pace: Mapping[str, float] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Balance:
    """The setting nearest to targets such as `{"edge": 0, "minutes": 15}`, confirmed on fresh dice.

    `vary` is as for `sweep`, or a list of names; by default, every option that the game has not had set. The file's
    first strategy plays unless `bots` are named. The search ends at a `precision` (2 points) or after `seconds` (60);
    with neither given, also after a usual amount of work. `progress` is told of the settings tried.
    """
    check_games(game)
    if not isinstance(target, Mapping):
        raise TypeError(f'`target` takes names with their values, as in {{"edge": 0, "minutes": 15}}, not {target!r}')
    if not target:
        raise ReportArgumentError("`target` must name something to aim at")
    lines = measure_lines(measure)

    def measuring(setting: Game) -> Game:
        """Measures slow the search, so they are recorded only where they are wanted."""
        if not lines and target.keys() <= TARGET_MEASURES.keys():
            return setting
        return measuring_games([setting], lines, scores=any(name in SCORES for name in target))[0]

    check_targets(target, [own := measuring(game)])
    asked = SampleBudget.from_arguments(None, precision, seconds, BALANCE_BUDGET)
    budget = SearchBudget(asked.precision / 100, asked.seconds, is_open=(precision, seconds) != (None, None))
    space, watch = SettingSpace(game, vary), replace(WATCH_RECORDS, pace=resolve_pace(pace))
    job = Job(own, seed_or_new(seed), _lineup(game, bots), watch=watch)

    def make_job(setting: Mapping[str, OptionValue]) -> Job:
        is_own = setting.items() <= game.options.items()
        return job if is_own else Job(measuring(game.changed(options=setting)), job.seed, job.bots, watch=watch)

    flags = [word for name, value in target.items() for word in ("--target", f"{name}={value:.12g}")]
    flags += [word for axis in space.axes if vary for word in ("--vary", format_vary(axis.name, axis.values))]
    flags += [f"--{name}={value:g}" for name, value in (("precision", precision), ("seconds", seconds)) if value]
    flags += pace_flags(watch.pace) + measure_flags(lines)
    search = Optimiser(space, goals_for(target), make_job, budget, len(game.program.blocks), progress)
    try:
        with Workers(jobs, cluster) as workers:
            search.run(workers)
            _check_something_was_found(search, game)
            shown = confirm(search, _to_show(search, own), workers)
    except KeyboardInterrupt:
        if not search.ranked():
            raise
        raise AnalysisInterrupted(_result(search, job, target, _to_show(search, own), False, flags)) from None
    return _result(search, job, target, shown, True, flags)


def _lineup(game: Game, bots: Bots) -> list[Bot]:
    listed = list_bots(bots) or game.strategies[:1]
    return [str(without_idle_forgetting(game, parse_bot(game, bot))) if isinstance(bot, str) else bot for bot in listed]


def _check_something_was_found(search: Optimiser, game: Game) -> None:
    if search.ranked():
        return
    if not search.candidates:
        point, fault = next(iter(search.refused.items()))
        told = (replace(each, message=f"with {search.space.name(point)}: {each.message}") for each in fault.diagnostics)
        raise RulesError(told, fault.sources)
    sides = [each.side for each in search.candidates.values()]
    if all(side.turns is None for side in sides):
        message, hint = "too few games finish, at every setting tried", "`rulesrun simulate` says why"
    else:
        message, hint = "there is no edge, as no seat plays against another", "aim at a `win_share` instead"
    raise game.error(whole_file_span(game.source.file), message, hint)


def _to_show(search: Optimiser, game: Game) -> list[Candidate]:
    """The answer, the other settings worth showing, and the game's own."""
    own = [each for each in search.candidates.values() if each.job.game is game and each.games]
    return list(dict.fromkeys([*shortlist(search), *own]))


def _result(
    search: Optimiser,
    job: Job,
    targets: Mapping[str, float],
    shown: Sequence[Candidate],
    confirmed: bool,
    flags: Sequence[str],
) -> Balance:
    game, goals, answer = job.game, search.goals[: len(targets)], shown[0]
    before = next((each for each in shown if each.job is job), None)

    def tried(each: Candidate) -> TriedSetting:
        figures = {goal.measure: goal.figure(each.side) for goal in goals}
        distance = each.distance if each.distance < math.inf else None
        return TriedSetting(search.space.setting(each.point), figures, distance, each.games, each.side)

    reached, best, bots = has_reached(answer, search.budget.precision), tried(answer), bot_names(job)
    guessing = describe_guessing(game, game.base, bots) if game.source.base and game.base else ""
    sentences = describe_balance(search, goals, answer, before, reached), describe_players(job), guessing
    verdict = " ".join(filter(None, sentences))
    fixed = {name: value for name, value in game.explicit_options.items() if name not in best.options}
    words = ["rulesrun", "balance", file_for_command(game), *flags, *game_flags(game.players, fixed, bots)]
    method = Method(
        False,
        answer.games,
        job.seed,
        tuple(bots),
        "seconds" if search.was_short_of_time else "precision",
        describe_search(search, describe_play(job), answer if confirmed else None),
        join_command([*words, "--seed", str(job.seed)]),
        job.watch.pace._asdict() if job.watch.pace else None,
    )
    return Balance(
        verdict, method, dict(targets), best.options, best.figures, best.distance, best.side, reached, confirmed,
        search.shortfall(), tried(before) if before else None,
        tuple(tried(each) for each in shown[1:] if each is not before),
        search.space.size, search.tried, len(search.refused),
    )  # fmt: skip
