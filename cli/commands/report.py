"""`rulesrun report`: writes one page that says how a game plays."""

from __future__ import annotations

from pathlib import Path
from typing import Unpack

import click

from rulesrun.dsl.diagnostics import error, whole_file_span

from ..output.files import check_output, write_output
from ..output.json_output import echo_json
from ..output.messages import sanitize
from .analysis_options import AnalysisOptions, analysis_options, playouts_option, run_analysis
from .exit_status import INTERRUPTED
from .loading import load_game
from .shared_options import check_suffix, file_argument, output_option, players_option, set_option


@click.command("report")
@file_argument
@output_option("An .html file. [default: a new one named after the game]")
@players_option
@set_option
@analysis_options(precision=0.25, seconds=10)
@click.option(
    "--search-games", type=int, metavar="N", help="Games for the search bot; 0 for none. [default: as needed]"
)
@playouts_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, and write a page only with -o.")
def command(
    file: str,
    output: Path | None,
    players: int | None,
    options: dict[str, str],
    search_games: int | None,
    playouts: int | None,
    as_json: bool,
    **analysis: Unpack[AnalysisOptions],
) -> None:
    """Write one page on a game: is it fair, how long is it, and is it luck or skill?

    A variant is set against its base. The page needs no network, and can be read on a phone or printed.

    \b
    Example:
      rulesrun report snow_white -o report.html
    """
    check_suffix(output, (".html", ".htm"))
    from rulesrun.interpreter.diagrams.output.render import GraphvizError
    from rulesrun.interpreter.reports import report

    game = load_game(file, players, options)
    check_output(output, game)
    result, stopped = run_analysis(
        lambda shown: report(game, search_games=search_games, playouts=playouts, progress=shown, **analysis)
    )
    if as_json:
        echo_json(result.to_dict())
    else:
        for finding in result.findings:
            click.echo(sanitize(f"{finding.answer}. {finding.detail}"))
    if output or not as_json:
        try:
            data = result.html.encode()
        except GraphvizError as fault:
            raise error(whole_file_span(file), str(fault), "install Graphviz, or reinstall pygraphviz") from None
        written = write_output(output, Path(game.source.file).stem, ".html", data)
        click.echo(sanitize(f"Wrote {written}"), err=as_json)
    if stopped:
        raise SystemExit(INTERRUPTED)
