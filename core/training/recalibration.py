"""Update a model for a new site by Vergouwe's closed test, with held-out figures of its own."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.cohorts.outcome import UNUSABLE, FollowUp
from core.errors import InputError
from core.evaluation.calibration import Update, update_choice
from core.evaluation.evaluate import STAGE_ALONE
from core.evaluation.weights import weigh_if_followed
from core.models.model import Head, Model
from core.models.predictor import Calibration
from core.models.scoring import agree
from core.training import summaries
from core.training.comparators import fit_comparators
from core.training.folds import assign_folds
from core.training.results import HeldOut
from core.training.validation import Trial, Validation, validate

FOLDS, LEAST_OF_EACH = 10, 10


@dataclass(frozen=True)
class Recalibrated:
    model: Model
    validation: Validation
    held_out: dict[str, HeldOut]


def recalibrate(trial: Trial) -> Recalibrated:
    """A family is updated whole. Patients keep their order of risk, and so their groups."""
    model = trial.model
    if lacking := [h.endpoint.label for h in model.heads if h.endpoint.name not in trial.outcomes]:
        raise InputError(
            f"This model's risks are recalibrated together, and the cohort does not record "
            f"{' or '.join(lacking)}. Import it with every outcome."
        )
    unscored = np.isnan(trial.risks[model.lead.endpoint.name])
    follow_ups = [trial.outcomes[head.endpoint.name].follow_up for head in model.heads]
    fitted = [
        _update(head, np.where(unscored, np.nan, _own_risk(head, trial.values)), follow_up)
        for head, follow_up in zip(model.heads, follow_ups, strict=True)
    ]
    if all(update.refit == "nothing" for update, _ in fitted):
        raise InputError(
            "These patients give no evidence that the model's risks are wrong, so it is kept as "
            "it is and no new version is made."
        )
    risks = agree([head.endpoint for head in model.heads], [risk for _, risk in fitted])
    heads = tuple(
        _moved(head, update, risks[head.endpoint.name], follow_up, trial)
        for head, (update, _), follow_up in zip(model.heads, fitted, follow_ups, strict=True)
    )
    checked = validate(replace(trial, model=replace(model, heads=heads), risks=risks))
    made = {head.endpoint.name: update for head, (update, _) in zip(heads, fitted, strict=True)}
    found = {o.endpoint.name: replace(o, update=made[o.endpoint.name]) for o in checked.outcomes}
    verdicts = [found[head.endpoint.name].verdict for head in heads]
    heads = tuple(
        replace(head, caution="" if verdict.reliable else verdict.sentences[0])
        for head, verdict in zip(heads, verdicts, strict=True)
    )
    return Recalibrated(
        replace(model, heads=heads, simulated=checked.simulated),
        replace(checked, outcomes=tuple(found.values()), recalibrated=True),
        {
            head.endpoint.name: HeldOut(
                risks[head.endpoint.name],
                (~unscored & (follow_up.status != UNUSABLE)).astype(np.int64),
                head.stage_alone.risk(trial.values) if head.stage_alone else None,
                None,
            )
            for head, follow_up in zip(heads, follow_ups, strict=True)
        },
    )


def _own_risk(head: Head, values: Floats) -> Floats:
    return head.calibration.apply(head.predictor.risk(values))


def _update(head: Head, risk: Floats, follow_up: FollowUp) -> tuple[Update, Floats]:
    """The update on all patients, and each fold's risks under the update that the others choose."""
    truth = weigh_if_followed(follow_up).take(known := ~np.isnan(risk))
    events, spared = int(truth.cases.sum()), int(truth.controls.sum())
    if min(events, spared) < LEAST_OF_EACH:
        raise InputError(
            f"Recalibrating needs {LEAST_OF_EACH} patients with {head.endpoint.label} by the "
            f"horizon and {LEAST_OF_EACH} without. These patients give {events} and {spared}."
        )
    update, own = update_choice(risk[known], truth), risk[known]
    if update.line.slope <= 0:
        raise InputError(
            f"In these patients a higher risk does not go with more {head.endpoint.label}, which "
            "recalibration cannot mend. Train a model of your own."
        )
    fold = assign_folds(follow_up.take(known), folds=FOLDS, repeats=1, seed=0)[0]
    held_out = risk.copy()
    for held in fold == np.arange(FOLDS)[:, None]:
        line = update_choice(own[~held], truth.take(~held)).line
        held_out[np.flatnonzero(known)[held]] = Calibration(line.intercept, line.slope).apply(
            own[held]
        )
    return update, held_out


def _moved(head: Head, update: Update, held_out: Floats, follow_up: FollowUp, trial: Trial) -> Head:
    """All that described the old site's outcomes now describes these patients'."""
    line = Calibration(update.line.intercept, update.line.slope)
    usable = follow_up.status != UNUSABLE
    truth = weigh_if_followed(follow_up)
    comparators = fit_comparators(trial.model.inputs, trial.values, truth, head.endpoint)
    local = follow_up.take(usable)
    return replace(
        head,
        endpoint=replace(
            head.endpoint, horizon_days=head.endpoint.horizon_days or local.horizon_days
        ),
        calibration=head.calibration.then(line),
        threshold=float(line.apply(np.array(head.threshold))),
        average_risk=summaries.observed_risk(local),
        stage_alone=comparators.get(STAGE_ALONE) if trial.model.spreads else None,
        timing=summaries.timing(local) or head.timing,
        bands=summaries.bands(held_out[usable], local),
    )
