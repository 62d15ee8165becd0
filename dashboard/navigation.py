"""The dashboard's pages, who may open each, and links between them."""

from dataclasses import dataclass

import streamlit as st

from core.workflows.access import Permission, may
from dashboard.loading import load_page
from dashboard.session import current_person


@dataclass(frozen=True)
class MenuEntry:
    """`module` is in `dashboard.pages`, has `render(person)`, and is imported when first opened."""

    module: str
    path: str
    title: str
    icon: str
    section: str
    permission: Permission


ENTRIES = {
    entry.module: entry
    for entry in [
        MenuEntry("home", "home", "Home", "home", "", "view"),
        MenuEntry("patient", "patient", "Patient", "person", "Clinic", "clinic"),
        MenuEntry("plan", "plan", "Plan check", "pulmonology", "Clinic", "clinic"),
        MenuEntry("surveillance", "surveillance", "Surveillance", "groups", "Clinic", "clinic"),
        MenuEntry("worklist", "worklist", "Worklist", "checklist", "Clinic", "clinic"),
        MenuEntry("policy", "policy", "Policy", "rule", "Clinic", "view"),
        MenuEntry("monitor", "monitor", "Monitor", "monitoring", "Clinic", "view"),
        MenuEntry("importing", "import", "Import", "upload_file", "Data", "model"),
        MenuEntry("cohorts", "cohorts", "Cohorts", "table", "Data", "view"),
        MenuEntry("dose", "dose", "Dose", "ssid_chart", "Data", "view"),
        MenuEntry("train", "train", "Train", "model_training", "Modelling", "model"),
        MenuEntry("results", "results", "Results", "grid_on", "Modelling", "view"),
        MenuEntry("models", "models", "Models", "deployed_code", "Modelling", "view"),
        MenuEntry("validate", "validate", "Validate", "fact_check", "Modelling", "model"),
        MenuEntry("audit", "audit", "Audit", "history", "Admin", "own"),
        MenuEntry("users", "users", "Users", "manage_accounts", "Admin", "own"),
    ]
}


def link(module: str, label: str, **query: str | int) -> None:
    """A link to a page. Nothing is shown to a person who may not open that page."""
    if may_open(module):
        parameters = {name: str(value) for name, value in query.items()}
        st.page_link(page(module), label=label, query_params=parameters)


def go_to(module: str, **query: str | int) -> None:
    """Leave this page for another. It does not return."""
    st.switch_page(page(module), query_params={name: str(value) for name, value in query.items()})


def may_open(module: str) -> bool:
    return may(current_person(), ENTRIES[module].permission)


def page(module: str) -> st.Page:
    """A page beyond the person's role is left out of the menu, and its address gives a refusal."""
    entry = ENTRIES[module]

    def render() -> None:
        if may_open(module):
            load_page(module).render(current_person())
        else:
            st.title(entry.title, anchor=False)
            st.warning("Your role does not allow this page. Ask the owner if you need it.")

    return st.Page(
        render,
        title=entry.title,
        icon=f":material/{entry.icon}:",
        url_path=entry.path,
        default=module == "home",
        visibility="visible" if may_open(module) else "hidden",
    )
