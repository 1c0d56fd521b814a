"""`rulesrun balance`: finds the setting of a game's options that meets several targets at once."""

from __future__ import annotations

from pathlib import Path

import click

from ..output.json_output import echo_json
from ..output.messages import sanitize
from .analysis_options import measure_option, pace_option, run_analysis
from .exit_status import INTERRUPTED
from .loading import load_game
from .setting_options import Varied, check_not_fixed, target_option, vary_option
from .shared_options import (
    bots_option,
    check_suffix,
    cluster_option,
    file_argument,
    jobs_option,
    json_option,
    output_option,
    players_option,
    seed_option,
    set_option,
)


@click.command("balance")
@file_argument
@target_option("What to aim at", required=True)
@vary_option("An option to search, with 1..5, 10..50:10, a,b,c, or nothing for all its values. [default: every option]")
@output_option("Write the answer as a variant, in a .rules file.")
@players_option
@set_option
@bots_option
@click.option("--precision", type=float, metavar="POINTS", help="Search until no setting can be so much nearer.")
@click.option("--seconds", type=float, metavar="S", help="Search for about so long at most. [default: 60]")
@measure_option
@pace_option
@seed_option
@jobs_option
@cluster_option
@json_option
def command(
    file: str,
    target: dict[str, float],
    vary: Varied,
    output: Path | None,
    players: int | None,
    options: dict[str, str],
    bots: tuple[str, ...],
    precision: float | None,
    seconds: float | None,
    measure: tuple[str, ...],
    pace: dict[str, float],
    seed: int,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    """Find the options that make a game as fair and as long as you want.

    The file's first strategy plays, unless you name bots. `edge=0` gives the first seat an even chance, so seat a child
    there. The answer is confirmed on fresh dice.

    \b
    Examples:
      rulesrun balance forest_handicap --bots child:4,careful --target edge=0
      rulesrun balance snow_white_handicap --bots child:6,loyal --target edge=0 --target minutes=10 -o ours.rules
    """
    check_not_fixed(vary, options, players)
    check_suffix(output, (".rules",))
    from rulesrun.interpreter.reports import balance

    from ..output.balance_table import print_balance
    from ..output.variant_files import check_balanced_variant, write_balanced_variant

    game = load_game(file, players, options)
    if output:
        check_balanced_variant(output, game)
    result, stopped = run_analysis(
        lambda progress: balance(
            game, target, vary=vary, precision=precision, seconds=seconds, seed=seed, bots=bots, measure=measure,
            pace=pace, jobs=jobs, cluster=cluster, progress=progress,
        ),
        "settings",
    )  # fmt: skip
    if as_json:
        echo_json(result.to_dict())
    else:
        print_balance(result)
    if output and stopped and output.exists():
        click.echo(sanitize(f"Left {output} as it was."), err=True)
    elif output:
        write_balanced_variant(output, game, result)
        click.echo(sanitize(f"Wrote {output}"), err=as_json)
    if stopped:
        raise SystemExit(INTERRUPTED)
