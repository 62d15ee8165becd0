import pytest

from core.errors import InputError, NotAllowedError
from core.surveillance.policy import Policy
from core.surveillance.schedule import Schedule
from core.workflows.lifecycle import approve_model, delete_model
from core.workflows.policies import (
    approve_policy,
    delete_policy,
    list_policies,
    policy_record,
    save_policy,
)
from tests.clinic import approved_model, approved_policy, start, weekly_sheet
from tests.people import CLINICIAN, OWNER, VIEWER


def test_a_policy_is_versioned_and_needs_its_model_and_itself_approved(run):
    policy = Policy(run.model, "recurrence", 0.3, high=Schedule("Ours", tuple(range(4, 61, 4))))
    labels = [save_policy(CLINICIAN, "lung", policy).label for _ in range(2)]
    assert labels == ["lung@1", "lung@2"]
    assert policy_record(VIEWER, "lung@1").policy == policy
    with pytest.raises(InputError, match="radrisk policy approve lung@2"):
        start("lung", weekly_sheet())
    with pytest.raises(InputError, match="radrisk model approve"):
        approve_policy(OWNER, "lung")
    approve_model(OWNER, run.model)
    with pytest.raises(NotAllowedError):
        approve_policy(CLINICIAN, "lung")
    with pytest.raises(NotAllowedError):
        save_policy(VIEWER, "lung", policy)
    approve_policy(OWNER, "lung")
    assert [record.usable for record in list_policies(VIEWER)] == [True, False]


def test_what_a_worklist_depends_on_cannot_be_deleted():
    model = approved_model()
    start(approved_policy(model), weekly_sheet())
    with pytest.raises(InputError, match="in use by the worklist clinic"):
        delete_policy(OWNER, "lung")
    with pytest.raises(InputError, match="policies"):
        delete_model(OWNER, model)
