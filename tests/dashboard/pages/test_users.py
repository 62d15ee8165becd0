from core.workflows import users
from core.workflows.access import Person, Role
from dashboard.server.links import token_in
from tests.dashboard.reading import press, tables
from tests.people import OWNER


def test_a_new_users_link_is_shown_once_and_works_until_they_are_revoked(open_page):
    app = open_page("users")
    app.text_input[0].input("*physics*")
    app.radio[0].set_value(Role.MODELLER)
    token = token_in(press(app, "Add user").code[0].value)
    assert users.signed_in(users.sign_in(token)) == Person("*physics*", Role.MODELLER)
    assert not app.run().code
    assert tables(app)[0]["Status"].tolist() == ["Active"]

    app.selectbox[0].select("*physics*").run()
    assert tables(press(app, "Yes, revoke"))[0]["Status"][0].startswith("Revoked")
    assert users.sign_in(token) is None


def test_a_name_that_is_taken_gets_a_message_and_no_link(open_page):
    users.add_user(OWNER, "physics", Role.VIEWER)
    app = open_page("users")
    app.text_input[0].input("Physics")
    assert "already" in press(app, "Add user").error[0].value
    assert not app.code
