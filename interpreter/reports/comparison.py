"""`compare`: measures several games side by side, and says how each differs from the first."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import PurePath
from typing import Any

from rulesrun.dsl.diagnostics import whole_file_span

from ..json_data import to_json_data
from ..runtime.argument_checks import check_games
from ..runtime.bot_specs import Bots
from ..runtime.command_line import file_for_command
from ..runtime.game import Game
from ..runtime.random_streams import seed_or_new
from ..runtime.rule_sources import RuleSource
from ..simulation.batches import Progress, Workers
from ..simulation.jobs import Job
from .errors import ReportArgumentError
from .interruption import AnalysisInterrupted
from .prose.differences import describe_difference
from .prose.guessing import describe_guessing
from .prose.methods import bot_names, comparison_method, guessing_only_flags, setting_flags, with_sensible_method
from .prose.players import WITH_GUESSING, describe_sensible_fault, played_by, with_sensible_play
from .prose.playing_on import describe_played_on, with_playouts
from .statistics.estimates import GameSummary, Method, OptionValue
from .statistics.measurement import DEFAULT_BUDGET, WATCH_RECORDS, measure_games
from .statistics.own_measures import measure_flags, measure_lines, measuring_games
from .statistics.playing_on import PlayedOn, Questions, check_playouts, play_on_from_positions
from .statistics.sample_size import SampleBudget
from .statistics.sensible_play import measure_sensible_play, plan_sensible_play
from .statistics.table_pace import resolve_pace


@dataclass(frozen=True)
class Comparison:
    """The base is the first of `sides`. The estimates of the others hold their differences from it.

    `sensible` is the same comparison with everybody on the file's first strategy, if there is one and no bots were
    named. The verdict then leads with it. `played_on` has the strong actions and the lead of each game, if asked.
    """

    verdict: str
    method: Method
    sides: tuple[GameSummary, ...]
    sensible: Comparison | None = None
    played_on: tuple[PlayedOn, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return to_json_data(asdict(self))


def compare(
    base: Game,
    *others: Game,
    games: int | None = None,
    precision: float | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    bots: Bots = None,
    rotate: bool = False,
    sensible_games: int | None = None,
    actions: bool = False,
    lead: bool = False,
    playouts: int | None = None,
    measure: str | Iterable[str] | None = None,
    pace: Mapping[str, float] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """How each of the others differs from the first game; or, given one variant, how it differs from its base.

    Games that are quick to solve are solved, unless `games` is given. Others are played on the same dice, for as many
    games as `precision` (1 point) needs and `seconds` (10) allow. `sensible_games` fixes the number for sensible play.
    `actions` and `lead` ask which choices are strong and whether the leader runs away, with so many `playouts` each.
    """
    check_games(base, *others)
    budget, seed = SampleBudget.from_arguments(games, precision, seconds, DEFAULT_BUDGET), seed_or_new(seed)
    check_playouts(playouts)
    if playouts and not (actions or lead):
        raise ReportArgumentError("`playouts` needs `actions` or `lead`")
    questions = Questions(actions, lead, playouts, budget)
    compared = [base, *others] if others else [base_of(base), base]
    watch = replace(WATCH_RECORDS, pace=resolve_pace(pace))
    lines = measure_lines(measure)
    work = [Job(game, seed, bots, rotate, watch=watch) for game in measuring_games(compared, lines, scores=True)]
    names = distinct_names(compared)
    budget, plan = plan_sensible_play(work, bots, budget, precision, sensible_games)
    with Workers(jobs, cluster) as workers:
        measured = measure_games(work, names, budget, workers, progress)
        planned = measure_sensible_play(plan, names, measured, workers, progress)

    given = [base, *others]
    players = base.players if all(game.players == base.players for game in given) else None
    options = {name: value for game in given for name, value in game.explicit_options.items()}
    words = [
        "compare",
        *map(file_for_command, given),
        *setting_flags(work[0], players, options),
        *["--rotate"] * rotate,
        *guessing_only_flags(work, plan),
        *measure_flags(lines),
    ]
    method = comparison_method(work[0], measured.sample_size, budget, words)
    result = _conclude(measured.sides, method, dict(zip(names, work, strict=True)), WITH_GUESSING if plan else "")
    if plan and planned.measured:
        method, sensible_method = with_sensible_method(method, plan, planned.measured)
        who = with_sensible_play(bot_names(job)[0] for job in plan.jobs)
        sensible = _conclude(planned.measured.sides, sensible_method, dict(zip(names, plan.jobs, strict=True)), who)
        result = Comparison(f"{sensible.verdict}\n{result.verdict}", method, result.sides, sensible)
    if planned.fault:
        result = replace(result, verdict=f"{result.verdict}\n{describe_sensible_fault(planned.fault)}")
    if planned.stopped:
        raise AnalysisInterrupted(result)
    try:
        plain = {name: Job(game, seed, bots, rotate) for name, game in zip(names, compared, strict=True)}
        played_on = play_on_from_positions(plain, bots, questions, jobs, progress)
    except KeyboardInterrupt:
        raise AnalysisInterrupted(result) from None
    verdict = "\n".join([result.verdict, *describe_played_on(played_on, actions, lead)])
    method = with_playouts(result.method, played_on, " --actions" * actions + " --lead" * lead)
    return replace(result, verdict=verdict, method=method, played_on=played_on)


def _conclude(sides: tuple[GameSummary, ...], method: Method, jobs: Mapping[str, Job], who: str) -> Comparison:
    """With a line on how each game but the first differs from it, which begins with `who` played."""
    (first, *rest), lines = sides, []
    for side in rest:
        job = jobs[side.name]
        guessing = describe_guessing(job.game, jobs[first.name].game, bot_names(job))
        line = played_by(who, f"{describe_difference(first, side)} {guessing}".strip())
        lines.append(f"{side.name}: " * (len(rest) > 1) + line)
    return Comparison("\n".join(lines), method, sides)


def base_of(variant: Game) -> Game:
    """A variant's base, for the nearest number of players that it allows."""
    source = variant.source.base
    if source is None:
        message = "this is not a variant, so there is nothing to compare it with"
        raise variant.error(
            whole_file_span(variant.source.file), message, "name a second game, or `sweep` one of its options"
        )
    players = min(source.rules().player_counts, key=lambda count: abs(count - variant.players))
    return Game(source, players, declared_options(source, variant.explicit_options))


def declared_options(source: RuleSource, asked: Mapping[str, OptionValue]) -> dict[str, OptionValue]:
    """The options in `asked` that a rule file declares."""
    known = {option.name.casefold() for option in source.rules().options} if asked else set()
    return {name: value for name, value in asked.items() if name.casefold() in known}


def distinct_names(games: Sequence[Game]) -> list[str]:
    """Short names that tell games apart: those of their files, numbered where they are alike."""
    stems = [game.title if game.source.file == "<text>" else PurePath(game.source.file).stem for game in games]
    return [f"{stem} ({place})" if stems.count(stem) > 1 else stem for place, stem in enumerate(stems, 1)]
