"""Whose each download is. Left alone, Streamlit serves one to anybody who has its address."""

import time

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.media_file_manager import MediaFileManager

from core.workflows.access import Person

_SWEEP_SECONDS = 30


class Downloads:
    """A file is served only to a person whose own page was given it as a download."""

    def __init__(self) -> None:
        self._offered: set[tuple[Person, str]] = set()

    def note(self, person: Person, frame: bytes) -> None:
        """Look at a frame on its way to the person. An address merely quoted gives no right."""
        if b"/media/" in frame:
            message = ForwardMsg.FromString(frame)
            ready = message.delta.new_element.download_button.url
            made_on_click = message.backend_operation_response.deferred_file.url
            self._offered.add((person, ready or made_on_click))

    def is_for(self, person: Person, path: str) -> bool:
        return (person, path) in self._offered


def allow_time_to_download() -> None:
    """Streamlit drops a file made on a click at its second sweep, and sweeps after anyone's rerun.

    With colleagues at work or a progress bar ticking, that can be before the browser has asked.
    """
    sweep, swept_at = MediaFileManager.remove_orphaned_files, time.monotonic()

    def sweep_now_and_then(self: MediaFileManager) -> None:
        nonlocal swept_at
        if time.monotonic() - swept_at > _SWEEP_SECONDS:
            swept_at = time.monotonic()
            sweep(self)

    MediaFileManager.remove_orphaned_files = sweep_now_and_then  # type: ignore[method-assign]
