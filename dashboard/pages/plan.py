"""Plan check: the risk that one plan carries, or two plans for one patient side by side."""

import streamlit as st

from core.dose.organs import LUNG
from core.models.model import Model
from core.models.plan_inputs import organs_of
from core.reporting.dose import plans_figure
from core.surveillance.outlook import in_100
from core.text import for_markdown
from core.workflows.access import Person
from core.workflows.models import ModelRecord, load_model
from core.workflows.plan_review import (
    PlanRisk,
    local_risk,
    log_review,
    plan_models,
    published_risks,
)
from dashboard.formats import predicted
from dashboard.panels.plan.form import Answers, GivenPlan, patient_answers, plan_fields
from dashboard.widgets import chart, empty_state, heading, problems, simulated_badge

_TITLES = ("Plan A", "Plan B")


def render(person: Person) -> None:
    heading("Plan check", "A plan's risk of toxicity, from its DVH. Nothing uploaded is stored.")
    form, results = st.columns([2, 3], gap="large")
    with form:
        record = _pick_model(person)
        model = load_model(person, record.label) if record else None
        organs = list(dict.fromkeys([*(organs_of(model) if model else ()), LUNG]))
        key = f"plan-{st.session_state.setdefault('plan-patient', 0)}"
        plans: dict[str, GivenPlan] = {}
        for title, tab in zip(_TITLES, st.tabs([_TITLES[0], "Plan B, to compare"]), strict=True):
            with tab, problems():
                if given := plan_fields(person, model, organs, title=title, key=key):
                    plans[title] = given
        if plans:
            answers = patient_answers(model, key=f"{key}-{next(iter(plans.values())).whose}")
            if st.button("Next patient", icon=":material/restart_alt:"):
                st.session_state["plan-patient"] += 1
                st.rerun()
    with results:
        if plans:
            _results(person, record, model, plans, answers)
        else:
            advice = (
                "Give a DVH export, or an RTDOSE with its RTSTRUCT. The published formulae for "
                "pneumonitis need no local model."
            )
            empty_state("No plan yet", advice)


def _pick_model(person: Person) -> ModelRecord | None:
    """A demo model is never the default, since an uploaded plan is a real patient's."""
    records = {record.label: record for record in plan_models(person)}
    if not records:
        st.caption("No approved model reads a DVH yet, so only the published formulae are shown.")
        return None
    options = sorted([*records, ""], key=lambda label: 2 * records[label].simulated if label else 1)

    def describe(label: str) -> str:
        if not label:
            return "None: the published formulae alone"
        return f"{label} · simulated" if records[label].simulated else label

    return records.get(st.selectbox("Local model", options, format_func=describe))


def _results(
    person: Person,
    record: ModelRecord | None,
    model: Model | None,
    plans: dict[str, GivenPlan],
    patient: Answers,
) -> None:
    if len({given.match.plan.patient_id for given in plans.values()} - {""}) > 1:
        st.warning("The two plans carry different patient ids. Check the files.")
    reviewed = (record and record.label, [given.whose for given in plans.values()])
    if st.session_state.get("plan-logged") != reviewed:
        log_review(person, record.label if record else None)
        st.session_state["plan-logged"] = reviewed
    if record and model:
        st.subheader(for_markdown(predicted(model.lead.endpoint)), anchor=False)
        simulated_badge(record.simulated)
        if model.lead.caution:
            st.warning(for_markdown(model.lead.caution))
        for place, (title, given) in zip(st.columns(len(plans)), plans.items(), strict=True):
            with place.container(border=True, height="stretch"):
                answers = patient.local | given.answers.local
                _local(title, model, local_risk(person, record.label, given.match, answers))
    _published(person, plans, patient)
    curves = {
        title: {organ: m.structure.curve for organ, m in given.match.organs.items() if m.structure}
        for title, given in plans.items()
    }
    if any(curves.values()):
        chart(plans_figure(curves), key="plans", name="dvh")


def _local(title: str, model: Model, found: PlanRisk) -> None:
    st.metric(title, _in_100(found))
    facts = []
    if found.scored:
        facts.append("High risk" if found.high else "Low risk")
        if (average := model.lead.average_risk) is not None:
            facts[0] += f"; the average is {100 * average:.0f} in 100"
    if rank := found.rank:
        facts.append(f"Discriminant {rank.discriminant:+.2f} (above 0 predicts it)")
        facts.append(f"About {rank.higher:,} of {rank.patients:,} training patients score higher")
    st.markdown("  \n".join(map(for_markdown, facts)))
    st.caption(for_markdown(_note(found)))


def _published(person: Person, plans: dict[str, GivenPlan], patient: Answers) -> None:
    """What holds for all three formulae is said once, under the first."""
    st.subheader("Pneumonitis, by the published formulae", anchor=False)
    for place, (title, given) in zip(st.columns(len(plans)), plans.items(), strict=True):
        risks = published_risks(person, given.match, patient.published | given.answers.published)
        lung = given.match.organs[LUNG].structure
        with place.container(border=True, height="stretch", gap="xsmall"):
            st.markdown(f"**{title}**")
            if lung:
                figures = f"{lung.curve.mean_gy:.1f} Gy, V20 {lung.curve.percent_at(20):.0f}%"
                st.markdown(f"Mean lung dose {figures}")
            said: set[str] = set()
            for risk in risks:
                new = [part for part in _note(risk).split(". ") if part not in said]
                said.update(new)
                st.markdown(f"{risk.model}: **{_in_100(risk)}**")
                if note := ". ".join(new):
                    st.caption(for_markdown(note))


def _note(found: PlanRisk) -> str:
    return found.note.replace("Not scored: ", "")


def _in_100(found: PlanRisk) -> str:
    if not found.scored:
        return "Not scored"
    return f"{min(99, in_100(found.risk))} in 100" if found.risk >= 0.01 else "Under 1 in 100"
