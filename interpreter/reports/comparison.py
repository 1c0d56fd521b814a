"""`compare`: measures several games side by side, and says how each differs from the first."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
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
from .interruption import AnalysisInterrupted
from .prose.differences import describe_difference
from .prose.guessing import describe_guessing
from .prose.methods import bot_names, comparison_method, setting_flags
from .statistics.estimates import GameSummary, Method, OptionValue
from .statistics.measurement import DEFAULT_BUDGET, WATCH_RECORDS, measure_games
from .statistics.sample_size import SampleBudget
from .statistics.table_pace import resolve_pace


@dataclass(frozen=True)
class Comparison:
    """The base is the first of `sides`. The estimates of the others hold their differences from it."""

    verdict: str
    method: Method
    sides: tuple[GameSummary, ...]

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
    pace: Mapping[str, float] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """How each of the others differs from the first game; or, given one variant, how it differs from its base.

    Games that are quick to solve are solved, unless `games` is given. Others are played on the same dice, for as many
    games as `precision` (1 point) needs and `seconds` (10) allow.
    """
    check_games(base, *others)
    budget, seed = SampleBudget.from_arguments(games, precision, seconds, DEFAULT_BUDGET), seed_or_new(seed)
    compared = [base, *others] if others else [base_of(base), base]
    watch = replace(WATCH_RECORDS, pace=resolve_pace(pace))
    work = [Job(game, seed, bots, rotate, watch=watch) for game in compared]
    with Workers(jobs, cluster) as workers:
        measured = measure_games(work, distinct_names(compared), budget, workers, progress)
    first, *rest = measured.sides
    by_name = dict(zip(distinct_names(compared), work, strict=True))
    lines = []
    for side in rest:
        job = by_name[side.name]
        sentences = describe_difference(first, side), describe_guessing(job.game, compared[0], bot_names(job))
        lines.append(f"{side.name}: " * (len(rest) > 1) + " ".join(filter(None, sentences)))
    verdict = "\n".join(lines)

    given = [base, *others]
    players = base.players if all(game.players == base.players for game in given) else None
    options = {name: value for game in given for name, value in game.explicit_options.items()}
    words = [
        "compare",
        *map(file_for_command, given),
        *setting_flags(work[0], players, options),
        *["--rotate"] * rotate,
    ]
    result = Comparison(verdict, comparison_method(work[0], measured.sample_size, budget, words), measured.sides)
    if measured.stopped:
        raise AnalysisInterrupted(result)
    return result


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
