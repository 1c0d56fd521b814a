"""`rulesrun compare`: games side by side, and what differs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

import click

from . import common
from .verdict_options import Effort, effort_options, working

if TYPE_CHECKING:
    from rulesrun.interpreter.runtime.game import Game


@click.command("compare")
@click.argument("files", type=common.FILE, nargs=-1, required=True, metavar="BASE OTHER...")
@common.players_option
@common.set_option
@common.rotate_option
@effort_options(precision=1, seconds=10)
@common.json_option
@common.csv_option
def command(
    files: tuple[str, ...],
    players: int | None,
    options: dict[str, str],
    rotate: bool,
    as_json: bool,
    as_csv: bool,
    **effort: Unpack[Effort],
) -> None:
    """Say how games differ: in length, in who wins, and in which rules fire.

    One variant alone is compared with its base. Small games are solved exactly, unless you give --games; others are
    played on the same dice. Play is random unless you name bots.

    \b
    Examples:
      rulesrun compare forest_no_camping
      rulesrun compare snow_white snow_white_short snow_white_head_start --players 3
    """
    common.check_format(as_json, as_csv)
    from rulesrun.interpreter.reports import compare

    with working() as shown:
        result = compare(*_load(files, players, options), rotate=rotate, progress=shown, **effort)
    if as_json:
        common.echo_json(result.to_dict())
        return
    from ..output import comparison_table
    from ..output.spreadsheet import to_csv

    if as_csv:
        click.echo(
            to_csv(comparison_table.csv_rows(result.sides, {"game": [side.name for side in result.sides]})), nl=False
        )
        return
    legend = "* marks a real difference" + ("." if result.method.exact else "; all the ± hold together, at 95%.")
    comparison_table.show(result.verdict, comparison_table.by_column(result.sides), result.sides, result.method, legend)


def _load(files: Sequence[str], players: int | None, options: dict[str, str]) -> list[Game]:
    """For the fewest players that all allow, if there is such a number, and each with those options that it has."""
    from rulesrun.dsl.rulefile import RuleFile
    from rulesrun.interpreter.reports.comparing import options_for
    from rulesrun.interpreter.runtime.game import Game

    sources = [RuleFile.open(file) for file in files]
    compared = [*sources, sources[0].base or sources[0]] if len(sources) == 1 else sources
    if players is None:
        players = min(set.intersection(*(set(source.player_counts) for source in compared)), default=None)
    own = [options_for(source, options) for source in sources]
    unknown = {name: value for name, value in options.items() if not any(name in each for each in own)}
    return [Game(source, players, {**known, **unknown}) for source, known in zip(sources, own, strict=True)]
