"""From tables and a spec, or none, to a typed cohort with an account of what was done."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Ints
from core.cohorts.cohort import SIMULATED_COLUMN, Cohort
from core.cohorts.input_reading import Finding, read_variable
from core.cohorts.labels import sort_labels
from core.cohorts.outcome import Outcome
from core.cohorts.outcome_reading import OutcomeReader
from core.cohorts.proposal.columns import has_doubtful_zeros, is_zero_filled
from core.cohorts.proposal.completion import match_columns, propose_columns, propose_outcomes
from core.cohorts.proposal.profile import Profile, profile
from core.cohorts.proposal.roles import find_roles
from core.cohorts.report import ImportReport, Problem
from core.cohorts.rows import find_patients
from core.cohorts.scales import SCALES
from core.cohorts.site_checks import site_differences
from core.cohorts.spec import ColumnSpec, OutcomeSpec, Spec
from core.cohorts.tables.cells import label_key
from core.cohorts.tables.stacking import stack
from core.cohorts.tables.table import Table
from core.cohorts.values import Fault
from core.cohorts.variable import Variable
from core.cohorts.variables import column_variables, derived_variables
from core.errors import InputError

_DOUBTFUL_ZERO = Fault(
    "zero for missing",
    "a zero that may stand for a missing value",
    "Kept. If it does, set zero_is_missing",
)


@dataclass(frozen=True)
class Built:
    cohort: Cohort
    ids: list[str]
    spec: Spec  # complete: with the same files it builds the same cohort
    report: ImportReport
    drafts: dict[str, OutcomeSpec] = field(default_factory=dict)  # see `report.questions`
    shared_ids: list[str] = field(default_factory=list)  # of rows set aside; shown, never stored


def build_cohort(
    tables: Sequence[Table], spec: Spec | None = None, *, simulated: bool = False
) -> Built:
    """Whatever the spec leaves unsaid is proposed from the columns' names and values."""
    whole = stack(tables)
    simulated = simulated or bool(whole.find(SIMULATED_COLUMN))
    spec = match_columns(spec or Spec(), whole)
    profiles = _profiles(whole, spec)
    spec = find_roles(profiles, spec)
    patients = find_patients(whole, spec.id, spec.site)
    if not len(patients.rows):
        raise InputError(
            f"Every row of {whole.name} was set aside: {', '.join(patients.set_aside).lower()}. "
            "Check the id column, and that the file has one row for each patient."
        )
    table = whole
    if len(patients.rows) < len(whole):
        table = whole.take(patients.rows)
        profiles = _profiles(table, spec)

    proposed = propose_outcomes(profiles, spec)
    reader = OutcomeReader(table, profiles, spec.but(outcomes=proposed.outcomes))
    outcomes = reader.outcomes()
    spec = reader.spec.but(columns=propose_columns(reader, outcomes, proposed.drafts))
    variables = column_variables(table, profiles, spec)
    variables += derived_variables(reader, variables)
    values, findings = np.empty((len(table), len(variables))), []
    for place, variable in enumerate(variables):
        read = read_variable(table, variable)
        values[:, place] = read.values
        findings += read.findings
    site_names, site = _sites(profiles[spec.site]) if spec.site else ((), np.full(len(table), -1))
    dates = {
        role: reader.dates(name) for role, name in spec.roles.items() if role in ("start", "end")
    }
    cohort = Cohort(
        tuple(variables), values, outcomes, spec.id or None, site_names, site, dates, {}, simulated
    )

    findings = [
        *reader.findings,
        *findings,
        *_doubtful_zeros(cohort, profiles, spec),
        *site_differences(cohort),
    ]
    distinct = {(finding.column, finding.fault): finding for finding in findings}.values()
    located = [(finding, np.array(finding.rows)) for finding in patients.findings]
    located += [(finding, patients.rows[finding.rows]) for finding in distinct]
    report = ImportReport(
        files=tuple(whole.origin.texts) if whole.origin else (whole.name,),
        rows=len(whole),
        set_aside=patients.set_aside,
        problems=tuple(_problem(whole, f, rows, patients.rows, spec) for f, rows in located),
        not_stored={name: c.why for name, c in spec.columns.items() if c.use == "ignore"},
        assumptions=(*whole.notes, *proposed.assumptions, *_assumptions(variables, spec)),
        questions=(*proposed.questions, *_one_sided(outcomes)),
    )
    return Built(cohort, patients.ids, spec, report, proposed.drafts, patients.shared_ids)


