"""Complete a spec from a table's names and values. Whatever the user's spec says stands."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.cohorts.outcome import Outcome
from core.cohorts.outcome_reading import OutcomeReader
from core.cohorts.proposal import names
from core.cohorts.proposal.columns import describe, is_zero_filled, why_not_stored
from core.cohorts.proposal.leaks import is_later, named_leak, shown_leak
from core.cohorts.proposal.names import says
from core.cohorts.proposal.outcome_columns import time_unit
from core.cohorts.proposal.outcomes import (
    Outcomes,
    ask_labels,
    find_outcomes,
    kind_of,
    unclear_labels,
)
from core.cohorts.proposal.profile import Profile
from core.cohorts.proposal.roles import is_form_status, is_split
from core.cohorts.spec import DEFAULT_HORIZON_DAYS, ColumnSpec, OutcomeSpec, Spec
from core.cohorts.tables.cells import label_key
from core.cohorts.tables.stacking import FILE_COLUMN
from core.cohorts.tables.table import Table
from core.errors import InputError

NO_OUTCOME = (
    "No outcome was found. Add one to the spec: a section such as [outcomes.death] with "
    'event = "COLUMN" and, if patients were followed over time, time, unit and horizon_days.'
)


@dataclass(frozen=True)
class ProposedOutcomes:
    outcomes: dict[str, OutcomeSpec]
    drafts: dict[str, OutcomeSpec]  # those that need an answer first
    questions: tuple[str, ...]
    assumptions: tuple[str, ...]


def match_columns(spec: Spec, table: Table) -> Spec:
    """The spec with each column spelt as the table spells it."""
    find = table.require

    def matched(outcome: OutcomeSpec) -> OutcomeSpec:
        return outcome.but(
            event=tuple(map(find, outcome.event)),
            dates=tuple(map(find, outcome.dates)),
            time=outcome.time and find(outcome.time),
            censored_time=outcome.censored_time and find(outcome.censored_time),
        )

    return spec.but(
        **{role: find(column) for role, column in spec.roles.items()},
        ignore=tuple(map(find, spec.ignore)),
        outcomes={name: matched(outcome) for name, outcome in spec.outcomes.items()},
        columns={find(name): column for name, column in spec.columns.items()},
    )


def propose_outcomes(profiles: Mapping[str, Profile], spec: Spec) -> ProposedOutcomes:
    """Outcomes are looked for only if the spec has none. A doubt about its own is an error."""
    if spec.outcomes:
        result = Outcomes(dict(spec.outcomes))
    else:
        taken = {*spec.roles.values(), *spec.ignore}
        taken |= {name for name, column in spec.columns.items() if column.use == "predictor"}
        result = find_outcomes([p for name, p in profiles.items() if name not in taken], spec)
    for name, outcome in result.found.items():
        result.found[name] = _completed(name, outcome, profiles, spec, result)
    if spec.outcomes and result.doubts:
        raise InputError(next(iter(result.doubts.values())))
    ready = {name: o for name, o in result.found.items() if name not in result.doubts}
    death = next((name for name, o in ready.items() if o.kind == "death" and o.horizon_days), None)
    for name, outcome in ready.items():
        if outcome.competing and (outcome.competing == name or outcome.competing not in ready):
            raise InputError(
                f"Outcome '{name}' names '{outcome.competing}' as competing, which is no other "
                "outcome in the spec. Name the outcome that records death."
            )
        if (
            outcome.competing is None
            and outcome.horizon_days
            and outcome.kind in ("recurrence", "pneumonitis")
        ):
            ready[name] = outcome.but(competing=death)
    if spec.start and not says(names.START, spec.start) and any(o.dates for o in ready.values()):
        result.assumptions.append(f"Time is counted from '{spec.start}'. Set start to change that.")
    return ProposedOutcomes(
        outcomes=ready,
        drafts={name: result.found[name] for name in result.doubts},
        questions=tuple(result.doubts.values()) or (() if ready else (NO_OUTCOME,)),
        assumptions=tuple(result.assumptions),
    )


def propose_columns(
    reader: OutcomeReader, outcomes: Mapping[str, Outcome], drafts: Mapping[str, OutcomeSpec]
) -> dict[str, ColumnSpec]:
    """A use, type and meaning for each column that has no role and builds no outcome."""
    spec, profiles = reader.spec, reader.profiles
    taken = {*spec.roles.values(), *(c for o in spec.outcomes.values() for c in o.columns)}
    free = [column for name, column in profiles.items() if name not in taken]
    unsure = {column for draft in drafts.values() for column in draft.columns}
    start = reader.table.dates(spec.start, spec.date_order) if spec.start else reader.dates(None)
    later = [
        c.name
        for c in profiles.values()
        if c.is_date and is_later(reader.table.dates(c.name, spec.date_order), start)
    ]
    zero_filled, serial = is_zero_filled(free), names.serial_names(profiles)
    columns = {name: column for name, column in spec.columns.items() if name in taken}
    for name in columns:
        if columns[name].use == "predictor":
            raise InputError(
                f"'{name}' is an id, a site, a date or part of an outcome, so it cannot also be a "
                "predictor. Remove one of its two uses from the spec."
            )
    for column in free:
        given = spec.columns.get(column.name, ColumnSpec())
        private = "Ignored in the spec" if column.name in spec.ignore else why_not_stored(column)
        if given.use == "ignore" or column.name in spec.ignore or (private and not given.use):
            columns[column.name] = given.but(
                use="ignore", why=given.why or private or "Ignored in the spec"
            )
            continue
        if column.is_date:
            raise InputError(
                f"'{column.name}' holds dates, which are not stored. Make it start, end, planning, "
                "birth or last_seen, or use it in an outcome."
            )
        if column.name in serial and column.is_numeric and not given.meaning:
            given = given.but(meaning="none")
        described = describe(column, given, zero_filled=zero_filled)
        if not given.use:
            why = (
                "It may be part of an outcome"
                if column.name in unsure
                else _why_left_out(column, described, later, outcomes)
            )
            described = described.but(use="browse" if why else "predictor", why=why)
        columns[column.name] = described
    return columns


def _why_left_out(
    column: Profile, described: ColumnSpec, later: list[str], outcomes: Mapping[str, Outcome]
) -> str:
    if column.name == FILE_COLUMN or is_split(column):
        return "It says where a row came from, not what the patient is like"
    if is_form_status(column):
        return "It says whether a form was finished, which can depend on follow-up"
    if why := named_leak(column.name, later) or shown_leak(column, outcomes):
        return why
    if len(column.labels) == 1 and not (described.blank or described.labels):
        return "It is the same for every patient"
    return ""


def _completed(
    name: str, outcome: OutcomeSpec, profiles: Mapping[str, Profile], spec: Spec, result: Outcomes
) -> OutcomeSpec:
    flag = profiles[outcome.event[0]] if outcome.event else None
    kind = outcome.kind or kind_of(name, flag, outcome.time or next(iter(outcome.dates), ""))
    if not outcome.kind and any(other.kind == kind for other in result.found.values()):
        kind = "other"
    outcome = outcome.but(kind=kind)
    if flag and (
        doubt := _doubt_about_labels(outcome, [profiles[c] for c in outcome.event], result)
    ):
        result.doubts.setdefault(name, doubt)
    if outcome.time and not outcome.unit:
        unit, reason = time_unit(profiles[outcome.time])
        outcome = outcome.but(unit=unit)
        if not unit:
            asked = f"The unit of '{outcome.time}' is not stated. "
            asked += "Say whether it is days, weeks, months or years (unit in the spec)."
            result.doubts[name] = f"{result.doubts.get(name, '')} {asked}".strip()
        elif reason:
            result.assumptions.append(f"'{outcome.time}' is read as {unit}: {reason}.")
    if outcome.dates and not (spec.start and spec.last_seen):
        result.doubts[name] = (
            f"Outcome '{name}' is built from dates. Give start and last_seen: the columns with "
            "the date of the first fraction and of the last follow-up."
        )
    if outcome.time or outcome.dates:
        return outcome.but(horizon_days=outcome.horizon_days or DEFAULT_HORIZON_DAYS)
    if outcome.horizon_days or outcome.unit:
        result.doubts[name] = (
            f"Outcome '{name}' has a horizon or a unit but no time. Give time or dates, or leave "
            "out both for a plain yes/no."
        )
    return outcome


def _doubt_about_labels(outcome: OutcomeSpec, flags: list[Profile], result: Outcomes) -> str:
    if outcome.event_values:
        listed = set(map(label_key, outcome.event_values + outcome.competing_values))
        labels = [label for flag in flags for label in flag.labels]
        if not set(map(label_key, outcome.event_values)) & set(map(label_key, labels)):
            return f"No row has {', '.join(outcome.event_values)}. {ask_labels(flags[0])}"
        if 1 < len(rest := [label for label in labels if label_key(label) not in listed]) <= 12:
            result.assumptions.append(
                f"Counted as no event in '{flags[0].name}': {', '.join(rest)}."
            )
        return ""
    if outcome.dates or outcome.min_grade is not None:
        return ""
    kind, known = outcome.kind or "other", outcome.competing_values
    return next((ask_labels(flag) for flag in flags if unclear_labels(flag, kind, known)), "")
