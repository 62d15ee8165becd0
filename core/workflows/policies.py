"""Named, versioned follow-up policies, and the evidence for choosing one."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np

from core.cohorts.quantities import DAYS_IN
from core.errors import InputError
from core.surveillance.policy import Policy
from core.surveillance.schedule import Schedule
from core.surveillance.workload import Evidence
from core.workflows import audit, labels
from core.workflows.access import Person, require
from core.workflows.cohorts import load_cohort
from core.workflows.models import load_held_out, load_model, model_record
from core.workflows.registry import reading, writing
from db import policies, remembered
from db.tables.base import now
from db.tables.surveillance import PolicyVersion


@dataclass(frozen=True)
class PolicyRecord:
    key: int
    name: str
    version: int
    policy: Policy
    simulated: bool
    model_status: str
    created_at: datetime
    created_by: str
    approved_at: datetime | None
    approved_by: str | None

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def state(self) -> str:
        if self.model_status == "retired":
            return "model retired"
        return "approved" if self.approved_at else "awaits approval"

    @property
    def usable(self) -> bool:
        return self.state == "approved"


@dataclass(frozen=True)
class LocalEvidence:
    evidence: Evidence
    patients_a_year: int | None  # None where the cohort has no treatment dates


def save_policy(person: Person, name: str, policy: Policy) -> PolicyRecord:
    """A draft, as the next version of its name. It waits for the owner's approval."""
    require(person, "clinic", "model")
    name = labels.checked_name(name)
    with writing() as session:
        model = model_record(person, policy.model)
        outcome = load_model(person, model.label).head(policy.outcome).endpoint.name
        if model.key is None or model.status == "retired":
            kind = "retired" if model.key else "a published formula for treatment plans"
            raise InputError(f"{model.label} is {kind}. Base the policy on another model.")
        row = PolicyVersion(
            name=name,
            version=remembered.next_version(session, "policy", name),
            model_id=model.key,
            rules={
                "outcome": outcome,
                "threshold": policy.threshold,
                "high": vars(policy.high),
                "low": vars(policy.low),
                "window_days": policy.window_days,
            },
            simulated=model.simulated,
            created_by=person.name,
        )
        session.add(row)
        session.flush()
        record = as_record(row)
        audit.record(session, person, "saved policy", record.label)
    return record


def approve_policy(person: Person, name: str) -> PolicyRecord:
    require(person, "own")
    with writing() as session:
        record = policy_record(person, name)
        model = record.policy.model
        if record.model_status == "retired":
            raise InputError(f"Its model, {model}, is retired. Save a policy with another model.")
        if record.model_status != "approved" and not record.simulated:
            raise InputError(
                f"Its model, {model}, is not approved yet. Approve it first, on the Models page "
                f"or with: radrisk model approve {model}"
            )
        row = session.get_one(PolicyVersion, record.key)
        if row.approved_at is None:
            row.approved_at, row.approved_by = now(), person.name
            audit.record(session, person, "approved policy", record.label)
        return as_record(row)


def delete_policy(person: Person, name: str) -> None:
    require(person, "own")
    with writing() as session:
        record = policy_record(person, name)
        if users := policies.worklists_under(session, record.key):
            raise InputError(
                f"{record.label} is in use by the worklist {', '.join(users)}. Move that to "
                "another policy first."
            )
        session.delete(session.get_one(PolicyVersion, record.key))
        audit.record(session, person, "deleted policy", record.label)


def list_policies(person: Person) -> list[PolicyRecord]:
    """Every version, newest first."""
    require(person, "view")
    with reading() as session:
        return [as_record(row) for row in policies.newest_first(session)]


def policy_record(person: Person, name: str) -> PolicyRecord:
    """`name@2` is one version, and `name` the latest."""
    records = list_policies(person)
    for record in records:
        if name in (record.label, record.name):
            return record
    raise labels.unknown("policy", name, (record.label for record in records), "Save one first.")


def local_evidence(person: Person, model: str, outcome: str) -> LocalEvidence | None:
    """Held-out risks of `outcome`, against recurrence where the cohort records it.

    None for a model that was neither trained nor recalibrated here.
    """
    record = model_record(person, model)
    held_out = load_held_out(person, model) if record.cohort else {}
    if record.cohort is None or outcome not in held_out:
        return None
    cohort = load_cohort(person, record.cohort)
    sought = next((o for o in cohort.outcomes.values() if o.endpoint.kind == "recurrence"), None)
    is_family = load_model(person, model).head_of("recurrence") is not None
    follow_up = (sought if sought and is_family else cohort.outcomes[outcome]).follow_up
    unknown = np.full(len(cohort), np.nan)
    start, end = cohort.dates.get("start", unknown), cohort.dates.get("end", unknown)
    lengths, starts = (end - start)[end >= start], start[np.isfinite(start)]
    treatment_days = float(np.median(lengths)) if len(lengths) else 0.0
    # The middle 90% of the dates gives the rate, which a mistyped year then cannot spoil.
    years = np.ptp(np.quantile(starts, [0.05, 0.95])) / 0.9 / DAYS_IN["years"] if len(starts) else 0
    risks = held_out[outcome]
    return LocalEvidence(
        Evidence(risks.risk, risks.stage_risk, follow_up, treatment_days),
        max(1, round(len(cohort) / years)) if years > 0.25 else None,
    )


def as_record(row: PolicyVersion) -> PolicyRecord:
    rules = row.rules
    policy = Policy(
        row.model.label,
        rules["outcome"],
        rules["threshold"],
        _schedule(rules["high"]),
        _schedule(rules["low"]),
        rules["window_days"],
    )
    return PolicyRecord(
        row.id,
        row.name,
        row.version,
        policy,
        row.simulated,
        row.model.status,
        row.created_at,
        row.created_by,
        row.approved_at,
        row.approved_by,
    )


def _schedule(stored: dict[str, Any]) -> Schedule:
    return Schedule(stored["name"], tuple(stored["months"]))
