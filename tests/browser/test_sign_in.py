from playwright.sync_api import expect

from core.workflows.access import Role
from core.workflows.users import add_user, revoke_user
from tests.people import OWNER


def test_signing_out_in_with_the_form_and_being_revoked(tab, server):
    tab.page.goto(server.link)
    tab.settle()
    assert tab.page.url == f"{server.url}/"
    assert tab.page.evaluate("document.cookie") == ""

    tab.page.get_by_role("button", name="Sign out").click()
    token = tab.page.get_by_label("Your sign-in link or token")
    expect(token).to_be_visible()
    assert tab.page.goto(f"{server.url}/models?model=appelt").status == 401
    token.fill(add_user(OWNER, "<img src=//other.invalid>", Role.VIEWER))
    token.press("Enter")
    tab.sees("Published formula")
    assert tab.page.url == f"{server.url}/models?model=appelt"
    sidebar = tab.page.get_by_test_id("stSidebar")
    expect(sidebar).to_contain_text("<img src=//other.invalid>, viewer")
    assert [page in sidebar.inner_text() for page in ("Results", "Patient", "Admin")] == [1, 0, 0]

    revoke_user(OWNER, "<img src=//other.invalid>")
    expect(token).to_be_visible()
