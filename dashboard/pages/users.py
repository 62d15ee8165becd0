"""The Users page: who may sign in, and as what."""

from urllib.parse import urlsplit

import pandas as pd
import streamlit as st

from core.text import for_markdown
from core.workflows.access import Person, Role
from core.workflows.users import User, add_user, list_users, revoke_user
from dashboard.formats import moment
from dashboard.server.links import sign_in_link
from dashboard.widgets import confirmed, heading, notify, problems, table

_MAY = {
    Role.VIEWER: "Reads summaries, results and reports.",
    Role.CLINICIAN: "Also looks up patients and keeps worklists.",
    Role.MODELLER: "Imports, trains, validates and exports.",
    Role.OWNER: "Does everything, approves models and policies, and manages users.",
}


def render(person: Person) -> None:
    heading("Users", "Each colleague has their own link, so the audit log can say who did what.")
    listing, adding = st.columns([3, 2], gap="large")
    with adding:
        _add(person)
    with listing:
        users = list_users(person)
        table(_listing(users))
        _revoke(person, [u.name for u in users if not u.revoked_at and u.name != person.name])


def _add(person: Person) -> None:
    with st.form("add-user", clear_on_submit=True):
        name = st.text_input("Name")
        role = st.radio("Role", list(_MAY), format_func=str.capitalize, captions=[*_MAY.values()])
        submitted = st.form_submit_button("Add user", type="primary")
    if submitted:
        with problems():
            token = add_user(person, name, role)
            here = urlsplit(st.context.url or "")
            st.success(for_markdown(f"Give {name} this link privately. It is not shown again."))
            link = sign_in_link(f"{here.scheme}://{here.netloc}", token)
            st.code(link, language=None, wrap_lines=True)


def _revoke(person: Person, names: list[str]) -> None:
    if not names:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("User to revoke", names, index=None, placeholder="Choose a user")
        consequence = f"{name}'s link will stop working, and their browsers will be signed out."
        if name and confirmed("Revoke", consequence, key=f"revoke-{name}"):
            revoke_user(person, name)
            notify(f"Revoked {name}.")
            st.rerun()


def _listing(users: list[User]) -> pd.DataFrame:
    rows = [
        (
            user.name,
            user.role.capitalize(),
            moment(user.signed_in_at) or "Never",
            f"Revoked {moment(user.revoked_at)}" if user.revoked_at else "Active",
        )
        for user in users
    ]
    return pd.DataFrame(rows, columns=["Name", "Role", "Last signed in", "Status"])
