"""`report`: all about one game, and one page that tells it."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ..json_data import as_printed
from ..runtime.argument_checks import check_games
from ..runtime.command_line import file_of
from ..runtime.game import Game
from ..runtime.labels import many
from ..runtime.random_streams import seed_or_new
from ..simulation.batches import Progress, Workers
from ..simulation.lineup import Bots
from .comparing import base_of, names_of
from .prose import findings
from .prose.contrasts import contrast
from .prose.findings import Finding
from .prose.luck import luck
from .prose.methods import bot_names, play_of, setting_flags, why_so_many
from .statistics.figures import Method
from .statistics.profile import Portrait
from .statistics.profiling import Survey, survey
from .statistics.sample_size import BadRequest, Effort
from .statistics.skill import SEARCH

USUAL = Effort(None, precision=0.25, seconds=10)


@dataclass(frozen=True)
class Report:
    """`verdict` is the main `findings` in a line, or how a variant differs. Its figures hold changes from `base`."""

    verdict: str
    method: Method
    search_games: int
    findings: tuple[Finding, ...]
    game: Portrait
    base: Portrait | None
    _games: tuple[Game, ...] = field(repr=False, compare=False)

    @cached_property
    def html(self) -> str:
        """One page, which needs no network."""
        from .html.page import page  # It loads Matplotlib and Graphviz.

        return page(self, self._games)

    def save(self, path: str | os.PathLike[str]) -> None:
        _page_at(path).write_bytes(self.html.encode())

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return as_printed({name: value for name, value in asdict(self).items() if not name.startswith("_")})


def report(
    game: Game,
    path: str | os.PathLike[str] | None = None,
    *,
    games: int | None = None,
    search_games: int | None = None,
    precision: float | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    bots: Bots = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Is a game fair, how long is it, and is it luck or skill? A variant is set against its base.

    It plays as many games as `precision` (0.25 points) needs and `seconds` (10) allow, unless `games` is given, and
    `search_games` for the slower `search` bot; 0 leaves that out. With a path, the page is also saved.
    """
    check_games(game)
    page = None if path is None else _page_at(path)
    effort, seed = Effort.asked(games, precision, seconds, USUAL), seed_or_new(seed)
    if search_games is not None and (search_games < 0 or search_games == 1 or search_games != int(search_games)):
        raise BadRequest(f"`search_games` must be 0, or a whole number from 2 up, not {search_games}")
    subjects = (game,) if game.source.base is None else (base_of(game), game)
    with Workers(jobs, cluster) as workers:
        named = dict(zip(names_of(subjects), subjects, strict=True))
        found = survey(named, seed, bots, effort, search_games and int(search_games), workers, progress)
    portrait, base = found.portraits[-1], found.portraits[0] if len(subjects) > 1 else None
    told = tuple(filter(None, _findings(portrait, base, found)))
    answers = " ".join(f"{each.answer}." for each in told if each.topic in ("seats", "length", "skill"))
    verdict = told[0].detail if base else answers
    searched = found.search_plan.games if found.search_plan else 0
    result = Report(verdict, _method(found, searched), searched, told, portrait, base, subjects)
    if page:
        result.save(page)
    return result


def _page_at(path: str | os.PathLike[str]) -> Path:
    """By its ending, so that a slip cannot put a page in place of a rule file."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"the name of a report must end in .html or .htm, and {os.fspath(path)!r} does not")
    return Path(path)


def _findings(portrait: Portrait, base: Portrait | None, found: Survey) -> Iterator[Finding | None]:
    games = found.plan.games
    if base:
        yield Finding("change", f"Compared with {base.side.title}", contrast(base, portrait, games))
    yield findings.seats(portrait)
    yield findings.length(portrait)
    yield luck(portrait)
    yield findings.choices(portrait)
    yield findings.pieces(portrait, games)
    yield findings.rules(portrait, 0 if found.exact else games)
    yield findings.stalls(portrait, 0 if found.exact else games)


def _method(found: Survey, searched: int) -> Method:
    job, chosen = found.job, found.plan
    text = f"{chosen.games:,} games for each number of players, with {play_of(job)}{why_so_many(chosen, found.effort)}."
    if found.search_plan:
        why = why_so_many(found.search_plan, found.search_effort)
        text += f" The bot that looks ahead is {SEARCH}, and it played {searched:,} games{why}."
    if found.exact:
        whose = f"For {many(job.game.players, 'player')}"
        text += f" {whose}, win shares, mean length and the use of rules are exact, found by solving every position."
    words = [file_of(job.game), *setting_flags(job, job.game.players, job.game.asked), "--games", str(chosen.games)]
    words += ["--search-games", str(searched)] * any(portrait.skills for portrait in found.portraits)
    command = shlex.join(["rulesrun", "report", *words, "--seed", str(job.seed)])
    return Method(found.exact, chosen.games, job.seed, tuple(bot_names(job)), chosen.chosen_by, text, command)
