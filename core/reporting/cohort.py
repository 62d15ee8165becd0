"""Tables that describe a cohort: Table 1, the patient flow and the columns left out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats
from core.cohorts.cohort import Cohort
from core.cohorts.outcome import Outcome
from core.cohorts.report import ImportReport
from core.cohorts.variable import Variable
from core.evaluation.characteristics import (
    SITE,
    SMALLEST_GROUP,
    characteristics,
    main_keys,
    outcome_title,
)
from core.evaluation.table_one import Entry, TableOne, table_one
from core.reporting.blocks import Section, Table, show_p

_INDENT = "\u2003"
_MOST_IN_A_REPORT = 60
_TESTS = {
    "Wilcoxon": "Numbers are compared by Wilcoxon's rank-sum test.",
    "Kruskal-Wallis": "Numbers in three or more groups are compared by the Kruskal-Wallis test.",
    "Fisher": "Counts are compared by Fisher's exact test.",
    "Fisher, simulated": "† Fisher's test, estimated from 2,000 or more random tables.",
}


def table_one_section(cohort: Cohort, by: Mapping[str, Bools] | None = None) -> Section:
    """The cohort's main characteristics, by the groups given or else by site."""
    described = characteristics(cohort)
    keys = main_keys(described)
    if by is None:
        by = described[SITE].groups() if len(cohort.site_names) > 1 else {}
        keys = [key for key in keys if key != SITE]
    outcomes = len(cohort.outcomes)
    shown = dict.fromkeys(keys[:_MOST_IN_A_REPORT] + keys[len(keys) - outcomes :])
    table = table_one([described[key] for key in shown], by, patients=len(cohort))
    return Section("Patients", [table_one_block(table, not_shown=len(keys) - len(shown))])


def table_one_block(table: TableOne, *, not_shown: int = 0) -> Table:
    names = ["All", *table.groups]
    columns = [f"{name} (n = {size:,})" for name, size in zip(names, table.patients, strict=True)]
    if columns[0] in columns[1:]:
        columns[0] = f"Total (n = {table.patients[0]:,})"
    rows = [row for entry in table.entries for row in _rows(entry, table)]
    frame = pd.DataFrame(rows, columns=["Characteristic", *columns, "p"])
    small = [c for c, size in zip(columns, table.patients, strict=True) if size < SMALLEST_GROUP]
    frame[small] = ""
    notes = ["Median (interquartile range), or patients (percent of those known)."]
    tests = {entry.test for entry in table.entries if not np.isnan(entry.p)}
    notes += [note for test, note in _TESTS.items() if test in tests]
    if table.groups and (ungrouped := table.patients[0] - table.patients[1:].sum()):
        notes.append(f"The first column includes {ungrouped:,} in none of the groups.")
    if small:
        notes.append(f"Groups of fewer than {SMALLEST_GROUP} patients are left blank.")
    if not_shown:
        notes.append(f"{not_shown:,} more characteristics are not shown.")
    shown = frame if len(table.groups) > 1 else frame.drop(columns="p")
    return Table("Table 1: patient characteristics", shown, " ".join(notes))


def flow_table(report: ImportReport, outcomes: Sequence[Outcome]) -> Table:
    """From the rows in the file to the events, with a column for each outcome."""
    flows = [report.flow(outcome) for outcome in outcomes]
    columns = [outcome_title(outcome) for outcome in outcomes] or ["Patients"]
    if len(set(columns)) < len(columns):
        columns = [outcome.endpoint.name for outcome in outcomes]
    shared = {
        "Rows in the file": report.rows,
        **{f"{_INDENT}Set aside: {why}": count for why, count in report.set_aside.items()},
        "Patients": report.patients,
    }
    steps = {step: [count] * len(columns) for step, count in shared.items()}
    for why in dict.fromkeys(why for flow in flows for why in flow.excluded):
        steps[f"{_INDENT}Excluded: {why}"] = [flow.excluded.get(why, 0) for flow in flows]
    if flows:
        steps["Analysed"] = [flow.analysed for flow in flows]
        steps[f"{_INDENT}With the event"] = [flow.events for flow in flows]
    rows = [(step, *(f"{count:,}" for count in counts)) for step, counts in steps.items()]
    timed = any(outcome.endpoint.horizon_days for outcome in outcomes)
    note = "Curves, and methods that allow for censoring, also use those with short follow-up."
    return Table("Patient flow", pd.DataFrame(rows, columns=["Step", *columns]), note * timed)


def left_out_table(variables: Sequence[Variable], not_stored: Mapping[str, str]) -> Table:
    rows = [(name, "No", why) for name, why in not_stored.items()]
    rows += [
        (variable.name, "Yes", variable.left_out) for variable in variables if variable.left_out
    ]
    sharing = Counter(why for *_, why in rows)
    rows.sort(key=lambda row: sharing[row[-1]])  # so that a DVH's many columns come last
    frame = pd.DataFrame(rows, columns=["Column", "Stored", "Why it is not a predictor"])
    return Table("Columns left out", frame, "To use one, import again and mark it as a predictor.")


def _rows(entry: Entry, table: TableOne) -> Iterator[tuple[str, ...]]:
    p = show_p(entry.p) + " †" * (entry.test == "Fisher, simulated")
    known = table.patients - entry.unknown
    if entry.quartiles is None:
        yield (entry.title, *[""] * len(known), p)
    else:
        yield (entry.title, *(s.replace("-", "−") for s in _medians(entry.quartiles)), p)
    for level, counts in entry.counts.items():
        shares = zip(counts, counts / np.maximum(known, 1), strict=True)
        yield (_INDENT + level, *(f"{count:,} ({share:.1%})" for count, share in shares), "")
    if entry.unknown.any():
        yield (_INDENT + entry.unknown_label, *(f"{count:,}" for count in entry.unknown), "")


def _medians(quartiles: Floats) -> list[str]:
    """With one number of decimals throughout, which gives the largest three figures."""
    known = quartiles[~np.isnan(quartiles)]
    decimals = 0
    if (known != known.round()).any():
        decimals = max(0, 2 - int(np.floor(np.log10(np.abs(known).max()))))
    return [
        "–"
        if np.isnan(median)
        else f"{median:.{decimals}f} ({lower:.{decimals}f} to {upper:.{decimals}f})"
        for lower, median, upper in quartiles.T
    ]
