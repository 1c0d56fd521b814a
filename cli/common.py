"""The options and the kinds of output that several commands share."""

from __future__ import annotations

import json
import secrets
import shlex
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.shell_completion import CompletionItem

from ..dsl.diagnostics import error, whole
from ..dsl.files import write_whole

if TYPE_CHECKING:
    from ..interpreter.game import Game

LARGEST_GAME_NUMBER = 2**62


class RuleFileName(click.ParamType[str]):
    """A path, or the name of a bundled game."""

    name = "file"

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        from ..dsl.bundled import games

        names = [name for name in games() if incomplete and name.startswith(incomplete)]
        return [CompletionItem(name) for name in names] or [CompletionItem(incomplete, type="file")]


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
    return secrets.randbelow(1_000_000) if given is None else given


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
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def load(file: str, players: int | None, options: Mapping[str, str], trace: bool = False) -> Game:
    from ..dsl.rulefile import RuleFile
    from ..interpreter.game import Game

    return Game(RuleFile.open(file), players, options, trace=trace)


def check_seat(game: Game, seat: int | None) -> None:
    if seat is not None and not 1 <= seat <= game.players:
        raise click.BadParameter(f"with {game.players} playing, seats are 1 to {game.players}", param_hint="'--seat'")


def echo_json(result: object) -> None:
    click.echo(json.dumps(result, indent=2, allow_nan=False))


def write_output(output: Path | None, stem: str, suffix: str, data: bytes) -> Path:
    """Write the file that the user named, or else to the first free name: none of theirs may be replaced unasked."""
    try:
        if output:
            write_whole(output, data)
        return output or _write_new(stem, suffix, data)
    except OSError as fault:
        message = f"this file cannot be written: {fault.strerror}"
        hint = "check that its folder exists, and that you may write there"
        raise error(whole(str(output or stem + suffix)), message, hint) from None


def _write_new(stem: str, suffix: str, data: bytes) -> Path:
    for number in count(1):
        path = Path(stem + f"-{number}" * (number > 1) + suffix)
        try:
            with path.open("xb") as stream:
                stream.write(data)
        except FileExistsError:
            continue
        break
    return path


def command_line(command: str, file: str, game: Game, bots: Sequence[str], *more: str | int) -> str:
    """A command that plays the same game with the same bots."""
    words = ["rulesrun", command, file]
    if game.players != min(game.rules.player_counts):
        words += ["--players", str(game.players)]
    for name, value in game.asked.items():
        words += ["--set", f"{name}={value}"]
    if bots:
        words += ["--bots", ",".join(bots)]
    return shlex.join([*words, *map(str, more)])
