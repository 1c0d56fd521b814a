"""The server for a game or a replay: prints its links, serves until Ctrl-C, and stops cleanly."""

from __future__ import annotations

import asyncio
import socket
from contextlib import suppress
from ipaddress import ip_address

import click
import uvicorn
from starlette.applications import Starlette
from starlette.routing import Route

from rulesrun.interpreter.runtime.view import ALL_SEEING
from rulesrun.interpreter.session.session import Table
from rulesrun.interpreter.session.viewpoint import Viewpoint

from ..output.messages import harmless
from ..output.saving import SaveFile
from .addresses import listen, reachable_at
from .game_description import Box
from .guard import Guard
from .hosted_game import Room
from .options import Address
from .routes import game_routes, new_link, replay_routes


class Server(uvicorn.Server):
    """Listens from the moment that it is made. `links` has the address for each person to open."""

    def __init__(self, address: Address, routes: list[Route], paths: dict[str, str], room: Room | None = None) -> None:
        self.listener, self.room = listen(address), room
        bound, port = self.listener.getsockname()[:2]
        self.is_shared, name = not ip_address(bound).is_loopback, socket.gethostname()
        self.links = {who: f"http://{reachable_at(bound)}:{port}/{path}" for who, path in paths.items()}
        names = ["localhost", address.host, *[name, f"{name}.local"] * self.is_shared]
        config = uvicorn.Config(
            Guard(Starlette(routes=routes), names, self.is_shared), lifespan="off", ws="none", log_level="error",
            proxy_headers=False, server_header=False, timeout_graceful_shutdown=3,
        )  # fmt: skip
        super().__init__(config)

    def host(self, title: str) -> None:
        lines = [title, *(f"  {who}: {link}" for who, link in self.links.items())]
        if self.is_shared:
            lines.append("Give each link only to its player. Nothing is encrypted: use a network that you trust.")
        with self.listener, suppress(KeyboardInterrupt):
            click.echo("\n".join(map(harmless, [*lines, "Press Ctrl-C to stop."])))
            self.run([self.listener])
        if self.room:
            self.room.file.update()
            if parting := self.room.file.parting("--web"):
                click.echo(harmless(parting))

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.room:
            self._running = asyncio.create_task(self.room.run())
            # A table whose bots have stopped must not go on looking alive.
            self._running.add_done_callback(lambda _: setattr(self, "should_exit", True))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Requests that wait for news are answered first, or the server would wait for them."""
        if self.room:
            await self.room.close()
        await super().shutdown(sockets)
        if self.room:
            await self._running


def game_server(file: SaveFile, rule_file: str | None, address: Address) -> Server:
    room, words = Room(file, rule_file), file.table.game.words
    links = {new_link(): seat for seat in room.seats}
    paths = {words.player(seat - 1) if seat else "Watch": f"{link}/" for link, seat in links.items()}
    if len(links) > 1:
        first, *others = links
        paths["All at one screen"] = f"{first}/#{'+'.join(others)}"
    return Server(address, game_routes(links, room), paths, room)


def replay_server(table: Table, seat: int | None, address: Address) -> Server:
    box, link = Box(table), new_link()
    routes = replay_routes({link: seat}, box, Viewpoint(table, box.props, seat or ALL_SEEING))
    return Server(address, routes, {"Replay": f"{link}/"})
