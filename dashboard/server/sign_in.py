"""The sign-in route: a link's token is exchanged for a cookie that holds this browser's own key."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from string import Template
from urllib.parse import parse_qs, quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from core.text import for_html
from core.workflows import users
from dashboard.server.links import SIGN_IN, token_in

_MAX_FORM_BYTES = 8192
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::(?P<port>[0-9]+))?")
_OWN_PAGE = re.compile(r"/[a-z]*(\?[!-~]*)?")


@dataclass(frozen=True)
class Host:
    name: str
    port: str


class OwnerLinks:
    """The owner's tokens on loopback. They are never stored, so they end with the server."""

    def __init__(self) -> None:
        self._single_use: dict[str, bool] = {}

    def issue(self, *, single_use: bool = False) -> str:
        token = users.new_token()
        self._single_use[users.digest(token)] = single_use
        return token

    def redeem(self, token: str) -> bool:
        digest = users.digest(token)
        if self._single_use.get(digest):
            return self._single_use.pop(digest)
        return digest in self._single_use


async def sign_in(request: Request, links: OwnerLinks) -> Response:
    """The answer is a redirect, which takes the token out of the address bar."""
    fields = await _posted(request) if request.method == "POST" else dict(request.query_params)
    token = token_in(fields.get("token", ""))
    destination = _own_page(fields.get("next", ""))
    if not token:
        return _form(destination, "", 200)
    if links.redeem(token):
        key = await run_in_threadpool(users.sign_in_owner)
    else:
        key = await run_in_threadpool(users.sign_in, token)
    if key is None:
        return _form(destination, "That link is not valid, or no longer is.", 401)
    response = RedirectResponse(destination, 303)
    secure = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
    response.set_cookie(_cookie_name(request), key, httponly=True, samesite="lax", secure=secure)
    return response


async def sign_out(connection: HTTPConnection) -> Response:
    await run_in_threadpool(users.sign_out, browser_key(connection))
    response = RedirectResponse(SIGN_IN, 303)
    response.delete_cookie(_cookie_name(connection), httponly=True)
    return response


def form(connection: HTTPConnection) -> Response:
    """The refusal. After signing in, the person lands on the page that they asked for."""
    query = connection.scope["query_string"].decode("latin-1")
    wanted = quote(connection.scope["path"]) + (f"?{query}" if query else "")
    return _form(_own_page(wanted), "", 401)


def browser_key(connection: HTTPConnection) -> str:
    return connection.cookies.get(_cookie_name(connection), "")


def split_host(header: str) -> Host:
    """A malformed header has no name."""
    match = _HOST.fullmatch(header)
    return Host(match["v6"] or match["name"], match["port"] or "") if match else Host("", "")


def _cookie_name(connection: HTTPConnection) -> str:
    """Browsers share cookies between the ports of a host, so each port has its own name."""
    return "radrisk" + split_host(connection.headers.get("host", "").lower()).port


def _own_page(address: str) -> str:
    return address if _OWN_PAGE.fullmatch(address) else "/"


async def _posted(request: Request) -> dict[str, str]:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MAX_FORM_BYTES:
            return {}
    return {name: values[0] for name, values in parse_qs(body.decode("latin-1")).items()}


def _form(destination: str, problem: str, status: int) -> Response:
    page = _template().substitute(action=SIGN_IN, next=for_html(destination), problem=problem)
    return HTMLResponse(page, status)


@cache
def _template() -> Template:
    return Template(files("dashboard").joinpath("assets/sign_in.html").read_text("utf-8"))
