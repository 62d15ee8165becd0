"""One server and one Chromium serve all browser tests, so give what you store a name of its own."""

import os
from pathlib import Path

import pytest

from tests.browser.driver import NoChromiumError, Tab, chromium
from tests.servers import serving


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="package")
def browser():
    try:
        with chromium() as launched:
            yield launched
    except NoChromiumError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server") / "home", "--no-demo", "--jobs", 1) as started:
        yield started


@pytest.fixture(autouse=True)
def home(server, monkeypatch):
    """Workflows called by a test act on the server's registry."""
    monkeypatch.setenv("RADRISK_HOME", str(server.home))
    return server.home


@pytest.fixture
def new_tab(browser, server):
    """Opens a browser for a link. The test fails if any request tries to leave the origin."""
    tabs = []

    def sign_in(link=server.link, **options):
        tabs.append(Tab(browser, link.partition("/sign-in")[0], **options))
        return tabs[-1].sign_in(link)

    yield sign_in
    for opened in tabs:
        opened.close()
    print(server.log.read_text())
    assert [url for opened in tabs for url in opened.outside] == []


@pytest.fixture
def tab(new_tab):
    """The owner's browser, signed in, with no page open yet."""
    return new_tab()
