"""Python's garbage collector, set for a process that does one job and exits."""

import atexit
import gc


def collect_rarely() -> None:
    """Otherwise it searches the libraries for cycles again and again as they load, and at exit."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
