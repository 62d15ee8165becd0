"""Sending a model to another hospital, and taking one in."""

import shlex

from core.errors import InputError
from core.files import File
from core.models import file as model_file
from core.models.published import published_models
from core.workflows import audit, labels, lifecycle
from core.workflows.access import Person, require
from core.workflows.model_records import ModelRecord
from core.workflows.models import list_models, load_model, model_record, refuse_if_emptied
from core.workflows.registry import writing
from core.workflows.runs import load_results, run_status
from db import versions
from db.tables.models import ModelVersion


def export_model(person: Person, name: str, *, retired: bool = False) -> bytes:
    require(person, "model")
    record = model_record(person, name)
    refuse_if_emptied(record)
    if not record.shareable:
        raise InputError(_why_not_shareable(person, record))
    if record.status == "retired" and not retired:
        raise InputError(
            f"{record.label} is retired, and its file would not say so. Export a current model. "
            "On the command line, --retired exports it all the same."
        )
    data = model_file.export_model(load_model(person, record.label), record.label)
    audit.record_alone(person, "exported model", record.label)
    return data


def import_model(person: Person, file: File, *, name: str | None = None) -> ModelRecord:
    """It arrives as a candidate, and never as a version of a model that was made here.

    The same file a second time gives the version that the first made.
    """
    require(person, "model")
    read = model_file.import_model(file.data)
    packed = lifecycle.pack(read.model, None, None)
    wanted = (
        labels.checked_name(name) if name else labels.name_from(labels.split_label(read.name)[0])
    )
    with writing() as session:
        while _is_taken(wanted, first := versions.find(session, ModelVersion, wanted, None)):
            if name:
                raise InputError(f'A model made here is called "{name}". Choose another name.')
            wanted += "-imported"
        if first and first.content == packed.content:
            return ModelRecord.of(first)
        return ModelRecord.of(lifecycle.add_version(session, person, wanted, packed, "imported"))


def _why_not_shareable(person: Person, record: ModelRecord) -> str:
    """The reason, with the best model that can be shared or the command that makes it."""
    reason = (
        f"{record.label} cannot be exported: it has a nearest-neighbour or support vector part, "
        "which holds patients' rows."
    )
    source = record
    while source.run is None and source.parent:
        source = model_record(person, source.parent)
    others = {
        other.label: other.auc.value
        for other in list_models(person)
        if other.shareable and other.auc and other.status != "retired"
        if other.cohort == source.cohort and source.endpoints[0] in other.endpoints[:1]
    }
    if others:
        best = max(others, key=lambda label: others[label])
        return (
            f"{reason} The best model of this outcome and cohort that can be is {best} "
            f"(AUC {others[best]:.2f}): radrisk model export {best} --out FILE"
        )
    return f"{reason} {_how_to_train_one(person, source.run)}" if source.run else reason


def _is_taken(name: str, latest: ModelVersion | None) -> bool:
    while latest and latest.parent:
        latest = latest.parent
    return name in published_models() or bool(latest and latest.origin != "imported")


def _how_to_train_one(person: Person, run: int) -> str:
    from core.training.learners.table import LEARNERS

    record = run_status(person, run)
    settings = record.settings
    command = ["radrisk", "train", record.cohort, "--protocol", settings.protocol]
    for option, value in [("outcome", settings.outcome), ("test-site", settings.test_site)]:
        command += [f"--{option}", value] if value else []
    command += ["--seed", str(settings.seed), "--shareable"]
    offer = f"Train the best model that holds none with: {shlex.join(command)}"
    grid = load_results(person, run).outcomes[0].grid
    cells = [c for c in grid.cells if c.auc >= 0] if grid else []
    cells = [c for c in cells if c.learner in LEARNERS and not LEARNERS[c.learner].holds_rows]
    if not grid or not cells:
        return offer
    best = max(cells, key=lambda cell: cell.auc)
    return (
        f"The best cell without them is {grid.learners[best.learner]} "
        f"(reduction: {grid.reductions[best.reduction]}; AUC {best.auc:.2f}). {offer}"
    )
