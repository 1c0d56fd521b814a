"""Rejects requests that are too large, cross-origin or for a foreign host, and adds security headers to responses."""

from __future__ import annotations

import ipaddress
import json
from collections.abc import Collection
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 1024

_HEADERS = {
    "cache-control": "no-store",
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class RequestGuard:
    """ASGI middleware. To prevent DNS rebinding, the Host header must be one of `names` or an IP address.

    Unless the table `is_shared` with other devices, that address must be a loopback one.
    """

    def __init__(self, app: ASGIApp, names: Collection[str], is_shared: bool) -> None:
        self.app, self.names, self.is_shared = app, {name.casefold() for name in names}, is_shared

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._refusal(Headers(scope=scope)) or self.app)(scope, receive, send_guarded)

    def _refusal(self, headers: Headers) -> ASGIApp | None:
        host = headers.get("host", "")
        if not self._is_allowed_host(host):
            return PlainTextResponse("This table does not go by that name. Open the link that was printed.", 400)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Other sites cannot use this table.", 403)
        return None

    def _is_allowed_host(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return "@" not in host and (name in self.names or ipaddress.ip_address(name).is_loopback or self.is_shared)
        except ValueError:
            return False


async def read_json(request: Request) -> dict[str, Any]:
    """The object in a request's body, of which no more than the limit is ever read."""
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "Send JSON.")
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > MAX_BODY_BYTES:
                raise HTTPException(413, "That request is too large.", {"connection": "close"})
        content = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        content = None
    if not isinstance(content, dict):
        raise HTTPException(400, "Send a JSON object.")
    return content