def _profiles(table: Table, spec: Spec) -> dict[str, Profile]:
    return {
        name: profile(table, name, spec.columns.get(name, ColumnSpec()).decimal or spec.decimal)
        for name in table.columns
    }


def _sites(column: Profile) -> tuple[tuple[str, ...], Ints]:
    if column.distinct and not column.labels:
        raise InputError(
            f"'{column.name}' has too many values to be the site. Name another column."
        )
    spelt = {label_key(label): label for label in column.labels}
    spelt = {
        k: k if column.is_whole and label.endswith(".0") else label for k, label in spelt.items()
    }
    names = sort_labels(list(spelt.values()))
    places = [
        names.index(spelt[key]) if key in spelt else -1
        for key in map(label_key, column.cells.texts)
    ]
    return tuple(names), np.array(places)[column.cells.codes]


def _doubtful_zeros(
    cohort: Cohort, profiles: Mapping[str, Profile], spec: Spec
) -> Iterator[Finding]:
    zero_filled = is_zero_filled(profiles[name] for name in spec.columns)
    for variable, values in zip(cohort.variables, cohort.values.T, strict=True):
        if variable.source.derivation or variable.left_out or variable.meaning == "organ_dose":
            continue
        column, unsaid = (
            profiles[variable.name],
            spec.columns[variable.name].zero_is_missing is None,
        )
        rows = np.flatnonzero((column.values == 0) & ~np.isnan(values)).tolist()
        if rows and unsaid and has_doubtful_zeros(column, zero_filled=zero_filled):
            yield Finding(variable.name, _DOUBTFUL_ZERO, rows)


def _problem(whole: Table, finding: Finding, rows: Ints, patients: Ints, spec: Spec) -> Problem:
    """`rows` are the finding's rows in the whole table, and `patients` those that were kept."""
    cells, fault = whole.cells.get(finding.column), finding.fault
    texts = [""] * len(rows)
    if cells and finding.column != spec.birth:
        texts = [_harmless(cells.texts[code]) for code in cells.codes[rows].tolist()]
    return Problem(
        kind=fault.kind,
        column=finding.column,
        what=fault.what,
        action=fault.action,
        file=whole.origin.codes[rows].astype(np.int64) if whole.origin else np.zeros_like(rows),
        line=whole.lines[rows],
        patient=np.where(np.isin(rows, patients), np.searchsorted(patients, rows), -1),
        values=tuple(texts),
    )


def _harmless(text: str) -> str:
    """A stray remark could name someone, so only what looks like a value is kept."""
    private = len(text) > 16 or re.search(
        r"\d{7}|@|[^\W\d]{3}\W+[^\W\d]{2}|[^\W\d]{2}\W+[^\W\d]{3}", text
    )
    return "(text)" if private else text


def _assumptions(variables: Sequence[Variable], spec: Spec) -> Iterator[str]:
    for variable in variables:
        reading, name = variable.source.reading(), variable.name
        if variable.source.derivation:
            continue
        if reading.offset and variable.levels and variable.meaning in SCALES:
            lowest = variable.levels[0].label
            yield f"In '{name}', {reading.offset} is read as {lowest}, and so on up."
        elif reading.coded and variable.meaning in SCALES and not spec.columns[name].levels:
            yield (
                f"The numbers in '{name}' may be a local code, so they are kept in order as "
                "written. Give it labels or an offset to put them on the clinical scale."
            )
        if reading.blank:
            yield f"A blank in '{name}' is read as {reading.blank}."
    if spec.birth and not any(variable.meaning == "age" for variable in variables):
        yield f"'{spec.birth}' gives no age without a date of treatment. Name one as start."


def _one_sided(outcomes: Mapping[str, Outcome]) -> Iterator[str]:
    for name, outcome in outcomes.items():
        label = outcome.follow_up.label
        if not ((label == 1).any() and (label == 0).any()):
            who = (
                "Every patient who can be analysed has" if (label == 1).any() else "No patient has"
            )
            yield (
                f"{who} the event of outcome '{name}', so it cannot be trained on. Check its event "
                "column, unit and horizon."
            )
