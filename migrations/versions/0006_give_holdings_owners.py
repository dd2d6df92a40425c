"""Give each version of an upload or a library an owner and an identity, and point studies at them

Names were lab-wide. What had no row came from the command line and was everyone's, so where there
are users it stays shared.
The store changes too, in steps that can be repeated if the transaction fails.
"""

import hashlib
import json
import re
import tomllib
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import context, op

from ibex_dse.db.engine import DatabaseSetupError

revision = "0006"
down_revision = "0005"

_BIG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_SHIPPED = ("osu018", "nangate45", "sky130hd", "ihp-sg13g2", "xc7")
_MANIFEST = "technology.toml"

Row = dict[str, Any]


def upgrade() -> None:
    store: Path = context.config.attributes["store"]
    uploads, libraries = _by_name("uploads"), _by_name("technologies")
    if (uploads or libraries) and not store.is_dir():
        raise DatabaseSetupError(
            f"This upgrade needs the users' files, and {store} is missing. Set IBEX_DSE_HOME."
        )
    tables = _create_tables()
    # A new database takes no notice of a store that is there before it.
    if uploads or libraries or _has_rows("users") or _has_rows("studies"):
        _fill(*tables, store, uploads, libraries)
    for table in ("study_uploads", "uploads", "technologies"):
        op.drop_table(table)


def _fill(
    holdings: sa.Table,
    uses: sa.Table,
    habits: sa.Table,
    store: Path,
    uploads: dict[str, Row],
    libraries: dict[str, Row],
) -> None:
    held = {(row["kind"], row["name"], row["version"]): row for row in _upload_versions(store, uploads)}
    checksums = {}
    for row, checksum in _libraries(store, libraries):
        held["technology", row["name"], ""], checksums[row["name"]] = row, checksum
    for row in held.values():
        _insert(holdings, row)

    meant = {(row["owner_id"], row["kind"], _fold(row["name"])): row["owner_id"] for row in held.values()}
    for study_id, user_id, kind, name, version in _what_studies_used():
        is_held = (kind, name, version) in held
        if kind == "technology" and not is_held and name in _SHIPPED:
            continue
        if is_held and not (kind == "technology" and _used_another_library(study_id, name, checksums[name])):
            row = held[kind, name, version]
            meant[user_id, kind, _fold(name)] = row["owner_id"]
        else:
            # It is gone, and nothing says whose it was. Only the study's owner may still read its files.
            row = _holding(kind, name, version, 0, 0, {"owner_id": user_id, "shared": False})
            row["deleted"] = True
            _insert(holdings, row)
        op.execute(uses.insert().values(study_id=study_id, holding_id=row["id"], name=name))
    for (user_id, kind, name), owner_id in meant.items():
        if user_id is not None:
            op.execute(
                habits.insert().values(user_id=user_id, kind=kind, folded_name=name, owner_id=owner_id)
            )


