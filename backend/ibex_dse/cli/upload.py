"""`ibex-dse upload`: your own firmware and extensions on this machine."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from ibex_dse.catalog.uploads import local, store
from ibex_dse.domain.names import resolve
from ibex_dse.settings import Settings

app = typer.Typer(no_args_is_help=True)


@app.command()
def add(
    paths: Annotated[list[Path], typer.Argument(help="A folder, a zip, or loose files.")],
    name: Annotated[str | None, typer.Option(help="Default: from the first path.")] = None,
    algorithm: Annotated[str | None, typer.Option(help="The algorithm that firmware implements.")] = None,
) -> None:
    """Add firmware, or an extension if there is an extension.toml."""
    upload = local.add_paths(Settings(), paths, name=name, claims=algorithm)
    print(f"{upload.id}: {upload.summary}")


@app.command("list")
def list_uploads() -> None:
    """Every version, oldest first."""
    for upload in store.load_uploads(Settings()).values():
        print(f"{upload.id}  {datetime.fromtimestamp(upload.added):%Y-%m-%d %H:%M}  {upload.summary}")


@app.command()
def remove(name: Annotated[str, typer.Argument(help="NAME for every version, or NAME@VERSION.")]) -> None:
    """Remove an upload. Results that used it are kept."""
    settings = Settings()
    uploads = store.load_uploads(settings).values()
    name = resolve(name, {key: None for each in uploads for key in (each.name, each.id)}, "upload")
    for upload in (each for each in uploads if name in (each.name, each.id)):
        store.remove(settings, upload)
        print(f"Removed {upload.id}")
