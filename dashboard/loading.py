"""Import each page when it is first opened, and the rest while the first is being read."""

import gc
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType

# Threads that import the same packages at once can see them half made, so they take turns.
_IMPORTING = threading.Lock()
_SLOW_LIBRARIES = ("scipy.stats", "lifelines", "statsmodels.duration.survfunc")


@cache
def load_page(module: str) -> ModuleType:
    with _IMPORTING:
        return import_module(f"dashboard.pages.{module}")


@cache
def warm_up(modules: tuple[str, ...]) -> None:
    def load_all() -> None:
        for module in modules:
            with suppress(Exception):  # it is reported when that page is opened
                load_page(module)
        for library in _SLOW_LIBRARIES:
            import_module(library)
        gc.freeze()  # or each full collection pauses a click to look through the libraries

    threading.Thread(target=load_all, daemon=True).start()
