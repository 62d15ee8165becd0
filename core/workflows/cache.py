"""What has been unpacked from the registry, kept for the next click."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class StampCache(Generic[T]):
    """Keyed by a row's stamp, which is read afresh each time.

    So an erasure or a restore by another process is seen at once. Values are shared between
    threads: never change one in place.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: OrderedDict[str, T] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, stamp: str, load: Callable[[], T]) -> T:
        with self._lock:
            if stamp in self._values:
                self._values.move_to_end(stamp)
                return self._values[stamp]
        value = load()
        with self._lock:
            self._values[stamp] = value
            if len(self._values) > self._size:
                self._values.popitem(last=False)
        return value
