"""Add DVHs to a cohort: upload, settle the matches, and store the next version."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from core.dose.matching import Decision, Match
from core.dose.organs import HEART, organ_key
from core.reporting.dose import match_table
from core.spreadsheets import to_csv
from core.text import for_markdown
from core.workflows.access import Person
from core.workflows.aliases import remember_alias
from core.workflows.cohorts import CohortRecord, cohort_ids
from core.workflows.dose import add_dvhs, dose_settings, match_dvhs, usual_organs
from dashboard.formats import counted
from dashboard.panels.dose.widgets import Uploaded, choose_region, read_once
from dashboard.widgets import download, notify, uploads


def add_to(person: Person, record: CohortRecord) -> None:
    left, right = st.columns([3, 2])
    with right:
        usual = list(dict.fromkeys([*record.organs, *usual_organs(person)]))
        typed = st.multiselect(
            "Organs", usual, usual, accept_new_options=True, help="Type any other organ to add it."
        )
        folder = st.toggle("Upload a whole folder")
    with left:
        label = "DVH exports, RTDOSE with RTSTRUCT, or a zip of them"
        files = uploads(label, key=f"dvh-files-{record.label}-{folder}", folder=folder)
    organs = list(dict.fromkeys(filter(None, map(organ_key, typed))))
    uploaded, matches = read_once(person, files, key="dose-uploaded"), []
    if uploaded and organs:
        matches = _review(person, record, uploaded, organs)
    if matches or record.organs:
        _save(person, record, matches)


def _review(
    person: Person, record: CohortRecord, uploaded: Uploaded, organs: Sequence[str]
) -> list[Match]:
    key = f"dose-decisions-{record.stamp}-{uploaded.fingerprint}"
    decisions: dict[int, Decision] = st.session_state.setdefault(key, {})
    with st.spinner("Matching plans to patients"):
        matches = match_dvhs(person, record.label, uploaded.exports, organs, decisions)
    table = match_table(matches, uploaded.exports.unread, organs)
    states = Counter(table["State"])
    titles = ("matched", "doubtful", "unmatched", "not read")
    for place, state in zip(st.columns(len(titles)), titles, strict=True):
        place.metric(state.capitalize(), states[state])
    st.dataframe(table, hide_index=True, height=min(320, 38 + 35 * len(table)), placeholder="")
    st.caption("The stated mean is the planning system's own. Nothing in doubt is stored.")
    download("Download this table", lambda: to_csv(table), "dvh-matches.csv")
    if matches:
        with st.expander("Settle a plan", expanded=bool(states["doubtful"] + states["unmatched"])):
            _settle(person, record, matches, organs, decisions, key)
    return matches


def _settle(
    person: Person,
    record: CohortRecord,
    matches: Sequence[Match],
    organs: Sequence[str],
    decisions: dict[int, Decision],
    key: str,
) -> None:
    order = ("doubtful", "unmatched", "matched", "left out")
    key = f"{key}-{hash(repr(decisions))}"  # each decision moves on to the next plan in doubt
    left, right = st.columns([3, 2])
    index = left.selectbox(
        "Plan",
        sorted(range(len(matches)), key=lambda i: order.index(matches[i].state)),
        format_func=lambda i: f"{matches[i].plan.title} ({matches[i].state})",
        key=f"{key}-plan",
    )
    match, ids, key = matches[index], cohort_ids(person, record.label), f"{key}-{index}"
    suggested = ids.index(match.owner.patient) if match.owner.patient in ids else None
    patient = right.selectbox("Patient", ids, suggested, key=f"{key}-patient")
    if match.remarks:
        st.caption(for_markdown(" ".join(match.remarks)))
    proposed = {organ: found.region for organ, found in match.organs.items()}
    regions = {o: choose_region(match.plan, o, proposed.get(o), key=key) for o in organs}
    remember = st.checkbox("Remember these structures for other plans", True, key=f"{key}-keep")
    has_fault = any(found.structure and found.structure.fault for found in match.organs.values())
    despite_faults = has_fault and st.checkbox("Use it despite this fault", key=f"{key}-fault")
    row = st.container(horizontal=True)
    if row.button("Use this plan", disabled=not patient or not any(regions.values())):
        chosen = {organ: region for organ, region in regions.items() if region}
        for organ, region in chosen.items():
            match.plan.structure(region)
            if remember and region != proposed.get(organ):
                remember_alias(person, organ, region, match.plan)
        rivals = (i for i, other in enumerate(matches) if other.owner.patient == patient)
        decisions |= dict.fromkeys(rivals, Decision())
        decisions[index] = Decision(patient, regions, despite_faults)
        st.rerun()
    if row.button("Leave it out"):
        decisions[index] = Decision()
        st.rerun()


def _save(person: Person, record: CohortRecord, matches: Sequence[Match]) -> None:
    now, key = dose_settings(person, record.label), f"dose-save-{record.label}"
    first, second = st.columns(2)
    convert = first.checkbox(
        "Convert to 2 Gy equivalents (EQD2)",
        now.alpha_beta_gy is not None,
        key=f"{key}-convert",
        help="Each dose bin is converted with the patient's number of fractions.",
    )
    alpha_beta_gy = None
    if convert:
        usual = now.alpha_beta_gy or 3.0
        alpha_beta_gy = first.number_input("α/β (Gy)", 0.5, 30.0, usual, 0.5, key=f"{key}-ratio")
    whole_heart = now.whole_heart
    if HEART in record.organs or any(HEART in match.organs for match in matches):
        label = "All variables for the heart, not its mean dose alone"
        whole_heart = second.checkbox(label, whole_heart, key=f"{key}-heart")
    usable = sum(bool(m.patient and organ.usable) for m in matches for organ in m.organs.values())
    changed = (alpha_beta_gy, whole_heart) != (now.alpha_beta_gy, now.whole_heart)
    label = f"Add {counted(usable, 'DVH')} as a new version" if matches else "Save as a new version"
    if st.button(label, type="primary", disabled=not (usable if matches else changed)):
        stored = add_dvhs(
            person, record.label, matches, alpha_beta_gy=alpha_beta_gy, whole_heart=whole_heart
        )
        notify(f"Stored {stored.label}, with {counted(len(stored.predictors), 'predictor')}.")
        st.query_params["cohort"] = stored.label
        st.rerun()
