"""What the Dose and Plan pages share: reading uploads once, and choosing structures."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from core.dose.plan import Exports, Plan, Region
from core.files import File
from core.text import for_markdown
from core.workflows.access import Person
from core.workflows.dose import read_dvhs


@dataclass(frozen=True)
class Uploaded:
    fingerprint: str  # goes into widgets' keys, so that no choice outlives the files it was for
    exports: Exports


def read_once(person: Person, files: Sequence[File], *, key: str) -> Uploaded | None:
    """The plans stay in this tab's memory until the files change or are removed."""
    if not files:
        st.session_state.pop(key, None)
        return None
    digest = hashlib.sha256()
    for file in files:
        digest.update(file.name.encode(errors="replace"))
        digest.update(file.data)
    held: Uploaded | None = st.session_state.get(key)
    fingerprint = digest.hexdigest()[:16]
    if not held or held.fingerprint != fingerprint:
        with st.spinner("Reading the files"):
            exports = read_dvhs(person, files)
        held = st.session_state[key] = Uploaded(fingerprint, exports)
    return held


def choose_region(plan: Plan, organ: str, proposed: Region | None, *, key: str) -> Region | None:
    """Structures to join and, where there are contours, structures to take away."""
    places = st.columns(2) if plan.from_contours else [st.container()]
    label = for_markdown(organ.capitalize())
    include = places[0].multiselect(
        label, plan.names, proposed and proposed.include, key=f"{key}-{organ}", placeholder="None"
    )
    exclude = []
    if plan.from_contours:
        exclude = places[1].multiselect(
            f"{label}: take away",
            plan.names,
            proposed and proposed.exclude,
            key=f"{key}-{organ}-minus",
            placeholder="Nothing",
        )
    return Region(tuple(include), tuple(exclude)) if include else None
