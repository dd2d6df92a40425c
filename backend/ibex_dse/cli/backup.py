"""`ibex-dse backup` and `ibex-dse restore`."""

from pathlib import Path
from typing import Annotated

import typer

from ibex_dse.cli.refusals import plain_errors
from ibex_dse.service import backup as archives
from ibex_dse.service.settings import ServiceSettings


def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The .tar.gz to write.")],
    cache: Annotated[bool, typer.Option(help="Include netlists, programs and other cached files.")] = True,
) -> None:
    with plain_errors():
        settings = ServiceSettings()
        archives.create(settings, settings.open_database(), file, with_cache=cache)
    print(f"Wrote {file} ({file.stat().st_size / 2**20:,.1f} MiB).")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="An archive from `backup`.")],
) -> None:
    with plain_errors():
        settings = ServiceSettings()
        archives.restore(settings, settings.open_database(), file)
    print(f"Restored {file}.")
