"""`ibex-dse cache`."""

from typing import Annotated

import typer
from pydantic import ByteSize, TypeAdapter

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
        service = Service(settings, open_current(settings))
        removed = cache.prune(service, settings.cache_size if wanted is None else wanted)
    print(f"Removed the files of {len(removed):,} steps, {_size(removed)}.")


def _size(entries: list[cache.Entry]) -> str:
    return ByteSize(sum(entry.bytes for entry in entries)).human_readable(separator=" ")
