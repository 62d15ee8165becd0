"""Whose each download is. Left alone, Streamlit serves one to anybody who has its address."""

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from core.workflows.access import Person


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
