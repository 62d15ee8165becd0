from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

import numpy as np
import pytest

from core.models.model import Timing
from core.surveillance.entry import Entry, Status
from core.surveillance.monitoring import watch
from core.surveillance.policy import Policy
from tests.samples import trained

TODAY, POLICY = date(2025, 6, 1), Policy("m@1", "recurrence", 0.4)


def watched(entries, risks, **options):
    """Under a model with a constant hazard and no competing death."""
    days, model = np.linspace(0, 730, 74), trained().model
    timing = Timing(days, 1 - 0.6 ** (days / 730), np.zeros(74))
    model = replace(model, heads=(replace(model.lead, timing=timing),))
    return watch(model, POLICY, entries, {"recurrence": np.array(risks)}, today=TODAY, **options)


def patient(*, treated, joined, recurs=np.inf):
    """Treated so many days ago. `joined` and `recurs` count from then."""
    began = TODAY - timedelta(treated)
    at = datetime.combine(began + timedelta(joined), time(12)).astimezone(UTC)
    entry = Entry("a", at, first_fraction=began)
    if recurs > treated:
        return entry
    return replace(entry, status=Status.RECURRED, recurred_on=began + timedelta(recurs))


@pytest.mark.parametrize(("hazard_ratio", "finding"), [(1, "as expected"), (1.6, "more")])
def test_a_list_of_survivors_is_judged_on_its_own_time_under_watch(hazard_ratio, finding):
    rng = np.random.default_rng(1)
    risks = rng.uniform(0.1, 0.7, 1500)
    recurs = rng.exponential(730 / -np.log(1 - risks) / hazard_ratio)
    clear = recurs > 300
    entries = [patient(treated=600, joined=300, recurs=day) for day in recurs[clear]]
    high, low, everyone = watched(entries, risks[clear]).groups
    expected = 1 - (1 - risks[clear]) ** (300 / 730)
    assert everyone.expected == pytest.approx(expected.sum(), rel=0.01)
    assert everyone.events == high.events + low.events == np.sum(recurs[clear] <= 600)
    assert everyone.finding == finding


def test_everyone_is_counted_or_has_a_reason():
    entries = [
        patient(treated=900, joined=100, recurs=800),
        patient(treated=900, joined=800),
        patient(treated=400, joined=300, recurs=200),
        replace(patient(treated=400, joined=300), status=Status.RECURRED),
        patient(treated=400, joined=300),
    ]
    risks = [0.5, 0.5, 0.5, 0.5, np.nan]
    found = watched(entries, risks)
    assert [(g.patients, g.events, g.finding) for g in found.groups] == [(1, 0, "too early")] * 2
    assert list(found.left_out.values()) == [1, 1, 1, 1]
    everyone = watched(entries, risks, from_treatment=True).groups[-1]
    assert (everyone.patients, everyone.events) == (3, 1)
