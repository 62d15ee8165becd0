"""`radrisk user`: give colleagues their own sign-in links."""

from typing import Annotated

import typer

from core.workflows.access import COMMAND_LINE, Role
from dashboard.cli.output import AsJson, say, show, show_json, show_table
from dashboard.server.links import DEFAULT_HOST, DEFAULT_PORT, sign_in_link

app = typer.Typer(name="user", help="Add, list and revoke users.", no_args_is_help=True)


@app.command("add")
def add(
    name: str,
    role: Annotated[Role, typer.Option(case_sensitive=False)] = Role.VIEWER,
    url: Annotated[
        str, typer.Option(help="The dashboard's address, for the link.")
    ] = f"http://{DEFAULT_HOST}:{DEFAULT_PORT}",
    as_json: AsJson = False,
) -> None:
    """Add a user and print their sign-in link, which is shown only once."""
    from core.workflows.users import add_user

    token = add_user(COMMAND_LINE, name, role)
    link = sign_in_link(url, token)
    if as_json:
        show_json({"user": name, "role": role, "token": token, "link": link})
    else:
        say(f"Added {name} as {role}. Give them this link privately; it is not shown again.")
        show(link)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the users, with their roles."""
    from core.workflows.users import list_users

    users = list_users(COMMAND_LINE)
    if as_json:
        show_json({"users": users})
    else:
        show_table(
            ["name", "role", "added", "last signed in", "revoked"],
            [(u.name, u.role, u.added_at, u.signed_in_at, u.revoked_at) for u in users],
        )


@app.command("revoke")
def revoke(name: str, as_json: AsJson = False) -> None:
    """End a user's link, and sign out every browser of theirs."""
    from core.workflows.users import revoke_user

    revoke_user(COMMAND_LINE, name)
    if as_json:
        show_json({"revoked": name})
    else:
        show(f"Revoked {name}.")
