"""The service's settings, each read from the environment as IBEX_DSE_<NAME>."""

from ipaddress import ip_address
from pathlib import Path
from typing import Literal

from pydantic import ByteSize, Field
from sqlalchemy import URL

from ibex_dse.db.engine import Database
from ibex_dse.service import home
from ibex_dse.settings import Settings


class ServiceSettings(Settings):
    accounts: bool | None = None
    """Unset: accounts are needed unless the server is embedded and on loopback."""
    max_body_size: ByteSize = ByteSize(4 * 2**20)
    max_upload_size: ByteSize = ByteSize(512 * 2**20)
    cache_size: ByteSize = ByteSize(20 * 2**30)
    worker_memory: ByteSize | None = None
    """Unset: three quarters of the machine's or the container's."""
    stale_seconds: float = Field(default=60, ge=2)
    """A claim whose heartbeat is older goes back to the queue."""
    wake_seconds: float = Field(default=3, gt=0)
    """How often a worker looks for work without being told."""
    log_format: Literal["json", "text"] | None = None
    log_level: Literal["debug", "info", "warning", "error"] | None = None

    @property
    def embedded(self) -> bool:
        """Without a broker of the lab's, `serve` runs its own, and the workers too."""
        return not self.broker_url

    def open_database(self) -> Database:
        if self.database_url:
            database = Database(self.database_url, self.root)
        else:
            home.make_private(self)
            database = Database(URL.create("sqlite", database=str(self.root / home.DATABASE)))
        if database.is_sqlite and (file := database.engine.url.database):
            home.make_database_private(Path(file))
        return database


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
