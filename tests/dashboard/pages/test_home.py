import subprocess
import sys

from tests.dashboard.reading import shown
from tests.people import CLINICIAN, VIEWER
from tests.samples import store_run, trained


def test_it_offers_only_the_jobs_of_the_persons_role(open_page):
    jobs = ("One patient's risk", "A spreadsheet and DVH exports")
    for person, expected in [(VIEWER, [False, False]), (CLINICIAN, [True, False])]:
        assert [job in shown(open_page("home", person=person)) for job in jobs] == expected


def test_it_lists_what_there_is_and_marks_what_is_simulated(open_page):
    run = store_run(trained(), simulated=True)
    text = shown(open_page("home"))
    assert "150 patients] :orange-badge[simulated]" in text
    assert f"AUC {run.auc.value:.2f}] :orange-badge[simulated]" in text
    assert text.count("not a certified medical device") == 1


def test_the_first_page_imports_no_learning_library():
    code = "import sys, dashboard.server.launch, dashboard.pages.home; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = {"sklearn", "lifelines", "statsmodels", "xgboost", "numba", "scipy"}
    assert "dashboard.pages.home" in loaded
    assert heavy.isdisjoint(loaded)
