"""`radrisk serve`: start the dashboard."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from dashboard.server.links import DEFAULT_HOST, DEFAULT_PORT

app = Typer()


@app.command("serve")
def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = DEFAULT_PORT,
    host: Annotated[str, Option(help="The address to listen on.")] = DEFAULT_HOST,
    browser: Annotated[bool, Option(help="Open the dashboard in a browser.")] = True,
    demo: Annotated[bool, Option(help="Give a new, empty registry the demo cohorts.")] = True,
    allow_host: Annotated[
        list[str] | None,
        Option(help="A name that browsers use for this server."),
    ] = None,
    tls_cert: Annotated[Path | None, Option(help="A PEM certificate.")] = None,
    tls_key: Annotated[Path | None, Option(help="Its PEM key.")] = None,
    behind_proxy: Annotated[
        bool,
        Option(
            "--behind-proxy",
            help="A TLS proxy or a container's port mapping stands in front.",
        ),
    ] = False,
    jobs: Annotated[int | None, Option(min=1, help="Cores for each run; all by default.")] = None,
    scheduler: Annotated[str | None, Option(help="Send runs to this Dask scheduler.")] = None,
) -> None:
    """Start the dashboard and print the link to open. `radrisk` alone does the same."""
    from dashboard.server import launch
    from dashboard.server.address import Address
    from dashboard.session import Compute

    address = Address(host, port, tuple(allow_host or ()), tls_cert, tls_key, behind_proxy)
    with suppress(KeyboardInterrupt):
        launch.serve(address, Compute(jobs, scheduler), open_browser=browser, with_demo=demo)
