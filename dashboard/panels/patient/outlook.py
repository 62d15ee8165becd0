"""One patient's outlook on the screen, which the patient may be able to see."""

from datetime import date
from functools import partial

import streamlit as st

from core.reporting.clinic import patient as words
from core.reporting.clinic.patient_figures import icon_array, risk_curves
from core.reporting.clinic.patient_printout import printout
from core.surveillance.differences import day_text
from core.surveillance.entry import Status
from core.surveillance.outlook import NoScore, Outlook, outlook
from core.surveillance.schedule import DAYS_A_MONTH
from core.text import for_markdown
from core.workflows.access import Person
from core.workflows.patient import Case, log_printout
from dashboard.widgets import chart, download, simulated_badge, table


def show_case(person: Person, case: Case, identifier: str, *, visit: str) -> None:
    state, months_key = st.session_state, f"patient-months-{visit}"
    clear_days = None
    if case.began and not case.has_event:
        clear_days = float(max(0, (date.today() - case.began).days))
    elif state.get(months_key) is not None:
        clear_days = round(state[months_key] * DAYS_A_MONTH)
    found = outlook(case.model, case.inputs, policy=case.policy, clear_days=clear_days)
    who = _who(case, identifier)
    with (top := st.container(horizontal=True, vertical_alignment="center")):
        if who:
            st.markdown(f"**{for_markdown(who)}**", width="content")
        st.caption(for_markdown(f"From {case.source}"), width="content")
        simulated_badge(case.record.simulated)
        st.space("stretch")
        if isinstance(found, Outlook):
            everything = words.shown(found, survival=True)
            can_hide = any(words.is_about_survival(risk.endpoint) for risk in everything)
            survival = can_hide and st.toggle("Show survival", key=f"patient-survival-{visit}")
    if isinstance(found, NoScore):
        st.warning(f"**No risk and no group can be given.** {for_markdown(found.reason)}.")
    elif words.is_about_survival(found.main.endpoint) and not survival:
        st.info(
            'This model is about survival, which stays hidden until you choose "Show survival".'
        )
    else:
        _show_sentences(found, case, survival=survival)
        if found.main.endpoint.horizon_days and not (case.began or case.has_event):
            label = "For the risk from today: months clear since treatment began"
            st.number_input(label, 0, 240, None, key=months_key, width=400)
        _show_detail(found, case, survival=survival)
        st.markdown("**Text for a letter**")
        model, override = case.record.label, _override(case)
        letter = words.letter(found, model=model, survival=survival, override=override)
        st.code(letter, language=None, wrap_lines=True)
        with top:
            page = partial(_printout, person, found, case, who, survival=survival)
            download("Printout", page, f"{'simulated-' * found.simulated}risk.html")
    with st.expander("The values used"):
        values = zip(case.model.inputs, case.inputs.values[0], strict=True)
        rows = [{"Input": v.label, "Value": v.show(value), "Unit": v.unit} for v, value in values]
        with st.container(width=560):
            table(rows)
    st.caption(for_markdown(f"Model: {case.record.label}"))


def _show_sentences(found: Outlook, case: Case, *, survival: bool) -> None:
    main, *others = words.shown(found, survival=survival)
    today = for_markdown(words.from_today(found, main))
    if found.expired:
        st.warning(f"**{today}** What follows was the outlook at the start.")
    if case.has_event:
        st.info(
            "An outcome is on record for this patient. What follows was the outlook at the start."
        )
    for warning in (*words.warnings(found, survival=survival), *found.problems):
        st.warning(for_markdown(warning), icon=":material/warning:")
    with st.container(gap=None):
        st.markdown(f"### {for_markdown(words.sentence(main))}", anchors=False)
        st.markdown(for_markdown(words.comparison(main)))
    if today and not found.expired:
        st.markdown(f"**{today}**")
    if others:
        table(words.risk_rows([main, *others]))


def _show_detail(found: Outlook, case: Case, *, survival: bool) -> None:
    left, right = st.columns([2, 3], border=True)
    with left:
        st.markdown(f"**{for_markdown(words.of_100(found.main))}**")
        ink = "#fafafa" if st.context.theme.type == "dark" else "#111"
        st.image(icon_array(found, survival=survival, ink=ink), alt=words.sentence(found.main))
    with right:
        colour, icon = ("orange", "arrow_upward") if found.is_high else ("blue", "arrow_downward")
        st.markdown(f"### :{colour}[:material/{icon}: {words.group_name(found)}]", anchors=False)
        if override := _override(case):
            st.info(for_markdown(override))
        st.markdown("  \n".join(map(for_markdown, words.group_firmness(found))))
        if found.drivers:
            points = "".join(f"\n- {for_markdown(driver)}" for driver in words.drivers(found))
            st.markdown(f"**What goes with this risk**{points}")
            st.caption(words.ASSOCIATIONS)
    st.markdown(for_markdown(words.peers(found)))
    if timed := [risk for risk in words.shown(found, survival=survival) if len(risk.days)]:
        st.markdown("**The risk over time**, as it stood at the start of treatment")
        chart(risk_curves(timed, clear_days=found.clear_days), key="patient-curve", name="risk")


def _printout(person: Person, found: Outlook, case: Case, who: str, *, survival: bool) -> str:
    log_printout(person, case)
    model, override = case.record.label, _override(case)
    return printout(
        found, patient=who, today=date.today(), model=model, survival=survival, override=override
    )


def _who(case: Case, identifier: str) -> str:
    parts = [identifier]
    if entry := case.entry:
        parts += [entry.name, f"born {day_text(entry.born)}" if entry.born else ""]
        parts += [str(entry.status)] * (entry.status != Status.FOLLOW_UP)
    return " · ".join(filter(None, parts))


def _override(case: Case) -> str:
    if not (case.entry and case.entry.override):
        return ""
    reason = case.entry.override_reason.rstrip(".")
    return f"The team follows this patient as {case.entry.override} risk, because: {reason}."
