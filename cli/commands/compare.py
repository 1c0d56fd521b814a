"""`rulesrun compare`: games side by side, and what differs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

import click

from ..output.json_output import echo_json
from .analysis_options import AnalysisOptions, analysis_options, playouts_option, run_analysis, sensible_games_option
from .brief_warnings import warn_briefly
from .exit_status import INTERRUPTED
from .parameter_types import FILE
from .shared_options import check_format, csv_option, json_option, players_option, rotate_option, set_option

if TYPE_CHECKING:
    from rulesrun.interpreter.reports.comparison import Comparison
    from rulesrun.interpreter.runtime.game import Game


@click.command("compare")
@click.argument("files", type=FILE, nargs=-1, required=True, metavar="BASE OTHER...")
@players_option
@set_option
@rotate_option
@analysis_options(precision=1, seconds=10)
@sensible_games_option
@click.option("--actions", is_flag=True, help="Also say which card or action is too strong, or not worth taking.")
@click.option("--lead", is_flag=True, help="Also say whether the leader runs away.")
@playouts_option
@json_option
@csv_option
def command(
    files: tuple[str, ...],
    players: int | None,
    options: dict[str, str],
    rotate: bool,
    sensible_games: int | None,
    actions: bool,
    lead: bool,
    playouts: int | None,
    as_json: bool,
    as_csv: bool,
    **analysis: Unpack[AnalysisOptions],
) -> None:
    """Say how games differ: in length, in who wins, and in which rules fire.

    One variant alone is compared with its base. Small games are solved exactly, unless you give --games; others are
    played on the same dice. Unless you name bots, they are played with the file's strategy and by guessing.

    \b
    Examples:
      rulesrun compare forest_no_camping
      rulesrun compare snow_white snow_white_short snow_white_head_start --players 3
    """
    check_format(as_json, as_csv)
    if as_csv and (actions or lead):
        raise click.UsageError("CSV has no place for --actions or --lead; use --json")
    from rulesrun.interpreter.reports import compare

    games = _load_games(files, players, options)
    result, stopped = run_analysis(
        lambda shown: compare(
            *games,
            rotate=rotate,
            sensible_games=sensible_games,
            actions=actions,
            lead=lead,
            playouts=playouts,
            progress=shown,
            **analysis,
        )
    )
    _print(result, as_json, as_csv)
    if stopped:
        raise SystemExit(INTERRUPTED)


def _print(result: Comparison, as_json: bool, as_csv: bool) -> None:
    if as_json:
        echo_json(result.to_dict())
        return
    from ..output import comparison_table
    from ..output.action_table import action_table
    from ..output.csv_output import echo_csv

    if as_csv:
        echo_csv(comparison_table.csv_rows(result.sides, {"game": [side.name for side in result.sides]}))
        return
    legend = "* marks a real difference" + ("." if result.method.exact else "; all the ± hold together, at 95%.")
    main, *sensible = [
        comparison_table.Part(comparison_table.side_by_side_table(each.sides), each.sides, each.method)
        for each in filter(None, [result, result.sensible])
    ]
    more = [action_table(each.name, each.actions) for each in result.played_on if each.actions]
    comparison_table.print_comparison(result.verdict, *main, legend, *sensible, more=more)


def _load_games(files: Sequence[str], players: int | None, options: dict[str, str]) -> list[Game]:
    """Loads each game with the options that it declares, and by default for the fewest players that all allow."""
    from rulesrun.dsl.rulefile import RuleFile
    from rulesrun.interpreter.reports.comparison import declared_options
    from rulesrun.interpreter.runtime.game import Game

    sources = [RuleFile.open(file) for file in files]
    compared = [*sources, sources[0].base or sources[0]] if len(sources) == 1 else sources
    if players is None:
        players = min(set.intersection(*(set(source.player_counts) for source in compared)), default=None)
    own = [declared_options(source, options) for source in sources]
    unknown = {name: value for name, value in options.items() if not any(name in each for each in own)}
    games = [Game(source, players, {**known, **unknown}) for source, known in zip(sources, own, strict=True)]
    for file, source, game, known in zip(files, sources, games, own, strict=True):
        warn_briefly(file, source, game.rules, {name: options[name] for name in known})
    return games
