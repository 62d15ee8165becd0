"""One plan's risk of toxicity: from a local model, beside the published formulae."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.cohorts.tables.table import Table
from core.dose.matching import Match
from core.models.model import Model
from core.models.plan_inputs import organs_of, plan_inputs
from core.models.published import LABELS, published_models
from core.models.scoring import score
from core.workflows import audit
from core.workflows.access import Person, require
from core.workflows.models import ModelRecord, clinical_models, load_model, usable_model


@dataclass(frozen=True)
class Rank:
    """Chen's (2007) output. A discriminant above 0 predicts the event."""

    discriminant: float
    higher: int  # how many training patients score higher, to the nearest centile
    patients: int


@dataclass(frozen=True)
class PlanRisk:
    model: str
    risk: float  # NaN where the plan was refused
    high: bool
    note: str
    rank: Rank | None = None

    @property
    def scored(self) -> bool:
        return not np.isnan(self.risk)


def plan_models(person: Person) -> list[ModelRecord]:
    """The approved models that read a DVH, latest first, and then the demo's."""
    return [
        record
        for simulated in (False, True)
        for record in clinical_models(person, simulated=simulated)
        if organs_of(load_model(person, record.label))
    ]


def local_risk(person: Person, model: str, match: Match, answers: Mapping[str, str]) -> PlanRisk:
    """`answers` holds the clinical inputs as text, by the model's names for them."""
    usable = usable_model(person, model, simulated=None)
    return _risk(usable.record.label, usable.model, match, answers)


def published_risks(person: Person, match: Match, answers: Mapping[str, str]) -> list[PlanRisk]:
    require(person, "clinic", "model")
    return [
        _risk(label, published_models()[name], match, answers) for name, label in LABELS.items()
    ]


def log_review(person: Person, model: str | None) -> None:
    """The log says who scored a plan with what, and nothing of whose plan it was."""
    require(person, "clinic", "model")
    audit.record_alone(person, "scored plan", model or "the published formulae")


def _risk(label: str, model: Model, match: Match, answers: Mapping[str, str]) -> PlanRisk:
    row = {model.id_column or "id": "plan", **answers}
    own = Match(match.plan, match.owner, {organ: match.organs[organ] for organ in organs_of(model)})
    inputs = plan_inputs(model, Table.from_rows(list(row), [list(row.values())]), [own])
    scores, head = score(model, inputs), model.lead
    risk, rank = float(scores.risks[head.endpoint.name][0]), None
    if head.discriminant and not np.isnan(risk):
        output, known = float(head.predictor.risk(inputs.values)[0]), head.discriminant
        below = np.interp(output, known.centiles, np.linspace(0, 1, len(known.centiles)))
        rank = Rank(output - known.threshold, round(known.patients * (1 - below)), known.patients)
    return PlanRisk(label, risk, bool(scores.high[head.endpoint.name][0]), scores.notes[0], rank)
