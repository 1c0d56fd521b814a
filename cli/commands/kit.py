"""`rulesrun kit`: writes all that is needed to play a game on a table."""

from __future__ import annotations

import os
import re
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from rulesrun.dsl.diagnostics import Diagnostic, error, whole_file_span
from rulesrun.interpreter.english import format_count

from ..output.files import check_output, write_output
from ..output.messages import print_diagnostics, sanitize
from .loading import load_game, warn_of_hints
from .parameter_types import NonEmptyPath
from .shared_options import file_argument, players_option, set_option

if TYPE_CHECKING:
    from rulesrun.interpreter.diagrams.output.paper import PaperName


@click.command("kit")
@file_argument
@click.option(
    "-o",
    "--output",
    type=NonEmptyPath(readable=False),
    metavar="PATH",
    help="A .pdf file, or for --parts a new or empty folder. [default: a new one named after the game]",
)
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", help="[default: a4]")
@click.option("--space", type=float, default=25, metavar="MM", help="How wide the board's spaces are. [default: 25]")
@click.option("--low-ink", is_flag=True, help="Print outlines, in black and white.")
@click.option("--changes", is_flag=True, help="Print only what a variant needs beside its base's box.")
@click.option(
    "--parts", type=click.Choice(["svg", "png"]), help="Write a picture of each part, for a virtual tabletop."
)
@click.option("--max-pages", type=click.IntRange(1), default=100, metavar="N", help="Allow so many. [default: 100]")
@players_option
@set_option
def command(
    file: str,
    output: Path | None,
    paper: PaperName,
    space: float,
    low_ink: bool,
    changes: bool,
    parts: Literal["svg", "png"] | None,
    max_pages: int,
    players: int | None,
    options: dict[str, str],
) -> None:
    """Make a game to print, cut out and play.

    \b
    Examples:
      rulesrun kit forest --players 4 -o forest.pdf
      rulesrun kit mine.rules --changes --paper letter --low-ink
    """
    from rulesrun.interpreter.kit.making import KitArgumentError, kit

    if output and not parts and output.suffix.lower() != ".pdf":
        raise click.BadParameter("the name must end in .pdf; for a folder of pictures, add --parts", param_hint="'-o'")
    game = load_game(file, players, options)
    stem = f"{Path(game.source.file).stem}_{'changes' if changes else 'kit'}"
    names = (Path(stem + f"-{number}" * (number > 1)) for number in count(1))
    folder = output or next(name for name in names if not os.path.lexists(name))
    check_output(None if parts else output, game)
    warn_of_hints(game)
    try:
        made = kit(
            game, folder if parts else None, paper=paper, space=space, low_ink=low_ink, changes=changes, parts=parts,
            max_pages=max_pages,
        )  # fmt: skip
    except KitArgumentError as fault:
        raise click.UsageError(sanitize(_with_flags(str(fault)))) from None
    except OSError as fault:
        if not parts:
            raise
        message = f"the parts cannot be written here: {fault.strerror}"
        raise error(whole_file_span(str(folder)), message, "name a new folder, in one where you may write") from None
    hint = "install a font that has them, or use other characters"
    print_diagnostics([Diagnostic("warning", whole_file_span(file), each, hint) for each in made.warnings], {})
    if parts:
        click.echo(sanitize(f"Wrote {format_count(len(made.files), 'file')} in {folder}"))
    else:
        click.echo(
            sanitize(f"Wrote {write_output(output, stem, '.pdf', made.pdf)} ({format_count(made.pages, 'page')})")
        )


def _with_flags(message: str) -> str:
    return re.sub(r"`(\w+)`", lambda name: "--" + name[1].replace("_", "-"), message)
