"""`rulesrun replay`: retells a saved game, or steps through it in the browser."""

from __future__ import annotations

import click

from ..output.json_output import echo_json
from ..output.messages import sanitize
from ..web.options import address_of, web_options
from .loading import check_seat
from .shared_options import json_option


@click.command("replay")
@click.argument("path", type=click.Path())
@click.option("--seat", type=int, metavar="N", help="Tell only what this seat saw.")
@web_options
@json_option
def command(path: str, seat: int | None, web: bool, host: str | None, port: int | None, as_json: bool) -> None:
    """Retell a saved game, or step through it in the browser.

    Nothing is hidden, unless --seat is given.

    \b
    Example:
      rulesrun run forest --save forest.json
      rulesrun replay forest.json --web
    """
    from ..output.saving import open_session, resume_command
    from ..output.story import outcome_json, print_story

    address = address_of(web, host, port)
    if address and as_json:
        raise click.UsageError("--web and --json do not go together")
    session = open_session(path)
    check_seat(session.game, seat)
    if address:
        from ..web.server import replay_server

        replay_server(session, seat, address).serve_until_stopped(session.game.title)
    elif as_json:
        more = {"over": session.state.is_over, "undos": [undo._asdict() for undo in session.undos]}
        echo_json({"seed": session.seed, "game": session.game_number, **outcome_json(session.state, seat), **more})
    else:
        print_story(session.state, seat)
        for undo in session.undos:
            click.echo(sanitize(undo.describe(session.game)))
        if not session.state.is_over:
            click.echo("\n" + sanitize(f"The game is not over. To go on: {resume_command(path)}"))
