"""Many clinicians at once, each in their own browser, while two runs train."""

import random
import time
from dataclasses import dataclass

from playwright.sync_api import expect

from core.training.settings import Settings
from core.workflows import audit, runs
from core.workflows.access import Role
from core.workflows.cohorts import store_cohort
from core.workflows.lifecycle import approve_model, retire_model
from core.workflows.users import add_user
from dashboard.server.links import sign_in_link
from tests.people import OWNER
from tests.samples import build, lung_table, store_run, trained


@dataclass(frozen=True)
class Tally:
    seconds: list[float]  # for each round, in which every browser submits at once
    rounds_beside_two_runs: int


def crowd(server, new_tab, *, browsers, rounds):
    """Each round, all fill in the form and look up a patient, and each must see only their own."""
    model = approve_model(OWNER, store_run(trained(), cohort="crowd").model).label
    names = [f"crowd {number}" for number in range(browsers)]
    tabs = [new_tab(sign_in_link(server.url, add_user(OWNER, n, Role.CLINICIAN))) for n in names]
    for tab in tabs:
        tab.page.goto(f"{server.url}/patient")
    for tab, name in zip(tabs, names, strict=True):
        tab.settle()
        expect(tab.page.get_by_test_id("stSidebar")).to_contain_text(f"{name}, clinician")

    others = lung_table(2000).assign(id=lambda table: "OTHER-" + table["id"].str[3:])
    store_cohort(OWNER, "crowd-large", build(others))
    settings = [Settings("hindocha", seed=seed) for seed in (1, 2)]
    started = [runs.start_run(OWNER, "crowd-large", each, jobs=1) for each in settings]
    seconds, beside_two, asked = [], 0, []
    try:
        for number in range(rounds):
            chance = random.Random(number)
            _fill_forms(tabs, chance.sample(range(40, 90), browsers))
            ids = [f"PT-{patient:05}" for patient in chance.sample(range(150), browsers)]
            seconds.append(_look_up(tabs, ids))
            asked += zip(names, ids, strict=True)
            states = [runs.run_status(OWNER, run) for run in started]
            assert all(run.active or run.state == "finished" for run in states), states
            beside_two += all(run.active for run in states)
    finally:
        for run in started:
            runs.cancel_run(OWNER, run)
            runs.wait_for_run(OWNER, run)
        retire_model(OWNER, model)

    logged = audit.read_log(OWNER, action="looked up patient", limit=None).entries
    assert {(e.person, e.patient) for e in logged if e.person in names} == set(asked)
    assert "locked" not in server.log.read_text()
    return Tally(seconds, beside_two)


def _fill_forms(tabs, ages):
    """The answer goes to the server and comes back, after everyone else's has gone there too."""
    for tab in tabs:
        tab.main.get_by_text("Blank form", exact=True).click()
    for tab, age in zip(tabs, ages, strict=True):
        field = tab.main.get_by_role("spinbutton", name="Age")
        expect(field).to_have_value("")
        field.fill(str(age))
        field.blur()
    for button in ("Show the risk", "Change the answers"):
        for tab in tabs:
            tab.main.get_by_role("button", name=button).click()
    for tab, age in zip(tabs, ages, strict=True):
        expect(tab.main.get_by_role("spinbutton", name="Age")).to_have_value(str(age))
        tab.main.get_by_text("Find by id", exact=True).click()


def _look_up(tabs, ids):
    fields = [tab.main.get_by_role("textbox", name="Patient id") for tab in tabs]
    for field, patient in zip(fields, ids, strict=True):
        field.fill(patient)
    start = time.monotonic()
    for field in fields:
        field.press("Enter")
    for tab in tabs:
        tab.sees("in 100")
    seconds = time.monotonic() - start
    for tab, patient in zip(tabs, ids, strict=True):
        tab.settle()
        assert [other for other in ids if other in tab.main.inner_text()] == [patient]
        expect(tab.main.get_by_test_id("stAlertContentError")).to_have_count(0)
    return seconds
