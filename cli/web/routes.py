"""The HTTP routes of a game or a replay. All that reveals anything of a game is under a link that cannot be guessed."""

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

from rulesrun.interpreter.diagrams.output.text_metrics import DIRECTION_CONTROLS
from rulesrun.interpreter.narration.story import describe_ending
from rulesrun.interpreter.session.session import RequestRefused
from rulesrun.interpreter.session.viewpoint import Viewpoint

from .game_description import GameDescription
from .game_feed import Seat, make_frame
from .guard import read_json
from .hosted_game import HostedGame

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_STAND_INS = dict.fromkeys(DIRECTION_CONTROLS, "\ufffd")
_HANDLERS = {
    "move": HostedGame.move,
    "undo": HostedGame.undo,
    "agree": HostedGame.agree,
    "name": HostedGame.rename,
    "restart": HostedGame.restart,
}
_NOT_FOUND = "There is no seat at this address. Open the link that rulesrun printed when it started."

Links = Mapping[str, Seat]
Endpoint = Callable[[Request, Seat], Awaitable[Response]]


def new_link() -> str:
    return secrets.token_urlsafe(16)


def _json(content: object, status: int = 200) -> Response:
    """With a stand-in for each text-direction override, since all that the page prints comes this way."""
    text = json.dumps(content, default=vars, separators=(",", ":"), ensure_ascii=False).translate(_STAND_INS)
    return Response(text.encode(errors="replace"), status, media_type="application/json")


def _query_number(request: Request, name: str) -> int:
    given = request.query_params.get(name, "0")
    if not (given.isascii() and given.isdecimal() and len(given) < 12):
        raise HTTPException(400, f"`{name}` must be a whole number.")
    return int(given)


def _route(links: Links, path: str, answer: Endpoint, method: str = "GET") -> Route:
    async def endpoint(request: Request) -> Response:
        given = request.path_params["link"].encode(errors="replace")
        seats = [seat for link, seat in links.items() if secrets.compare_digest(link.encode(), given)]
        if not seats:
            raise HTTPException(404, _NOT_FOUND)
        try:
            return await answer(request, seats[0])
        except RequestRefused as refusal:
            return _json({"refused": str(refusal)}, 409)

    return Route("/{link}/" + path, endpoint, methods=[method])


def _common_routes(links: Links, description: Callable[[Seat], GameDescription], is_replay: bool) -> list[Route]:
    folder = files(__package__) / "page"
    assets = {each.name: each.read_bytes() for each in folder.iterdir() if PurePath(each.name).suffix in _TYPES}

    async def not_found(request: Request) -> Response:
        return PlainTextResponse(_NOT_FOUND, 404)

    async def asset(request: Request, seat: Seat) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in assets:
            raise HTTPException(404)
        return Response(assets[name], media_type=_TYPES[PurePath(name).suffix])

    async def contents(request: Request, seat: Seat) -> Response:
        return _json(description(seat).contents | {"isReplay": is_replay})

    async def board(request: Request, seat: Seat) -> Response:
        return Response(description(seat).board, media_type="image/svg+xml")

    async def legend(request: Request, seat: Seat) -> Response:
        return Response(await asyncio.to_thread(lambda: description(seat).legend), media_type="image/svg+xml")

    answers = {"": asset, "page/{name}": asset, "box": contents, "board.svg": board, "legend.svg": legend}
    return [Route("/", not_found), *(_route(links, path, answer) for path, answer in answers.items())]


def game_routes(links: Links, hosted_game: HostedGame) -> list[Route]:
    async def news(request: Request, seat: Seat) -> Response:
        epoch, stamp = (request.query_params.get(name, "") for name in ("epoch", "stamp"))
        return _json(await hosted_game.news(seat, epoch, _query_number(request, "seen"), stamp))

    async def hint(request: Request, seat: Seat) -> Response:
        return _json(await hosted_game.hint(seat, await read_json(request)))

    async def act(request: Request, seat: Seat) -> Response:
        return _json(
            await hosted_game.act(_HANDLERS[request.url.path.rpartition("/")[2]], seat, await read_json(request))
        )

    posts = [_route(links, "hint", hint, "POST"), *(_route(links, name, act, "POST") for name in _HANDLERS)]
    return [
        *_common_routes(links, hosted_game.description_for, is_replay=False),
        _route(links, "news", news),
        *posts,
    ]


def replay_routes(links: Links, description: GameDescription, view: Viewpoint) -> list[Route]:
    session = view.session
    moments = [view.index_after_setup(), *view.indices_with_news(view.count_seen(view.index_after_setup()))]

    async def step(request: Request, seat: Seat) -> Response:
        number = min(_query_number(request, "number"), len(moments) - 1)
        index, is_last = moments[number], number == len(moments) - 1
        ending = describe_ending(session.state) if session.state.is_over else "The game stops here."
        # The state after a turn's last action is already in the next turn, so the step goes by the one before it.
        before = session.states[index - 1].view() if number else None
        return _json({
            "turn": before.turns if before else 0,
            "mover": before.turn if before else None,
            "number": number,
            "last": len(moments) - 1,
            "seat": seat,
            "frame": make_frame(view, index, acted=number > 0),
            "story": [turn for turn in view.story(index, news=0) if not view.has_just_begun(turn, index)],
            "ending": ending if is_last else None,
            "winners": session.states[index].winners,
            "notes": [undo.describe(session.game) for undo in session.undos],
        })  # fmt: skip

    return [*_common_routes(links, lambda _: description, is_replay=True), _route(links, "step", step)]
