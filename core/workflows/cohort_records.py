"""What the registry can say of a cohort without unpacking it."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

import numpy as np

from core.arrays import Floats
from core.cohorts.cohort import Cohort
from core.cohorts.outcome import Outcome, OutcomeKind
from core.cohorts.variable import Variable
from db.tables.cohorts import CohortVersion


@dataclass(frozen=True)
class OutcomeSummary:
    name: str
    label: str
    kind: OutcomeKind
    horizon_days: float | None
    analysed: int  # those whose state at the horizon is known
    events: int  # by the horizon


@dataclass(frozen=True)
class VariableSummary:
    name: str
    known: int
    mean: float | None  # for a number
    sd: float | None
    counts: dict[str, int]  # by level, for a category or an ordinal
    left_out: str


@dataclass(frozen=True)
class CohortRecord:
    key: int
    name: str
    version: int
    label: str
    stamp: str  # changes when a patient is erased, so cache by it
    created_at: datetime
    created_by: str
    simulated: bool
    erased: int  # patients, since it was imported
    patients: int
    predictors: tuple[str, ...]
    sites: dict[str, int]  # patients at each
    organs: tuple[str, ...]  # with DVHs
    outcomes: tuple[OutcomeSummary, ...]

    @classmethod
    def of(cls, row: CohortVersion) -> "CohortRecord":
        return cls(
            key=row.id,
            name=row.name,
            version=row.version,
            label=row.label,
            stamp=row.stamp,
            created_at=row.created_at,
            created_by=row.created_by,
            simulated=row.simulated,
            erased=row.erased,
            patients=row.summary["patients"],
            predictors=tuple(row.summary["predictors"]),
            sites=row.summary["sites"],
            organs=tuple(row.summary["organs"]),
            outcomes=tuple(OutcomeSummary(**outcome) for outcome in row.summary["outcomes"]),
        )


def summary_of(cohort: Cohort) -> dict[str, Any]:
    return {
        "patients": len(cohort),
        "predictors": [variable.name for variable in cohort.predictors],
        "sites": {name: int((cohort.site == i).sum()) for i, name in enumerate(cohort.site_names)},
        "organs": list(cohort.curves),
        "outcomes": [asdict(_outcome_summary(outcome)) for outcome in cohort.outcomes.values()],
    }


def statistics_of(cohort: Cohort) -> dict[str, Any]:
    pairs = zip(cohort.variables, cohort.values.T, strict=True)
    return {"variables": [asdict(_variable_summary(*pair)) for pair in pairs]}


def _outcome_summary(outcome: Outcome) -> OutcomeSummary:
    label = outcome.follow_up.label
    return OutcomeSummary(
        **asdict(outcome.endpoint),
        analysed=int((~np.isnan(label)).sum()),
        events=int((label == 1).sum()),
    )


def _variable_summary(variable: Variable, values: Floats) -> VariableSummary:
    known = values[~np.isnan(values)]
    described = variable.kind == "number" and len(known) > 1
    counts = {level.label: int((known == level.code).sum()) for level in variable.levels}
    return VariableSummary(
        name=variable.name,
        known=len(known),
        mean=float(known.mean()) if described else None,
        sd=float(known.std(ddof=1)) if described else None,
        counts={label: count for label, count in counts.items() if count},
        left_out=variable.left_out,
    )
