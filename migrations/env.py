"""Runs migrations on the connection that `ibex-dse migrate` passes, or else on the configured database."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import Connection, TypeDecorator

from ibex_dse.db.schema import METADATA
from ibex_dse.service.settings import ServiceSettings


def _render_stored_type(kind: str, item: Any, _context: object) -> str | Literal[False]:
    """A migration names plain SQL types, so that it outlives our own."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


def _run(connection: Connection) -> None:
    # No batch mode: it rebuilds a SQLite table by dropping it, which cascades to the rows that refer to it.
    context.configure(connection=connection, target_metadata=METADATA, render_item=_render_stored_type)
    with context.begin_transaction():
        context.run_migrations()


if (given := context.config.attributes.get("connection")) is not None:
    _run(given)
else:
    context.config.attributes["store"] = ServiceSettings().store
    with ServiceSettings().open_database().write() as session:
        _run(session.connection())
