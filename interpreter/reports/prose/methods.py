"""Says how an answer was obtained, and writes the command that gives it again."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Mapping

from ...runtime.command_line import flags
from ...runtime.labels import listed, many
from ...simulation.jobs import Job
from ...simulation.lineup import name_of
from ..statistics.figures import Method, Value
from ..statistics.sample_size import FEWEST, Effort, Plan


def setting_flags(job: Job, players: int | None, options: Mapping[str, Value]) -> list[str]:
    """Random play goes without saying."""
    bots = bot_names(job)
    return flags(players, options, [] if set(bots) == {"random"} else bots)


def bot_names(job: Job) -> list[str]:
    return [name_of(bot) for bot in job.bots]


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
