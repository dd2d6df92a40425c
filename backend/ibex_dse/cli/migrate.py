"""`ibex-dse migrate`."""

from ibex_dse.db import schema
from ibex_dse.jobs.refusals import plain_errors
from ibex_dse.jobs.settings import ServiceSettings


def migrate() -> None:
    """Create the database, or bring it to this release's schema."""
    with plain_errors():
        schema.migrate(ServiceSettings().open_database())
    print(f"The database is at schema {schema.head_revision()}.")
