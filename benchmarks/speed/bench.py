"""The folder and registry that the parts share. Each input is made when it is first needed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

from benchmarks.simulation import SPEC, simulate_task
from benchmarks.speed.timing import TimedTab, radrisk
from core.cohorts.demos.nsclc import simulated_table
from core.surveillance.simulation import simulated_sheets
from core.workflows.access import COMMAND_LINE
from core.workflows.cohorts import list_cohorts
from core.workflows.models import load_model
from core.workflows.policies import list_policies, policy_record
from core.workflows.worklist.review import list_worklists
from tests.browser.driver import chromium
from tests.servers import serving

POLICY = "follow-up"
MODELLED = 722  # patients, as in Hindocha's study


@dataclass(frozen=True)
class Caret:
    script: Path
    rscript: str
    cpu_seconds: float | None  # if already measured on this machine


@dataclass(frozen=True)
class Bench:
    data: Path
    folder: Path
    caret: Caret

    @property
    def home(self) -> Path:
        return self.folder / "home"

    def lung_file(self, patients: int) -> Path:
        path = self.folder / f"lung-{patients}.csv"
        if not path.exists():
            lung_frame(patients).to_csv(path, index=False)
        return path

    def cohort(self, table: Path, *options: object) -> str:
        if all(record.name != table.stem for record in list_cohorts(COMMAND_LINE)):
            radrisk("import", table, "--name", table.stem, *options)
        return table.stem

    def task(self, patients: int, *, seed: int, radiomics: int = 0) -> str:
        """A cohort with one outcome, and a quarter as many again at the site "test"."""
        table, spec = self.folder / f"task-{patients}-{seed}.csv", self.folder / "task.toml"
        simulate_task(
            development=patients,
            test=patients // 4,
            event_rate=0.35,
            seed=seed,
            radiomics=radiomics,
        ).to_csv(table, index=False)
        spec.write_text(SPEC)
        return self.cohort(table, "--spec", spec)

    def model(self) -> str:
        """The default protocol's, for all three outcomes, approved and with a policy."""
        if not list_policies(COMMAND_LINE):
            cohort = self.cohort(self.lung_file(MODELLED))
            radrisk("train", cohort, "--test-site", "Site Z")
            radrisk("model", "approve", f"{cohort}-recurrence")
            radrisk("policy", "save", POLICY, f"{cohort}-recurrence")
            radrisk("policy", "approve", POLICY)
        return policy_record(COMMAND_LINE, POLICY).policy.model

    def sheets(self, patients: int) -> list[Path]:
        """Last week's and this week's."""
        model = load_model(COMMAND_LINE, self.model())
        policy = policy_record(COMMAND_LINE, POLICY).policy
        sheets = simulated_sheets(model, policy, today=date.today(), patients=patients)
        paths = [self.folder / f"week-{week}-{patients}.csv" for week in (1, 2)]
        for path, sheet in zip(paths, sheets, strict=True):
            path.write_bytes(sheet.data)
        return paths

    def worklist(self, patients: int) -> str:
        name = f"list-{patients}"
        if all(record.name != name for record in list_worklists(COMMAND_LINE)):
            radrisk("worklist", "start", name, self.sheets(patients)[0], "--policy", POLICY)
        return name

    @contextmanager
    def browsing(self) -> Iterator[TimedTab]:
        """A new server, and a signed-in browser with nothing cached and no page open."""
        with chromium() as browser, serving(self.home, "--no-demo") as server:
            yield TimedTab(browser, server.url).sign_in(server.link)


def lung_frame(patients: int) -> pd.DataFrame:
    table = simulated_table(patients, seed=patients)
    return pd.DataFrame({name: table.column(name) for name in table.columns})
