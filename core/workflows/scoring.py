"""Scoring a file, a folder of plans or a stored cohort, and keeping the risks handed out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
import pandas as pd

from core.cohorts.input_reading import read_inputs
from core.cohorts.tables.reading import read_table
from core.errors import InputError
from core.files import File
from core.models.scoring import Scores, score
from core.workflows import audit
from core.workflows.access import Person
from core.workflows.models import ModelRecord, model_record, usable_model
from core.workflows.registry import reading, writing
from db import scores
from db.tables.scores import Scoring

_RETIRED, _SIMULATED = "Retired model", "Simulated patient"


@dataclass(frozen=True)
class ScoringRecord:
    at: datetime
    person: str
    outcome: str
    scored: int
    high: int


def score_file(
    person: Person,
    model: str,
    file: File | None,
    dvh: Sequence[File] = (),
    *,
    outcome: str | None = None,
    retired: bool = False,
) -> pd.DataFrame:
    """One row for each of the file's, in order; with no file, one for each plan.

    The columns are `id`, `risk`, `group` and `note`, then `risk_NAME` and `group_NAME` for each
    of the model's other outcomes, then `model`. `attrs["notes"]` says what the reader passed over.
    """
    usable = usable_model(person, model, simulated=None, retired=retired)
    name = usable.model.head(outcome).endpoint.name
    table = read_table(file) if file else None
    if dvh or any(variable.dose for variable in usable.model.inputs):
        if table is None and not dvh:
            raise InputError("Give a table of patients, their DVH files, or both.")
        from core.workflows.plans import dose_inputs

        inputs = dose_inputs(person, usable.model, table, dvh)
    elif table is None:
        raise InputError("Give a table of patients, with one row for each.")
    else:
        inputs = read_inputs(table, usable.model.inputs, usable.model.id_column)
    scored = score(usable.model, inputs)
    # A plan on its own may be known only by its file's name, which can be the patient's.
    _keep(
        person,
        usable.record,
        scored if table is not None else replace(scored, ids=[]),
        name,
        "a file",
    )
    result = _as_table(usable.record, scored, name)
    result.attrs["notes"] = table.notes if table else ()
    return result


def score_cohort(
    person: Person, model: str, cohort: str, *, outcome: str | None = None, retired: bool = False
) -> pd.DataFrame:
    """As `score_file`, for every patient of a stored cohort."""
    from core.models.cohort_values import model_inputs
    from core.workflows.cohorts import load_patients

    patients = load_patients(person, cohort)
    usable = usable_model(person, model, simulated=patients.record.simulated, retired=retired)
    name = usable.model.head(outcome).endpoint.name
    scored = score(usable.model, model_inputs(usable.model, patients.cohort, patients.ids))
    _keep(person, usable.record, scored, name, patients.record.label)
    remark = _SIMULATED if patients.record.simulated and not usable.record.simulated else ""
    return _as_table(usable.record, scored, name, remark)


def list_scorings(person: Person, model: str) -> list[ScoringRecord]:
    """Each time that this version scored a file or a cohort, newest first."""
    label = model_record(person, model).label
    with reading() as session:
        return [
            ScoringRecord(scoring.at, scoring.person, scoring.outcome, scored, high)
            for scoring, scored, high in scores.scorings(session, label)
        ]


def _keep(person: Person, model: ModelRecord, scored: Scores, outcome: str, source: str) -> None:
    """Store the risk of each row that has both one and an id."""
    risk, high = scored.risks[outcome], scored.high[outcome]
    has_risk = (~np.isnan(risk)).tolist()
    rows = [row for row, identifier in enumerate(scored.ids) if identifier and has_risk[row]]
    with writing() as session:
        if rows:
            scoring = Scoring(model=model.label, outcome=outcome, person=person.name)
            ids = [scored.ids[row] for row in rows]
            scores.add(session, scoring, ids, risk[rows].tolist(), high[rows].tolist())
        subject = f"{len(risk)} from {source}, with {model.label}"
        audit.record(session, person, "scored patients", subject)


def _as_table(model: ModelRecord, scored: Scores, outcome: str, remark: str = "") -> pd.DataFrame:
    remarks = [_RETIRED if model.status == "retired" else "", remark]
    notes = [". ".join(filter(None, [*remarks, note])) for note in scored.notes]
    columns = {"id": scored.ids, **_risk_and_group(scored, outcome, ""), "note": notes}
    for other in scored.risks:
        if other != outcome:
            columns |= _risk_and_group(scored, other, f"_{other}")
    return pd.DataFrame(columns).assign(model=model.label)


def _risk_and_group(scored: Scores, outcome: str, suffix: str) -> dict[str, object]:
    risk = scored.risks[outcome]
    group = np.where(np.isnan(risk), "", np.where(scored.high[outcome], "high", "low"))
    return {f"risk{suffix}": risk, f"group{suffix}": group}
