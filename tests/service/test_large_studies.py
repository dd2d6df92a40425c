"""The largest studies, sent to a real server under a cap on its memory."""

import random
import sqlite3
from contextlib import closing

import pytest

from tests.support.capped import CappedServer

pytestmark = pytest.mark.slow

SEEDS = {"algorithm": "ascon-128", "workload": {"seed": {"start": 1, "stop": 100_000}, "row_per_seed": True}}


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

    with pytest.raises(InterruptedError):
        server.ask("POST", "/studies", write_too_and_then_crash, json={"sweep": SEEDS})
    assert 0 < server.scalar("SELECT count(*) FROM points") < 100_000

    server.open()
    (study,) = server.get("/studies")["items"]
    assert (study["status"], study["counts"]["total"]) == ("queued", 100_000)
    assert server.ask("POST", f"/studies/{study['id']}/cancel").json()["counts"]["cancelled"] == 100_000
    assert [point["seed"] for point in server.get("/points", offset=99_999)["items"]] == [100_000]


def test_100000_points_are_changed_in_every_way(server, exhaustive):
    if not exhaustive:
        pytest.skip("takes minutes: run with --exhaustive")

    def ask(method, path, **request):
        reply = server.ask(method, path, **request)
        assert reply.is_success, reply.text
        print(f"{method} {path}: {server.peak_mib()} MiB, {reply.elapsed.total_seconds():.0f} s")
        return reply

    def lacking_area():
        return server.scalar('SELECT count(*) FROM points WHERE definition LIKE \'%"measure":["cycles"]%\'')

    study = "/studies/" + ask("POST", "/studies", json={"sweep": SEEDS | {"measure": "cycles"}}).json()["id"]
    assert ask("POST", f"{study}/cancel").json()["counts"]["cancelled"] == 100_000
    assert ask("POST", f"{study}/retry").json()["counts"]["queued"] == 100_000
    ask("POST", f"{study}/sweeps", json={"sweep": SEEDS})
    assert lacking_area() == 0
    ask("DELETE", f"{study}/sweeps/1")
    assert lacking_area() == 100_000
    ask("DELETE", study)
    assert server.scalar("SELECT count(*) FROM points") == 0
