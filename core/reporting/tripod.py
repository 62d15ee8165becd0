"""The topics of TRIPOD+AI (Collins 2024), and which of them a report has material for."""

import pandas as pd

from core.models.model import Model
from core.reporting.blocks import Section, Table, Text
from core.training.results import Results

_METHODS = "Methods and patient flow"

# Each topic, in the checklist's order, with what only the authors can supply.
_FOR_AUTHORS = {
    "Title": "All of it",
    "Abstract": "All of it",
    "Background": "All of it",
    "Objectives": "All of it",
    "Data": "The source, and the dates of treatment and follow-up",
    "Participants": "The setting, eligibility and treatments",
    "Data preparation": "Any cleaning done before import",
    "Outcome": "How it was assessed, by whom, and whether blind to the predictors",
    "Predictors": "Why they were chosen, and how and when they were measured",
    "Sample size": "How the number was arrived at",
    "Missing data": "Why values are missing",
    "Analytical methods": "Any analysis done outside RadRisk",
    "Class imbalance": "Any sampling done before import",
    "Fairness": "Which groups matter locally, and what was done for them",
    "Model output": "The clinical case for the threshold",
    "Training versus evaluation": "Differences in setting, eligibility and measurement",
    "Ethical approval": "All of it",
    "Open science": "Funding, conflicts, protocol, registration, and data and code sharing",
    "Patient and public involvement": "All of it",
    "Results: participants": "Patients excluded before import",
    "Model development": "",
    "Model specification": "How others can obtain the model file",
    "Model performance": "",
    "Model updating": "Any updating, and the reason for it",
    "Interpretation": "All of it",
    "Limitations": "Those that the data cannot show, such as how patients were selected",
    "Usability in current care": "All of it",
}


def tripod_section(model: Model, results: Results | None, *, recalibrated: bool) -> Section:
    here = _material(model, results, recalibrated=recalibrated)
    rows = [
        (
            f"{number}. {topic}",
            here.get(topic, "–"),
            (rest or "–") if topic in here else "All of it",
        )
        for number, (topic, rest) in enumerate(_FOR_AUTHORS.items(), 1)
    ]
    frame = pd.DataFrame(rows, columns=["Topic", "In this report", "For the authors"])
    advice = (
        "This shows where to find material for each topic of the TRIPOD+AI checklist. It is not a "
        "claim of compliance: only the authors can complete the checklist."
    )
    return Section("TRIPOD+AI topics", [Text(advice), Table("TRIPOD+AI topics", frame)])


def _material(model: Model, results: Results | None, *, recalibrated: bool) -> dict[str, str]:
    inputs = f"{len(model.inputs):,} inputs: see The model"
    here = {
        "Outcome": "Its name and horizon: see The model",
        "Predictors": inputs,
        "Model output": "A risk, and a low or high group: see The model",
        "Model specification": inputs,
        "Limitations": "Limits",
    }
    performance = "Discrimination; Risk groups; Calibration and net benefit"
    if recalibrated:
        here |= {"Model performance": performance, "Model updating": "The recalibrated figures"}
    if not results:
        return here
    lead = results.outcomes[0]
    size = lead.sample_size
    here |= {
        "Data": "The cohort's name and version: see The model",
        "Participants": "Table 1: see Patients",
        "Data preparation": _METHODS,
        "Sample size": f"{size.patients:,} patients; Riley's criteria ask for {size.needed:,}",
        "Missing data": f"Patients; {_METHODS}",
        "Analytical methods": _METHODS,
        "Class imbalance": "Neither class was over- or under-sampled",
        "Results: participants": f"Patients; {_METHODS}",
        "Model development": f"{size.patients:,} patients with {size.events:,} events",
        "Model performance": performance,
    }
    if lead.internal.subgroups:
        here["Fairness"] = "Performance by group: see Subgroups"
    if lead.external:
        here["Training versus evaluation"] = "Table 1: see Patients"
    return here
