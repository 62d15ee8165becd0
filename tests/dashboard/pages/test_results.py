from dataclasses import replace

from core.text import for_markdown
from core.workflows.report import model_report
from core.workflows.runs import load_results
from tests import samples
from tests.core.training.network.samples import small_fit
from tests.dashboard.reading import shown
from tests.people import OWNER, VIEWER


def test_with_no_run_it_says_what_to_do(open_page):
    assert "There is no run yet" in shown(open_page("results"))


def test_a_viewer_sees_the_corrected_auc_first_and_only_the_open_tab(open_page, run):
    app = open_page("results", person=VIEWER)
    outcome = load_results(OWNER, run.id).outcomes[0]
    assert app.metric[0].value == for_markdown(f"{outcome.headline.value:.2f}")
    assert "Learners by feature reductions" in shown(app)
    assert "Kaplan" not in shown(app)
    assert app.query_params["run"] == str(run.id)


def test_every_tab_draws(open_page, run):
    titles = {
        "Discrimination": "Gain over simpler models",
        "Risk groups": "Classification at the threshold",
        "Calibration": "Decision curve",
        "Subgroups": "AUC by subgroup",
        "Drivers": "The largest effects",
        "Methods": "Patient flow",
    }
    for tab, title in titles.items():
        assert title in shown(open_page("results", state={"results-tabs": tab}))


def test_a_link_opens_its_own_run_and_each_outcome_has_its_own_figures(open_page):
    family = samples.store_run(samples.trained(family=True), simulated=True)
    samples.store_run(samples.trained(), cohort="newer")
    app = open_page("results", run=family.id, state={f"outcome-{family.id}": 2})
    death = load_results(OWNER, family.id).outcomes[2]
    assert for_markdown(death.headline.show().partition("(")[2][:-1]) in " ".join(
        caption.value for caption in app.caption
    )
    assert "Simulated data" in shown(app)


def test_a_network_run_opens_on_its_own_figures_and_has_them_in_its_report(open_page):
    trained = samples.trained()
    outcome = replace(trained.results.outcomes[0], grid=None, network=small_fit().network)
    run = samples.store_run(replace(trained, results=replace(trained.results, outcomes=(outcome,))))
    app = open_page("results")
    assert app.tabs[0].label == "Network"
    assert "Table II" in shown(app)
    assert "Table II" in model_report(OWNER, run.model)
