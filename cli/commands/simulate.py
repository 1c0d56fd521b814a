"""`rulesrun simulate`: many games, and how they went."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import click

from ..output.fault_story import print_last_turns
from ..output.json_output import echo_json
from ..output.messages import print_diagnostics, sanitize
from ..output.progress import progress
from .exit_status import INTERRUPTED
from .loading import load_game
from .parameter_types import GameCount
from .shared_options import (
    bots_option,
    check_format,
    cluster_option,
    csv_option,
    file_argument,
    jobs_option,
    json_option,
    players_option,
    rotate_option,
    seed_option,
    set_option,
)

if TYPE_CHECKING:
    from rulesrun.interpreter.simulation.results import Simulation


@click.command("simulate")
@file_argument
@click.option(
    "--games",
    type=GameCount(),
    metavar="N",
    help="How many to play. [default: 100,000, or 100 with bots that think]",
)
@players_option
@set_option
@bots_option
@rotate_option
@seed_option
@jobs_option
@click.option(
    "--engine",
    type=click.Choice(["native", "reference"]),
    default="native",
    help="Machine code, or the slow interpreter that defines the language. [default: native]",
)
@cluster_option
@json_option
@csv_option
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
    check_format(as_json, as_csv)
    from rulesrun.interpreter.simulation.jobs import PlayError
    from rulesrun.interpreter.simulation.simulate import SimulationInterrupted, simulate

    game, stopped = load_game(file, players, options), False

    try:
        with progress() as on_progress:
            result = simulate(
                game, games, seed=seed, bots=bots, rotate=rotate, jobs=jobs, engine=engine, cluster=cluster,
                progress=on_progress,
            )  # fmt: skip
    except SimulationInterrupted as interrupted:
        result, stopped = interrupted.result, True
        click.echo(f"Stopped after {result.games:,} games.", err=True)
    except PlayError as fault:
        print_last_turns(fault.story)
        print_diagnostics(fault.diagnostics, fault.sources)
        click.echo(sanitize(f"To see that game: {fault.replay}"), err=True)
        raise SystemExit(1) from None
    _print(result, as_json, as_csv)
    if stopped:
        raise SystemExit(INTERRUPTED)


def _print(result: Simulation, as_json: bool, as_csv: bool) -> None:
    if as_json:
        echo_json(result.to_dict())
        return
    from ..output.csv_output import echo_csv
    from ..output.simulation_table import csv_rows, sections
    from ..output.tables import print_sections

    if as_csv:
        echo_csv(csv_rows(result))
    else:
        print_sections(sections(result))
