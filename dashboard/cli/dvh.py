"""`radrisk dvh`: what a DVH export, or an RTDOSE with its RTSTRUCT, holds."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.errors import InputError
from dashboard.cli.output import AsJson, say, show, show_json, show_table

if TYPE_CHECKING:
    from core.dose.plan import Plan, Region

app = typer.Typer()

_REGION = 'A structure, or for DICOM a region such as "Lung L + Lung R - GTV". Default: all.'
_REMEMBER = 'Take this structure as the organ from now on, such as "lung=Lungs-GTV".'
_PRESCRIPTION = "The prescribed dose, for an export whose doses are only percentages."
_COLUMNS = {
    "name": "Structure",
    "volume_cc": "Volume (cm³)",
    "mean_gy": "Mean (Gy)",
    "planning_system_mean_gy": "Stated mean (Gy)",
    "v20_percent": "V20 (%)",
    "covered_percent": "Covered (%)",
}


@app.command("dvh")
def dvh(
    files: Annotated[list[Path], typer.Argument(help="Exports, DICOM-RT files, folders or zips.")],
    structure: Annotated[list[str] | None, typer.Option(help=_REGION)] = None,
    remember: Annotated[list[str] | None, typer.Option(help=_REMEMBER)] = None,
    prescription_gy: Annotated[float | None, typer.Option(min=0.01, help=_PRESCRIPTION)] = None,
    as_json: AsJson = False,
) -> None:
    """Show each structure's volume, mean dose and V20."""
    from core.dose.folder import read_folder
    from core.dose.reading import read_exports

    exports = read_exports(read_folder(*files), prescription_gy=prescription_gy)
    plans = exports.require_plans()
    for choice in remember or ():
        _remember(plans[0], choice)
    rows: list[dict[str, Any]] = []
    problems = [str(unread) for unread in exports.unread]
    for plan in plans:
        found = []
        for region in [plan.region(text) for text in structure or plan.names]:
            try:
                found.append(_row(plan, region))
            except InputError as error:
                problems.append(str(error))
        if found and not as_json:
            show(plan.title)
            show_table(list(_COLUMNS.values()), [[row[key] for key in _COLUMNS] for row in found])
        rows += found
    problems = list(dict.fromkeys(problems))
    if not rows:
        raise InputError("\n".join(problems[:5]))
    notes = [note for plan in plans for note in plan.notes]
    for remark in filter(None, [*problems, *notes, *(row["warning"] for row in rows)]):
        say(remark)
    if as_json:
        show_json({"structures": rows, "problems": problems, "notes": notes})


def _row(plan: "Plan", region: "Region") -> dict[str, Any]:
    structure = plan.structure(region)
    return {
        "name": structure.name,
        "volume_cc": structure.curve.volume_cc,
        "mean_gy": structure.curve.mean_gy,
        "planning_system_mean_gy": structure.stated_mean_gy,
        "v20_percent": structure.curve.percent_at(20),
        "covered_percent": 100 * structure.covered,
        "warning": structure.warning,
        "plan": plan.name,
        "file": plan.file,
    }


def _remember(plan: "Plan", choice: str) -> None:
    from core.dose.organs import organ_key
    from core.workflows.access import COMMAND_LINE
    from core.workflows.aliases import remember_alias

    organ, _, text = choice.partition("=")
    if not organ_key(organ) or not text:
        raise InputError('Give --remember an organ and its structure, such as "lung=Lungs-GTV".')
    region = plan.region(text)
    plan.structure(region)
    remember_alias(COMMAND_LINE, organ_key(organ), region, plan)
    say(f"From now on, {region} is taken as the {organ_key(organ)}.")
