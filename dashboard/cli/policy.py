"""`radrisk policy`: save, approve and list follow-up policies."""

import shlex
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from core.workflows.access import COMMAND_LINE
from dashboard.cli.models import ModelName
from dashboard.cli.output import AsJson, Yes, confirm, say, show, show_json, show_table

if TYPE_CHECKING:
    from core.workflows.policies import PolicyRecord

app = Typer(name="policy", help="Save and approve follow-up policies.", no_args_is_help=True)

PolicyName = Annotated[
    str, Argument(metavar="POLICY", help="NAME@VERSION, or NAME for the latest.")
]
Months = Annotated[str | None, Option(metavar="MONTHS", help='A schedule, such as "3,6,12,24".')]


@app.command("save")
def save(
    name: str,
    model: ModelName,
    outcome: Annotated[str | None, Option(help="By default, recurrence.")] = None,
    threshold: Annotated[float | None, Option(help="0 to 1. By default, the model's.")] = None,
    high: Months = None,
    low: Months = None,
    window_days: Annotated[int | None, Option(help="How early a scan may be, and count.")] = None,
    as_json: AsJson = False,
) -> None:
    """Save the next version of a policy, to be approved."""
    from core.reporting.clinic.policy import policy_lines
    from core.surveillance.policy import WINDOW_DAYS, Policy, grouping_head
    from core.surveillance.schedule import ASCO, INTENSIVE, parse_schedule
    from core.workflows.models import load_model
    from core.workflows.policies import save_policy

    loaded = load_model(COMMAND_LINE, model)
    head = loaded.head(outcome) if outcome else grouping_head(loaded)
    policy = Policy(
        model,
        head.endpoint.name,
        head.threshold if threshold is None else threshold,
        INTENSIVE if high is None else parse_schedule(high),
        ASCO if low is None else parse_schedule(low),
        WINDOW_DAYS if window_days is None else window_days,
    )
    record = save_policy(COMMAND_LINE, name, policy)
    for caution in filter(None, [head.caution, policy.caution]):
        say(f"Caution: {caution}")
    if as_json:
        show_json(_described(record))
    else:
        show("\n".join([f"Saved {record.label}.", *policy_lines(record.policy)]))
        say(f"To put it to use: radrisk policy approve {shlex.quote(record.label)}")


@app.command("approve")
def approve(policy: PolicyName) -> None:
    """Let worklists use a policy. Its model must be approved first."""
    from core.workflows.policies import approve_policy

    show(f"Approved {approve_policy(COMMAND_LINE, policy).label}.")


@app.command("delete")
def delete(policy: PolicyName, yes: Yes = False) -> None:
    """Delete a version that no worklist uses."""
    from core.workflows.policies import delete_policy, policy_record

    label = policy_record(COMMAND_LINE, policy).label
    confirm(f"Delete {label}?", yes=yes)
    delete_policy(COMMAND_LINE, label)
    show(f"Deleted {label}.")


@app.command("list")
def list_all(as_json: AsJson = False) -> None:
    """List every version, newest first."""
    from core.workflows.policies import list_policies

    records = list_policies(COMMAND_LINE)
    if as_json:
        show_json({"policies": list(map(_described, records))})
        return
    show_table(
        ["Policy", "State", "Model", "Threshold", "High risk, months", "Low risk, months"],
        [
            [
                r.label,
                r.state + ", simulated" * r.simulated,
                p.model,
                p.threshold,
                p.high.written,
                p.low.written,
            ]
            for r in records
            for p in [r.policy]
        ],
    )


def _described(record: "PolicyRecord") -> dict[str, object]:
    about = {"policy": record.label, "state": record.state, "simulated": record.simulated}
    return about | vars(record.policy)
