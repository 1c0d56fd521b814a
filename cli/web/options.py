"""The flags that open a table in the browser."""

from collections.abc import Callable
from typing import NamedTuple

import click


class Address(NamedTuple):
    """Where to listen. Port 0 is any that is free."""

    host: str
    port: int


def web_options(command: Callable[..., None]) -> Callable[..., None]:
    host = "With --web, the address to listen on; 0.0.0.0 lets other devices join. [default: 127.0.0.1]"
    port = "With --web, the port. [default: a free one]"
    command = click.option("--port", type=click.IntRange(0, 65535), metavar="N", help=port)(command)
    command = click.option("--host", metavar="ADDRESS", help=host)(command)
    return click.option("--web", is_flag=True, help="Use the browser: start a server and print its address.")(command)


def address_of(web: bool, host: str | None, port: int | None) -> Address | None:
    if not web and (host is not None or port is not None):
        raise click.UsageError("--host and --port go with --web")
    return Address(host or "127.0.0.1", port or 0) if web else None
