"""The database's rows as JSON lines, which either database can load.

Tables are reflected, not taken from our models, so that a dump loads at its own schema revision however old.
"""

import base64
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from sqlalchemy import Connection, Integer, LargeBinary, MetaData, Table, func, select, text

_BOOKKEEPING = "alembic_version"
_ROWS_AT_ONCE = 500


def tables(connection: Connection) -> list[Table]:
    """Each after those that it refers to."""
    metadata = MetaData()
    metadata.reflect(connection)
    return [table for table in metadata.sorted_tables if table.name != _BOOKKEEPING]


def is_empty(connection: Connection, table: Table) -> bool:
    return connection.execute(select(text("1")).select_from(table).limit(1)).first() is None


def drop_everything(connection: Connection) -> None:
    metadata = MetaData()
    metadata.reflect(connection)
    metadata.drop_all(connection)


def lines(connection: Connection, table: Table) -> Iterator[bytes]:
    rows = select(table).order_by(*table.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
    for row in connection.execute(rows).mappings():
        yield json.dumps(dict(row), default=lambda blob: base64.b64encode(blob).decode()).encode() + b"\n"


def load(connection: Connection, table: Table, source: Iterable[bytes]) -> None:
    binary = [column.name for column in table.columns if isinstance(column.type, LargeBinary)]

    def decode(line: bytes) -> dict[str, Any]:
        row: dict[str, Any] = json.loads(line)
        return row | {name: base64.b64decode(row[name]) for name in binary if row[name] is not None}

    rows = map(decode, source)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        connection.execute(table.insert(), batch)
    numbered = "id" in table.columns and isinstance(table.c.id.type, Integer)
    if numbered and connection.dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, "id")
        connection.execute(select(func.setval(sequence, func.coalesce(func.max(table.c.id), 0) + 1, False)))
