"""The options that `compare`, `sweep` and `report` share, and how they are refused."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypedDict

import click

from ..output.messages import harmless
from ..output.progress import progress
from . import common
from .common import Command


class Effort(TypedDict):
    """Passed on as it is to the function of the same name as the command."""

    games: int | None
    precision: float | None
    seconds: float | None
    seed: int
    bots: tuple[str, ...]
    jobs: int | None
    cluster: str | None


def effort_options(precision: float, seconds: float) -> Callable[[Command], Command]:
    """The numbers are the defaults to show in the help."""
    options = [
        common.bots_option,
        click.option(
            "--games", type=common.Count(), metavar="N", help="Play just so many of each. [default: as needed]"
        ),
        click.option(
            "--precision",
            type=float,
            metavar="POINTS",
            help=f"Play enough games to know shares this closely. [default: {precision}]",
        ),
        click.option(
            "--seconds", type=float, metavar="S", help=f"Play for about so long at most. [default: {seconds}]"
        ),
        common.seed_option,
        common.jobs_option,
        common.cluster_option,
    ]

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


@contextmanager
def working() -> Iterator[Callable[[int, int], None]]:
    """Shows progress, and turns a senseless request into a usage error in the command line's own words."""
    from rulesrun.interpreter.reports.statistics.sample_size import BadRequest

    try:
        with progress() as shown:
            yield shown
    except BadRequest as fault:
        message = re.sub(r"`(\w+)`", lambda name: "--" + name[1].replace("_", "-"), str(fault))
        raise click.UsageError(harmless(message)) from None
