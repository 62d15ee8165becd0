"""The entry point of a run's process: `python -m core.workflows.worker HOME TOKEN`."""

import os
import sys
from pathlib import Path
from typing import NoReturn

from core.collector import collect_rarely
from core.workflows import processes


def main(home: Path, token: str) -> None:
    def leave_at_once() -> NoReturn:
        processes.remove_files(home, token)
        os._exit(0)

    with processes.as_worker(home, token):
        from core.workflows.training import carry_out  # only now, since the starter is waiting

        without_fault = carry_out(token, on_release=leave_at_once)
    if without_fault:
        processes.remove_files(home, token)


if __name__ == "__main__":
    collect_rarely()
    main(Path(sys.argv[1]), sys.argv[2])
