"""A client for the server's routes and its WebSocket, with no browser."""

import http.client
from dataclasses import dataclass
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.servers import PATIENCE_SECONDS


@dataclass(frozen=True)
class Answer:
    status: int
    headers: http.client.HTTPMessage
    text: str


class Client:
    """Speaks HTTP and Streamlit's protocol to the server, and keeps its cookie."""

    def __init__(self, url, *, tls=None):
        self.address, self.tls, self.cookie = urlsplit(url).netloc, tls, ""

    def request(self, path, method="GET", body=None, **headers):
        kind = http.client.HTTPSConnection if self.tls else http.client.HTTPConnection
        options = {"context": self.tls} if self.tls else {}
        connection = kind(self.address, timeout=PATIENCE_SECONDS, **options)
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body, {"Cookie": self.cookie} | named)
        response = connection.getresponse()
        answer = Answer(response.status, response.headers, response.read().decode(errors="replace"))
        connection.close()
        return answer

    def sign_in(self, token_or_link):
        answer = self.request(f"/sign-in?token={token_or_link.rpartition('=')[2]}")
        assert answer.status == 303
        self.cookie = answer.headers["Set-Cookie"].partition(";")[0]
        return self

    def stream(self, *, resume=None, **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return connect(
            f"ws://{self.address}/_stcore/stream",
            additional_headers={"Cookie": self.cookie} | named,
            subprotocols=["streamlit", "none", resume] if resume else None,
            open_timeout=PATIENCE_SECONDS,
            proxy=None,
        )


def run_page(stream, *, page="", query=""):
    """Every message of one run of a page."""
    request = BackMsg()
    request.rerun_script.query_string, request.rerun_script.page_name = query, page
    return exchange(stream, request, until="script_finished")


def exchange(stream, request, *, until):
    stream.send(request.SerializeToString())
    messages = []
    while not messages or messages[-1].WhichOneof("type") != until:
        messages.append(ForwardMsg.FromString(stream.recv(PATIENCE_SECONDS)))
    return messages


def session_of(messages):
    return next(message.new_session for message in messages if message.HasField("new_session"))


def elements(messages, kind):
    shown = [message.delta.new_element for message in messages]
    return [getattr(element, kind) for element in shown if element.HasField(kind)]
