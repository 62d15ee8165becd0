"""What a new registry is given on the first start: demo cohorts, a run, and a follow-up list."""

import logging
import threading

from core.training.settings import Settings
from core.workflows import remembered
from core.workflows.access import COMMAND_LINE, Person, Role
from core.workflows.registry import writing

DEMO = Person("demo", Role.OWNER)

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


def seed_demo(*, jobs: int | None = None, scheduler: str | None = None) -> int | None:
    """The demo's run, or None if no demo was due."""
    from core.cohorts.demo import demo_cohorts
    from core.cohorts.dose_demo import dose_demo
    from core.workflows.cohorts import store_cohort
    from core.workflows.runs import start_run

    built = {"demo-pneumonitis": dose_demo()} | demo_cohorts()
    with writing():
        if not _is_due():
            return None
        stored = {name: store_cohort(DEMO, name, cohort) for name, cohort in built.items()}
        remembered.put(DEMO, _SEEDED, "yes")
    cohort = stored[_TRAINED_COHORT]
    settings = Settings(test_site=min(cohort.sites, key=lambda site: cohort.sites[site]))
    return start_run(DEMO, cohort.label, settings, jobs=jobs, scheduler=scheduler, demo=True)


def finish_demo(person: Person, run: int, model: str) -> None:
    """Bring the clinic's pages alive, once the demo's run has made its model."""
    from core.workflows.worklist_demo import seed_worklist

    seed_worklist(person, model)


def _is_due() -> bool:
    from core.workflows.cohorts import list_cohorts

    return not (remembered.get(COMMAND_LINE, _SEEDED) or list_cohorts(COMMAND_LINE))
