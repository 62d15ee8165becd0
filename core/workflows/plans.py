"""Scoring from dose: a table's V-columns, a folder of plans, or the two matched by id."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from core.cohorts.input_reading import read_inputs
from core.cohorts.inputs import Inputs
from core.cohorts.tables.table import Table
from core.dose.matching import Match, match_organs, match_plans
from core.dose.patients import Owner, PatientFinder
from core.dose.plan import Exports, Plan
from core.errors import InputError
from core.files import File
from core.models.model import Model
from core.models.plan_inputs import organs_of, plan_inputs
from core.workflows.access import Person, require
from core.workflows.aliases import list_aliases


def dose_inputs(person: Person, model: Model, table: Table | None, files: Sequence[File]) -> Inputs:
    """One row for each of the table's. With no table, one for each plan or unreadable file."""
    require(person, "clinic", "model")
    if table is not None and not files:
        return _from_table(model, table)
    if not organs_of(model):
        raise InputError(
            "None of this model's inputs comes from a DVH. Score it without DVH files."
        )
    from core.dose.reading import read_exports

    exports = read_exports(files)
    exports.require_plans()
    if table is None:
        return _for_each_plan(person, model, exports)
    return _for_each_patient(person, model, table, exports)


def _from_table(model: Model, table: Table) -> Inputs:
    inputs = plan_inputs(model, table)
    if len(table) and not inputs.notes and not inputs.refusals and np.isnan(inputs.values).all():
        names = ", ".join(variable.name for variable in model.inputs[:20])
        raise InputError(
            f"{table.name} has a value for none of the model's inputs. Give DVH files with it, or "
            f"columns with these names: {names}."
        )
    return inputs


def _for_each_plan(person: Person, model: Model, exports: Exports) -> Inputs:
    aliases, organs = list_aliases(person), organs_of(model)
    matches: list[Match | None] = [
        Match(plan, Owner(_id_of(plan)), match_organs(plan, organs, aliases))
        for plan in exports.plans
    ]
    ids = [*map(_id_of, exports.plans), *(PurePosixPath(u.file).stem for u in exports.unread)]
    table = Table.from_rows([model.id_column or "id"], [[identifier] for identifier in ids])
    inputs = plan_inputs(model, table, matches + [None] * len(exports.unread))
    titles = {
        row: [plan.title, *inputs.notes.get(row, ())] for row, plan in enumerate(exports.plans)
    }
    unread = {row: str(problem) for row, problem in enumerate(exports.unread, len(matches))}
    return replace(inputs, notes=titles, refusals=inputs.refusals | unread)


def _for_each_patient(person: Person, model: Model, table: Table, exports: Exports) -> Inputs:
    ids = read_inputs(table, (), model.id_column).ids
    matches = match_plans(exports.plans, ids, organs_of(model), list_aliases(person))
    # A doubtful plan is kept beside its likely patient, so that the note can say what to settle.
    by_patient = {m.owner.patient: m for m in sorted(matches, key=lambda m: m.patient is not None)}
    inputs = plan_inputs(model, table, [by_patient.get(identifier) for identifier in ids])
    finder = PatientFinder(ids)
    unread = {finder.owner(problem.file).patient: str(problem) for problem in exports.unread}
    from_dvh = [variable.meaning == "organ_dose" for variable in model.inputs]
    refusals = {
        row: f"Not scored: {unread.get(identifier, 'no DVH has this id in its header or name')}"
        for row, identifier in enumerate(ids)
        if identifier not in by_patient and np.isnan(inputs.values[row, from_dvh]).all()
    }
    return replace(inputs, refusals=refusals | inputs.refusals)


def _id_of(plan: Plan) -> str:
    shared_name = PurePosixPath(plan.shared_name).name
    return plan.patient_id or shared_name or PurePosixPath(plan.file).stem
