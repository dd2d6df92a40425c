"""The whole schema, and moving a database to it."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from ibex_dse import assets
from ibex_dse.db import accounts, holdings, queue, studies
from ibex_dse.db.columns import Base
from ibex_dse.db.engine import Database, DatabaseSetupError

TABLE_MODULES = (accounts, holdings, queue, studies)
METADATA = Base.metadata


def alembic_config(connection: Connection | None = None, store: Path | None = None) -> Config:
    config = Config(attributes={"connection": connection, "store": store})
    config.set_main_option("script_location", str(assets.asset("migrations")).replace("%", "%%"))
    return config


def current_revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def head_revision() -> str | None:
    return ScriptDirectory.from_config(alembic_config()).get_current_head()


def require_known(revision: str | None) -> None:
    known = {script.revision for script in ScriptDirectory.from_config(alembic_config()).walk_revisions()}
    if revision is not None and revision not in known:
        raise DatabaseSetupError(
            f"This data was written by a newer ibex-dse (schema {revision}). Upgrade ibex-dse to open it."
        )


def upgrade(connection: Connection, store: Path, revision: str = "head") -> None:
    """The rows of uploads and libraries go with their files in `store`."""
    require_known(current_revision(connection))
    command.upgrade(alembic_config(connection, store), revision)


def migrate(database: Database, store: Path) -> None:
    """All or nothing, and safe to run from several processes at once."""
    with database.write() as session:
        upgrade(session.connection(), store)


def require_current(database: Database) -> None:
    with database.read() as session:
        revision = current_revision(session.connection())
    require_known(revision)
    if revision != head_revision():
        raise DatabaseSetupError("The database's schema is out of date. Run `ibex-dse migrate`.")
