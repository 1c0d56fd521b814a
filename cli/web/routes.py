"""The addresses that a table answers at. All that tells of a game lies under a link that cannot be guessed."""

from __future__ import annotations

import asyncio
import json
import secrets
from collections.abc import Awaitable, Callable, Mapping
from importlib.resources import files
from pathlib import PurePath

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from rulesrun.interpreter.narration.story import ending
from rulesrun.interpreter.session.session import Refused
from rulesrun.interpreter.session.viewpoint import Viewpoint

from .game_description import Box
from .guard import json_of
from .hosted_game import Room, Seat, frame_of

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_DEEDS = {"move": Room.move, "undo": Room.undo, "restart": Room.restart}
_LOST = "There is no seat at this address. Open the link that rulesrun printed when it started."

Links = Mapping[str, Seat]
Answer = Callable[[Request, Seat], Awaitable[Response]]


def new_link() -> str:
    return secrets.token_urlsafe(16)


def _json(content: object, status: int = 200) -> Response:
    return Response(json.dumps(content, default=vars, separators=(",", ":")), status, media_type="application/json")


def _number(request: Request, name: str) -> int:
    given = request.query_params.get(name, "0")
    if not (given.isascii() and given.isdecimal() and len(given) < 12):
        raise HTTPException(400, f"`{name}` must be a whole number.")
    return int(given)


def _route(links: Links, path: str, answer: Answer, method: str = "GET") -> Route:
    async def endpoint(request: Request) -> Response:
        given = request.path_params["link"].encode(errors="replace")
        seats = [seat for link, seat in links.items() if secrets.compare_digest(link.encode(), given)]
        if not seats:
            raise HTTPException(404, _LOST)
        try:
            return await answer(request, seats[0])
        except Refused as refusal:
            return _json({"refused": str(refusal)}, 409)

    return Route("/{link}/" + path, endpoint, methods=[method])


def _shared(links: Links, box: Callable[[], Box], is_replay: bool) -> list[Route]:
    folder = files(__package__) / "page"
    parts = {each.name: each.read_bytes() for each in folder.iterdir() if PurePath(each.name).suffix in _TYPES}

    async def lost(request: Request) -> Response:
        return PlainTextResponse(_LOST, 404)

    async def part(request: Request, seat: Seat) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in parts:
            raise HTTPException(404)
        return Response(parts[name], media_type=_TYPES[PurePath(name).suffix])

    async def contents(request: Request, seat: Seat) -> Response:
        return _json(box().contents | {"isReplay": is_replay})

    async def board(request: Request, seat: Seat) -> Response:
        return Response(box().board, media_type="image/svg+xml")

    async def legend(request: Request, seat: Seat) -> Response:
        return Response(await asyncio.to_thread(lambda: box().legend), media_type="image/svg+xml")

    answers = {"": part, "page/{name}": part, "box": contents, "board.svg": board, "legend.svg": legend}
    return [Route("/", lost), *(_route(links, path, answer) for path, answer in answers.items())]


def game_routes(links: Links, room: Room) -> list[Route]:
    async def news(request: Request, seat: Seat) -> Response:
        epoch, stamp = (request.query_params.get(name, "") for name in ("epoch", "stamp"))
        return _json(await room.news(seat, epoch, _number(request, "seen"), stamp))

    async def hint(request: Request, seat: Seat) -> Response:
        return _json(await room.hint(seat, await json_of(request)))

    async def act(request: Request, seat: Seat) -> Response:
        return _json(await room.act(_DEEDS[request.url.path.rpartition("/")[2]], seat, await json_of(request)))

    posts = [_route(links, "hint", hint, "POST"), *(_route(links, name, act, "POST") for name in _DEEDS)]
    return [*_shared(links, lambda: room.box, is_replay=False), _route(links, "news", news), *posts]


def replay_routes(links: Links, box: Box, view: Viewpoint) -> list[Route]:
    table = view.table
    moments = [view.opening(), *view.moments(view.seen(view.opening()))]

    async def step(request: Request, seat: Seat) -> Response:
        number = min(_number(request, "number"), len(moments) - 1)
        index, is_last = moments[number], number == len(moments) - 1
        return _json({
            "number": number,
            "last": len(moments) - 1,
            "seat": seat,
            "frame": frame_of(view, index, acted=number > 0),
            "story": view.story(index, news=0),
            "ending": (ending(table.state) if table.state.is_over else "The game stops here.") if is_last else None,
            "winners": table.states[index].winners,
            "notes": [undo.told(table.game) for undo in table.undos],
        })  # fmt: skip

    return [*_shared(links, lambda: box, is_replay=True), _route(links, "step", step)]
