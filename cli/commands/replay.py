"""`rulesrun replay`: retells a saved game, or steps through it in the browser."""

from __future__ import annotations

import click

from ..output.messages import harmless
from ..web.options import address_of, web_options
from . import common


@click.command("replay")
@click.argument("path", type=click.Path())
@click.option("--seat", type=int, metavar="N", help="Tell only what this seat saw.")
@web_options
@common.json_option
def command(path: str, seat: int | None, web: bool, host: str | None, port: int | None, as_json: bool) -> None:
    """Retell a saved game, or step through it in the browser.

    Nothing is hidden, unless --seat is given.

    \b
    Example:
      rulesrun run forest --save forest.json
      rulesrun replay forest.json --web
    """
    from ..output.saving import open_table, resume_command
    from ..output.story import print_story
    from .run import result

    address = address_of(web, host, port)
    if address and as_json:
        raise click.UsageError("--web and --json do not go together")
    table = open_table(path)
    common.check_seat(table.game, seat)
    if address:
        from ..web.server import replay_server

        replay_server(table, seat, address).host(table.game.title)
    elif as_json:
        more = {"over": table.state.is_over, "undos": [undo._asdict() for undo in table.undos]}
        common.echo_json({"seed": table.seed, "game": table.number, **result(table.state, seat), **more})
    else:
        print_story(table.state, seat)
        for undo in table.undos:
            click.echo(harmless(undo.told(table.game)))
        if not table.state.is_over:
            click.echo("\n" + harmless(f"The game is not over. To go on: {resume_command(path)}"))
