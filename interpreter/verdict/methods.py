"""Says how an answer was obtained, and writes the command that gives it again."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ..analysis.jobs import Job
from ..analysis.lineup import name_of
from ..analysis.results import Stalled
from ..analysis.tallies import bot_at
from ..game import Game
from ..story.words import listed
from .figures import Method, Value
from .numbers import many, spelt
from .planning import FEWEST, Effort, Plan

_BUNDLED = Path(__file__).resolve().parents[2] / "games"


def file_of(game: Game) -> str:
    """What to call a game's file in a command: a bundled one goes by its name, wherever it is installed."""
    path = Path(game.source.file)
    return path.stem if path.is_relative_to(_BUNDLED) else game.source.file


def flags(players: int | None, options: Mapping[str, Value], bots: Sequence[str], rotate: bool = False) -> list[str]:
    words = ["--players", str(players)] if players else []
    words += [word for name, value in options.items() for word in ("--set", f"{name}={spelt(value)}")]
    if set(bots) != {"random"}:
        words += ["--bots", ",".join(bots if len(set(bots)) > 1 else bots[:1])]
    return words + ["--rotate"] * rotate


def bot_names(job: Job) -> list[str]:
    return [name_of(bot) for bot in job.bots]


def replay(job: Job, stall: Stalled) -> str:
    """The command that narrates the first game to stall in some way."""
    game, names = job.game, bot_names(job)
    seated = [names[bot_at(seat, stall.game, game.players, job.rotate)] for seat in range(game.players)]
    words = flags(game.players, game.asked, seated) + ["--bots", "random"] * (set(seated) == {"random"})
    return shlex.join(["rulesrun", "run", file_of(game), *words, "--seed", str(job.seed), "--game", str(stall.game)])


def play_of(job: Job) -> str:
    """`random play`, `play by loyal and random`."""
    names = list(dict.fromkeys(bot_names(job)))
    moved = ", moved one seat on in each game" * job.rotate
    return "random play" if names == ["random"] else f"play by {listed(names)}{moved}"


def why_so_many(chosen: Plan, effort: Effort) -> str:
    """To follow a number of games, with its own colon."""
    match chosen.chosen_by:
        case "games":
            return ""
        case "precision":
            points = f"{effort.precision:g} point{'s' * (effort.precision != 1)}"
            return f": enough to put shares within about {points} and length within {effort.precision / 2:g}%"
        case "seconds":
            if chosen.games < 2 * FEWEST:
                return f": very few, as these games are slow for a limit of {many(effort.seconds, 'second')}"
            return f": as many as fit in about {many(effort.seconds, 'second')}"


def method_of(job: Job, chosen: Plan | None, effort: Effort, words: Iterable[str]) -> Method:
    """`words` are those of the command, up to the seed and the number of games."""
    bots = tuple(bot_names(job))
    if chosen is None:
        text = f"Exact figures for {play_of(job)}, found by solving every position."
        return Method(True, 0, job.seed, bots, None, text, shlex.join(["rulesrun", *words]))
    text = f"{chosen.games:,} games of each on the same dice, with {play_of(job)}{why_so_many(chosen, effort)}."
    command = shlex.join(["rulesrun", *words, "--games", str(chosen.games), "--seed", str(job.seed)])
    return Method(False, chosen.games, job.seed, bots, chosen.chosen_by, text, command)
