"""Clicks in Chromium, with 200 runs, a cohort of 30,000 and a worklist of 3,000 in the registry."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.speed.bench import MODELLED, Bench
from benchmarks.speed.timing import Row, TimedTab, show, within
from core.training.results import Trained
from core.workflows.access import COMMAND_LINE
from core.workflows.models import load_held_out, load_model
from core.workflows.runs import list_runs, load_results
from dashboard.navigation import ENTRIES
from tests.samples import add_run

RUNS, PATIENTS, LISTED = 200, 30_000, 3000
ROUNDS, MOST_SECONDS = 3, 0.5

Click = tuple[str, Callable[[], object]]


def every_page(bench: Bench) -> Iterator[Row]:
    """Every page, every tab and the main controls, in each round. The first round is cold."""
    _fill(bench)
    seconds: dict[str, list[float]] = defaultdict(list)
    with bench.browsing() as tab:
        yield within("The first page, on a new server and browser", tab.time(tab.open), 3)
        for turn in range(ROUNDS):
            for name, click in _tour(tab, turn):
                seconds[name].append(tab.time(click))
    for name, times in seconds.items():
        if max(times) > MOST_SECONDS:
            yield Row(f"Slow click: {name}", ", ".join(map(show, times)))
    every = np.concatenate(list(seconds.values()))
    median, high, worst = np.percentile(every, [50, 95, 100])
    measured = f"median {show(median)}, worst {show(worst)}"
    result, target = f"{show(high)} at the 95th percentile", f"{MOST_SECONDS} s"
    yield Row(f"{len(every)} clicks", measured, result, target, high < MOST_SECONDS)


def _fill(bench: Bench) -> None:
    """The newest runs are copies of a real one, with three outcomes and a test site."""
    model = bench.model()
    bench.worklist(LISTED)
    bench.cohort(bench.lung_file(PATIENTS))
    runs = list_runs(COMMAND_LINE)
    run = next(run for run in runs if run.model == model)
    trained = Trained(
        load_model(COMMAND_LINE, model),
        load_results(COMMAND_LINE, run.id),
        load_held_out(COMMAND_LINE, model),
    )
    for _ in range(max(RUNS - len(runs), ROUNDS + 1)):
        add_run(trained, run.cohort)


def _tour(tab: TimedTab, turn: int) -> Iterator[Click]:
    controls = {"Cohorts": _cohorts, "Results": _results, "Patient": _patient, "Worklist": _list}
    for entry in [ENTRIES["cohorts"], *(e for e in ENTRIES.values() if e.module != "cohorts")]:
        yield entry.title, partial(tab.menu, entry.title)
        for name, click in controls.get(entry.title, lambda *_: ())(tab, turn):
            yield f"{entry.title}, {name}", click
        names = tab.main.get_by_role("tab").all_inner_texts()
        for name in names[1:] + names[:1]:
            yield f"{entry.title}, {name}", partial(tab.open_tab, name)


def _cohorts(tab: TimedTab, _: int) -> Iterator[Click]:
    """The last choice follows to the other pages."""
    for patients in (MODELLED, PATIENTS):
        yield f"{patients:,} patients", partial(_choose, tab, "Cohort", f"lung-{patients}@1")


def _results(tab: TimedTab, turn: int) -> Iterator[Click]:
    run = list_runs(COMMAND_LINE)[turn + 1]
    yield "another run", partial(_choose, tab, "Run", f"Run {run.id} ")
    cell = tab.main.locator(".js-plotly-plot").first.locator(".scatterlayer .point").nth(9 + turn)
    cell.hover(force=True)
    tab.settle()
    yield "a heatmap cell", partial(cell.click, force=True)
    yield "another outcome", tab.main.get_by_role("radio").nth(1).click


def _patient(tab: TimedTab, turn: int) -> Iterator[Click]:
    box = tab.main.get_by_label("Patient id")
    box.fill(f"DEMO-{100 + turn:04d}")
    yield "a look-up", partial(box.press, "Enter")


def _list(tab: TimedTab, _: int) -> Iterator[Click]:
    yield "a filter", partial(tab.click, "Overdue")


def _choose(tab: TimedTab, label: str, option: str) -> None:
    """Typed, since a long list draws only the options in view."""
    tab.main.get_by_role("combobox", name=label).first.fill(option)
    tab.page.get_by_role("option", name=option).first.click()
