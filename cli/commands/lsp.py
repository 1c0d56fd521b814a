"""`rulesrun lsp`: serves editors over the Language Server Protocol."""

import click

from rulesrun.interpreter.extras import require_extra


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Some editors always pass it.
def command() -> None:
    """Serve an editor over standard input and output.

    It gives diagnostics as you type, completion, hover, go to definition and formatting.
    An editor starts it for you; docs/editors.md shows how.

    \b
    Example:
      rulesrun lsp
    """
    require_extra("pygls", "lsp")
    from ..language_server.server import make_server

    make_server().start_io()
