"""What the registry can say of a model without unpacking it."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal, cast

from core.cohorts.outcome import Endpoint
from core.evaluation.estimate import Estimate
from core.models.model import Model
from db.tables.models import ModelVersion

Status = Literal["candidate", "approved", "retired"]
Origin = Literal["trained", "recalibrated", "imported", "published"]


@dataclass(frozen=True)
class ModelRecord:
    label: str
    name: str
    stamp: str  # changes when a patient is erased, so cache by it
    status: Status
    origin: Origin
    protocol: str
    endpoints: tuple[Endpoint, ...]  # the first is the named event
    patients: int  # that it learnt from
    simulated: bool
    shareable: bool  # it holds no patient's row
    auc: Estimate | None  # the first endpoint's headline
    caution: str
    key: int | None = None  # this and all below are absent for a published formula
    version: int | None = None
    cohort: str | None = None  # the version that it was trained or recalibrated on
    run: int | None = None  # that trained it
    parent: str | None = None  # that it was recalibrated from
    emptied: bool = False  # an erasure removed the patients' rows that it needs
    created_at: datetime | None = None
    created_by: str = ""
    approved_at: datetime | None = None

    @classmethod
    def of(cls, row: ModelVersion) -> "ModelRecord":
        return cls(
            label=row.label,
            name=row.name,
            stamp=row.stamp,
            status=cast(Status, row.status),
            origin=cast(Origin, row.origin),
            key=row.id,
            version=row.version,
            cohort=row.cohort.label if row.cohort else None,
            run=row.run_id,
            parent=row.parent.label if row.parent else row.summary.get("formula"),
            emptied=row.emptied,
            created_at=row.created_at,
            created_by=row.created_by,
            approved_at=row.approved_at,
            **_fields(row.summary),
        )

    @classmethod
    def of_formula(cls, name: str, model: Model) -> "ModelRecord":
        return cls(name, name, name, "approved", "published", **_fields(summary_of(model, None)))


def summary_of(model: Model, auc: Estimate | None) -> dict[str, Any]:
    return {
        "protocol": model.protocol,
        "endpoints": [asdict(head.endpoint) for head in model.heads],
        "patients": model.patients,
        "simulated": model.simulated,
        "shareable": not model.holds_patient_rows,
        "auc": asdict(auc) if auc and auc.known else None,
        "caution": model.lead.caution,
    }


def _fields(summary: dict[str, Any]) -> dict[str, Any]:
    plain = ("protocol", "patients", "simulated", "shareable", "caution")
    return {name: summary[name] for name in plain} | {
        "endpoints": tuple(Endpoint(**endpoint) for endpoint in summary["endpoints"]),
        "auc": summary["auc"] and Estimate(**summary["auc"]),
    }
