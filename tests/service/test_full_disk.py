"""The database on a disk that is said to be full. test_recovery.py fills a real one."""

import errno
from pathlib import Path

import pytest
from sqlalchemy.exc import OperationalError

from ibex_dse.db import reserve
from ibex_dse.db.reserve import Reserve
from ibex_dse.db.studies import ArchiveRecord
from ibex_dse.service import housekeeping
from ibex_dse.service.studies import submit as submitting
from tests.support.service import CYCLES, error, get, sizes, submit

sqlite_only = pytest.mark.parametrize("database_url", [None])


@pytest.fixture
def fill(monkeypatch):
    return lambda full=True: monkeypatch.setattr(Reserve, "disk_is_full", lambda _: full)


def test_the_queue_waits_and_says_why(api, worker, fill):
    study = submit(api)
    fill()
    assert worker.claim() is None
    assert "disk is full" in get(api, f"{study}/progress")["notice"]
    assert "The disk is full." in get(api, "/health")["problems"]
    assert "disk is full" in error(api.post("/studies", json={"sweep": CYCLES}), 503)["message"]
    fill(False)
    assert worker.claim()


@sqlite_only
def test_a_large_write_cannot_use_up_the_reserve(api, service, fill):
    study_id = submit(api).rpartition("/")[2]

    def store():
        with service.database.write() as session:
            session.add(ArchiveRecord(study_id=study_id, content=bytes(2**20)))

    fill()
    with pytest.raises(OperationalError, match="disk is full"):
        store()
    fill(False)
    store()


@sqlite_only
def test_deleting_a_study_gives_the_disk_its_rows_back(api, worker, service, fill):
    file = Path(service.database.engine.url.database)
    study = submit(api, workload=sizes({"start": 1, "stop": 300}))
    worker.catch_up()
    fill()
    assert api.delete(study).status_code == 204
    before = file.stat().st_size
    housekeeping.make_room(service)
    assert file.stat().st_size < before / 2


def test_postgresql_is_given_the_reserve_until_there_is_room_again(service, worker, fill):
    service.settings.root.mkdir(exist_ok=True)
    file = service.settings.root / reserve.FILE
    housekeeping.make_room(service)
    fill()
    worker.beat()
    assert file.stat().st_size == (reserve.SIZE if service.database.is_sqlite else 0)
    fill(False)
    housekeeping.make_room(service)
    assert file.stat().st_blocks * 512 >= reserve.SIZE


@sqlite_only
def test_a_file_that_cannot_be_written_is_blamed_on_the_disk(api, monkeypatch):
    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(submitting, "create", no_space)
    assert "disk is full" in error(api.post("/studies", json={"sweep": CYCLES}), 503)["message"]
