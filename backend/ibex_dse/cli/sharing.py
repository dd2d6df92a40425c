"""What `upload` and `tech` have in common. They act as an admin of this home's server."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from ibex_dse.catalog.catalog import machine_holdings
from ibex_dse.cli.refusals import plain_errors
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.holding import Holding, HoldingKind
from ibex_dse.service.accounts.access import LOCAL
from ibex_dse.service.errors import NotFoundError
from ibex_dse.service.holdings import changes
from ibex_dse.service.service import Service, open_current
from ibex_dse.service.settings import ServiceSettings
from ibex_dse.service.visibility import catalog_for

Name = Annotated[str, typer.Argument(metavar="NAME", help="NAME, NAME@VERSION, or a user's as OWNER/NAME.")]
NewName = Annotated[str, typer.Argument(metavar="NEW_NAME")]


@contextmanager
def opened() -> Iterator[Service]:
    """A wrong name ends the command as bad input does anywhere else."""
    with plain_errors():
        settings = ServiceSettings()
        try:
            yield Service(settings, open_current(settings))
            return
        except (InputError, NotFoundError) as error:
            cause = error.message
    raise InputError(cause)


def has_server() -> bool:
    settings = ServiceSettings()
    return bool(settings.database_url) or any(settings.root.glob("*.sqlite"))


def holdings(kind: HoldingKind) -> list[Holding]:
    """Everyone's, oldest first."""
    if not has_server():
        return [each for each in machine_holdings(ServiceSettings()) if each.kind == kind]
    with opened() as service:
        return [each for each in catalog_for(service, LOCAL).shelf.holdings if each.kind == kind]


def set_shared(kind: HoldingKind, name: str, shared: bool) -> None:
    with opened() as service:
        changed = changes.share(service, LOCAL, kind, name, shared)
    print(
        f"{changed.id} is shared with the lab."
        if shared
        else f"{name} is private, as is every study that used it."
    )
