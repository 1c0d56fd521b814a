"""`rulesrun sweep`: one game over the values of its options, or of the number of players."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from ..output.files import check_output, write_output
from ..output.json_output import echo_json
from ..output.messages import sanitize
from .analysis_options import AnalysisOptions, analysis_options, run_analysis, sensible_games_option
from .exit_status import INTERRUPTED
from .loading import load_game
from .setting_options import Varied, check_not_fixed, target_option, vary_option
from .shared_options import (
    check_format,
    check_suffix,
    csv_option,
    file_argument,
    json_option,
    output_option,
    players_option,
    rotate_option,
    set_option,
)

if TYPE_CHECKING:
    from rulesrun.interpreter.reports.parameter_sweep import Sweep


@click.command("sweep")
@file_argument
@vary_option(
    "An option or `players`, with 1..5, 10..50:10, a,b,c, or nothing for all its values. May be given twice.",
    required=True,
)
@target_option("Name the setting closest to this")
@output_option("Also draw a chart, in an .svg, .png or .pdf file.")
@players_option
@set_option
@rotate_option
@analysis_options(precision=1, seconds=10)
@sensible_games_option
@json_option
@csv_option
def command(
    file: str,
    vary: Varied,
    target: dict[str, float],
    output: Path | None,
    players: int | None,
    options: dict[str, str],
    rotate: bool,
    sensible_games: int | None,
    as_json: bool,
    as_csv: bool,
    **analysis: Unpack[AnalysisOptions],
) -> None:
    """Compare a game's settings: the values of one or two options, or the number of players.

    \b
    Examples:
      rulesrun sweep forest --vary clues=1..5 --bots careful --target turns=20
      rulesrun sweep first_orchard --vary raven_steps=3..9 --target win_share=75% -o raven.svg
    """
    check_format(as_json, as_csv)
    check_not_fixed(vary, options, players)
    check_suffix(output, (".svg", ".png", ".pdf"))
    from rulesrun.interpreter.reports import sweep

    game = load_game(file, players, options)
    check_output(output, game)
    result, stopped = run_analysis(
        lambda shown: sweep(
            game, vary, target=target, rotate=rotate, sensible_games=sensible_games, progress=shown, **analysis
        )
    )
    _print(result, as_json, as_csv)
    if output:
        write_output(output, output.stem, output.suffix, result.chart(output.suffix[1:].lower()))
        click.echo(sanitize(f"Wrote {output}"), err=as_json or as_csv)
    if stopped:
        raise SystemExit(INTERRUPTED)


def _print(result: Sweep, as_json: bool, as_csv: bool) -> None:
    if as_json:
        echo_json(result.to_dict())
        return
    from rulesrun.interpreter.reports.sweep_settings import setting_value
    from rulesrun.interpreter.runtime.command_line import format_option_value

    from ..output import comparison_table
    from ..output.csv_output import echo_csv

    if as_csv:
        values = {name: [setting_value(side, name) for side in result.sides] for name in result.vary}
        columns = {
            name: [format_option_value(v) if isinstance(v, bool) else v for v in each] for name, each in values.items()
        }
        echo_csv(comparison_table.csv_rows(result.sides, columns))
        return
    main, *sensible = [
        comparison_table.Part(comparison_table.sweep_table(each.sides, each.base, each.target), each.sides, each.method)
        for each in filter(None, [result, result.sensible])
    ]
    legend = "* marks a real difference from the base" + ("." if result.method.exact else "; ± is a 95% interval.")
    if any(side.edge for side in result.sides):
        legend += " The edge is the first seat's share less the mean of the others', in points."
    comparison_table.print_comparison(result.verdict, *main, legend, *sensible)
