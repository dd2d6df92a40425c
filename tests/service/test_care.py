"""Migrations, backups, and the command line's accounts."""

import re

import pytest
from alembic import command
from sqlalchemy import text

from ibex_dse.cli.serve import needs_accounts
from ibex_dse.db import dump, schema
from ibex_dse.db.engine import DatabaseSetupError
from ibex_dse.domain.errors import InputError
from ibex_dse.service import backup
from ibex_dse.service.errors import ConflictError, ServiceError
from ibex_dse.service.service import Service
from ibex_dse.service.settings import ServiceSettings
from tests.support.servers import PASSWORD, Deployment
from tests.support.service import HandWorker, add_library, submit


def rows(database):
    with database.read() as session:
        connection = session.connection()
        return {table.name: list(dump.lines(connection, table)) for table in dump.tables(connection)}


def files(folder):
    found = (
        path for path in folder.rglob("*") if path.is_file() and "/." not in str(path.relative_to(folder))
    )
    return {path.relative_to(folder): (path.read_bytes(), path.stat().st_mode & 0o100) for path in found}


def test_alembic_check_is_clean(service):
    with service.database.write() as session:
        command.check(schema.alembic_config(session.connection()))


def test_a_database_from_a_newer_release_is_left_alone(service):
    with service.database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = 'future'"))
    for use in (lambda database: schema.migrate(database, service.settings.store), schema.require_current):
        with pytest.raises(DatabaseSetupError, match="newer"):
            use(service.database)


@pytest.mark.slow
def test_a_backup_restores_everything_onto_the_other_database(
    service, client_of, real_worker, postgres, app_for, tmp_path
):
    mo = client_of("mo")
    add_library(mo, "own")
    study = submit(mo, 'é\u2028"name"', technology="own")
    real_worker.run_all()
    submit(mo, workload="ipv6")
    exported = mo.get(f"{study}/export.csv").text
    backup.create(service.settings, service.database, tmp_path / "lab.tar.gz", with_cache=True)

    url = postgres.new_database() if service.database.is_sqlite else None
    changes = {"home": tmp_path / "new", "cache_dir": None, "database_url": url}
    settings = service.settings.model_copy(update=changes)
    restored = Service(settings, settings.open_database())
    schema.migrate(restored.database, restored.settings.store)
    backup.restore(settings, restored.database, tmp_path / "lab.tar.gz")
    assert rows(restored.database) == rows(service.database)
    assert files(settings.store) == files(service.settings.store) != {}
    assert files(settings.cache / "entries") == files(service.settings.cache / "entries")

    app_for(restored, True)
    assert mo.get(f"{study}/export.csv").text == exported
    submit(mo, workload={"message_bytes": 9})
    assert HandWorker(restored, real_worker.tools).run_all() == ["simulate", "simulate"]
    with pytest.raises(ConflictError, match="already has"):
        backup.restore(settings, restored.database, tmp_path / "lab.tar.gz")
    restored.database.close()


def test_a_damaged_backup_changes_nothing(service, tmp_path):
    archive = tmp_path / "lab.tar.gz"
    backup.create(service.settings, service.database, archive, with_cache=False)
    whole = archive.read_bytes()
    for content in (whole[: len(whole) // 2], whole[:-8] + bytes(8), b"notes", b""):
        archive.write_bytes(content)
        with pytest.raises(InputError, match=r"not a.* backup"):
            backup.restore(service.settings, service.database, archive)
    schema.require_current(service.database)


@pytest.mark.slow
def test_accounts_and_backups_from_the_command_line(tmp_path):
    first, second = Deployment(tmp_path / "first"), Deployment(tmp_path / "second")
    refused = first.command("user", "add", "ada", text="short\n", check=False)
    assert (refused.returncode, "10 characters" in refused.stderr) == (1, True)
    first.command("user", "add", "Ada", "--role", "admin", text=f"{PASSWORD}\r\n")
    first.command("user", "limit", "ada", "--queued-points", "500", "--disk", "2GiB")
    first.command("backup", str(tmp_path / "lab.tar.gz"))
    second.command("restore", str(tmp_path / "lab.tar.gz"))
    assert re.search(r"ada +admin +active +0 of 500 +0B of 2.0GiB", second.command("user", "list").stdout)


def test_only_an_embedded_server_on_loopback_goes_without_accounts():
    embedded = ServiceSettings(database_url=None, broker_url=None, accounts=None)
    hosts = ("127.0.0.1", "localhost", "::1", "0.0.0.0", "::", "lab.example")
    assert [needs_accounts(embedded, host) for host in hosts] == [False] * 3 + [True] * 3
    assert needs_accounts(embedded.model_copy(update={"database_url": "postgresql:///lab"}), "127.0.0.1")
    with pytest.raises(ServiceError, match="requires accounts"):
        needs_accounts(embedded.model_copy(update={"accounts": False}), "0.0.0.0")
