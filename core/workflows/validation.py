"""Check models on a local cohort, compare them there, and recalibrate one for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from core.arrays import Bools, Floats
from core.errors import InputError
from core.models.cohort_values import model_inputs
from core.training.comparison import SideBySide, side_by_side
from core.training.development import at_test_site
from core.training.recalibration import recalibrate
from core.training.results import DEVELOPMENT
from core.training.validation import Trial, Validation, try_model, validate
from core.workflows import audit
from core.workflows.access import Person, require
from core.workflows.cohorts import Patients, load_patients
from core.workflows.lifecycle import register_model
from core.workflows.models import ModelRecord, load_held_out, model_record, usable_model


@dataclass(frozen=True)
class LocalData:
    """Which patients to use, and how their columns answer to the model's."""

    cohort: str
    site: str | None = None
    outcome: str | None = None
    columns: Mapping[str, str | None] = field(default_factory=dict)


@dataclass(frozen=True)
class NewVersion:
    record: ModelRecord
    validation: Validation


@dataclass(frozen=True)
class _Setting:
    record: ModelRecord
    patients: Patients
    rows: Bools  # of the cohort, those in the trial
    trial: Trial
    trained_on: Bools  # of the trial's patients


def validate_model(person: Person, model: str, data: LocalData) -> Validation:
    setting = _set_up(person, model, data)
    found = validate(setting.trial, trained_on=setting.trained_on)
    subject = f"{setting.record.label} on {setting.patients.record.label}"
    audit.record_alone(person, "validated model", subject)
    return found


def recalibrate_model(person: Person, model: str, data: LocalData) -> NewVersion:
    """Patients that the model learnt from are left out, as it fits them better than it should."""
    setting = _set_up(person, model, data)
    if setting.trained_on.all():
        raise InputError("The model learnt from all of these patients. Recalibrate it on others.")
    rows, cohort = np.flatnonzero(setting.rows)[~setting.trained_on], setting.patients.cohort
    trial = try_model(
        setting.trial.model, cohort.take(rows), outcome=data.outcome, columns=data.columns
    )
    made = recalibrate(trial)

    def in_cohort(values: Floats) -> Floats:
        whole = np.full(len(cohort), np.nan)
        whole[rows] = values
        return whole

    held_out = {
        name: replace(
            held,
            risk=in_cohort(held.risk),
            part=np.nan_to_num(in_cohort(held.part.astype(float))).astype(np.int64),
            stage_risk=None if held.stage_risk is None else in_cohort(held.stage_risk),
        )
        for name, held in made.held_out.items()
    }
    record = register_model(
        person,
        made.model,
        parent=setting.record.label,
        cohort=setting.patients.record.label,
        auc=made.validation.outcomes[0].evaluation.auc,
        evaluation=made.validation,
        held_out=held_out,
    )
    return NewVersion(record, made.validation)


def compare_models(person: Person, models: Sequence[str], data: LocalData) -> SideBySide:
    settings = {s.record.label: s for s in (_set_up(person, model, data) for model in models)}
    if len(settings) < 2:
        raise InputError("Choose at least two different models to compare.")
    return side_by_side(
        {label: setting.trial for label, setting in settings.items()},
        {label: int(setting.trained_on.sum()) for label, setting in settings.items()},
    )


def _set_up(person: Person, name: str, data: LocalData) -> _Setting:
    require(person, "model")
    usable = usable_model(person, name, simulated=None, retired=True)
    patients = load_patients(person, data.cohort)
    cohort = patients.cohort
    rows = np.ones(len(cohort), bool) if data.site is None else at_test_site(cohort, data.site)
    trial = try_model(usable.model, cohort.take(rows), outcome=data.outcome, columns=data.columns)
    ids = [patients.ids[row] for row in np.flatnonzero(rows)]
    return _Setting(
        usable.record, patients, rows, trial, _learnt(person, usable.record, trial, ids)
    )


def _learnt(person: Person, record: ModelRecord, trial: Trial, ids: list[str]) -> Bools:
    """Who the model, or one that it came from, learnt from.

    Two hospitals can use the same ids, so a patient's inputs must be the same as well.
    """
    learnt = np.zeros(len(ids), bool)
    if record.parent:
        learnt = _learnt(person, model_record(person, record.parent), trial, ids)
    held_out = load_held_out(person, record.label)
    if not (record.cohort and held_out):
        return learnt
    source = load_patients(person, record.cohort)
    used = np.any([held.part == DEVELOPMENT for held in held_out.values()], axis=0)
    row_of = {source.ids[row]: row for row in np.flatnonzero(used)}
    rows = np.array([row_of.get(identifier, -1) for identifier in ids])
    then = model_inputs(trial.model, source.cohort).values[rows]
    same = np.isclose(then, trial.values, rtol=1e-3)
    both = ~np.isnan(then + trial.values)
    return np.asarray(learnt | ((rows >= 0) & (same.sum(axis=1) > 0.8 * both.sum(axis=1))))
