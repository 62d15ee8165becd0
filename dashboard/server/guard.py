"""The one middleware in front of every page, the WebSocket, uploads and downloads."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.errors import InputError
from core.workflows import users
from core.workflows.access import Person, may
from dashboard.server import sign_in
from dashboard.server.downloads import Downloads
from dashboard.server.links import SIGN_IN, SIGN_OUT

HEALTH = "/_stcore/health"
NAME_HEADER, ROLE_HEADER = "x-radrisk-name", "x-radrisk-role"

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
        "base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_RECHECK_SECONDS = 2
_POLICY_VIOLATION = 1008


class Guard:
    """Checks the Host, the Origin, the sign-in and the role, in that order."""

    def __init__(self, app: ASGIApp, *, hosts: Collection[str], links: sign_in.OwnerLinks) -> None:
        self._app, self._hosts, self._links = app, hosts, links
        self._downloads = Downloads()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if message["status"] >= 400 or not scope["path"].startswith("/static/"):
                    headers["Cache-Control"] = "no-store"
            await send(message)

        try:
            answer = await self._route(HTTPConnection(scope), receive)
        except InputError as error:
            answer = PlainTextResponse(str(error), 503)
        await answer(scope, receive, send_with_headers)

    async def _route(self, connection: HTTPConnection, receive: Receive) -> ASGIApp:
        scope, headers = connection.scope, connection.headers
        path, host = scope["path"], headers.get("host", "").lower()
        if sign_in.split_host(host).name not in self._hosts:
            return PlainTextResponse("Unknown host name. The owner can add it: --allow-host.", 400)
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return PlainTextResponse("Requests from other sites are refused.", 403)
        if scope["type"] == "http" and path == HEALTH:
            return self._app
        if scope["type"] == "http" and path == SIGN_IN:
            return await sign_in.sign_in(Request(scope, receive), self._links)

        person = await _signed_in(connection)
        if person is None:
            return sign_in.form(connection)
        if scope["type"] == "websocket":
            return self._stream(connection, person)
        if path == SIGN_OUT and scope["method"] == "POST":
            return await sign_in.sign_out(connection)
        return self._refusal(path, person) or self._app

    def _refusal(self, path: str, person: Person) -> Response | None:
        if path.startswith("/media/"):
            allowed = self._downloads.is_for(person, path)
        elif path.startswith("/_stcore/upload_file"):
            allowed = may(person, "clinic", "model")
        else:
            allowed = not path.startswith("/_stcore/metrics") or may(person, "own")
        return None if allowed else PlainTextResponse("This is not open to you.", 403)

    def _stream(self, connection: HTTPConnection, person: Person) -> ASGIApp:
        """The WebSocket, which carries the person to the pages and ends with their sign-in."""

        async def stream(scope: Scope, receive: Receive, send: Send) -> None:
            headers = MutableHeaders(scope=scope)
            headers[NAME_HEADER], headers[ROLE_HEADER] = quote(person.name), person.role

            async def receive_while_signed_in() -> Message:
                while True:
                    message = await _receive_within(receive, _RECHECK_SECONDS)
                    with suppress(InputError):
                        if await _signed_in(connection) == person:
                            if message is None:
                                continue
                            return message
                    with suppress(OSError, RuntimeError):  # the browser may have gone already
                        await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
                    return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}

            async def send_noting_downloads(message: Message) -> None:
                self._downloads.note(person, message.get("bytes") or b"")
                await send(message)

            await self._app(scope, receive_while_signed_in, send_noting_downloads)

        return stream


async def _signed_in(connection: HTTPConnection) -> Person | None:
    key = sign_in.browser_key(connection)
    return await run_in_threadpool(users.signed_in, key) if key else None


async def _receive_within(receive: Receive, seconds: float) -> Message | None:
    try:
        async with asyncio.timeout(seconds):
            return await receive()
    except TimeoutError:
        return None
