"""Made-up weekly sheets, and a policy and a worklist to bring them to."""

from dataclasses import replace
from datetime import date, timedelta

from core.surveillance.entry import Edit
from core.surveillance.policy import Policy
from core.workflows.lifecycle import approve_model
from core.workflows.policies import approve_policy, save_policy
from core.workflows.worklist.edits import entry_record, save_edit
from core.workflows.worklist.review import review
from core.workflows.worklist.updates import apply_plan, plan_update, plan_worklist
from tests import samples
from tests.people import CLINICIAN, OWNER

INPUTS = ["age", "sex", "t_stage", "gtv", "bmi"]


def days_ago(days):
    return date.today() - timedelta(days=days)


def weekly_sheet(patients=12):
    """Ids run from 00100. Treatment ended 200 days ago for the first, a day later for the next...

    Nobody has been scanned, so the first dozen are overdue in either group.
    """
    sheet = samples.lung_table(patients, seed=7)[INPUTS].astype(object)
    sheet.insert(0, "id", [f"{100 + number:05}" for number in range(patients)])
    sheet.insert(1, "Patient name", [f"Name{number}" for number in range(patients)])
    sheet["DOB"] = "1950-03-14"
    sheet["RT end"] = [days_ago(200 - number % 150) for number in range(patients)]
    return sheet.assign(**{"Last CT": "", "Status": "", "Date of death": ""})


def approved_model(*, cohort="lung", family=False, simulated=False):
    run = samples.store_run(samples.trained(family=family), cohort=cohort, simulated=simulated)
    return run.model if simulated else approve_model(OWNER, run.model).label


def approved_policy(model, *, name="lung", threshold=0.4):
    saved = save_policy(CLINICIAN, name, Policy(model, "recurrence", threshold))
    return approve_policy(OWNER, saved.label).label


def start(policy, sheet, *, name="clinic"):
    plan = plan_worklist(CLINICIAN, name, policy, samples.as_file(sheet))
    apply_plan(CLINICIAN, plan)
    return plan


def update(sheet, *, name="clinic"):
    plan = plan_update(CLINICIAN, name, samples.as_file(sheet))
    apply_plan(CLINICIAN, plan)
    return plan


def rows(name="clinic"):
    return review(CLINICIAN, name).rows.reset_index().set_index("patient_id")


def record(patient, *, name="clinic"):
    return entry_record(CLINICIAN, name, int(rows(name).loc[patient, "id"]))


def edit(patient, *, name="clinic", by=CLINICIAN, **changes):
    seen = record(patient, name=name)
    return save_edit(by, seen, replace(Edit.of(seen.entry), **changes))
