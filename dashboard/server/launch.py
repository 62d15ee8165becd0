"""Start the server, say where it is, and run until stopped."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from functools import partial

import streamlit as st
import uvicorn
from starlette.middleware import Middleware

from core.workflows import demo, users
from dashboard import shell
from dashboard.server.address import Address
from dashboard.server.downloads import allow_time_to_download
from dashboard.server.guard import Guard
from dashboard.server.links import sign_in_link
from dashboard.server.logs import hide_exception_messages
from dashboard.server.settings import configure_streamlit
from dashboard.server.sign_in import OwnerLinks
from dashboard.session import Compute

_SHUTDOWN_SECONDS = 3
_SILENT_SECONDS = 120  # before a browser is taken to have gone; a busy machine is slow to answer


def serve(address: Address, compute: Compute, *, open_browser: bool, with_demo: bool) -> None:
    with address.listen() as listener:
        url = address.url(listener.getsockname()[1])
        links = OwnerLinks()
        if address.is_loopback:
            users.admit_owner()
            token: str | None = links.issue()
        else:
            token = users.first_owner_token()

        def announce() -> None:
            if with_demo:
                demo.start_demo(jobs=compute.jobs, scheduler=compute.scheduler)
            link = sign_in_link(url, token) if token else url
            print(f"RadRisk is running. Open:\n\n  {link}\n", flush=True)
            print(_advice(address, token), file=sys.stderr, flush=True)
            if open_browser and address.is_loopback and _has_screen():
                # Other accounts can read a browser's command line, so this token works only once.
                link = sign_in_link(url, links.issue(single_use=True))
                threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

        hide_exception_messages()
        configure_streamlit()
        allow_time_to_download()
        app = st.App(
            partial(shell.run_signed_in, compute),
            middleware=[Middleware(Guard, hosts=address.allowed_hosts, links=links)],
            on_script_error=shell.show_failure,
        )
        _Server(app, address, announce).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, app: st.App, address: Address, on_ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            app,
            lifespan="on",
            ssl_certfile=address.tls_cert,
            ssl_keyfile=address.tls_key,
            access_log=False,  # a sign-in link's token is in its address
            log_level="error",
            server_header=False,
            ws_per_message_deflate=False,
            ws_ping_timeout=_SILENT_SECONDS,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        super().__init__(config)
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self._on_ready()


def _advice(address: Address, token: str | None) -> str:
    if token is None:
        signing_in = "Sign in with your own link; `radrisk user add` makes one."
    elif address.is_loopback:
        signing_in = "The link signs you in as the owner while this server runs."
    else:
        signing_in = "The link signs you in as the owner. Keep it: it is not shown again."
    return f"{signing_in} Press Ctrl+C to stop; runs carry on."


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
