"""`sweep`: one game over the values of one or two options, or of the number of players."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from rulesrun.dsl.file_writing import write_atomically

from ..json_data import to_json_data
from ..runtime.argument_checks import check_games
from ..runtime.bot_specs import Bots
from ..runtime.command_line import file_for_command
from ..runtime.game import Game
from ..runtime.random_streams import seed_or_new
from ..simulation.batches import Progress, Workers
from ..simulation.jobs import Job
from .interruption import AnalysisInterrupted
from .prose.methods import bot_names, comparison_method, guessing_only_flags, setting_flags, with_sensible_method
from .prose.players import WITH_GUESSING, describe_sensible_fault, played_by, with_sensible_play
from .prose.targets import describe_targets
from .prose.trends import describe_trends
from .statistics.estimates import GameSummary, Method, OptionValue
from .statistics.measurement import DEFAULT_BUDGET, WATCH_RECORDS, Measurement, measure_games
from .statistics.own_measures import SCORES, measure_flags, measure_lines, measuring_games
from .statistics.sample_size import SampleBudget
from .statistics.sensible_play import measure_sensible_play, plan_sensible_play
from .statistics.table_pace import resolve_pace
from .statistics.targets import SweepTarget, check_targets, find_closest
from .sweep_settings import PLAYERS, choose_base, expand_settings, format_vary


@dataclass(frozen=True)
class Sweep:
    """`sides` has each setting, the last of `vary` changing fastest. Changes are from the one that `base` names.

    `sensible` is the same sweep with everybody on the file's first strategy, if there is one and no bots were named.
    The verdict then leads with it, and the chart shows it.
    """

    verdict: str
    method: Method
    vary: Mapping[str, tuple[OptionValue, ...]]
    base: str
    sides: tuple[GameSummary, ...]
    target: SweepTarget | None
    other_targets: tuple[SweepTarget, ...] = ()
    sensible: Sweep | None = None

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return to_json_data(asdict(self))

    def chart(self, format: str = "svg") -> bytes:
        """The figures against the setting, as a file in svg, png or pdf."""
        from .charts.sweep_chart import plot_sweep  # Imported here because Matplotlib is slow to load.

        shown = self.sensible or self
        return plot_sweep(shown.sides, shown.vary, shown.target, shown.method, format)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the chart in the format that the file's name ends with."""
        data = self.chart(os.path.splitext(path)[1][1:].lower())
        write_atomically(path, data)


def sweep(
    game: Game,
    vary: Mapping[str, Iterable[OptionValue] | None],
    *,
    target: Mapping[str, float] | None = None,
    games: int | None = None,
    precision: float | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    bots: Bots = None,
    rotate: bool = False,
    sensible_games: int | None = None,
    measure: str | Iterable[str] | None = None,
    pace: Mapping[str, float] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """`compare` over settings, as in `{"goal": range(10, 60, 10), "players": None}`; None is every value allowed.

    The base is the first of the settings most like the game's own. `target={"turns": 30, "edge": 0}` finds the
    closest to all that it names.
    """
    check_games(game)
    budget, seed = SampleBudget.from_arguments(games, precision, seconds, DEFAULT_BUDGET), seed_or_new(seed)
    aims, asked = dict(target or {}), measure_lines(measure)
    scores = any(name in SCORES for name in aims)
    check_targets(aims, measuring_games([game], asked, scores))
    varied, settings = expand_settings(game, vary, progress)
    base = choose_base(settings, game, varied)
    names = sorted(settings, key=lambda name: name != base)
    watch = replace(WATCH_RECORDS, pace=resolve_pace(pace))
    measuring = measuring_games([settings[name] for name in names], asked, scores)
    work = [Job(each, seed, bots, rotate, watch=watch) for each in measuring]
    budget, plan = plan_sensible_play(work, bots, budget, precision, sensible_games)
    with Workers(jobs, cluster) as workers:
        measured = measure_games(work, names, budget, workers, progress)
        planned = measure_sensible_play(plan, names, measured, workers, progress)

    def conclude(measured: Measurement, method: Method, who: str) -> Sweep:
        by_name = {side.name: side for side in measured.sides}
        sides = tuple(by_name[name] for name in settings if name in by_name)
        nearest = find_closest(sides, aims, method.games) if aims else ()
        lines = [*([describe_targets(nearest, sides)] if nearest else []), describe_trends(sides)]
        if len(sides) < len(settings):
            lines.insert(0, f"Only {len(sides)} of the {len(settings)} settings were tried.")
        verdict = played_by(who, "\n".join(lines))
        return Sweep(verdict, method, varied, base, sides, next(iter(nearest), None), nearest[1:])

    words = [
        "sweep",
        file_for_command(game),
        *(word for name in varied for word in ("--vary", format_vary(name, varied[name]))),
    ]
    folded = {name.casefold() for name in varied}
    fixed = {name: value for name, value in game.explicit_options.items() if name.casefold() not in folded}
    words += setting_flags(work[0], None if PLAYERS in varied else game.players, fixed) + ["--rotate"] * rotate
    words += [word for name, value in aims.items() for word in ("--target", f"{name}={value:.12g}")]
    words += guessing_only_flags(work, plan) + measure_flags(asked)
    method = comparison_method(work[0], measured.sample_size, budget, words)
    result = conclude(measured, method, WITH_GUESSING if plan else "")
    if plan and planned.measured:
        method, sensible_method = with_sensible_method(method, plan, planned.measured)
        who = with_sensible_play(bot_names(job)[0] for job in plan.jobs)
        sensible = conclude(planned.measured, sensible_method, who)
        result = replace(result, verdict=f"{sensible.verdict}\n{result.verdict}", method=method, sensible=sensible)
    if planned.fault:
        result = replace(result, verdict=f"{result.verdict}\n{describe_sensible_fault(planned.fault)}")
    if planned.stopped:
        raise AnalysisInterrupted(result)
    return result
