"""Starts the server for a game or a replay, prints its links, and stops it cleanly."""

from __future__ import annotations

import asyncio
import ipaddress
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click
import ifaddr
import uvicorn
from starlette.applications import Starlette
from starlette.routing import Route

from ...interpreter.diagrams.render import GraphvizError
from ...interpreter.table.table import Table
from ...interpreter.table.viewpoint import Viewpoint
from ...interpreter.view import ALL_SEEING
from ..messages import harmless
from ..saving import SaveFile
from .box import Box
from .guard import Guard
from .options import Address
from .room import Room
from .routes import game_routes, new_link, replay_routes

_BETWEEN_SEATS = "+"


def host_game(file: SaveFile, rule_file: str | None, address: Address) -> None:
    with _listening(address) as listener:
        room, words = Room(file, rule_file), file.table.game.words
        links = {new_link(): seat for seat in room.seats}
        named = {words.player(seat - 1) if seat else "Watch": f"{link}/" for link, seat in links.items()}
        if len(links) > 1:
            first, *others = links
            named["All at one screen"] = f"{first}/#{_BETWEEN_SEATS.join(others)}"
        try:
            _serve(listener, address, game_routes(links, room), file.table.game.title, named, room)
        finally:
            if room.file.path:
                room.file.keep()
            if parting := room.file.parting("--web"):
                click.echo(harmless(parting))


def host_replay(table: Table, seat: int | None, address: Address) -> None:
    with _listening(address) as listener:
        box, link = Box(table), new_link()
        routes = replay_routes({link: seat}, box, Viewpoint(table, box.props, seat or ALL_SEEING))
        _serve(listener, address, routes, table.game.title, {"Replay": f"{link}/"}, None)


@contextmanager
def _listening(address: Address) -> Iterator[socket.socket]:
    try:
        listener = socket.create_server(address, family=socket.AF_INET6 if ":" in address.host else socket.AF_INET)
    except (OSError, ValueError, TypeError) as fault:
        why = str(getattr(fault, "strerror", None) or fault).partition(" (while")[0]
        message = f"cannot listen on {address.host}, port {address.port}: {why}; try another --port or --host"
        raise click.ClickException(harmless(message)) from None
    with listener:
        try:
            yield listener
        except GraphvizError as fault:
            raise click.ClickException(str(fault)) from None


def reachable_at(bound: str) -> str:
    """The host to put in links. For a server on all interfaces, that is this machine's address in its home network."""
    if ipaddress.ip_address(bound).is_unspecified:
        own = [ipaddress.ip_address(each.ip) for card in ifaddr.get_adapters() for each in card.ips if each.is_IPv4]
        outer = sorted((ip for ip in own if not ip.is_loopback and not ip.is_link_local), key=_is_unlike_home)
        return str(outer[0]) if outer and ":" not in bound else socket.gethostname()
    return f"[{bound}]" if ":" in bound else bound


def _is_unlike_home(ip: ipaddress.IPv4Address | ipaddress.IPv6Address) -> tuple[bool, bool]:
    """Containers and tunnels tend to take the other private ranges."""
    return not str(ip).startswith("192.168."), not str(ip).startswith("10.")


def _serve(
    listener: socket.socket, address: Address, routes: list[Route], title: str, links: dict[str, str], room: Room | None
) -> None:
    bound, port = listener.getsockname()[:2]
    is_shared, name = not ipaddress.ip_address(bound).is_loopback, socket.gethostname()
    app = Guard(Starlette(routes=routes), ["localhost", address.host, *[name, f"{name}.local"] * is_shared], is_shared)
    config = uvicorn.Config(
        app, lifespan="off", ws="none", log_level="error", proxy_headers=False, server_header=False,
        timeout_graceful_shutdown=3,
    )  # fmt: skip
    lines = [title, *(f"  {who}: http://{reachable_at(bound)}:{port}/{link}" for who, link in links.items())]
    lines += ["Give each link only to its player. They are not encrypted: use a network that you trust."] * is_shared
    with suppress(KeyboardInterrupt):
        asyncio.run(_Server(config, room, [*lines, "Press Ctrl-C to stop."]).serve([listener]))


class _Server(uvicorn.Server):
    """Runs the room beside the server, and ends the requests that wait for news before waiting for them."""

    def __init__(self, config: uvicorn.Config, room: Room | None, greeting: list[str]) -> None:
        super().__init__(config)
        self._room, self._greeting = room, greeting

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self._room:
            self._running = asyncio.create_task(self._room.run())
            # A table whose bots have stopped must not go on looking alive.
            self._running.add_done_callback(lambda _: setattr(self, "should_exit", True))
        click.echo("\n".join(map(harmless, self._greeting)))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self._room:
            await self._room.close()
        await super().shutdown(sockets)
        if self._room:
            await self._running
