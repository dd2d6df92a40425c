"""`ibex-dse cache`."""

from typing import Annotated

import typer
from pydantic import ByteSize, TypeAdapter
from sqlalchemy.exc import OperationalError

from ibex_dse.cli.refusals import plain_errors
from ibex_dse.service import cache
from ibex_dse.service.service import Service, open_current
from ibex_dse.service.settings import ServiceSettings

app = typer.Typer()


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        info()


@app.command()
def info() -> None:
    """Show where the cache is and how large."""
    with plain_errors():
        settings = ServiceSettings()
        entries = cache.entries(settings)
    print(
        f"{settings.cache}: {len(entries):,} steps, {_size(entries)} of {settings.cache_size / 2**30:g} GiB"
    )


@app.command()
def prune(
    size: Annotated[
        str | None,
        typer.Option(help="Shrink to this, such as 5GiB or 0.", show_default="IBEX_DSE_CACHE_SIZE"),
    ] = None,
) -> None:
    """Remove the files used longest ago, but none that a running study needs."""
    try:
        wanted = None if size is None else TypeAdapter(ByteSize).validate_python(size)
    except ValueError:
        raise typer.BadParameter("expected a size such as 5GiB", param_hint="--size") from None
    with plain_errors():
        settings = ServiceSettings()
        limit = settings.cache_size if wanted is None else wanted
        try:
            removed = cache.prune(Service(settings, open_current(settings)), limit)
        except OperationalError as error:  # a full disk stops PostgreSQL, and this is the way to make room
            typer.echo(f"Pruning without the database, which failed: {str(error.orig).strip()}", err=True)
            removed, _ = cache.prune_files(settings, limit)
    print(f"Removed the files of {len(removed):,} steps, {_size(removed)}.")


def _size(entries: list[cache.Entry]) -> str:
    return ByteSize(sum(entry.bytes for entry in entries)).human_readable(separator=" ")
