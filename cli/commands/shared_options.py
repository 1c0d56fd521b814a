"""The arguments and options that several commands share, and the checks on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import click

from rulesrun.interpreter.runtime.random_streams import seed_or_new

from .parameter_types import FILE, NonEmptyPath

Command = TypeVar("Command", bound=Callable[..., None])


def _parse_settings(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for each in given:
        name, equals, value = (part.strip() for part in each.partition("="))
        if not (name and equals and value):
            raise click.BadParameter(f"write NAME=VALUE, not {each!r}")
        if settings.setdefault(name, value) != value:
            raise click.BadParameter(f"{name!r} is set twice")
    return settings


def _parse_bots(ctx: click.Context, param: click.Parameter, given: str | None) -> tuple[str, ...]:
    names = () if given is None else tuple(name.strip() for name in given.split(","))
    if "" in names:
        raise click.BadParameter(f"write names with commas between them, not {given!r}")
    return names


def _seed_or_new(ctx: click.Context, param: click.Parameter, given: int | None) -> int:
    return seed_or_new(given)


file_argument = click.argument("file", type=FILE)
players_option = click.option("--players", type=int, metavar="N", help="How many play. [default: the fewest allowed]")
set_option = click.option(
    "--set",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_parse_settings,
    help="Set an option; may be repeated.",
)
seed_option = click.option(
    "--seed",
    type=int,
    metavar="N",
    callback=_seed_or_new,
    help="The same seed gives the same luck. [default: a new one]",
)
bots_option = click.option(
    "--bots",
    metavar="A,B,…",
    callback=_parse_bots,
    help="A bot for each seat, or one for all: random, search, perfect, child:AGE or a strategy of the file.",
)
rotate_option = click.option("--rotate", is_flag=True, help="Move the bots one seat on in each game.")
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="How many cores to use. [default: all]"
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on the Dask scheduler at this address; `local` starts one."
)
csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print one figure to a row, for a spreadsheet.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def check_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise click.UsageError("choose one of --json and --csv")


def output_option(help: str) -> Callable[[Command], Command]:
    path = NonEmptyPath(dir_okay=False, readable=False)
    return click.option("-o", "--output", type=path, metavar="PATH", help=help)


def check_suffix(output: Path | None, suffixes: Sequence[str]) -> None:
    if output is not None and output.suffix.lower() not in suffixes:
        raise click.BadParameter(f"the name must end in {' or '.join(suffixes)}", param_hint="'-o'")
