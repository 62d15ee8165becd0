"""What surrounds every page: the menu, who is signed in, and what is shown when a page fails."""

from functools import cache
from importlib.resources import files
from string import Template
from urllib.parse import unquote

import streamlit as st

from core.errors import InputError
from core.text import for_html
from core.workflows.access import Person, Role
from dashboard import session
from dashboard.loading import warm_up
from dashboard.navigation import ENTRIES, page
from dashboard.server.links import SIGN_OUT
from dashboard.widgets import problems, show_notices, show_problem


def run_signed_in(compute: session.Compute) -> None:
    """The server's entry point. Only the guard can set `st.user`."""
    run(Person(unquote(str(st.user["name"])), Role(str(st.user["role"]))), compute)
    warm_up(tuple(ENTRIES))


def run(person: Person, compute: session.Compute) -> None:
    session.begin(person, compute)
    icon = _asset("icon.svg")  # set before the menu, or the page's icon comes from a font host
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=220)
    sections: dict[str, list[st.Page]] = {}
    for entry in ENTRIES.values():
        sections.setdefault(entry.section, []).append(page(entry.module))
    chosen = st.navigation(sections, expanded=True)
    st.set_page_config(f"{chosen.title} · RadRisk")
    st.logo(_asset("logo.svg"), size="large", icon_image=icon)
    who = person.name if person.name == person.role else f"{person.name}, {person.role}"
    account = Template(_asset("shell.html")).substitute(action=SIGN_OUT, person=for_html(who))
    st.sidebar.html(account, unsafe_allow_javascript=True)
    st.sidebar.caption("Research software, not a certified medical device.")
    show_notices()
    with problems():
        chosen.run()


def show_failure(error: Exception) -> bool:
    """For what escapes a page, a fragment or a callback: a plain message, never a traceback."""
    unexpected = (
        "RadRisk could not finish this page because of a fault of its own. "
        "Reload to try again. The server's log says where it happened."
    )
    show_problem(str(error) if isinstance(error, InputError) else unexpected)
    return True


@cache
def _asset(name: str) -> str:
    return files("dashboard").joinpath(f"assets/{name}").read_text("utf-8")
