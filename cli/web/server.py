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

from rulesrun.interpreter.runtime.observations import OMNISCIENT
from rulesrun.interpreter.session.session import Session
from rulesrun.interpreter.session.viewpoint import Viewpoint

from ..output.messages import sanitize
from ..output.recent_games import TableLinks
from ..output.saving import SaveFile
from .addresses import listen, public_host
from .game_description import GameDescription
from .guard import RequestGuard
from .hosted_game import HostedGame
from .options import Address
from .routes import game_routes, new_link, replay_routes


class TableServer(uvicorn.Server):
    """Binds its socket when it is constructed. `links` has the address for each person to open."""

    def __init__(
        self, address: Address, routes: list[Route], paths: dict[str, str], hosted_game: HostedGame | None = None
    ) -> None:
        self.listener, self.hosted_game = listen(address), hosted_game
        self.notice = ""
        self._flags = ["--web", *["--host", address.host] * (address.host != "127.0.0.1")]
        bound, port = self.listener.getsockname()[:2]
        self.is_shared, name = not ip_address(bound).is_loopback, socket.gethostname()
        self.links = {who: f"http://{public_host(bound)}:{port}/{path}" for who, path in paths.items()}
        names = ["localhost", address.host, *[name, f"{name}.local"] * self.is_shared]
        config = uvicorn.Config(
            RequestGuard(Starlette(routes=routes), names, self.is_shared), lifespan="off", ws="none", log_level="error",
            proxy_headers=False, server_header=False, timeout_graceful_shutdown=3,
        )  # fmt: skip
        super().__init__(config)

    def serve_until_stopped(self, title: str) -> None:
        lines = [title, *(f"  {who}: {link}" for who, link in self.links.items())]
        if self.is_shared:
            lines.append("Give each link only to its player. Nothing is encrypted: use a network that you trust.")
        if self.notice:
            lines.append(self.notice)
        if self.hosted_game:
            lines.append(self.hosted_game.file.opening_message(*self._flags))
        with self.listener, suppress(KeyboardInterrupt):
            click.echo("\n".join(map(sanitize, [*lines, "Press Ctrl-C to stop."])))
            self.run([self.listener])
        if self.hosted_game:
            self.hosted_game.file.try_save()
            for path in self.hosted_game.file.earlier_games:
                click.echo(sanitize(f"An earlier game is kept in {path}"))
            if message := self.hosted_game.file.exit_message(*self._flags):
                click.echo(sanitize(message))

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.hosted_game:
            self._running = asyncio.create_task(self.hosted_game.run())
            # If the game loop dies, the server must not go on looking alive.
            self._running.add_done_callback(lambda _: setattr(self, "should_exit", True))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Answers the pending long polls first, or the server would wait for them."""
        if self.hosted_game:
            await self.hosted_game.close()
        await super().shutdown(sockets)
        if self.hosted_game:
            await self._running


def game_server(file: SaveFile, rule_file: str | None, address: Address) -> TableServer:
    """A game that was served before gets its old links back, unless something else now has their port."""
    hosted_game, old = HostedGame(file, rule_file), file.links
    try:
        server = _seat_server(hosted_game, address._replace(port=address.port or (old.port if old else 0)), old)
    except click.ClickException:
        if address.port or not old:
            raise
        server = _seat_server(hosted_game, address, None)
        server.notice = f"Port {old.port} is taken, so these links are new."
    file.begin()
    return server


def _seat_server(hosted_game: HostedGame, address: Address, old: TableLinks | None) -> TableServer:
    words, known = hosted_game.session.game.labels, old.by_seat if old else {}
    links = {known.get(seat or 0) or new_link(): seat for seat in hosted_game.seats}
    paths = {words.player(seat - 1) if seat else "Watch": f"{link}/" for link, seat in links.items()}
    if len(links) > 1:
        first, *others = links
        paths["All at one screen"] = f"{first}/#{'+'.join(others)}"
    server = TableServer(address, game_routes(links, hosted_game), paths, hosted_game)
    by_seat = {seat or 0: link for link, seat in links.items()}
    hosted_game.file.links = TableLinks(port=server.listener.getsockname()[1], by_seat=by_seat)
    return server


def replay_server(session: Session, seat: int | None, address: Address) -> TableServer:
    description, link = GameDescription(session), new_link()
    routes = replay_routes({link: seat}, description, Viewpoint(session, description.styles, seat or OMNISCIENT))
    return TableServer(address, routes, {"Replay": f"{link}/"})
