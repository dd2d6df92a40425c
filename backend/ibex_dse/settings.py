"""Settings, read from `IBEX_DSE_*` environment variables."""

import os
from pathlib import Path

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

UNCONFINED_ON_REQUEST = (
    "To run code that you trust without the sandbox, with all the rights of your account, "
    "set IBEX_DSE_REQUIRE_SANDBOX=false."
)


def _default_home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "ibex-dse"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="IBEX_DSE_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=_default_home)
    cache_dir: Path | None = None
    database_url: str | None = None
    broker_url: str | None = None
    default_technology: str = "osu018"
    technology_mirror: str | None = None
    """A URL or folder that holds `NAME/FILE`, for installing technologies without their repositories."""
    library_max_mb: int = Field(default=512, gt=0)
    require_sandbox: bool = True
    """Refuse uploads where they cannot be confined. A lab, or a server with accounts, always does."""
    openroad: Path | None = None
    """The OpenROAD program, if it is not on PATH."""
    step_timeout_seconds: float = Field(default=3600, gt=0)
    step_memory_mb: int = Field(default=8192, gt=0)

    @property
    def may_run_unconfined(self) -> bool:
        """Files do not tell who wrote them, so only the user's word lets any upload out of the sandbox."""
        return not (self.require_sandbox or self.database_url)

    @property
    def root(self) -> Path:
        return self.home.expanduser().absolute()

    @property
    def cache(self) -> Path:
        """Results of steps. All of it can be built again."""
        return (self.cache_dir or self.root / "cache").expanduser().absolute()

    @property
    def store(self) -> Path:
        """What users added, such as technologies. It cannot be built again."""
        return self.root / "store"
