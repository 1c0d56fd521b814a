"""`rulesrun play`: seats people and bots at a table, in the terminal or in the browser."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from ..web.options import address_of, web_options
from .loading import load_game, warn_of_hints
from .parameter_types import FILE
from .shared_options import bots_option, players_option, set_option

if TYPE_CHECKING:
    from rulesrun.interpreter.session.session import Session

    from ..output.saving import SaveFile

_LATEST = "\0"  # What a bare --resume stands for. No path can be this.


@click.command("play")
@click.argument("file", type=FILE, required=False)
@players_option
@set_option
@bots_option
@click.option("--names", metavar="A,B,…", help="The names of the people who play, in the order of their seats.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same luck. [default: a new one]")
@click.option(
    "--resume", metavar="[PATH]", is_flag=False, flag_value=_LATEST, help="Go on with a saved game, or the latest."
)
@click.option("--save", metavar="PATH", help="Where to keep the game. [default: a new file in your data folder]")
@web_options
def command(
    file: str | None,
    players: int | None,
    options: dict[str, str],
    bots: tuple[str, ...],
    names: str | None,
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
    people = [] if names is None else names.split(",")
    if resume is not None:
        if players is not None or options or seed is not None:
            raise click.UsageError("a saved game keeps its own --players, --set and --seed: leave them out")
        save_file = _resume_game(_latest_game() if resume == _LATEST else resume, file, bots, save)
    elif file is not None:
        save_file = _start_game(file, players, options, bots, len(people), seed, save)
    else:
        raise click.UsageError("name a game, as in `rulesrun play forest`, or go on with one with --resume")
    _name_seats(save_file.session, people)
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
    file: str,
    players: int | None,
    options: dict[str, str],
    bots: tuple[str, ...],
    people: int,
    seed: int | None,
    save: str | None,
) -> SaveFile:
    from rulesrun.interpreter.bots.seating import default_bot
    from rulesrun.interpreter.session.session import HUMAN, Session, fresh_seed

    from ..output.saving import SaveFile, check_can_save_to

    if save is not None:
        check_can_save_to(save)
    named = len(bots) or people
    game = load_game(file, named if players is None and named > 1 else players, options)
    warn_of_hints(game)
    seats = bots or [HUMAN if seat < max(people, 1) else default_bot(game) for seat in range(game.players)]
    return SaveFile(Session(game, seats, fresh_seed() if seed is None else seed), save)


def _name_seats(session: Session, names: list[str]) -> None:
    """Names go to the people in order, unless there is one for every seat."""
    from rulesrun.interpreter.session.session import RequestRefused

    from ..output.messages import sanitize

    seats = range(1, len(names) + 1) if len(names) == session.game.players else session.humans
    if len(names) > len(seats):
        raise click.BadParameter("give a name for each person, or one for every seat", param_hint="--names")
    try:
        session.rename(dict(zip(seats, names, strict=False)))
    except RequestRefused as refusal:
        raise click.BadParameter(sanitize(str(refusal)), param_hint="--names") from None


def _latest_game() -> str:
    from ..output.recent_games import latest_game

    if path := latest_game():
        return path
    raise click.ClickException("no saved game was found: name one, as in `rulesrun play --resume game.json`")


def _resume_game(path: str, file: str | None, bots: tuple[str, ...], save: str | None) -> SaveFile:
    from rulesrun.dsl.diagnostics import RulesError
    from rulesrun.dsl.rulefile import RuleFile

    from ..output.messages import sanitize
    from ..output.recent_games import remembered_links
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
        save_file = SaveFile.from_existing(session, path)
    else:
        check_can_save_to(save)
        save_file = SaveFile(session, save)
    save_file.links = remembered_links(path)
    return save_file
