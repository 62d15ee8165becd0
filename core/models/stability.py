"""How firm one patient's risk and group are."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.links import expit, logit
from core.models.model import Model
from core.models.scoring import predict

_MOST_PROBED = 50


@dataclass(frozen=True)
class Firmness:
    """The range and the share are NaN for a model that has no refits."""

    low: float  # a 95% range for the risk
    high: float
    share_high: float  # of the refits, those that put the patient at high risk
    decisive_unknowns: tuple[int, ...]  # inputs whose likely values fall on both sides


def firmness(
    model: Model, outcome: str, row: Floats, *, threshold: float | None = None
) -> Firmness:
    """The refits' spread is placed around the risk that is shown, so the range always holds it."""
    head = model.head(outcome)
    threshold = head.threshold if threshold is None else threshold
    unknown = np.flatnonzero(np.isnan(row))[: _MOST_PROBED if model.spreads else 0].tolist()
    probes = [(index, value) for index in unknown for value in model.spreads[index].probes]
    rows = np.tile(row, (1 + len(probes), 1))
    for number, (index, value) in enumerate(probes, start=1):
        rows[number, index] = value
    risks = predict(model, rows)[outcome]
    crosses = (risks[1:] >= threshold) != (risks[0] >= threshold)
    decisive = tuple(sorted({index for (index, _), c in zip(probes, crosses, strict=True) if c}))
    if len(head.refits) < 2:
        return Firmness(np.nan, np.nan, np.nan, decisive)

    refitted = np.concatenate([refit.risk(row[None]) for refit in head.refits])
    logits = logit(head.calibration.apply(refitted))
    # Calibration can flatten a weak model's refits; the level of risk stays uncertain all the same.
    average = head.average_risk or 0.5
    least_sd = 1 / np.sqrt(max(1, model.patients * average * (1 - average)))
    centre, sd = logit(risks[:1]), max(logits.std(ddof=1), least_sd)
    low, high = expit(centre + 1.96 * sd * np.array([-1, 1]))
    share = np.mean(expit(centre + logits - logits.mean()) >= threshold)
    return Firmness(float(low), float(high), float(share), decisive)
