"""The service's refusals as one line on a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer
from pydantic import ValidationError
from sqlalchemy.exc import OperationalError

from ibex_dse.db.engine import DatabaseSetupError
from ibex_dse.domain.complaints import complaint
from ibex_dse.domain.errors import InputError
from ibex_dse.service.errors import ServiceError


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (ServiceError, InputError, DatabaseSetupError, OSError) as error:
        _fail(str(error))
    except OperationalError as error:
        _fail(f"The database failed: {str(error.orig).strip()}")
    except ValidationError as error:
        prefix = "IBEX_DSE_" if error.title.endswith("Settings") else ""
        names = ((".".join(map(str, each["loc"])), complaint(each)) for each in error.errors())
        _fail("; ".join(f"{prefix}{name.upper() if prefix else name}: {cause}" for name, cause in names))


def _fail(message: str) -> NoReturn:
    typer.echo(f"error: {message}", err=True)
    raise typer.Exit(1)
