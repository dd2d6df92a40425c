"""`ibex-dse upload`: your own firmware and extensions on this machine."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from ibex_dse.catalog.uploads import local, store
from ibex_dse.cli import sharing
from ibex_dse.cli.sharing import Name, NewName
from ibex_dse.domain.holding import MACHINE
from ibex_dse.service.accounts.access import LOCAL
from ibex_dse.service.holdings import changes, uploads
from ibex_dse.settings import Settings

app = typer.Typer(no_args_is_help=True)


@app.command()
def add(
    paths: Annotated[list[Path], typer.Argument(help="A folder, a zip, or loose files.")],
    name: Annotated[str | None, typer.Option(help="Default: from the first path.")] = None,
    algorithm: Annotated[str | None, typer.Option(help="The algorithm that firmware implements.")] = None,
) -> None:
    """Add firmware, or an extension if there is an extension.toml. On a server, only admins see it."""
    upload = local.add_paths(Settings(), paths, name=name, claims=algorithm)
    print(f"{upload.id}: {upload.summary}")


@app.command("list")
def list_uploads() -> None:
    """Every version, oldest first."""
    for held in sharing.holdings("upload"):
        if upload := store.load(Settings(), held.id):
            name = held.id if held.owner == MACHINE else f"{held.owner}/{held.id}"
            state = "  (shared)" if held.shared else ""
            print(f"{name}  {datetime.fromtimestamp(held.added):%Y-%m-%d %H:%M}  {upload.summary}{state}")


@app.command()
def share(name: Name) -> None:
    """Let everyone on the server read and use its latest version."""
    sharing.set_shared("upload", name, True)


@app.command()
def withdraw(name: Name) -> None:
    """Make it private, and with it every study that used it."""
    sharing.set_shared("upload", name, False)


@app.command()
def rename(name: Name, new_name: NewName) -> None:
    """Rename it. Results keep the name that they were measured under."""
    with sharing.opened() as service:
        print(f"{name} is now {uploads.rename(service, LOCAL, name, new_name).partition('/')[2]}.")


@app.command()
def remove(name: Name) -> None:
    """Remove every version, or the one named. Results that used it are kept."""
    with sharing.opened() as service:
        for each in changes.remove(service, LOCAL, "upload", name):
            print(f"Removed {each.id}")
