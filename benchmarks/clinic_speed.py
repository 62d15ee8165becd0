"""CPU time behind the clinical pages, on simulated patients: python -m benchmarks.clinic_speed"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date
from statistics import median

from core.cohorts.demos.starters import demo_cohorts
from core.reporting.clinic.worklist import listing
from core.surveillance.outlook import outlook
from core.surveillance.policy import Policy, grouping_head
from core.surveillance.simulation import simulated_sheets
from core.training.settings import Settings
from core.workflows import registry
from core.workflows.access import COMMAND_LINE
from core.workflows.cohorts import store_cohort
from core.workflows.models import load_model
from core.workflows.monitoring import monitor
from core.workflows.patient import look_up
from core.workflows.policies import approve_policy, save_policy
from core.workflows.runs import start_run, wait_for_run
from core.workflows.worklist.exports import export_workbook
from core.workflows.worklist.review import review
from core.workflows.worklist.updates import apply_plan, plan_update, plan_worklist

PATIENTS, NAME = 3000, "benchmark"


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RADRISK_HOME"] = folder
        try:
            return _measure(_trained_model())
        finally:
            registry.close()


def _trained_model() -> str:
    cohort = store_cohort(COMMAND_LINE, NAME, demo_cohorts()["demo-nsclc"]).label
    run = wait_for_run(COMMAND_LINE, start_run(COMMAND_LINE, cohort, Settings()))
    return run.model or sys.exit(f"Training failed: {run.error}")


def _measure(label: str) -> int:
    person, model = COMMAND_LINE, load_model(COMMAND_LINE, label)
    head = grouping_head(model)
    policy = Policy(label, head.endpoint.name, head.threshold)
    approve_policy(person, save_policy(person, NAME, policy).label)
    first, second = simulated_sheets(model, policy, today=date.today(), patients=PATIENTS)
    apply_plan(person, plan_worklist(person, NAME, NAME, first), made_up=True)

    def one_patient() -> object:
        case = look_up(person, "DEMO-0010").cases[0]
        return outlook(case.model, case.inputs, policy=policy, clear_days=400)

    work: dict[str, tuple[Callable[[], object], float | None]] = {
        "One patient's risk, range and drivers": (one_patient, 0.1),
        f"A worklist of {PATIENTS:,}": (lambda: listing(review(person, NAME).rows), 0.5),
        "Previewing its next sheet": (lambda: plan_update(person, NAME, second), None),
        "Its monitor": (lambda: monitor(person, NAME, from_treatment=True), None),
        "Its workbook": (lambda: export_workbook(person, NAME), None),
    }
    missed = False
    for name, (task, limit) in work.items():
        seconds = median(_cpu_seconds(task) for _ in range(3))
        print(f"{name}: {seconds:.3f} s" + (f" (at most {limit})" if limit else ""))
        missed |= limit is not None and seconds > limit
    return int(missed)


def _cpu_seconds(task: Callable[[], object]) -> float:
    start = time.process_time()
    task()
    return time.process_time() - start


if __name__ == "__main__":
    sys.exit(main())