def _create_tables() -> tuple[sa.Table, sa.Table, sa.Table]:
    holdings = op.create_table(
        "holdings",
        sa.Column("id", _BIG, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("owner_id", _BIG, nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("added_at", sa.Double(), nullable=False),
        sa.Column("shared", sa.Boolean(), nullable=False),
        sa.Column("pinned_only", sa.Boolean(), nullable=False),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.Column("disk_bytes", _BIG, nullable=False),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name="fk_holdings_owner_id"),
        sa.PrimaryKeyConstraint("id", name="pk_holdings"),
    )
    op.create_index("ix_holdings_owner_id_kind_name", "holdings", ["owner_id", "kind", "name"])
    uses = op.create_table(
        "uses",
        sa.Column("study_id", sa.Text(), nullable=False),
        sa.Column("holding_id", _BIG, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], name="fk_uses_study_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["holding_id"], ["holdings.id"], name="fk_uses_holding_id"),
        sa.PrimaryKeyConstraint("study_id", "holding_id", "name", name="pk_uses"),
    )
    op.create_index("ix_uses_holding_id", "uses", ["holding_id"])
    habits = op.create_table(
        "habits",
        sa.Column("user_id", _BIG, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("folded_name", sa.Text(), nullable=False),
        sa.Column("owner_id", _BIG, nullable=True),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_habits_user_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name="fk_habits_owner_id"),
        sa.PrimaryKeyConstraint("user_id", "kind", "folded_name", name="pk_habits"),
    )
    return holdings, uses, habits


def _has_rows(table: str) -> bool:
    return op.get_bind().scalar(sa.text(f"SELECT 1 FROM {table} LIMIT 1")) is not None


def _by_name(table: str) -> dict[str, Row]:
    rows = op.get_bind().execute(sa.text(f"SELECT * FROM {table}")).mappings()
    return {row["name"]: dict(row) for row in rows}


def _upload_versions(store: Path, records: dict[str, Row]) -> Iterator[Row]:
    """`upload.json` now says that the machine holds a version, and `users.json` that users do."""
    for folder in sorted((store / "uploads").glob("*/[!.]*")):
        name, of_machine, of_users = folder.parent.name, folder / "upload.json", folder / "users.json"
        record = records.get(name, {})
        # Only what this release has added has that key. It is the machine's, and private.
        if of_machine.exists() and "pinned_only" in json.loads(of_machine.read_text()):
            continue
        if record.get("owner_id") is not None and of_machine.exists():
            of_machine.replace(of_users)
        path = of_machine if record.get("owner_id") is None else of_users
        if path.exists():
            size = sum(each.stat().st_size for each in (folder / "files").rglob("*") if each.is_file())
            yield _holding("upload", name, folder.name, json.loads(path.read_text())["added"], size, record)


def _libraries(store: Path, records: dict[str, Row]) -> Iterator[tuple[Row, str]]:
    """With the checksum of each one's first Liberty file. A user's moves to `libraries/NAME+VERSION`."""
    for manifest in sorted((store / "technologies").glob(f"[!.]*/{_MANIFEST}")):
        if records.get(manifest.parent.name, {}).get("owner_id") is not None:
            (store / "libraries").mkdir(exist_ok=True)
            manifest.parent.rename(store / "libraries" / f"{manifest.parent.name}+{_version(manifest)}")
    for top in ("technologies", "libraries"):
        for manifest in sorted((store / top).glob(f"[!.]*/{_MANIFEST}")):
            name = manifest.parent.name.partition("+")[0]
            record = records.get(name, {})
            added, size = record.get("created_at", manifest.stat().st_mtime), record.get("disk_bytes", 0)
            checksum = tomllib.loads(manifest.read_text("utf-8"))["files"][0]["sha256"]
            yield _holding("technology", name, _version(manifest), added, size, record), checksum


def _holding(kind: str, name: str, version: str, added: float, size: int, record: Row) -> Row:
    return {
        "kind": kind,
        "owner_id": record.get("owner_id"),
        "name": name,
        "version": version,
        "added_at": added,
        "shared": bool(record["shared"]) if record else _has_rows("users"),
        "pinned_only": False,
        "deleted": False,
        "disk_bytes": size,
    }


def _insert(holdings: sa.Table, row: Row) -> None:
    row["id"] = op.get_bind().execute(holdings.insert().values(row).returning(holdings.c.id)).scalar_one()


def _what_studies_used() -> list[Any]:
    query = """
        SELECT study_id, owner_id, 'upload', used.name, version
        FROM study_uploads AS used JOIN studies ON studies.id = study_id
        UNION SELECT study_id, owner_id, 'technology', technology, ''
        FROM points JOIN studies ON studies.id = study_id
        ORDER BY 1, 3, 4, 5
    """
    return list(op.get_bind().execute(sa.text(query)))


def _used_another_library(study_id: str, name: str, checksum: str) -> bool:
    """A deleted library's name may have been taken since. The study's steps say which files they read."""
    query = """
        SELECT definition FROM steps JOIN demands ON steps.id = step_id
        WHERE study_id = :study AND steps.kind = 'synthesise'
    """
    steps = op.get_bind().scalars(sa.text(query), {"study": study_id})
    definitions = (zlib.decompress(each).decode() for each in steps)
    reading = [each for each in definitions if f'"technologies/{name}/' in each]
    return bool(reading) and not any(checksum in each for each in reading)


def _version(manifest: Path) -> str:
    return hashlib.sha256(manifest.read_bytes()).hexdigest()[:12]


def _fold(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()
