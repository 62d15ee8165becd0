"""A worklist as a workbook, and as a dated list for the team meeting."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from core.models.model import Model
from core.reporting.blocks import Metric, Metrics, Section, Table, Text
from core.reporting.clinic.patient import NOT_A_DEVICE, ROUNDING
from core.reporting.clinic.policy import policy_lines
from core.reporting.clinic.worklist import demand_table, listing, reconciliation
from core.spreadsheets import to_workbook
from core.surveillance.differences import day_text
from core.surveillance.entry import Status
from core.surveillance.policy import Policy
from core.surveillance.recall import Counts, Need, count, monthly_demand
from core.surveillance.sheet_layout import ROLES

_RECALL = (Need.OVERDUE, Need.SOON)
_WHO = ["Id", "Name", "Date of birth", "Group"]


@dataclass(frozen=True)
class Snapshot:
    worklist: str
    policy_label: str
    policy: Policy
    simulated: bool
    today: date
    rows: pd.DataFrame  # from `recall_list`, with news marked


def headline_counts(counts: Counts) -> dict[str, int]:
    return {
        "Overdue": counts.overdue,
        "Due within 4 weeks": counts.soon,
        "New": counts.new,
        "Changed group": counts.moved,
        "Could not be scored": counts.unscored,
        "Missing from sheet": counts.missing,
    }


def workbook(snapshot: Snapshot) -> bytes:
    """Its "All patients" sheet can be edited, and read back as a weekly sheet."""
    rows, table = snapshot.rows, listing(snapshot.rows)
    record = {
        ROLES["first_fraction"]: rows["first_fraction"],
        ROLES["last_fraction"]: rows["last_fraction"],
        ROLES["recurred"]: rows["recurred_on"],
        ROLES["died"]: rows["died_on"],
        ROLES["transferred"]: rows["left_on"].where(rows["status"] == Status.TRANSFERRED),
        ROLES["discharged"]: rows["left_on"].where(rows["status"] == Status.DISCHARGED),
        "Reason for override": rows["override_reason"],
        "Model": snapshot.policy.model,
    }
    for column in table.select_dtypes("datetime"):
        table[column] = table[column].dt.date
    if snapshot.simulated:
        table["Data"] = "Simulated"
    about = [
        *["Simulated data: not for clinical use."] * snapshot.simulated,
        f"{snapshot.worklist}, on {day_text(snapshot.today)}, under {snapshot.policy_label}.",
        reconciliation(count(rows)),
        *policy_lines(snapshot.policy),
        ROUNDING,
        NOT_A_DEVICE,
    ]
    demand = monthly_demand(rows, snapshot.policy, today=snapshot.today)
    return to_workbook(
        {
            "To recall": table[rows["need"].isin(_RECALL)],
            "All patients": table.assign(**record),
            "CT demand": demand_table(demand),
            "About": pd.DataFrame({"About this workbook": about}),
        }
    )


def meeting_list(snapshot: Snapshot) -> str:
    from core.reporting.document import to_html

    rows, table, counts = snapshot.rows, listing(snapshot.rows), count(snapshot.rows)
    for column in table.select_dtypes("datetime"):
        table[column] = ["" if pd.isna(day) else day_text(day) for day in table[column]]
    table = table.astype("string").fillna("")
    unscored = rows["active"] & rows["group"].isna()
    lists = {
        "Overdue": (rows["need"] == Need.OVERDUE, ["Next scan", "Days overdue", "Status", "Note"]),
        "Due within 4 weeks": (rows["need"] == Need.SOON, ["Next scan", "Status", "Note"]),
        "Under investigation": (rows["status"] == Status.INVESTIGATING, ["Last scan", "Note"]),
        "Changed group": (rows["moved"], ["Risk in 100", "Next scan", "Note"]),
        "Could not be scored": (unscored, ["About the score"]),
        "No treatment date": (rows["need"] == Need.NO_DATE, ["Note"]),
        "Missing from the latest sheet": (rows["active"] & rows["missing"], ["Next scan", "Note"]),
    }
    figures = [Metric(label, f"{number:,}") for label, number in headline_counts(counts).items()]
    tables = [
        Table(f"{title} ({members.sum():,})", table.loc[members, [*_WHO, *columns]])
        for title, (members, columns) in lists.items()
        if members.any()
    ]
    policy = Text(f"Policy: {snapshot.policy_label}", "note", policy_lines(snapshot.policy))
    return to_html(
        f"Follow-up review: {snapshot.worklist}",
        [Section("", [Metrics(figures), Text(reconciliation(counts)), *tables, policy])],
        subtitle=f"{day_text(snapshot.today)}. Confidential: it names patients.",
        simulated=snapshot.simulated,
    )


def blank_sheet(model: Model) -> bytes:
    """The headers that a weekly sheet can have, and the words for its status column."""
    headers = [*ROLES.values(), *(variable.name for variable in model.inputs)]
    notes = [f"Status is one of: {', '.join(Status)}.", "Only Id is needed in every sheet."]
    notes += [
        f"{v.name}: {', '.join(level.label for level in v.levels) or v.unit}"
        for v in model.inputs
        if v.levels or v.unit
    ]
    return to_workbook(
        {"Patients": pd.DataFrame(columns=headers), "Notes": pd.DataFrame({"Notes": notes})}
    )
