"""`rulesrun simulate`: many games, and how they went."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import click

from ..output.messages import harmless, report
from ..output.progress import progress
from . import common

if TYPE_CHECKING:
    from rulesrun.interpreter.simulation.results import Simulation


@click.command("simulate")
@common.file_argument
@click.option(
    "--games",
    type=common.Count(),
    metavar="N",
    help="How many to play. [default: 100,000, or 100 with bots that think]",
)
@common.players_option
@common.set_option
@common.bots_option
@common.rotate_option
@common.seed_option
@common.jobs_option
@click.option(
    "--engine",
    type=click.Choice(["native", "reference"]),
    default="native",
    help="Machine code, or the slow interpreter that defines the language. [default: native]",
)
@common.cluster_option
@common.json_option
@common.csv_option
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
    common.check_format(as_json, as_csv)
    from rulesrun.interpreter.simulation.jobs import PlayError
    from rulesrun.interpreter.simulation.simulate import SimulationInterrupted, simulate

    game, stopped = common.load(file, players, options), False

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
        click.echo(harmless(f"To see that game: {fault.replay}"), err=True)
        raise SystemExit(1) from None
    _print(result, as_json, as_csv)
    if stopped:
        raise SystemExit(common.INTERRUPTED)


def _print(result: Simulation, as_json: bool, as_csv: bool) -> None:
    if as_json:
        common.echo_json(result.to_dict())
        return
    from ..output.sections import print_sections
    from ..output.simulation_table import rows, sections
    from ..output.spreadsheet import to_csv

    if as_csv:
        click.echo(to_csv(rows(result)), nl=False)
    else:
        print_sections(sections(result))
