from contextlib import contextmanager
from uuid import uuid4

import pytest

from core.training.outlook import check_trainable
from core.training.settings import Settings
from core.workflows import processes
from core.workflows.cohorts import store_cohort
from core.workflows.runs import list_runs, start_run
from tests.dashboard.reading import press, shown
from tests.people import MODELLER, OWNER
from tests.samples import build, lung_cohort, lung_table


@pytest.fixture
def workers(monkeypatch):
    """Runs are queued for stand-in workers, which live while they are in this set."""
    alive = set()

    @contextmanager
    def new_worker(home):
        alive.add(token := uuid4().hex)
        yield token

    monkeypatch.setattr(processes, "new_worker", new_worker)
    monkeypatch.setattr(processes, "is_alive", lambda home, token: token in alive)
    return alive


def test_with_no_cohort_it_says_to_import_one(open_page):
    assert "There is no cohort yet" in shown(open_page("train"))


def test_the_outlook_counts_development_patients_against_rileys_size(open_page):
    store_cohort(OWNER, "lung", lung_cohort())
    app = open_page("train", person=MODELLER)
    everyone = app.metric[0].value
    app.selectbox(key="train-Test site-lung@1").select("South").run()
    size = check_trainable(lung_cohort().cohort, Settings(test_site="South")).sample_size
    assert [m.value for m in app.metric] == [str(size.patients), str(size.events), str(size.needed)]
    assert size.patients < int(everyone)
    assert size.sentence in shown(app)
    assert "It should take about" in shown(app)


def test_too_few_events_gives_the_reason_and_no_start_button(open_page):
    store_cohort(OWNER, "tiny", build(lung_table(20)))
    app = open_page("train")
    assert "too few" in shown(app)
    assert "Start training" not in [button.label for button in app.button]


def test_a_run_starts_as_chosen_on_the_dashboards_cluster(open_page, workers):
    store_cohort(OWNER, "lung", lung_cohort())
    app = open_page("train", person=MODELLER, scheduler="tcp://127.0.0.1:1")
    app.selectbox(key="train-Outcome-lung@1").select("death")
    app.selectbox(key="train-Test site-lung@1").select("South")
    app.radio(key="train-protocol").set_value("hindocha")
    app.number_input(key="train-seed").set_value(7).run()
    press(app, "Start training")
    (run,) = list_runs(OWNER)
    assert run.settings == Settings("hindocha", "death", "South", seed=7)
    assert (run.created_by, run.scheduler) == ("modeller", "tcp://127.0.0.1:1")
    assert "Run 1: Hindocha 2022 on lung@1" in shown(app)


def test_a_run_can_be_cancelled_resumed_and_when_interrupted_discarded(open_page, workers):
    store_cohort(OWNER, "lung", lung_cohort())
    start_run(OWNER, "lung", Settings())
    app = open_page("train")
    assert "Cancelled at 0%" in shown(press(app, "Cancel"))
    press(app, "Resume")
    assert list_runs(OWNER)[0].state == "queued"
    workers.clear()
    assert "Interrupted" in shown(app.run())
    press(app, "Yes, discard")
    assert list_runs(OWNER) == []
