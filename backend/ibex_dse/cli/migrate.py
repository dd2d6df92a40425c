"""`ibex-dse migrate`."""

from ibex_dse.cli.refusals import plain_errors
from ibex_dse.db import schema
from ibex_dse.service.settings import ServiceSettings


def migrate() -> None:
    with plain_errors():
        settings = ServiceSettings()
        schema.migrate(settings.open_database(), settings.store)
    print(f"The database is at schema {schema.head_revision()}.")
