"""Each feature by the command line and by the pages, on a small and a large input.

A page's figure is the sum of its waits, on a server that is already running.
"""

from collections.abc import Iterator
from functools import partial
from uuid import uuid4

from benchmarks.speed.bench import POLICY, Bench
from benchmarks.speed.timing import Row, TimedTab, Usage, radrisk, show, waited
from core.workflows.access import COMMAND_LINE
from core.workflows.runs import list_runs, wait_for_run
from tests.dvh_files import eclipse, write_all, zipped

COHORTS, TRAINED, PLANS, LISTS = (300, 30_000), (200, 2000), (20, 500), (300, 3000)
PROTOCOLS = ("recommended", "hindocha", "chen")
_SEED = 29


def everyday(bench: Bench) -> Iterator[Row]:
    bench.model()
    with bench.browsing() as tab:
        tab.open("results")  # the browser fetches its charts and tables once
        for feature, sizes in [
            (_import, COHORTS),
            (_table_one, COHORTS),
            (_validate, COHORTS),
            (_dvh_folder, PLANS),
            (_worklist, LISTS),
        ]:
            for size in sizes:
                yield from feature(bench, tab, size)


def protocols(bench: Bench) -> Iterator[Row]:
    """On all cores. The report is of the default protocol's model."""
    with bench.browsing() as tab:
        for patients in TRAINED:
            cohort = bench.task(patients, seed=_SEED)
            for protocol in PROTOCOLS:
                yield _train(tab, cohort, protocol, patients)
                if protocol == PROTOCOLS[0]:
                    yield _report(bench, tab, patients)


def _import(bench: Bench, tab: TimedTab, patients: int) -> Iterator[Row]:
    file = bench.lung_file(patients)
    usage = radrisk("import", file, "--name", file.stem)
    tab.open("import")
    seconds = tab.time(tab.upload, file) + tab.time(tab.click, "Import cohort")
    tab.sees("Train a model")
    yield _row(f"Import, {patients:,} patients", usage, seconds)


def _table_one(bench: Bench, tab: TimedTab, patients: int) -> Iterator[Row]:
    """The command gives each column's statistics, without the comparison of groups."""
    cohort = bench.cohort(bench.lung_file(patients))
    tab.open(f"cohorts?cohort={cohort}")
    seconds = tab.time(tab.open_tab, "Table 1")
    yield _row(f"Table 1, {patients:,} patients", radrisk("cohort", "show", cohort), seconds)


def _validate(bench: Bench, tab: TimedTab, patients: int) -> Iterator[Row]:
    model, cohort = bench.model(), bench.cohort(bench.lung_file(patients))
    tab.open(f"validate?cohort={cohort}&model={model}")
    seconds = tab.time(tab.click, "Validate")
    tab.sees("AUC")
    yield _row(f"Validate, {patients:,} patients", radrisk("validate", model, cohort), seconds)


def _dvh_folder(bench: Bench, tab: TimedTab, patients: int) -> Iterator[Row]:
    file, folder = bench.lung_file(patients), bench.folder / f"plans-{patients}"
    plans = [
        eclipse(f"SIM-{k:04d}", {"Lungs": 30 + k % 35, "Heart": 5 + k % 20})
        for k in range(1, patients + 1)
    ]
    folder.mkdir(exist_ok=True)
    write_all(folder, *plans)
    write_all(bench.folder, zipped(*plans))
    usage = radrisk("import", file, "--name", f"dose-{patients}", "--dvh", folder)
    tab.open(f"dose?cohort={bench.cohort(file)}@1")
    seconds = tab.time(tab.upload, bench.folder / "plans.zip")
    seconds += tab.time(tab.click, "as a new version")
    tab.sees(f"{patients} of {patients} patients have a")
    yield _row(f"DVH folder, {patients:,} exports", usage, seconds)


def _worklist(bench: Bench, tab: TimedTab, patients: int) -> Iterator[Row]:
    first, second = bench.sheets(patients)
    by_command, by_page = (f"list-{uuid4().hex[:8]}" for _ in range(2))
    for name in (by_command, by_page):
        radrisk("worklist", "start", name, first, "--policy", POLICY)
    usage = radrisk("worklist", "update", by_command, second)
    tab.open(f"worklist?worklist={by_page}")
    tab.open_tab("This week's sheet")
    seconds = tab.time(tab.upload, second) + tab.time(tab.click, "Apply these changes")
    yield _row(f"Worklist, a week's sheet of {patients:,}", usage, seconds)
    usage = radrisk("worklist", "export", by_command, "--out", bench.folder / "list.xlsx")
    seconds = waited(partial(tab.download, "Workbook"))
    yield _row(f"Worklist, the workbook of {patients:,}", usage, seconds)
    for name in (by_command, by_page):
        radrisk("worklist", "delete", name, "--yes")


def _train(tab: TimedTab, cohort: str, protocol: str, patients: int) -> Row:
    tab.page.goto("about:blank")
    usage = radrisk("train", cohort, "--protocol", protocol, "--test-site", "test")
    tab.open(f"train?cohort={cohort}")
    tab.select("Test site", "test")
    tab.main.get_by_test_id("stRadio").get_by_text(protocol).first.click()
    tab.settle()

    def train() -> None:
        tab.click("Start training")
        tab.sees(f" on {cohort}")
        wait_for_run(COMMAND_LINE, list_runs(COMMAND_LINE)[0].id)
        tab.sees("Finished. It made")

    seconds = waited(train)
    settings = list_runs(COMMAND_LINE)[0].settings
    assert (settings.protocol, settings.test_site) == (protocol, "test")
    return _row(f"`{protocol}`, {patients:,} patients", usage, seconds)


def _report(bench: Bench, tab: TimedTab, patients: int) -> Row:
    run = list_runs(COMMAND_LINE)[0]
    usage = radrisk("report", run.model, "--out", bench.folder / "report.html")
    tab.open(f"results?run={run.id}")
    seconds = waited(partial(tab.download, "Report"))
    return _row(f"Report, {patients:,} patients", usage, seconds)


def _row(work: str, usage: Usage, seconds: float) -> Row:
    return Row(work, f"command: {usage}", f"pages: {show(seconds)}")
