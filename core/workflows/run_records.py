"""What the registry can say of a run without unpacking its results."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, cast

from core.evaluation.estimate import Estimate
from core.training.settings import Settings
from db.runs import ACTIVE
from db.tables.base import now
from db.tables.models import ModelVersion
from db.tables.runs import Run

State = Literal["queued", "running", "finished", "failed", "cancelled", "interrupted"]

_SILENCE = timedelta(minutes=2)
_STALLED = "Not responding. Cancel the run, then resume it"
_INTERRUPTED = "Its process was stopped, as by a restart or a lack of memory."


@dataclass(frozen=True)
class RunRecord:
    id: int
    cohort: str
    settings: Settings
    jobs: int | None  # None for all the cores
    scheduler: str | None
    libraries: dict[str, str]
    simulated: bool
    demo: bool
    state: State
    stage: str
    progress: float  # 0 to 1
    seconds_left: float | None  # while it is running
    error: str
    model: str | None
    auc: Estimate | None  # the headline
    replayable: bool  # False once a patient has been erased from its cohort
    replay_of: int | None
    reproduced: bool | None  # whether a replay gave the very same model
    created_by: str
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    @property
    def resumable(self) -> bool:
        return not self.active and self.state != "finished" and self.replayable

    @classmethod
    def of(cls, run: Run, model: ModelVersion | None, *, worker_died: bool) -> "RunRecord":
        state = "interrupted" if worker_died and run.state in ACTIVE else cast(State, run.state)
        stalled = state in ACTIVE and now() - (run.heartbeat_at or run.queued_at) > _SILENCE
        auc = model.summary["auc"] if model else None
        return cls(
            id=run.id,
            cohort=run.cohort.label,
            settings=Settings(**run.settings),
            jobs=run.jobs,
            scheduler=run.scheduler,
            libraries=run.libraries,
            simulated=run.cohort.simulated,
            demo=run.demo,
            state=state,
            stage=_STALLED if stalled else run.stage,
            progress=run.progress,
            seconds_left=run.seconds_left if state == "running" else None,
            error=run.error or (_INTERRUPTED if state == "interrupted" else ""),
            model=model.label if model else None,
            auc=Estimate(**auc) if auc else None,
            replayable=run.replayable,
            replay_of=run.replay_of,
            reproduced=run.reproduced,
            created_by=run.created_by,
            created_at=run.created_at,
            started_at=run.started_at,
            ended_at=run.ended_at,
        )
