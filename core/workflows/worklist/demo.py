"""The demo's policy, and its worklist of simulated patients dated from today."""

from datetime import date

from core.surveillance.policy import Policy, grouping_head
from core.surveillance.simulation import simulated_sheets
from core.workflows.access import Person
from core.workflows.models import load_model
from core.workflows.policies import approve_policy, save_policy
from core.workflows.registry import writing
from core.workflows.worklist.review import list_worklists
from core.workflows.worklist.updates import apply_plan, plan_update, plan_worklist

POLICY, WORKLIST = "demo-policy", "demo-follow-up"


def seed_worklist(person: Person, model: str) -> None:
    """Does nothing if the worklist is already there."""
    if any(record.name == WORKLIST for record in list_worklists(person)):
        return
    loaded = load_model(person, model)
    head = grouping_head(loaded)
    policy = Policy(model, head.endpoint.name, head.threshold)
    last_week, this_week = simulated_sheets(loaded, policy, today=date.today())
    with writing():
        label = approve_policy(person, save_policy(person, POLICY, policy).label).label
        apply_plan(person, plan_worklist(person, WORKLIST, label, last_week), made_up=True)
        apply_plan(person, plan_update(person, WORKLIST, this_week), made_up=True)
