from core.cohorts.build import build_cohort
from core.cohorts.demos.nsclc import simulated_table
from core.workflows.cohorts import store_cohort
from core.workflows.patient import look_up
from core.workflows.worklist.demo import WORKLIST, seed_worklist
from core.workflows.worklist.review import review
from tests.core.training.quick import quick_train
from tests.people import OWNER
from tests.samples import add_run


def test_the_demo_worklist_has_something_in_every_count():
    built = build_cohort([simulated_table(200)], simulated=True)
    cohort = store_cohort(OWNER, "demo", built).label
    model = add_run(quick_train(built.cohort, outcome="recurrence"), cohort).model
    seed_worklist(OWNER, model)
    seed_worklist(OWNER, model)
    found = review(OWNER, WORKLIST)
    counts = vars(found.counts)
    assert [name for name, number in counts.items() if not number] == ["no_date"]
    assert found.record.simulated
    assert len(found.updates) == 2
    assert look_up(OWNER, "demo-0001").cases[0].record.label == model
