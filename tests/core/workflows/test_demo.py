import pytest

from core.training.outlook import check_trainable
from core.workflows import demo, runs
from core.workflows.cohorts import delete_cohort, list_cohorts, load_cohort, store_cohort
from tests.people import OWNER
from tests.samples import lung_cohort
from tests.servers import wait_for


@pytest.fixture
def started(monkeypatch):
    """The runs asked for. None is really started."""
    asked = []
    monkeypatch.setattr(runs, "start_run", lambda _, *run, **options: asked.append((*run, options)))
    return asked


def first_start():
    demo.start_demo(jobs=1, scheduler=None)
    wait_for(lambda: not demo.is_preparing())


def test_an_empty_registry_gets_the_demo_once_and_it_stays_deleted(started):
    first_start()
    simulated = {record.name: record.simulated for record in list_cohorts(OWNER)}
    assert simulated == {"demo-nsclc": True, "demo-pneumonitis": True, "ncctg-lung": False}
    ((cohort, settings, options),) = started
    assert options["demo"]
    assert settings.test_site
    assert len(check_trainable(load_cohort(OWNER, cohort), settings).endpoints) == 3

    for name in simulated:
        delete_cohort(OWNER, name)
    first_start()
    assert (list_cohorts(OWNER), len(started)) == ([], 1)


def test_a_registry_that_is_in_use_gets_no_demo(started):
    store_cohort(OWNER, "lung", lung_cohort())
    first_start()
    assert ([record.name for record in list_cohorts(OWNER)], started) == (["lung"], [])
