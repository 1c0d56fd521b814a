"""`rulesrun explain`: the rulebook in plain English."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..output.files import check_output, write_output
from ..output.messages import sanitize
from .loading import load_game
from .shared_options import check_suffix, file_argument, output_option, players_option, set_option

if TYPE_CHECKING:
    from rulesrun.interpreter.runtime.game import Game

_WIDEST = 100


@click.command("explain")
@file_argument
@output_option("A .md, .html or .txt file. [default: print the text]")
@players_option
@set_option
def command(file: str, output: Path | None, players: int | None, options: dict[str, str]) -> None:
    """Tell a game's rules in plain English.

    \b
    Examples:
      rulesrun explain snow_white --players 3
      rulesrun explain forest --set clues=3 -o forest.html
    """
    from rulesrun.interpreter.session.rules_text import rulebook_of

    from ..output.rulebook_pages import RulebookPages

    check_suffix(output, (".md", ".html", ".txt"))
    game = load_game(file, players, options)
    check_output(output, game)
    pages = RulebookPages(rulebook_of(game), game.rules)
    if output is None:
        click.echo(pages.text(min(shutil.get_terminal_size().columns, _WIDEST)), nl=False)
        return
    suffix = output.suffix.lower()
    text = (
        pages.html(_board_svg(game)) if suffix == ".html" else pages.markdown() if suffix == ".md" else pages.text(80)
    )
    click.echo(sanitize(f"Wrote {write_output(output, output.stem, suffix, text.encode())}"))


def _board_svg(game: Game) -> str:
    """Empty if there is no board, or no Graphviz to draw it: the rulebook also has it in words."""
    from rulesrun.interpreter.diagrams.drawing import rules_with_all_routes
    from rulesrun.interpreter.diagrams.output.render import GraphvizError
    from rulesrun.interpreter.diagrams.pages import board_page
    from rulesrun.interpreter.diagrams.paint.visible_position import VisiblePosition

    if not game.rules.board.spaces:
        return ""
    try:
        return board_page(rules_with_all_routes(game), VisiblePosition(), show_title=False, show_legend=False).svg
    except GraphvizError as fault:
        click.echo(sanitize(f"The board's picture is left out: {fault}"), err=True)
        return ""
