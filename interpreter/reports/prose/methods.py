"""Says how an answer was obtained, and writes the command that gives it again."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from rulesrun.dsl.shell_quoting import join_command

from ...english import format_count, join_with_and
from ...runtime.bot_specs import bot_name
from ...runtime.command_line import file_for_command, game_flags
from ...simulation.jobs import Job
from ..statistics.estimates import Method, OptionValue
from ..statistics.game_profiler import ProfiledGames
from ..statistics.measurement import Measurement
from ..statistics.sample_size import MIN_GAMES, SampleBudget, SampleSize
from ..statistics.sensible_play import SensiblePlan
from ..statistics.skill import SEARCH_BOT
from .minutes import pace_flags


def setting_flags(job: Job, players: int | None, options: Mapping[str, OptionValue]) -> list[str]:
    """The flags for the players, options, bots and pace. Random bots are the default, so they are left out."""
    bots = bot_names(job)
    return game_flags(players, options, [] if set(bots) == {"random"} else bots) + pace_flags(job.watch.pace)


def bot_names(job: Job) -> list[str]:
    return [bot_name(bot) for bot in job.bots]


def guessing_only_flags(jobs: Sequence[Job], plan: SensiblePlan | None) -> list[str]:
    """What keeps sensible play out of a repeat, where random play alone was asked for."""
    is_needed = not plan and set(bot_names(jobs[0])) == {"random"} and all(job.game.strategies for job in jobs)
    return ["--bots", "random"] * is_needed


def describe_play(job: Job) -> str:
    """`random play`, `play by loyal and random`."""
    names = list(dict.fromkeys(bot_names(job)))
    moved = ", moved one seat on in each game" * job.rotate
    return "random play" if names == ["random"] else f"play by {join_with_and(names)}{moved}"


def explain_sample_size(sample: SampleSize, budget: SampleBudget) -> str:
    """A clause, starting with a colon, to follow the number of games; empty if the user fixed that number."""
    match sample.chosen_by:
        case "games":
            return ""
        case "precision":
            points = f"{budget.precision:g} point{'s' * (budget.precision != 1)}"
            return f": enough to put shares within about {points} and length within {budget.precision / 2:g}%"
        case "seconds":
            if sample.games < 2 * MIN_GAMES:
                return f": very few, as these games are slow for a limit of {format_count(budget.seconds, 'second')}"
            return f": as many as fit in about {format_count(budget.seconds, 'second')}"


def comparison_method(
    job: Job, sample: SampleSize | None, budget: SampleBudget, words: Iterable[str], play: str = ""
) -> Method:
    """`words` are those of the command, up to the seed and the number of games."""
    bots, play = tuple(bot_names(job)), play or describe_play(job)
    if sample is None:
        text = f"Exact figures for {play}, found by solving every position."
        return Method(True, 0, job.seed, bots, None, text, join_command(["rulesrun", *words]), _pace_of(job))
    why = explain_sample_size(sample, budget)
    text = f"{sample.games:,} games of each on the same dice, with {play}{why}."
    command = join_command(["rulesrun", *words, "--games", str(sample.games), "--seed", str(job.seed)])
    return Method(False, sample.games, job.seed, bots, sample.chosen_by, text, command, _pace_of(job))


def with_sensible_method(main: Method, plan: SensiblePlan, measured: Measurement) -> tuple[Method, Method]:
    """The methods of random and of sensible play, with one command that repeats both."""
    sample, command = measured.sample_size, main.command
    if sample:
        command += f" --seed {main.seed}" * main.exact + f" --sensible-games {sample.games}"
    method = comparison_method(plan.jobs[0], sample, plan.budget, (), "sensible play")
    return replace(main, command=command), replace(method, command=command)


def report_method(profiled: ProfiledGames, searched: int, flags: Sequence[str]) -> Method:
    job, sample = profiled.job, profiled.sample_size
    why = explain_sample_size(sample, profiled.budget)
    text = f"{sample.games:,} games for each number of players, with {describe_play(job)}{why}."
    if profiled.search_sample_size:
        why = explain_sample_size(profiled.search_sample_size, profiled.search_budget)
        text += f" The bot that looks ahead is {SEARCH_BOT}, and it played {searched:,} games{why}."
    if profiled.exact:
        whose = f"For {format_count(job.game.players, 'player')}"
        text += f" {whose}, win shares, mean length and the use of rules are exact, found by solving every position."
    words = [
        file_for_command(job.game),
        *setting_flags(job, job.game.players, job.game.explicit_options),
        *flags,
        "--games",
        str(sample.games),
    ]
    words += ["--search-games", str(searched)] * any(profile.skills for profile in profiled.profiles)
    command = join_command(["rulesrun", "report", *words, "--seed", str(job.seed)])
    bots = tuple(bot_names(job))
    return Method(profiled.exact, sample.games, job.seed, bots, sample.chosen_by, text, command, _pace_of(job))


def _pace_of(job: Job) -> dict[str, float] | None:
    return job.watch.pace._asdict() if job.watch.pace else None
