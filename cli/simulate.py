"""`rulesrun simulate`: many games, and how they went."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING, Literal

import click

from . import common
from .messages import harmless, report
from .progress import progress

if TYPE_CHECKING:
    from ..interpreter.analysis.results import Simulation

INTERRUPTED = 130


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


rotate_option = click.option("--rotate", is_flag=True, help="Move the bots one seat on in each game.")
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="How many cores to use. [default: all]"
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on the Dask scheduler at this address; `local` starts one."
)


@click.command("simulate")
@common.file_argument
@click.option(
    "--games", type=Count(), metavar="N", help="How many to play. [default: 100,000, or 100 with bots that think]"
)
@common.players_option
@common.set_option
@common.bots_option
@rotate_option
@common.seed_option
@jobs_option
@click.option(
    "--engine",
    type=click.Choice(["native", "reference"]),
    default="native",
    help="Machine code, or the slow interpreter that defines the language. [default: native]",
)
@cluster_option
@common.json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print one figure to a row, for a spreadsheet.")
def command(
    file: str,
    games: int | None,
    players: int | None,
    options: dict[str, str],
    bots: tuple[str, ...],
    rotate: bool,
    seed: int,
    jobs: int | None,
    engine: Literal["native", "reference"],
    cluster: str | None,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Play many games: who wins, how long it takes, and which rules fire.

    Play is random unless you name bots. Ctrl-C stops early, and prints the results so far.

    \b
    Example:
      rulesrun simulate snow_white --players 3 --games 1000000
    """
    if as_json and as_csv:
        raise click.UsageError("choose one of --json and --csv")
    from ..interpreter.analysis.jobs import PlayError
    from ..interpreter.analysis.simulate import SimulationInterrupted, simulate
    from ..interpreter.analysis.tallies import bot_at

    game, stopped = common.load(file, players, options), False

    def replay(number: int) -> str:
        listed = bots or ("random",)
        seated = [listed[bot_at(seat, number, game.players, rotate) % len(listed)] for seat in range(game.players)]
        named = seated if len(set(seated)) > 1 else seated[:1]
        return common.command_line("run", file, game, named, "--seed", seed, "--game", number)

    try:
        with progress() as shown:
            result = simulate(
                game, games, seed=seed, bots=bots, rotate=rotate, jobs=jobs, engine=engine, cluster=cluster,
                progress=shown,
            )  # fmt: skip
    except SimulationInterrupted as interrupted:
        result, stopped = interrupted.result, True
        click.echo(f"Stopped after {result.games:,} games.", err=True)
    except PlayError as fault:
        report(fault.diagnostics, fault.sources)
        click.echo(harmless(f"To see that game: {replay(fault.game)}"), err=True)
        raise SystemExit(1) from None
    _print(result, replay, as_json, as_csv)
    if stopped:
        raise SystemExit(INTERRUPTED)


def _print(result: Simulation, replay: Callable[[int], str], as_json: bool, as_csv: bool) -> None:
    if as_json:
        found = result.to_dict()
        for stall in found["stalls"]:
            stall["replay"] = replay(stall["game"])
        common.echo_json(found)
        return
    from .sections import print_sections
    from .spreadsheet import to_csv
    from .standings import rows, sections

    if as_csv:
        click.echo(to_csv(rows(result)), nl=False)
    else:
        print_sections(sections(result, replay))
