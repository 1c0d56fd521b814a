"""The options that several commands share, and what they load and print."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click
from click.shell_completion import CompletionItem

from rulesrun.interpreter.runtime.random_streams import seed_or_new

if TYPE_CHECKING:
    from rulesrun.interpreter.runtime.game import Game

LARGEST_GAME_NUMBER = 2**62
INTERRUPTED = 130  # The exit status after Ctrl-C.
Command = TypeVar("Command", bound=Callable[..., None])


class RuleFileName(click.ParamType[str]):
    """A path, or the name of a bundled game."""

    name = "file"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        """Says so where a bundled game is taken, and a file of the user's might have been meant."""
        from rulesrun.dsl import bundled

        if not (ctx and ctx.resilient_parsing) and not os.path.isfile(value) and (found := bundled.find(value)):
            if value == found.name:
                click.echo(f"There is no {value} in this folder, so this is the bundled game.", err=True)
            elif value == found.stem and os.path.isfile(found.name) and not found.samefile(found.name):
                click.echo(f"`{value}` is the bundled game; for the file in this folder, write {found.name}.", err=True)
        return value

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        from rulesrun.dsl.bundled import games

        names = [name for name in games() if incomplete and name.startswith(incomplete)]
        return [CompletionItem(name) for name in names] or [CompletionItem(incomplete, type="file")]


class NamedPath(click.Path):
    """Never empty: an unset variable in a script would otherwise stand for the current folder."""

    def convert(self, value: str | os.PathLike[str], param: click.Parameter | None, ctx: click.Context | None) -> Path:
        if value == "":
            self.fail("the name is empty", param, ctx)
        return Path(os.fsdecode(super().convert(value, param, ctx)))


class Count(click.ParamType[int]):
    """A number of games, as 2000000, 2,000,000 or 2e6."""

    name = "count"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = str(value)
        written = re.fullmatch(r"\d{1,3}([,_]\d{3})+|\d+(\.\d+)?([eE]\d{1,2})?", text)
        count = Decimal(text.replace(",", "")) if written else 0
        # 1.000 is a thousand in much of the world, so a point needs an exponent.
        if not 1 <= count <= 10**15 or count % 1 or ("." in text and "e" not in text.lower()):
            self.fail(f"write a whole number from 1 to 1e15, such as 50000 or 2e6, not {text!r}", param, ctx)
        return int(count)


def _settings(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for each in given:
        name, equals, value = (part.strip() for part in each.partition("="))
        if not (name and equals and value):
            raise click.BadParameter(f"write NAME=VALUE, not {each!r}")
        if settings.setdefault(name, value) != value:
            raise click.BadParameter(f"{name!r} is set twice")
    return settings


def _bots(ctx: click.Context, param: click.Parameter, given: str | None) -> tuple[str, ...]:
    names = () if given is None else tuple(name.strip() for name in given.split(","))
    if "" in names:
        raise click.BadParameter(f"write names with commas between them, not {given!r}")
    return names


def _seed(ctx: click.Context, param: click.Parameter, given: int | None) -> int:
    return seed_or_new(given)


FILE = RuleFileName()
file_argument = click.argument("file", type=FILE)
players_option = click.option("--players", type=int, metavar="N", help="How many play. [default: the fewest allowed]")
set_option = click.option(
    "--set", "options", multiple=True, metavar="NAME=VALUE", callback=_settings, help="Set an option; may be repeated."
)
seed_option = click.option(
    "--seed", type=int, metavar="N", callback=_seed, help="The same seed gives the same luck. [default: a new one]"
)
bots_option = click.option(
    "--bots",
    metavar="A,B,…",
    callback=_bots,
    help="A bot for each seat, or one for all: random, search, perfect or a strategy of the file.",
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


def load(file: str, players: int | None, options: Mapping[str, str], trace: bool = False) -> Game:
    from rulesrun.dsl.rulefile import RuleFile
    from rulesrun.interpreter.runtime.game import Game

    return Game(RuleFile.open(file), players, options, trace=trace)


def check_seat(game: Game, seat: int | None) -> None:
    if seat is not None and not 1 <= seat <= game.players:
        raise click.BadParameter(f"with {game.players} playing, seats are 1 to {game.players}", param_hint="'--seat'")


def check_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise click.UsageError("choose one of --json and --csv")


def echo_json(result: object) -> None:
    click.echo(json.dumps(result, indent=2, allow_nan=False))
