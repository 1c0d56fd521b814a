"""The options that `compare`, `sweep` and `report` share, and how they are refused."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict, TypeVar

import click

from ..dsl.diagnostics import error, whole
from . import common
from .messages import harmless
from .progress import progress
from .simulate import Count, cluster_option, jobs_option

Command = TypeVar("Command", bound=Callable[..., None])
csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print one figure to a row, for a spreadsheet.")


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
        click.option("--games", type=Count(), metavar="N", help="Play just so many of each. [default: as needed]"),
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
        jobs_option,
        cluster_option,
    ]

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


@contextmanager
def working() -> Iterator[Callable[[int, int], None]]:
    """Shows progress, and turns a senseless request into a usage error in the command line's own words."""
    from ..interpreter.verdict.planning import BadRequest

    try:
        with progress() as shown:
            yield shown
    except BadRequest as fault:
        message = re.sub(r"`(\w+)`", lambda name: "--" + name[1].replace("_", "-"), str(fault))
        raise click.UsageError(harmless(message)) from None


def output_option(help: str) -> Callable[[Command], Command]:
    path = click.Path(dir_okay=False, readable=False, path_type=Path)
    return click.option("-o", "--output", type=path, metavar="PATH", help=help)


def check_output(output: Path | None, suffixes: Sequence[str]) -> None:
    """Refuse a file that cannot be written before the work is done, and not after."""
    if output is None:
        return
    if output.suffix.lower() not in suffixes:
        raise click.BadParameter(f"the name must end in {' or '.join(suffixes)}", param_hint="'-o'")
    if not os.path.isdir(output.parent):
        raise error(whole(str(output)), "this file cannot be written: there is no such folder", "make the folder first")
