from datetime import timedelta

import pytest

from core.errors import InputError, NotAllowedError
from core.workflows import users
from core.workflows.access import COMMAND_LINE, Person, Role
from core.workflows.audit import read_log
from tests.people import CLINICIAN, MODELLER, OWNER, VIEWER


def test_a_token_signs_its_user_in_until_they_are_revoked():
    token = users.add_user(OWNER, " night  nurse ", Role.CLINICIAN)
    key = users.sign_in(token)
    assert users.signed_in(key) == Person("night nurse", Role.CLINICIAN)
    assert users.signed_in(token) is None
    assert users.sign_in(key) is None
    users.revoke_user(OWNER, "Night Nurse")
    assert (users.signed_in(key), users.sign_in(token)) == (None, None)
    assert [(e.person, e.action) for e in read_log(OWNER).entries] == [
        ("owner", "revoked user"),
        ("night nurse", "signed in"),
        ("owner", "added user"),
    ]


def test_adding_a_revoked_user_again_does_not_revive_their_old_link_or_browser():
    old = users.add_user(OWNER, "physicist", Role.OWNER)
    old_key = users.sign_in(old)
    users.revoke_user(OWNER, "physicist")
    new = users.add_user(OWNER, "PHYSICIST", Role.VIEWER)
    assert (users.sign_in(old), users.signed_in(old_key)) == (None, None)
    assert users.signed_in(users.sign_in(new)) == Person("physicist", Role.VIEWER)


def test_a_sign_in_expires(monkeypatch):
    monkeypatch.setattr(users, "SIGN_IN_LASTS", timedelta(seconds=-1))
    assert users.signed_in(users.sign_in(users.add_user(OWNER, "late", Role.VIEWER))) is None


@pytest.mark.parametrize("person", [VIEWER, CLINICIAN, MODELLER])
def test_only_an_owner_manages_users(person):
    for action in (
        lambda: users.add_user(person, "friend", Role.OWNER),
        lambda: users.list_users(person),
        lambda: users.revoke_user(person, "owner"),
    ):
        with pytest.raises(NotAllowedError):
            action()


@pytest.mark.parametrize(
    "name", [" ", "x" * 61, "a\x1bb", "Command Line", "demo", "Owner", "TAKEN"]
)
def test_a_name_must_be_new_and_unambiguous(name):
    users.add_user(OWNER, "taken", Role.VIEWER)
    with pytest.raises(InputError):
        users.add_user(OWNER, name, Role.VIEWER)
    assert [user.name for user in users.list_users(OWNER)] == ["taken"]


def test_an_owner_cannot_lock_themselves_out():
    users.admit_owner()
    with pytest.raises(InputError, match="yourself"):
        users.revoke_user(users.FIRST_OWNER, "owner")


def test_on_a_network_the_owners_token_is_given_on_the_first_start_only():
    token = users.first_owner_token()
    assert users.first_owner_token() is None
    users.admit_owner()
    assert users.signed_in(users.sign_in(token)) == users.FIRST_OWNER
    users.revoke_user(COMMAND_LINE, "owner")
    assert (users.first_owner_token(), users.sign_in_owner()) == (None, None)


def test_starting_on_loopback_lets_a_revoked_owner_back_in():
    users.admit_owner()
    users.revoke_user(COMMAND_LINE, "owner")
    users.admit_owner()
    assert users.signed_in(users.sign_in_owner()) == users.FIRST_OWNER
