"""`rulesrun play`: seats people and bots at a table, in the terminal or in the browser."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from ..web.options import address_of, web_options
from . import common

if TYPE_CHECKING:
    from ..output.saving import SaveFile


@click.command("play")
@click.argument("file", type=common.FILE, required=False)
@common.players_option
@common.set_option
@common.bots_option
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
        kept = _resumed(resume, file, bots, save)
    elif file is not None:
        kept = _begun(file, players, options, bots, seed, save)
    else:
        raise click.UsageError("name a game, as in `rulesrun play forest`, or go on with one with --resume")
    kept.table.seat_bots()  # A bot that cannot play should say so before anybody sits down.
    if save is not None:
        kept.save()
    if address:
        from ..web.server import game_server

        game_server(kept, file, address).host(kept.table.game.title)
    else:
        from ..terminal.game_loop import Sitting

        Sitting(kept).play()


def _begun(
    file: str, players: int | None, options: dict[str, str], bots: tuple[str, ...], seed: int | None, save: str | None
) -> SaveFile:
    from rulesrun.interpreter.bots.seating import default_bot
    from rulesrun.interpreter.session.session import HUMAN, Table, fresh_seed

    from ..output.saving import SaveFile, check_free

    if save is not None:
        check_free(save)
    game = common.load(file, len(bots) if players is None and len(bots) > 1 else players, options)
    seats = bots or [HUMAN, *[default_bot(game)] * (game.players - 1)]
    return SaveFile(Table(game, seats, fresh_seed() if seed is None else seed), save)


def _resumed(path: str, file: str | None, bots: tuple[str, ...], save: str | None) -> SaveFile:
    from rulesrun.dsl.diagnostics import RulesError
    from rulesrun.dsl.rulefile import RuleFile

    from ..output.messages import harmless
    from ..output.saving import SaveFile, check_free, open_table

    table = open_table(path, bots)
    try:
        is_same = file is None or RuleFile.open(file).text == table.game.source.text
    except RulesError:
        is_same = False
    if not is_same:
        click.echo(
            harmless(f"The game goes on under the rules that were saved with it, not those of {file}."), err=True
        )
    if save is None or os.path.realpath(save) == os.path.realpath(path):
        return SaveFile.resumed(table, path)
    check_free(save)
    return SaveFile(table, save)
