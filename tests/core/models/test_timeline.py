from dataclasses import replace

import numpy as np
import pytest

from core.models.model import Timing
from core.models.timeline import incidence_curve, risk_from
from tests.core.training.quick import family, single

DAYS = np.linspace(0, 730, 49)


def with_constant_hazards(event, competing):
    any_event = 1 - np.exp(-(event + competing) * DAYS / 730)
    timing = Timing(DAYS, *np.outer([event, competing], any_event / (event + competing)))
    model = single()[1].model
    return replace(model, heads=(replace(model.lead, timing=timing),)), timing


def test_under_a_constant_hazard_half_the_time_leaves_the_known_risk():
    model, _ = with_constant_hazards(0.5, 0)
    assert risk_from(model, "event", {"event": 0.75}, 365) == pytest.approx(0.5, abs=1e-4)
    assert np.isnan(risk_from(model, "event", {"event": 0.75}, 730))


def test_the_risk_from_a_day_allows_for_competing_death():
    model, timing = with_constant_hazards(0.5, 0.3)
    left = risk_from(model, "event", {"event": timing.event[-1]}, 365)
    assert left == pytest.approx(0.5 / 0.8 * (1 - np.exp(-0.4)), abs=1e-4)


@pytest.mark.parametrize(
    "three", [(0.4, 0.55, 0.35), (0.1, 0.2, 0.1), (0.8, 0.9, 0.9), (0.3, 0.3, 0.01)]
)
def test_a_family_agrees_on_every_day(three):
    model = family()[1].model
    risks = dict(zip((head.endpoint.name for head in model.heads), three, strict=True))
    curves = np.array([incidence_curve(model, name, risks)[1] for name in risks])
    later = np.array([[risk_from(model, name, risks, day) for day in DAYS[:-1]] for name in risks])
    assert curves[:, -1] == pytest.approx(three)
    assert later[:, 0] == pytest.approx(three, abs=2e-3)
    assert (np.diff(curves) >= -1e-12).all()
    for recurrence, either, death in (curves, later):
        assert (np.maximum(recurrence, death) <= either + 1e-9).all()
        assert (either <= recurrence + death + 1e-9).all()
