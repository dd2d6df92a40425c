"""What one process of the service holds."""

from dataclasses import dataclass

from ibex_dse.db import schema
from ibex_dse.db.engine import Database
from ibex_dse.service.queue.wake import Waker
from ibex_dse.service.settings import ServiceSettings


@dataclass(frozen=True)
class Service:
    settings: ServiceSettings
    database: Database
    waker: Waker | None = None

    def wake(self) -> None:
        if self.waker:
            self.waker.wake()


def connect(settings: ServiceSettings) -> Service:
    """Opens a database that is already migrated."""
    database = settings.open_database()
    schema.require_current(database)
    return Service(settings, database, Waker(database, settings.broker_url) if settings.broker_url else None)


def open_current(settings: ServiceSettings) -> Database:
    """For commands: the embedded database migrates itself, while a lab chooses when to upgrade."""
    database = settings.open_database()
    if settings.database_url:
        schema.require_current(database)
    else:
        schema.migrate(database, settings.store)
    return database
