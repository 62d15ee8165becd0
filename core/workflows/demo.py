"""What a new registry is given on the first start: demo cohorts, a run, and a follow-up list."""

import logging
import threading

from core.training.settings import Settings
from core.workflows import cohorts, lifecycle, remembered, runs
from core.workflows.access import COMMAND_LINE, Person, require
from core.workflows.registry import writing
from core.workflows.users import DEMO as DEMO

_SEEDED = "demo seeded"
_TRAINED_COHORT = "demo-nsclc"
_preparing = threading.Event()


def start_demo(*, jobs: int | None, scheduler: str | None) -> None:
    """Seed the registry in the background, if it is empty and has never been seeded."""
    if not _is_due():
        return

    def prepare() -> None:
        try:
            seed_demo(jobs=jobs, scheduler=scheduler)
        except Exception:
            logging.getLogger(__name__).exception("The demo could not be prepared")
        finally:
            _preparing.clear()

    _preparing.set()
    threading.Thread(target=prepare, daemon=True).start()


def is_preparing() -> bool:
    return _preparing.is_set()


def seed_demo(*, jobs: int | None = None, scheduler: str | None = None) -> None:
    from core.cohorts.demos.pneumonitis import dose_demo
    from core.cohorts.demos.starters import demo_cohorts

    built = {"demo-pneumonitis": dose_demo()} | demo_cohorts()
    with writing():
        if not _is_due():
            return
        stored = {name: cohorts.store_cohort(DEMO, name, each) for name, each in built.items()}
        remembered.put(DEMO, _SEEDED, "yes")
    cohort = stored[_TRAINED_COHORT]
    settings = Settings(test_site=min(cohort.sites, key=lambda site: cohort.sites[site]))
    runs.start_run(DEMO, cohort.label, settings, jobs=jobs, scheduler=scheduler, demo=True)


def finish_demo(person: Person, run: int, model: str) -> None:
    """Bring the clinic's pages alive, once the demo's run has made its model."""
    from core.workflows.worklist.demo import seed_worklist

    seed_worklist(person, model)


def remove_demo(person: Person) -> None:
    """Delete all that the demo made, or nothing if someone's own work depends on it."""
    from core.workflows import policies
    from core.workflows.worklist import review as worklists
    from core.workflows.worklist.demo import WORKLIST

    require(person, "own")
    with writing():
        for worklist in worklists.list_worklists(person):
            if worklist.name == WORKLIST and worklist.simulated:
                worklists.delete_worklist(person, worklist.name)
        for policy in policies.list_policies(person):
            if policy.created_by == DEMO.name:
                policies.delete_policy(person, policy.label)
        for run in runs.list_runs(person):
            if run.demo and run.model:
                lifecycle.retire_model(person, run.model)
                lifecycle.delete_model(person, run.model)
            elif run.demo:
                runs.cancel_run(person, run.id)
                runs.delete_run(person, run.id)
        for cohort in cohorts.list_cohorts(person, all_versions=True):
            if cohort.created_by == DEMO.name:
                cohorts.delete_cohort(person, cohort.label)


def _is_due() -> bool:
    return not (remembered.get(COMMAND_LINE, _SEEDED) or cohorts.list_cohorts(COMMAND_LINE))
