from urllib.parse import urlencode

import pytest

from core.workflows.access import COMMAND_LINE, Role
from core.workflows.users import add_user
from dashboard.server.sign_in import OwnerLinks
from tests.dashboard.server.client import Client


def post(client, **fields):
    return client.request("/sign-in", "POST", urlencode(fields))


def test_the_printed_link_signs_the_owner_in_from_several_browsers(server):
    browsers = [Client(server.url).sign_in(server.link) for _ in range(3)]
    assert [browser.request("/").status for browser in browsers] == [200] * 3
    assert len({browser.cookie for browser in browsers}) == 3


def test_the_token_leaves_the_address_and_is_not_in_the_cookie(server, stranger):
    answer = stranger.request(server.link.removeprefix(server.url))
    cookie = answer.headers["Set-Cookie"]
    assert (answer.status, answer.headers["Location"]) == (303, "/")
    assert "HttpOnly" in cookie
    assert "SameSite=lax" in cookie
    assert "Secure" not in cookie
    assert server.link.rpartition("=")[2] not in cookie


def test_the_sign_in_is_the_only_cookie(owner):
    for path in ("/", "/_stcore/health", "/_stcore/host-config"):
        assert "Set-Cookie" not in owner.request(path).headers


def test_servers_on_two_ports_of_one_host_use_different_cookies(server, stranger):
    path = server.link.removeprefix(server.url)
    cookies = [stranger.request(path, Host=f"localhost:{p}").headers["Set-Cookie"] for p in (1, 2)]
    assert len({cookie.partition("=")[0] for cookie in cookies}) == 2


def test_the_cookie_is_secure_behind_a_tls_proxy(server, stranger):
    answer = stranger.request(server.link.removeprefix(server.url), X_Forwarded_Proto="https")
    assert "Secure" in answer.headers["Set-Cookie"]


def test_the_form_takes_a_pasted_link_and_returns_to_the_page_asked_for(server, stranger):
    assert 'value="/results?run=3&amp;a=%22"' in stranger.request("/results?run=3&a=%22").text
    answer = post(stranger, token=f" {server.link}\n", next="/results?run=3")
    assert (answer.status, answer.headers["Location"]) == (303, "/results?run=3")


@pytest.mark.parametrize("place", ["//other.example", "/\\other.example", "https://other.example"])
def test_signing_in_never_leads_to_another_site(server, stranger, place):
    assert post(stranger, token=server.link, next=place).headers["Location"] == "/"


@pytest.mark.parametrize("token", ["wrong", "é\x00", "0" * 48])
def test_a_wrong_token_gets_the_form_again(stranger, token):
    answer = post(stranger, token=token)
    assert answer.status == 401
    assert "not valid" in answer.text
    assert "Set-Cookie" not in answer.headers


def test_signing_out_ends_that_browser_alone(server, owner):
    other = Client(server.url).sign_in(server.link)
    assert owner.request("/sign-out", "POST").status == 303
    assert (owner.request("/").status, other.request("/").status) == (401, 200)


def test_no_token_or_key_reaches_the_log_or_the_registry(server, owner):
    token = add_user(COMMAND_LINE, "discreet", Role.VIEWER)
    client = Client(server.url).sign_in(token)
    secrets = [text.rpartition("=")[2] for text in (token, server.link, client.cookie)]
    stored = b"".join(f.read_bytes() for f in [server.log, *server.home.rglob("*")] if f.is_file())
    assert b"discreet" in stored
    assert [secret for secret in secrets if secret.encode() in stored] == []


def test_the_token_handed_to_a_browser_works_once():
    links = OwnerLinks()
    lasting, once = links.issue(), links.issue(single_use=True)
    assert [links.redeem(token) for token in (once, once, lasting, lasting)] == [1, 0, 1, 1]
