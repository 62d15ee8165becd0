import json

from core.workflows import users
from core.workflows.access import Person, Role
from dashboard.server.links import token_in


def test_add_list_and_revoke(radrisk):
    added = radrisk(
        "user", "add", "physicist", "--role", "modeller", "--url", "https://rr.example/"
    )
    assert added.out.startswith("https://rr.example/sign-in?token=")
    token = token_in(added.out)
    assert users.signed_in(users.sign_in(token)) == Person("physicist", Role.MODELLER)

    listing = radrisk("user", "list").out
    assert listing.splitlines()[1].split()[:2] == ["physicist", "modeller"]
    assert token not in listing

    assert radrisk("user", "revoke", "physicist").code == 0
    assert json.loads(radrisk("user", "list", "--json").out)["users"][0]["revoked_at"]
    assert users.sign_in(token) is None


def test_the_default_role_is_the_lowest(radrisk):
    assert json.loads(radrisk("user", "add", "guest", "--json").out)["role"] == "viewer"


def test_an_unknown_user_is_named(radrisk):
    finished = radrisk("user", "revoke", "nobody")
    assert finished.code == 1
    assert '"nobody"' in finished.err
