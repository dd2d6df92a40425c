"""The largest studies, sent to a real server under a cap on its memory."""

import random
import sqlite3
from contextlib import closing

import pytest

from tests.support.capped import CappedServer

pytestmark = pytest.mark.slow


@pytest.fixture
def server(tmp_path):
    with closing(CappedServer(tmp_path)) as capped:
        yield capped


def test_a_long_message_in_9000_points_is_stored_once(server):
    workload = {"message": random.Random(0).randbytes(2**18).hex(), "ad_bytes": {"start": 1, "stop": 9000}}
    made = server.ask("POST", "/studies", json={"sweep": {"algorithm": "ascon-128", "workload": workload}})
    assert (made.status_code, made.json()["counts"]["total"]) == (201, 9000)
    assert (
        server.scalar("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size") < 30 * 2**20
    )


def test_others_write_while_100000_points_are_inserted_and_a_crash_loses_none(server):
    seen = set()

    def write_too_and_then_crash():
        with closing(sqlite3.connect(server.database_file, timeout=60, isolation_level=None)) as database:
            database.execute("BEGIN IMMEDIATE")
            (points,) = database.execute("SELECT coalesce(max(id), 0) FROM points").fetchone()
        seen.add(points)
        if len(seen) > 5:
            assert server.peak_mib() < 400
            server.kill("serve")
            raise InterruptedError

    sweep = {"algorithm": "ascon-128", "workload": {"seed": {"start": 1, "stop": 100_000}}}
    with pytest.raises(InterruptedError):
        server.ask("POST", "/studies", write_too_and_then_crash, json={"sweep": sweep})
    assert 0 < server.scalar("SELECT count(*) FROM points") < 100_000

    server.open()
    (study,) = server.get("/studies")["items"]
    assert (study["status"], study["counts"]["total"]) == ("queued", 100_000)
    page = server.ask("GET", f"/studies/{study['id']}/points", params={"offset": 99_999}).json()
    assert [point["seed"] for point in page["items"]] == [100_000]
    assert server.scalar("SELECT count(*) FROM points") == 100_000
