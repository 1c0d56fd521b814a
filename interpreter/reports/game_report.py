"""`report`: profiles one game for fairness, length and skill, and writes the findings as a page."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from rulesrun.dsl.file_writing import write_atomically

from ..json_data import to_json_data
from ..runtime.argument_checks import check_games
from ..runtime.bot_specs import Bots
from ..runtime.game import Game
from ..runtime.random_streams import seed_or_new
from ..simulation.batches import Progress, Workers
from ..simulation.jobs import Job
from .comparison import base_of, distinct_names
from .errors import ReportArgumentError
from .interruption import AnalysisInterrupted
from .prose import findings
from .prose.findings import ReportFinding
from .prose.guessing import describe_guessing
from .prose.methods import bot_names, report_method
from .prose.playing_on import actions_finding, lead_finding, with_playouts
from .prose.skill_finding import skill_finding
from .prose.variant_differences import describe_variant
from .statistics.estimates import Method
from .statistics.game_profile import GameProfile
from .statistics.game_profiler import ProfiledGames, profile_games
from .statistics.own_measures import measure_flags, measure_lines, measuring_games
from .statistics.playing_on import (
    MIN_PLAYOUTS,
    PLAYOUTS_A_GAME,
    PlayedOn,
    Questions,
    check_playouts,
    play_on_from_positions,
)
from .statistics.sample_size import SampleBudget
from .statistics.table_pace import resolve_pace

REPORT_BUDGET = SampleBudget(None, precision=0.25, seconds=10)
_PLAYOUT_TIME_SHARE = 0.4


@dataclass(frozen=True)
class Report:
    """`verdict` is the main `findings` in a line, or how a variant differs. `game` has differences from `base`.

    `played_on` has the strong actions and the lead: of the base if there is one, and then of the game.
    """

    verdict: str
    method: Method
    search_games: int
    findings: tuple[ReportFinding, ...]
    game: GameProfile
    base: GameProfile | None
    _games: tuple[Game, ...] = field(repr=False, compare=False)
    played_on: tuple[PlayedOn, ...] = ()

    @cached_property
    def html(self) -> str:
        """One page, which needs no network."""
        from .html.page import render_page  # Imported here because Matplotlib and Graphviz are slow to load.

        return render_page(self.verdict, self.method, self.findings, self.game, self.base, self._games, self.played_on)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(_checked_html_path(path), self.html.encode())

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return to_json_data({name: value for name, value in asdict(self).items() if not name.startswith("_")})


def report(
    game: Game,
    path: str | os.PathLike[str] | None = None,
    *,
    games: int | None = None,
    search_games: int | None = None,
    playouts: int | None = None,
    precision: float | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    bots: Bots = None,
    measure: str | Iterable[str] | None = None,
    pace: Mapping[str, float] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Is a game fair, how long is it, and is it luck or skill? A variant is set against its base.

    It plays as many games as `precision` (0.25 points) needs and `seconds` (10) allow, unless `games` is given, and
    `search_games` for the slower `search` bot; 0 leaves that out. So does 0 for the `playouts` that find strong choices
    and follow the lead. With a path, the page is also saved.
    """
    check_games(game)
    page = None if path is None else _checked_html_path(path)
    budget, seed = SampleBudget.from_arguments(games, precision, seconds, REPORT_BUDGET), seed_or_new(seed)
    if search_games is not None and (search_games < 0 or search_games == 1 or search_games != int(search_games)):
        raise ReportArgumentError(f"`search_games` must be 0, or a whole number from 2 up, not {search_games}")
    check_playouts(playouts)
    questions = Questions(True, True, playouts, replace(budget, seconds=budget.seconds * _PLAYOUT_TIME_SHARE), True)
    if playouts is None and not games:
        budget = replace(budget, seconds=budget.seconds - questions.budget.seconds)
    subjects = (game,) if game.source.base is None else (base_of(game), game)
    named, lines = dict(zip(distinct_names(subjects), subjects, strict=True)), measure_lines(measure)
    measuring = dict(zip(named, measuring_games(subjects, lines, scores=True), strict=True))
    with Workers(jobs, cluster) as workers:
        profiled = profile_games(
            named,
            measuring,
            seed,
            bots,
            resolve_pace(pace),
            budget,
            search_games and int(search_games),
            workers,
            progress,
        )
    played_on, stopped = tuple[PlayedOn, ...](), profiled.stopped
    if not stopped:
        work = {name: Job(each, seed, *_lineup_for(each, profiled.job)) for name, each in named.items()}
        try:
            played_on = play_on_from_positions(work, bots, questions, jobs, progress)
        except KeyboardInterrupt:
            stopped = True
    profile, base = profiled.profiles[-1], profiled.profiles[0] if len(subjects) > 1 else None
    all_findings = tuple(filter(None, _all_findings(profile, base, profiled, subjects[0], played_on)))
    verdict = all_findings[0].detail if base else findings.headline(all_findings)
    searched = profiled.search_sample_size.games if profiled.search_sample_size else 0
    method = with_playouts(report_method(profiled, searched, measure_flags(lines)), played_on)
    if not played_on and PLAYOUTS_A_GAME * method.games >= MIN_PLAYOUTS:
        method = replace(method, command=f"{method.command} --playouts 0")
    if not played_on and playouts != 0 and not stopped:
        text = f"Strong choices and the lead are left out to save time; --playouts {MIN_PLAYOUTS} asks for them."
        method = replace(method, text=f"{method.text} {text}")
    result = Report(verdict, method, searched, all_findings, profile, base, subjects, played_on)
    if stopped:
        raise AnalysisInterrupted(result)
    if page:
        result.save(page)
    return result


def _lineup_for(game: Game, job: Job) -> tuple[Bots, bool]:
    """A job's bots, for a game that may have another number of seats; and whether they are rotated."""
    return [job.bots[seat % len(job.bots)] for seat in range(game.players)], job.rotate


def _checked_html_path(path: str | os.PathLike[str]) -> Path:
    """Refuse any other extension, so that a mistyped path cannot overwrite a rule file."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"the name of a report must end in .html or .htm, and {os.fspath(path)!r} does not")
    return Path(path)


def _all_findings(
    profile: GameProfile,
    base: GameProfile | None,
    profiled: ProfiledGames,
    base_game: Game,
    played_on: Sequence[PlayedOn],
) -> Iterator[ReportFinding | None]:
    games = profiled.sample_size.games
    if base:
        bots = [*bot_names(profiled.job), *([profile.practised.bot] if profile.practised else [])]
        sentences = describe_variant(base, profile, games), describe_guessing(profiled.job.game, base_game, bots)
        yield ReportFinding("change", f"Compared with {base.side.title}", " ".join(filter(None, sentences)))
    yield findings.seats_finding(profile)
    yield findings.length_finding(profile)
    yield skill_finding(profile)
    yield findings.choices_finding(profile)
    yield actions_finding(played_on[-1] if played_on else None)
    yield lead_finding(played_on[-1] if played_on else None)
    yield findings.measures_finding(profile)
    yield findings.pieces_finding(profile, games)
    yield findings.rules_finding(profile, 0 if profiled.exact else games)
    yield findings.stalls_finding(profile, 0 if profiled.exact else games)
