"""`rulesrun play`: seats people and bots at a table, in the terminal or in the browser."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from ..web.options import address_of, web_options
from .loading import load_game
from .parameter_types import FILE
from .shared_options import bots_option, players_option, set_option

if TYPE_CHECKING:
    from ..output.saving import SaveFile


@click.command("play")
@click.argument("file", type=FILE, required=False)
@players_option
@set_option
@bots_option
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same luck. [default: a new one]")
@click.option("--resume", metavar="PATH", help="Go on with a saved game.")
@click.option("--save", metavar="PATH", help="Where to keep the game. [default: a new file in your data folder]")
@web_options
def command(
    file: str | None,
    players: int | None,
    options: dict[str, str],
    bots: tuple[str, ...],
    seed: int | None,
    resume: str | None,
    save: str | None,
    web: bool,
    host: str | None,
    port: int | None,
) -> None:
    """Play a game, in the terminal or in the browser.

    In --bots, `human` seats a person. Without it you take the first seat, and the others follow the file's first
    strategy, or else search. The game is saved after every move.

    \b
    Examples:
      rulesrun play forest
      rulesrun play snow_white --bots human,human,search --web
    """
    address = address_of(web, host, port)
    if resume is not None:
        if players is not None or options or seed is not None:
            raise click.UsageError("a saved game keeps its own --players, --set and --seed: leave them out")
        save_file = _resume_game(resume, file, bots, save)
    elif file is not None:
        save_file = _start_game(file, players, options, bots, seed, save)
    else:
        raise click.UsageError("name a game, as in `rulesrun play forest`, or go on with one with --resume")
    save_file.session.seat_bots()  # Report a bot that cannot play before the game starts.
    if save is not None:
        save_file.save()
    if address:
        from ..web.server import game_server

        game_server(save_file, file, address).serve_until_stopped(save_file.session.game.title)
    else:
        from ..terminal.game_loop import TerminalGame

        TerminalGame(save_file).play()


def _start_game(
    file: str, players: int | None, options: dict[str, str], bots: tuple[str, ...], seed: int | None, save: str | None
) -> SaveFile:
    from rulesrun.interpreter.bots.seating import default_bot
    from rulesrun.interpreter.session.session import HUMAN, Session, fresh_seed

    from ..output.saving import SaveFile, check_can_save_to

    if save is not None:
        check_can_save_to(save)
    game = load_game(file, len(bots) if players is None and len(bots) > 1 else players, options)
    seats = bots or [HUMAN, *[default_bot(game)] * (game.players - 1)]
    return SaveFile(Session(game, seats, fresh_seed() if seed is None else seed), save)


def _resume_game(path: str, file: str | None, bots: tuple[str, ...], save: str | None) -> SaveFile:
    from rulesrun.dsl.diagnostics import RulesError
    from rulesrun.dsl.rulefile import RuleFile

    from ..output.messages import sanitize
    from ..output.saving import SaveFile, check_can_save_to, open_session

    session = open_session(path, bots)
    try:
        is_same = file is None or RuleFile.open(file).text == session.game.source.text
    except RulesError:
        is_same = False
    if not is_same:
        click.echo(
            sanitize(f"The game goes on under the rules that were saved with it, not those of {file}."), err=True
        )
    if save is None or os.path.realpath(save) == os.path.realpath(path):
        return SaveFile.from_existing(session, path)
    check_can_save_to(save)
    return SaveFile(session, save)
