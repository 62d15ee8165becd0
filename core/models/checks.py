"""Check that a model from outside is whole, so that it cannot fail or mislead in clinic."""

import numpy as np

from core.cohorts.outcome import FAMILY
from core.models.model import Head, Model
from core.models.shapes import require

_MOST_REFITS = 1000


def check_model(model: Model) -> None:
    """Raises ValueError, naming the part that is wrong."""
    inputs = len(model.inputs)
    require(inputs and len({variable.name for variable in model.inputs}) == inputs, "an input")
    require(len(model.spreads) in (0, inputs), "the summary of the inputs")
    for spread in model.spreads:
        figures = [spread.typical, spread.low, spread.high, spread.mean, spread.sd, *spread.probes]
        require(np.isfinite(figures).all(), "the summary of an input")
    kinds = sorted(head.endpoint.kind for head in model.heads)
    names = {head.endpoint.name for head in model.heads}
    require(len(names) == len(kinds) and (len(kinds) == 1 or kinds == sorted(FAMILY)), "an outcome")
    require(not model.holds_patient_rows, "a table of patients")
    for head in model.heads:
        _check_head(model, head)
    require(len({len(h.timing.days) if h.timing else 0 for h in model.heads}) == 1, "a time grid")


def _check_head(model: Model, head: Head) -> None:
    horizon, calibration = head.endpoint.horizon_days, head.calibration
    require(horizon is None or 0 < horizon < np.inf, "the horizon")
    require(0 < head.threshold < 1, "the threshold")
    require(head.average_risk is None or 0 <= head.average_risk <= 1, "the average risk")
    require(np.isfinite(calibration.intercept) and 0 < calibration.slope < np.inf, "calibration")
    require(len(head.refits) <= _MOST_REFITS and model.patients >= 0, "the list of refits")
    trials = np.array([(s.typical, s.low, s.high, np.nan) for s in model.spreads]).T
    for predictor in (head.predictor, *head.refits, *filter(None, [head.stage_alone])):
        predictor.check(len(model.inputs))
        if predictor.kind == "pipeline":
            require(model.spreads, "the summary of the inputs")
            with np.errstate(all="ignore"):
                require(np.isfinite(predictor.risk(trials)).all(), "a weight")
    if timing := head.timing:
        days = timing.days
        require(days.ndim == 1 and len(days) > 1 and (np.diff(days) > 0).all(), "the time grid")
        require(days[0] == 0 and days[-1] == horizon, "the time grid")
        for curve in (timing.event, timing.competing):
            rises = curve.shape == days.shape and (np.diff(curve, prepend=0) >= 0).all()
            require(rises and curve[-1] <= 1, "the risk over time")
    if bands := head.bands:
        shape = (bands.edges.size + 1,)
        fits = bands.patients.shape == bands.observed.shape == shape
        require(fits and bands.edges.ndim == 1, "the table of similar patients")
    if discriminant := head.discriminant:
        centiles = discriminant.centiles
        require(centiles.ndim == 1 and len(centiles) and np.isfinite(centiles).all(), "the ranks")
