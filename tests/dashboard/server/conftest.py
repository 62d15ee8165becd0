"""One real server, started with a user's own Streamlit settings that would undo its privacy."""

import pytest

from core.workflows.access import COMMAND_LINE
from core.workflows.users import add_user
from tests.dashboard.server.client import Client
from tests.servers import serving

LOOK_UP = "ADDRESS LOOK-UP"

_PRELUDE = f"""
import sys, types
import streamlit as st
from streamlit import net_util
net_util.get_external_ip = net_util.get_internal_ip = lambda: print("{LOOK_UP}", file=sys.stderr)

def render(person):
    if "fail" in st.query_params:
        raise KeyError(st.query_params["fail"])
    st.text(f"{{person.name}}, {{person.role}}")
    st.text(st.query_params.get("echo", ""))
    st.text(st.session_state.setdefault("first", person.name))
    st.download_button("Ready", f"for {{person.name}}")
    st.download_button("On click", lambda: f"made for {{person.name}}")

sys.modules["dashboard.pages.home"] = types.SimpleNamespace(render=render)
import dashboard.loading
dashboard.loading.warm_up = lambda modules: None
"""
_USERS_OWN_CONFIG = """
[browser]
gatherUsageStats = true
[server]
baseUrlPath = "elsewhere"
enableAgentApi = true
[theme]
font = "Remote:https://fonts.invalid/font.css"
"""
_USERS_OWN_VARIABLES = {
    "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "true",
    "STREAMLIT_CLIENT_SHOW_ERROR_DETAILS": "full",
    "STREAMLIT_SERVER_ADDRESS": "0.0.0.0",
    "STREAMLIT_THEME_CODE_FONT": "Remote:https://fonts.invalid/font.css",
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "guarded" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.xdist_group("guard"))


@pytest.fixture(scope="package")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit" / "config.toml").write_text(_USERS_OWN_CONFIG)
    options = ("--no-demo", "--allow-host", "radrisk.example")
    with serving(
        folder / "home", *options, prelude=_PRELUDE, env=_USERS_OWN_VARIABLES, cwd=folder
    ) as server:
        yield server


@pytest.fixture
def server(guarded, monkeypatch):
    monkeypatch.setenv("RADRISK_HOME", str(guarded.home))
    return guarded


@pytest.fixture
def stranger(server):
    return Client(server.url)


@pytest.fixture
def owner(server):
    return Client(server.url).sign_in(server.link)


@pytest.fixture
def colleague(server):
    """Adds a user and signs them in. The server is shared, so each test names its own."""
    return lambda name, role: Client(server.url).sign_in(add_user(COMMAND_LINE, name, role))
