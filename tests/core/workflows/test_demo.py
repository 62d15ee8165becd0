from dataclasses import replace

import pytest

from core.errors import InputError, NotAllowedError
from core.training.outlook import check_trainable
from core.workflows import demo, runs
from core.workflows.cohorts import list_cohorts, load_cohort, store_cohort
from core.workflows.lifecycle import delete_model
from core.workflows.models import list_models
from core.workflows.registry import writing
from core.workflows.worklist.review import list_worklists
from db.tables.runs import Run
from tests.people import MODELLER, OWNER
from tests.samples import add_run, lung_cohort, trained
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

    demo.remove_demo(OWNER)
    first_start()
    assert (list_cohorts(OWNER), len(started)) == ([], 1)


def test_a_registry_that_is_in_use_gets_no_demo(started):
    store_cohort(OWNER, "lung", lung_cohort())
    first_start()
    assert ([record.name for record in list_cohorts(OWNER)], started) == (["lung"], [])


def test_removing_the_demo_takes_all_of_it_or_nothing_and_spares_a_users_own(run):
    built = lung_cohort()
    store_cohort(demo.DEMO, "demo", replace(built, cohort=replace(built.cohort, simulated=True)))
    finished = add_run(trained(), "demo")
    with writing() as session:
        session.get_one(Run, finished.id).demo = True
    demo.finish_demo(demo.DEMO, finished.id, finished.model)
    tried = add_run(trained(), "demo")

    with pytest.raises(NotAllowedError):
        demo.remove_demo(MODELLER)
    with pytest.raises(InputError, match="depend on it"):
        demo.remove_demo(OWNER)
    assert len(list_worklists(OWNER)) == 1

    delete_model(OWNER, tried.model)
    demo.remove_demo(OWNER)
    assert list_worklists(OWNER) == []
    assert [record.label for record in list_models(OWNER, published=False)] == [run.model]
    assert [record.label for record in list_cohorts(OWNER)] == [run.cohort]
