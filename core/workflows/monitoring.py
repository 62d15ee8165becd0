"""How a model is doing on a worklist. The answer holds no patient, so a viewer may see it."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from core.models.differences import InputDifference, compare_inputs
from core.models.scoring import score
from core.surveillance.entry import CLOSED
from core.surveillance.held_inputs import from_held
from core.surveillance.monitoring import Watch, watch
from core.workflows.access import Person
from core.workflows.models import load_model
from core.workflows.registry import reading
from core.workflows.worklist.review import worklist_record
from core.workflows.worklist.rows import to_entry
from db import worklists


@dataclass(frozen=True)
class Monitoring:
    watch: Watch | None
    differences: tuple[InputDifference, ...]  # of those on follow-up


def monitor(person: Person, name: str, *, from_treatment: bool = False) -> Monitoring:
    record = worklist_record(person, name)
    policy = record.policy.policy
    model = load_model(person, policy.model)
    with reading() as session:
        entries = [to_entry(row) for row in worklists.entries(session, record.key)]
    inputs = from_held(model.inputs, entries)
    risks = score(model, inputs).risks
    followed = np.array([entry.status not in CLOSED for entry in entries], bool)
    return Monitoring(
        watch(model, policy, entries, risks, today=date.today(), from_treatment=from_treatment),
        compare_inputs(model, inputs.values[followed]),
    )
