"""`radrisk import`."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.files import File
from dashboard.cli.output import AsJson, say, show, show_json, show_table, write_file

if TYPE_CHECKING:
    from core.cohorts.build import Built
    from core.workflows.importing import Imported

app = typer.Typer()

_MOST_LISTED, _MOST_ALIKE = 40, 10


@app.command("import")
def import_files(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="CSV, TSV, xlsx, xls, ods or Parquet.")
    ],
    name: Annotated[str, typer.Option(metavar="COHORT", help="A name in use gets a new version.")],
    spec: Annotated[
        Path | None, typer.Option(help="A TOML file that says what the columns mean.")
    ] = None,
    dvh: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="The patients' DVH exports.")
    ] = None,
    save_spec: Annotated[
        Path | None, typer.Option(help="Write the complete spec, to edit.")
    ] = None,
    problems: Annotated[Path | None, typer.Option(help="Write every problem cell, as CSV.")] = None,
    as_json: AsJson = False,
) -> None:
    """Import one or more files as a cohort. Whatever the spec leaves unsaid is proposed."""
    from core.cohorts.spec import parse_spec
    from core.dose.folder import read_folder
    from core.workflows.access import COMMAND_LINE
    from core.workflows.importing import import_cohort

    imported = import_cohort(
        COMMAND_LINE,
        [File.read(path) for path in files],
        name,
        spec=parse_spec(File.read(spec).text()) if spec else None,
        dvh=read_folder(dvh) if dvh else (),
    )
    built = imported.built
    if as_json:
        show_json(_summary(imported))
    else:
        _show_proposal(built)
        _show_flow(built, imported.record.label)
    _say_remarks(imported)
    if save_spec:
        write_file(
            save_spec,
            built.spec.but(outcomes=built.spec.outcomes | built.drafts).to_toml().encode(),
        )
    if problems:
        from core.reporting.importing import problem_cells
        from core.spreadsheets import to_csv

        write_file(problems, to_csv(problem_cells(built.report)).encode("utf-8-sig"))


def _summary(imported: "Imported") -> dict[str, object]:
    cohort, report = imported.built.cohort, imported.built.report
    left_out = {v.name: v.left_out for v in cohort.variables if v.left_out}
    return {
        "cohort": imported.record.name,
        "version": imported.record.version,
        "patients": len(cohort),
        "predictors": [variable.name for variable in cohort.predictors],
        "rows": report.rows,
        "set_aside": report.set_aside,
        "sites": imported.record.sites,
        "outcomes": {name: report.flow(outcome) for name, outcome in cohort.outcomes.items()},
        "left_out": left_out | report.not_stored,
        "problems": [
            {"column": p.column, "problem": p.what, "action": p.action, "rows": p.line}
            for p in report.problems
        ],
        "assumptions": report.assumptions,
        "questions": report.questions,
        "spec": imported.built.spec.model_dump(exclude_defaults=True),
    }


def _show_proposal(built: "Built") -> None:
    show(built.spec.but(columns={}).to_toml())
    rows: list[tuple[str, ...]] = [
        (
            v.name,
            v.kind,
            v.meaning or "",
            v.unit,
            f"left out: {v.left_out}" if v.left_out else "predictor",
        )
        for v in built.cohort.variables
    ]
    rows += [
        (name, "", "", "", f"not stored: {why}") for name, why in built.report.not_stored.items()
    ]
    listed = []
    for (meaning, use), alike in groupby(rows, key=lambda row: (row[2], row[4])):
        run = list(alike)
        most = _MOST_LISTED if use == "predictor" and not meaning else _MOST_ALIKE
        listed += run[:most]
        if len(run) > most:
            listed.append((f"and {len(run) - most:,} more", "", meaning, "", use))
    show_table(["column", "kind", "meaning", "unit", "use"], listed)
    show("")


def _show_flow(built: "Built", label: str) -> None:
    from dashboard.formats import counted, predicted

    for name, outcome in built.cohort.outcomes.items():
        flow = built.report.flow(outcome)
        title = f"{predicted(outcome.endpoint)} (--outcome {name})"
        show(f"{title}: {flow.events:,} of {flow.analysed:,} analysed.")
        for why, count in flow.excluded.items():
            show(f"  {count:,} excluded: {why.lower()}")
    patients, predictors = len(built.cohort), len(built.cohort.predictors)
    show(f"Imported {label}: {counted(patients, 'patient')}, {counted(predictors, 'predictor')}.")


def _say_remarks(imported: "Imported") -> None:
    built, report = imported.built, imported.built.report
    for why, count in report.set_aside.items():
        say(f"Set aside {count:,} of {report.rows:,} rows: {why.lower()}.")
    if built.shared_ids:
        say(f"Ids shared by rows that differ: {', '.join(built.shared_ids[:_MOST_LISTED])}.")
    for problem in report.problems[:_MOST_LISTED]:
        where = ", ".join(filter(None, [problem.column, report.where(problem)]))
        say(f"{where}: {problem.what}. {problem.action}.")
    if len(report.problems) > _MOST_LISTED:
        say(f"--problems FILE lists these and {len(report.problems) - _MOST_LISTED:,} more.")
    for remark in (*report.assumptions, *imported.dose_notes):
        say(remark)
    for question in report.questions:
        say(f"Before training: {question}")
    if built.drafts:
        draft = built.spec.but(outcomes=built.spec.outcomes | built.drafts, columns={})
        say(f"Complete this, save it, and import again with --spec:\n\n{draft.to_toml()}")
