"""`ibex-dse user`: accounts, for whoever can reach the database."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from pydantic import ByteSize, TypeAdapter
from rich.console import Console
from rich.table import Table

from ibex_dse.cli.refusals import plain_errors
from ibex_dse.db.engine import Database
from ibex_dse.service.accounts import access, credentials, users
from ibex_dse.service.service import open_current
from ibex_dse.service.settings import ServiceSettings

app = typer.Typer(no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The user's name.")]
ROLES = "admin, member or viewer."


@app.command()
def add(name: Name, role: Annotated[str, typer.Option(help=ROLES)] = "member") -> None:
    """Add an account. The password is asked for, or read from standard input."""
    with _database() as database:
        new = users.NewUser.model_validate({"name": name, "role": role, "password": _password()})
        user = users.add(database, access.LOCAL, new)
    typer.echo(f"Added {user.name} as {user.role}.")


@app.command("list")
def list_users() -> None:
    """Show every account, with its use and limits."""
    table = Table("name", "role", "state", "queued points", "disk", box=None)
    with _database() as database:
        for user in users.listing(database, access.LOCAL):
            points = (f"{n:,}" for n in (user.queued_points, user.max_queued_points) if n is not None)
            disk = (
                ByteSize(n).human_readable() for n in (user.disk_bytes, user.max_disk_bytes) if n is not None
            )
            state = "disabled" if user.disabled else "active"
            table.add_row(user.name, user.role, state, " of ".join(points), " of ".join(disk))
    Console().print(table)


@app.command()
def disable(name: Name) -> None:
    """Stop an account's logins, sessions and tokens. Its studies stay."""
    _change(name, disabled=True)


@app.command()
def enable(name: Name) -> None:
    """Let a disabled account in again."""
    _change(name, disabled=False)


@app.command()
def reset(name: Name) -> None:
    """Set a new password, and end the account's sessions and tokens."""
    _change(name, password=_password())


@app.command()
def role(name: Name, role: Annotated[str, typer.Argument(help=ROLES)]) -> None:
    """Change an account's role."""
    _change(name, role=role)


@app.command()
def limit(
    name: Name,
    queued_points: Annotated[str | None, typer.Option(help="A number, or none.")] = None,
    disk: Annotated[str | None, typer.Option(help="A size such as 20GiB, or none.")] = None,
) -> None:
    """Limit the points that a user may have queued, and the disk that their work may take."""
    limits: dict[str, object] = {}
    if queued_points is not None:
        limits["max_queued_points"] = None if queued_points.lower() == "none" else queued_points
    if disk is not None:
        try:
            limits["max_disk_bytes"] = (
                None if disk.lower() == "none" else TypeAdapter(ByteSize).validate_python(disk)
            )
        except ValueError:
            raise typer.BadParameter("expected a size such as 20GiB, or none", param_hint="--disk") from None
    if not limits:
        raise typer.BadParameter("give --queued-points or --disk")
    _change(name, **limits)


@app.command()
def token(name: Name, label: Annotated[str, typer.Option(help="What it is for.")] = "command line") -> None:
    """Print a new API token that acts as this user."""
    with _database() as database:
        caller = users.caller_named(database, name)
        typer.echo(credentials.issue_token(database, caller, credentials.NewToken(name=label)).token)


def _change(name: str, **values: object) -> None:
    with _database() as database:
        user = users.change(database, access.LOCAL, name, users.UserChange.model_validate(values))
    typer.echo(f"Changed {user.name}.")


def _password() -> str:
    """Never an argument, which other users of the machine could read."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
    return sys.stdin.readline().rstrip("\r\n")


@contextmanager
def _database() -> Iterator[Database]:
    with plain_errors():
        yield open_current(ServiceSettings())
