"""The options that `compare`, `sweep` and `report` share, and the errors for bad values of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypedDict, TypeVar

import click

from ..output.messages import sanitize
from ..output.progress import progress
from .parameter_types import GameCount
from .shared_options import Command, bots_option, cluster_option, jobs_option, seed_option

Result = TypeVar("Result")


class AnalysisOptions(TypedDict):
    """Keyword arguments that each command passes unchanged to the API function of the same name."""

    games: int | None
    precision: float | None
    seconds: float | None
    seed: int
    bots: tuple[str, ...]
    measure: tuple[str, ...]
    pace: dict[str, float]
    jobs: int | None
    cluster: str | None


def _parse_pace(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> dict[str, float]:
    pace: dict[str, float] = {}
    for each in (part for line in given for part in line.split(",")):
        name, _, seconds = (part.strip() for part in each.partition("="))
        if name in pace:
            raise click.BadParameter(f"{name!r} is given twice; keep one")
        try:
            pace[name] = float(seconds)
        except ValueError:
            raise click.BadParameter(f"write it as decision=10 or throw=5,move=6, not {each!r}") from None
    return pace


measure_option = click.option(
    "--measure",
    multiple=True,
    metavar='"NAME = VALUE"',
    help='A number or test to record when a game ends, or with "NAME each round = VALUE" when a round does.',
)
pace_option = click.option(
    "--pace",
    multiple=True,
    callback=_parse_pace,
    metavar="NAME=SECONDS,…",
    help="The pace behind the minutes. [default: turn=2,decision=5,throw=3,move=3,card=1]",
)


sensible_games_option = click.option(
    "--sensible-games",
    type=int,
    metavar="N",
    help="Games of each with the file's strategy, if no bots are named; 0 for none. [default: as needed]",
)


playouts_option = click.option(
    "--playouts",
    type=int,
    metavar="N",
    help="Times to play on from a position, for strong choices and for the lead; 0 for none. [default: as time allows]",
)


def analysis_options(precision: float, seconds: float) -> Callable[[Command], Command]:
    """The numbers are the defaults to show in the help."""
    options = [
        bots_option,
        click.option("--games", type=GameCount(), metavar="N", help="Play just so many of each. [default: as needed]"),
        click.option(
            "--precision",
            type=float,
            metavar="POINTS",
            help=f"Play enough games to know shares this closely. [default: {precision}]",
        ),
        click.option(
            "--seconds", type=float, metavar="S", help=f"Play for about so long at most. [default: {seconds}]"
        ),
        measure_option,
        pace_option,
        seed_option,
        jobs_option,
        cluster_option,
    ]

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


@contextmanager
def _analysis_progress(noun: str) -> Iterator[Callable[[int, int], None]]:
    """Shows progress, and turns the API's `BadRequest` into a usage error that names the flags."""
    from rulesrun.interpreter.reports.errors import ReportArgumentError

    try:
        with progress(noun) as on_progress:
            yield on_progress
    except ReportArgumentError as fault:
        message = re.sub(r"`(\w+)`", lambda name: "--" + name[1].replace("_", "-"), str(fault))
        raise click.UsageError(sanitize(message)) from None


def run_analysis(analyse: Callable[[Callable[[int, int], None]], Result], noun: str = "games") -> tuple[Result, bool]:
    """Calls an API function with a progress callback. Gives its result, and whether Ctrl-C cut that short."""
    from rulesrun.interpreter.reports.interruption import AnalysisInterrupted

    try:
        with _analysis_progress(noun) as on_progress:
            return analyse(on_progress), False
    except AnalysisInterrupted as interrupted:
        click.echo("\nStopped. This is what is known so far.", err=True)
        return interrupted.result, True
