import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.exceptions import ConnectionClosed, InvalidStatus

from core.workflows.access import COMMAND_LINE, Person, Role, may
from core.workflows.users import revoke_user
from dashboard.navigation import ENTRIES
from tests.dashboard.server.client import elements, exchange, run_page, session_of
from tests.dashboard.server.conftest import LOOK_UP
from tests.servers import PATIENCE_SECONDS

ROUTES = [
    *(("GET", f"/{entry.path}") for entry in ENTRIES.values()),
    ("GET", "/"),
    ("GET", "/index.html"),
    ("GET", "/favicon.png"),
    ("GET", "/static/js/index.js"),
    ("GET", "/media/0123.csv"),
    ("GET", "/component/any/index.html"),
    ("GET", "/app/static/any"),
    ("GET", "/auth/login"),
    ("GET", "/oauth2callback"),
    ("GET", "/_stcore/host-config"),
    ("GET", "/_stcore/metrics"),
    ("GET", "/_stcore/stream"),
    ("GET", "/_stcore/script-health-check"),
    ("GET", "/_stcore/bidi-components/any"),
    ("GET", "/_stcore/health/../metrics"),
    ("GET", "/sign-in/more"),
    ("POST", "/sign-out"),
    ("POST", "/_stcore/agent/interact"),
    ("PUT", "/_stcore/upload_file/session/file"),
    ("DELETE", "/_stcore/upload_file/session/file"),
    ("OPTIONS", "/_stcore/upload_file/session/file"),
]


def assert_shut_out(client):
    for method, path in ROUTES:
        answer = client.request(path, method)
        assert (answer.status, 'name="token"' in answer.text) == (401, True), path
    assert refusal_of_stream(client) == 401


def refusal_of_stream(client, **headers):
    with pytest.raises(InvalidStatus) as refused:
        client.stream(**headers)
    return refused.value.response.status_code


def test_every_route_but_health_and_sign_in_answers_401_with_the_form(stranger):
    assert_shut_out(stranger)
    assert stranger.request("/_stcore/health").text == "ok"
    assert stranger.request("/sign-in").status == 200


def test_a_made_up_cookie_is_no_sign_in(owner):
    owner.cookie = owner.cookie[:-4] + "zzzz"
    assert_shut_out(owner)


def test_a_revoked_user_loses_every_route_and_their_open_websocket(colleague):
    client = colleague("leaver", Role.CLINICIAN)
    assert client.request("/").status == 200
    with client.stream() as stream:
        run_page(stream)
        revoke_user(COMMAND_LINE, "leaver")
        with pytest.raises(ConnectionClosed):
            while True:
                stream.recv(PATIENCE_SECONDS)
    assert_shut_out(client)


def test_a_click_after_revocation_runs_nothing(colleague):
    with colleague("hasty", Role.CLINICIAN).stream() as stream:
        revoke_user(COMMAND_LINE, "hasty")
        with pytest.raises(ConnectionClosed):
            run_page(stream)


@pytest.mark.parametrize("role", [Role.VIEWER, Role.CLINICIAN, Role.MODELLER])
def test_a_page_beyond_the_role_gives_only_a_refusal(colleague, role):
    beyond = [e for e in ENTRIES.values() if not may(Person("", role), e.permission)]
    assert {"users", "audit"} < {entry.module for entry in beyond}
    with colleague(f"only {role}", role).stream() as stream:
        for entry in beyond:
            shown = run_page(stream, page=entry.path)
            (alert,) = elements(shown, "alert")
            assert "does not allow" in alert.body
            assert not elements(shown, "dataframe")


def test_uploads_and_metrics_need_a_role(colleague, owner):
    viewer, modeller = colleague("reader", Role.VIEWER), colleague("builder", Role.MODELLER)
    upload = "/_stcore/upload_file/session/file"
    assert viewer.request(upload, "PUT").status == 403
    assert modeller.request(upload, "PUT").status == 400  # let through, to find no such session
    assert modeller.request("/_stcore/metrics").status == 403
    assert owner.request("/_stcore/metrics").status == 200


def test_the_pages_get_the_signed_in_person_whatever_the_browser_claims(colleague):
    client = colleague("Zoë 李", Role.VIEWER)
    with client.stream(x_radrisk_name="owner", X_Radrisk_Role="owner") as stream:
        assert elements(run_page(stream), "text")[0].body == "Zoë 李, viewer"


def test_another_persons_session_cannot_be_resumed(colleague, owner):
    with owner.stream() as stream:
        start = session_of(run_page(stream))
    with colleague("next", Role.VIEWER).stream(resume=start.initialize.session_id) as stream:
        assert elements(run_page(stream), "text")[-1].body == "next"


def test_a_download_is_served_only_to_the_person_it_was_made_for(colleague, stranger):
    maker, peer = colleague("maker", Role.CLINICIAN), colleague("peer", Role.CLINICIAN)
    with maker.stream() as stream, peer.stream() as peers_stream:
        shown = run_page(stream)
        ready, on_click = elements(shown, "download_button")
        click = BackMsg()
        click.backend_operation_request.session_id = session_of(shown).initialize.session_id
        click.backend_operation_request.deferred_file.file_id = on_click.deferred_file_id
        answer = exchange(stream, click, until="backend_operation_response")[-1]
        made = answer.backend_operation_response.deferred_file.url
        for _ in range(3):  # other people's clicks must not sweep it away before it is fetched
            run_page(peers_stream)
        for url, content in [(ready.url, "for maker"), (made, "made for maker")]:
            assert maker.request(url).text == content
            assert maker.request(url).headers["Cache-Control"] == "no-store"
            assert stranger.request(url).status == 401
            run_page(peers_stream, query=f"echo={url}")
            assert peer.request(url).status == 403
        revoke_user(COMMAND_LINE, "maker")
        assert colleague("maker", Role.VIEWER).request(ready.url).status == 403


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example:80", "a@localhost", ""])
def test_an_unknown_host_is_refused_even_when_signed_in(owner, host):
    for path in ("/", "/_stcore/health", "/sign-in"):
        assert owner.request(path, Host=host).status == 400


@pytest.mark.parametrize("host", ["localhost:1", "[::1]:1", "RadRisk.example"])
def test_loopback_and_named_hosts_are_answered(stranger, host):
    assert stranger.request("/_stcore/health", Host=host).status == 200


@pytest.mark.parametrize("origin", ["https://other.example", "http://127.0.0.1:1", "null"])
def test_a_foreign_origin_is_refused_with_no_look_up_of_this_machine(owner, server, origin):
    assert refusal_of_stream(owner, Origin=origin) == 403
    for method, path in [*ROUTES, ("GET", "/_stcore/health"), ("POST", "/sign-in")]:
        assert owner.request(path, method, Origin=origin).status == 403
    with owner.stream(Origin=server.url) as stream:
        assert elements(run_page(stream), "text")
    assert LOOK_UP not in server.log.read_text()


def test_every_answer_forbids_outside_requests_and_framing(owner, stranger):
    for client in (owner, stranger):
        policy = client.request("/").headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'self' ")
        assert "frame-ancestors 'none'" in policy
        assert "http" not in policy
        assert "*" not in policy
