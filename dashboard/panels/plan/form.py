"""The Plan page's inputs: each plan's files and fractionation, and the patient's factors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import streamlit as st

from core.cohorts.variable import Variable
from core.dose.matching import Decision, Match, absent, match_organs
from core.dose.patients import Owner
from core.dose.plan import Plan
from core.models.formula_factors import DOSE, FACTORS, FRACTIONS
from core.models.model import Model
from core.models.plan_inputs import metric_of
from core.text import for_markdown
from core.workflows.access import Person
from core.workflows.aliases import list_aliases
from core.workflows.dose import read_dvhs
from dashboard.panels.dose.widgets import choose_region, read_once
from dashboard.widgets import show_problem, uploads

_OF_THE_PLAN = ("dose", "fractions", "bed", "organ_dose", "treatment")
_ONE_QUANTITY = ("age", "fractions")  # asked once, for the local model and the formulae


@dataclass(frozen=True)
class Answers:
    """As text, by each input's name."""

    local: dict[str, str]
    published: dict[str, str]


@dataclass(frozen=True)
class GivenPlan:
    match: Match
    answers: Answers
    whose: str  # changes with the patient, so that the last one's answers do not linger


def plan_fields(
    person: Person, model: Model | None, organs: Sequence[str], *, title: str, key: str
) -> GivenPlan | None:
    key = f"{key}-{title}"
    files = uploads("A DVH export, or RTDOSE and RTSTRUCT", key=f"{key}-files")
    if not (uploaded := read_once(person, files, key=f"plan-uploaded-{title}")):
        return None
    key, exports = f"{key}-{uploaded.fingerprint}", uploaded.exports
    if exports.needs_prescription:
        stated = st.number_input("100% dose (Gy)", 0.1, 200.0, None, key=f"{key}-hundred")
        exports = read_dvhs(person, files, prescription_gy=stated)
    plans = exports.require_plans()
    for unread in exports.unread[:3]:
        show_problem(str(unread))
    index: int | None = 0
    if len(plans) > 1:
        index = st.selectbox(
            "Which plan?", range(len(plans)), None, lambda i: plans[i].title, key=f"{key}-which"
        )
    if index is None:
        return None
    plan, key = plans[index], f"{key}-{index}"
    if plan.patient_id:
        st.caption(for_markdown(f"Patient id in the file: {plan.patient_id}"))
    proposed = match_organs(plan, organs, list_aliases(person))
    regions = {o: choose_region(plan, o, proposed[o].region, key=key) for o in organs}
    for organ in (organ for organ in organs if not regions[organ]):
        reason = proposed[organ].doubt or absent(plan, [organ])
        st.caption(for_markdown(f"{reason} Choose the {organ} above."))
    if not any(regions.values()):
        return None
    match = Match(plan, Owner(None), match_organs(plan, organs, (), Decision(regions=regions)))
    local = [v for v in _asked(model) if v.meaning in _OF_THE_PLAN]
    answers = _ask(
        local, [f for f in FACTORS if f.meaning in _OF_THE_PLAN], key=key, stated=_stated(plan)
    )
    return GivenPlan(match, answers, plan.patient_id or uploaded.fingerprint)


def patient_answers(model: Model | None, *, key: str) -> Answers:
    st.markdown("**The patient**")
    local = [variable for variable in _asked(model) if variable.meaning not in _OF_THE_PLAN]
    return _ask(local, [f for f in FACTORS if f.meaning not in _OF_THE_PLAN], key=key, stated={})


def _asked(model: Model | None) -> list[Variable]:
    return [variable for variable in model.inputs if not metric_of(variable)] if model else []


def _stated(plan: Plan) -> dict[str, float | None]:
    return {DOSE.name: plan.prescription_gy, FRACTIONS.name: plan.fractions}


def _ask(
    local: Sequence[Variable],
    factors: Sequence[Variable],
    *,
    key: str,
    stated: dict[str, float | None],
) -> Answers:
    shared = {
        variable.name: factor.name
        for variable in local
        for factor in factors
        if variable.meaning == factor.meaning in _ONE_QUANTITY and variable.kind == "number"
    }
    own = _fields((v for v in local if v.name not in shared), f"{key}-local", {})
    if own and not stated:
        st.caption("For Appelt's formula, which words its questions differently:")
    published = _fields(factors, f"{key}-published", stated)
    own |= {name: published[factor] for name, factor in shared.items()}
    # A model on 2 Gy equivalents needs the fractions, though they are not one of its inputs.
    needed = {name: text for name, text in published.items() if name == FRACTIONS.name}
    return Answers(needed | own, published)


def _fields(
    variables: Iterable[Variable], key: str, stated: dict[str, float | None]
) -> dict[str, str]:
    answers = {}
    for index, variable in enumerate(variables):
        if index % 2 == 0:
            places = st.columns(2)
        place, name = places[index % 2], variable.name
        label = for_markdown(variable.label + (f" ({variable.unit})" if variable.unit else ""))
        if variable.levels:
            options = ["Unknown", *(level.label for level in variable.levels)]
            answers[name] = place.selectbox(label, options, key=f"{key}-{name}")
        else:
            known = stated.get(name)
            number = place.number_input(
                label,
                value=float(known) if known else None,
                step=1.0,
                format="%g",
                placeholder="Unknown",
                key=f"{key}-{name}",
            )
            answers[name] = "" if number is None else f"{number:.6f}"
    return answers
