"""A real `radrisk serve` process on a free loopback port."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Server:
    link: str  # as printed
    home: Path
    log: Path  # its stderr
    process: subprocess.Popen

    @property
    def url(self):
        return self.link.partition("/sign-in")[0]


@contextmanager
def serving(home, *options, prelude="", env=None, cwd=None):
    """`prelude` is Python to run in the server's process first."""
    home.parent.mkdir(parents=True, exist_ok=True)
    printed, log = home.with_suffix(".out"), home.with_suffix(".log")
    code = f"{prelude}\nfrom dashboard.cli.main import main\nmain()"
    command = [sys.executable, "-P", "-c", code, "--port", "0", "--no-browser", *map(str, options)]
    environment = os.environ | {"RADRISK_HOME": str(home)} | (env or {})
    with printed.open("w") as out, log.open("w") as err:
        process = subprocess.Popen(command, stdout=out, stderr=err, env=environment, cwd=cwd)

    def printed_link():
        assert process.poll() is None, log.read_text()
        return re.search(r"(https?://\S+)\n", printed.read_text())

    try:
        yield Server(wait_for(printed_link)[1], home, log, process)
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()


def wait_for(condition, *, seconds=PATIENCE_SECONDS):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up after {seconds} s"
        time.sleep(0.05)
    return value
