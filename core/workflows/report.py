"""Gather all that the registry knows of a model into its report."""

from core.reporting.document import to_html
from core.reporting.report import Dossier, report_sections
from core.training.validation import Validation
from core.workflows import audit
from core.workflows.access import Person
from core.workflows.cohorts import cohort_record, load_cohort
from core.workflows.models import ModelRecord, load_evaluation, load_model, model_record
from core.workflows.runs import load_results, run_status

_SUBTITLES = {
    "trained": "Trained on {cohort}",
    "recalibrated": "Recalibrated from {parent} on {cohort}",
    "imported": "Imported from a model file",
    "published": "A published formula",
}


def model_report(person: Person, name: str) -> str:
    """One HTML file. A recalibrated model shows its own figures, never those of its parent."""
    record = model_record(person, name)
    trained = record.run if record.origin == "trained" else None
    dossier = Dossier(
        model=load_model(person, record.label),
        retired=record.status == "retired",
        lineage=_lineage(person, record, trained),
        results=load_results(person, trained) if trained else None,
        cohort=load_cohort(person, record.cohort) if trained and record.cohort else None,
        validation=load_evaluation(person, record.label, Validation)
        if record.origin == "recalibrated"
        else None,
    )
    document = to_html(
        f"Model report: {record.label}",
        report_sections(dossier),
        subtitle=_SUBTITLES[record.origin].format(cohort=record.cohort, parent=record.parent),
        simulated=record.simulated,
    )
    audit.record_alone(person, "exported report", record.label)
    return document


def _lineage(person: Person, record: ModelRecord, run: int | None) -> dict[str, str]:
    facts = {
        "Model": record.label,
        "Status": record.status if record.key else "built in",
        "Protocol": record.protocol,
        "Made": f"{record.created_at.astimezone():%d %B %Y}" if record.created_at else "",
        "Cohort": record.cohort or "",
        "Recalibrated from": record.parent or "",
    }
    if record.cohort and (erased := cohort_record(person, record.cohort).erased):
        facts["Patients erased from that cohort"] = f"{erased:,}; Table 1 is without them"
    if run:
        status = run_status(person, run)
        facts |= {
            "Run": str(run),
            "Seed": str(status.settings.seed),
            "Test site": status.settings.test_site or "none",
            "Libraries": ", ".join(f"{name} {v}" for name, v in status.libraries.items()),
        }
    return {name: value for name, value in facts.items() if value}
