"""`rulesrun sweep`: one game over the values of its options, or of the number of players."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from ..output.files import check_output, write_output
from ..output.json_output import echo_json
from ..output.messages import sanitize
from .analysis_options import AnalysisOptions, analysis_options, analysis_progress
from .loading import load_game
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

Varied = dict[str, Iterable[int | str] | None]
_NUMBER = r"\s*([+-]?[0-9]{1,12})\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


def _parse_vary(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> Varied:
    varied: Varied = {}
    for each in given:
        name, equals, values = (part.strip() for part in each.partition("="))
        if not name or (equals and not all(map(str.strip, values.split(",")))):
            raise click.BadParameter(f"write NAME=1..5, NAME=10..50:10, NAME=a,b,c or just NAME, not {each!r}")
        if name in varied:
            raise click.BadParameter(f"{name!r} is varied twice; list its values with commas between them")
        varied[name] = chain(*(_parse_values(part.strip()) for part in values.split(","))) if equals else None
    return varied


def _parse_values(text: str) -> Iterator[int | str]:
    if ".." not in text:
        return iter([int(text) if re.fullmatch(_NUMBER, text) else text])
    if not (found := _RANGE.fullmatch(text)):
        raise click.BadParameter(f"write a range of whole numbers as 1..5, or with a step as 10..50:10, not {text!r}")
    low, high, step = (int(number or 1) for number in found.groups())
    if step < 1:
        raise click.BadParameter(f"the step in {text!r} must be 1 or more")
    if low > high:
        raise click.BadParameter(f"{text!r} is empty; write the smaller number first")
    return iter(range(low, high + 1, step))


def _parse_targets(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    targets: dict[str, float] = {}
    for each in given:
        name, _, value = (part.strip() for part in each.partition("="))
        if name in targets:
            raise click.BadParameter(f"{name} is given twice; keep one")
        try:
            is_percent = value.endswith("%") and name not in ("turns", "minutes")
            targets[name] = float(value[:-1]) / 100 if is_percent else float(value)
        except ValueError:
            raise click.BadParameter(f"write it as turns=30, win_share=50% or edge=0, not {each!r}") from None
    return targets


@click.command("sweep")
@file_argument
@click.option(
    "--vary",
    multiple=True,
    required=True,
    callback=_parse_vary,
    metavar="NAME=1..5",
    help="An option or `players`, with 1..5, 10..50:10, a,b,c, or nothing for all its values. May be given twice.",
)
@click.option(
    "--target",
    multiple=True,
    callback=_parse_targets,
    metavar="NAME=VALUE",
    help="Name the closest setting: to turns, minutes, win_share, edge, draws, losses or unfinished. May be repeated.",
)
@output_option("Also draw a chart, in an .svg, .png or .pdf file.")
@players_option
@set_option
@rotate_option
@analysis_options(precision=1, seconds=10)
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
    fixed = {name.casefold() for name in options} | ({"players"} if players is not None else set())
    if both := next((name for name in vary if name.casefold() in fixed), None):
        raise click.UsageError(f"{both!r} is both fixed and varied; leave one of them out")
    check_suffix(output, (".svg", ".png", ".pdf"))
    from rulesrun.interpreter.reports import sweep

    game = load_game(file, players, options)
    check_output(output, game)
    with analysis_progress() as on_progress:
        result = sweep(game, vary, target=target, rotate=rotate, progress=on_progress, **analysis)
    _print(result, as_json, as_csv)
    if output:
        write_output(output, output.stem, output.suffix, result.chart(output.suffix[1:].lower()))
        click.echo(sanitize(f"Wrote {output}"), err=as_json or as_csv)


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
    table = comparison_table.sweep_table(result.sides, result.base, result.target)
    legend = "* marks a real difference from the base" + ("." if result.method.exact else "; ± is a 95% interval.")
    if any(side.edge for side in result.sides):
        legend += " The edge is the first seat's share less the mean of the others', in points."
    comparison_table.print_comparison(result.verdict, table, result.sides, result.method, legend)
