"""The database on a disk that is said to be full. test_recovery.py fills a real one."""

import errno
from pathlib import Path

import pytest
from sqlalchemy.exc import OperationalError

from ibex_dse.db.reserve import Reserve
from ibex_dse.db.studies import ArchiveRecord
from ibex_dse.service import housekeeping
from ibex_dse.service.studies import submit as submitting
from tests.support.service import CYCLES, error, get, sizes, submit


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def fill(monkeypatch):
    return lambda full=True: monkeypatch.setattr(Reserve, "disk_is_full", lambda _: full)


def test_the_queue_waits_and_says_why(api, worker, fill):
    study = submit(api)
    fill()
    assert worker.claim() is None
    assert "disk is full" in get(api, f"{study}/progress")["notice"]
    assert "The disk is full." in get(api, "/health")["problems"]
    fill(False)
    assert worker.claim()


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


def test_deleting_a_study_gives_the_disk_its_rows_back(api, worker, service, fill):
    file = Path(service.database.engine.url.database)
    study = submit(api, workload=sizes({"start": 1, "stop": 300}))
    worker.catch_up()
    fill()
    assert api.delete(study).status_code == 204
    before = file.stat().st_size
    housekeeping.make_room(service)
    assert file.stat().st_size < before / 2


def test_a_file_that_cannot_be_written_is_blamed_on_the_disk(api, monkeypatch):
    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(submitting, "create", no_space)
    assert "disk is full" in error(api.post("/studies", json={"sweep": CYCLES}), 503)["message"]
