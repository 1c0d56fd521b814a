"""`rulesrun draw`: writes a picture of a game."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulesrun.dsl.diagnostics import error, whole_file_span

from ..output.files import check_output, write_output
from ..output.messages import sanitize
from ..output.progress import progress
from .loading import check_seat, load_game, warn_of_hints
from .parameter_types import GameCount
from .shared_options import bots_option, file_argument, output_option, players_option, set_option

if TYPE_CHECKING:
    from rulesrun.interpreter.diagrams.drawing import PictureKind
    from rulesrun.interpreter.diagrams.output.paper import PaperName


@click.command("draw")
@file_argument
@output_option("An .svg, .png, .pdf or .dot file. [default: a new SVG named after the game]")
@click.option("--what", type=click.Choice(["board", "wheels", "turn"]), default="board", help="[default: board]")
@click.option("--blank", is_flag=True, help="Leave out the pieces and cards.")
@click.option("--turn", type=click.IntRange(0), metavar="K", help="The position after turn K of a game between bots.")
@click.option("--seat", type=int, metavar="N", help="Show what this seat knows. [default: what all know]")
@click.option("--heat", is_flag=True, help="Show how often each space is landed on.")
@click.option("--games", type=GameCount(), metavar="N", help="Games to play for --heat. [default: 10,000]")
@click.option("--changes", is_flag=True, help="Highlight what a variant changes in its base.")
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    help="Make a page of just this size. With no -o, it is a PDF.",
)
@players_option
@set_option
@bots_option
@click.option("--seed", type=int, default=1, metavar="N", help="The same seed gives the same luck. [default: 1]")
def command(
    file: str,
    output: Path | None,
    what: PictureKind,
    blank: bool,
    turn: int | None,
    seat: int | None,
    heat: bool,
    games: int | None,
    changes: bool,
    paper: PaperName | None,
    players: int | None,
    options: dict[str, str],
    bots: tuple[str, ...],
    seed: int,
) -> None:
    """Draw a game's board, its dice and wheels, or its turn.

    \b
    Examples:
      rulesrun draw snow_white -o board.pdf --blank
      rulesrun draw forest --turn 12 --seat 2 --seed 7
    """
    from rulesrun.interpreter.diagrams.drawing import DrawArgumentError, draw
    from rulesrun.interpreter.diagrams.output.picture import format_of
    from rulesrun.interpreter.diagrams.output.render import GraphvizError

    try:
        form = format_of(output) if output else "pdf" if paper else "svg"
    except ValueError as fault:
        raise click.BadParameter(str(fault), param_hint="'-o'") from None
    game = load_game(file, players, options)
    check_seat(game, seat)
    check_output(output, game)
    warn_of_hints(game)
    try:
        with progress() as update:
            picture = draw(
                game, what=what, turn=turn, seat=seat, blank=blank, heat=heat, changes=changes, games=games, seed=seed,
                bots=bots, paper=paper, progress=update,
            )  # fmt: skip
        data = picture.to_bytes(form)
    except DrawArgumentError as conflict:
        raise click.UsageError(re.sub(r"`(\w+)`", r"--\1", str(conflict))) from None
    except GraphvizError as fault:
        raise error(whole_file_span(file), str(fault), "install Graphviz, or reinstall pygraphviz") from None

    extras = {what: what != "board", "heat": heat, "changes": changes, f"turn_{turn}": turn is not None}
    stem = "_".join([Path(game.source.file).stem, *(word for word, applies in extras.items() if applies)])
    click.echo(sanitize(f"Wrote {write_output(output, stem, f'.{form}', data)}"))
