"""A real embedded server whose version probes are killed, or whose disk is full."""

import os
import shlex
import shutil
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.support.postgres import wait_for
from tests.support.servers import COMMAND, PASSWORD, Deployment, running
from tests.support.service import CYCLES, error

pytestmark = pytest.mark.slow


def seeds(count):
    return CYCLES | {"workload": {"preset": "zigbee", "seed": list(range(count))}}


def test_a_tool_whose_probes_were_killed_is_found_later(tmp_path, seed_cache):
    killing, wrapper = tmp_path / "killing", tmp_path / "bin" / "verilator"
    wrapper.parent.mkdir()
    dies = f"[ -e {shlex.quote(str(killing))} ] && kill -s KILL $$"
    wrapper.write_text(f'#!/bin/sh\n{dies}\nexec {shutil.which("verilator")} "$@"\n')
    wrapper.chmod(0o755)
    killing.touch()
    with closing(Deployment(tmp_path, cache_dir=seed_cache(tmp_path / "cache"))) as server:
        server.environment["PATH"] = f"{wrapper.parent}:{os.environ['PATH']}"
        server.serve("--slots", "1")
        study = server.submit(**CYCLES)
        wait_for(lambda: "verilate" in str(server.health()), "the health to name the step", 60)
        assert server.health()["status"] == "degraded"
        killing.unlink()
        assert [point["status"] for point in server.finished(study)] == ["done"]
        assert server.health()["status"] == "ok"


def test_a_server_that_is_killed_among_short_steps_loses_and_changes_nothing(tmp_path, seed_cache, evaluate):
    sweep = seeds(100)
    with closing(Deployment(tmp_path, cache_dir=seed_cache(tmp_path / "cache"))) as server:
        server.serve("--slots", "2")
        study = server.submit(**sweep)
        wait_for(lambda: server.get(study)["counts"]["done"] > 2, "the first batches")
        left = server.kill("serve")
        wait_for(lambda: not running(left), "its processes to end")
        server.serve("--slots", "2")
        server.finished(study)
        points = server.get(f"{study}/points", limit=100)["items"]
    assert [(point["status"], point["metrics"], point["output_hex"]) for point in points] == [
        ("done", each.report.metrics, each.report.output_hex) for each in evaluate(**sweep)
    ]


class SmallDisk:
    """A tmpfs in a mount namespace of its own, which goes with the process that holds it."""

    def __init__(self, folder, size):
        folder.mkdir()
        mount = f'mount -t tmpfs -o size={size},mode=700 none "$0" && echo && read -r _'
        self.holder = subprocess.Popen(
            ["unshare", "-rm", "sh", "-c", mount, folder], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.mounted = bool(self.holder.stdout.readline())
        self.within = ["nsenter", "--target", str(self.holder.pid), "-U", "-m", "--preserve-credentials"]
        self.folder, self.from_outside = folder, Path(f"/proc/{self.holder.pid}/root{folder}")

    def fill(self):
        with suppress(OSError), (self.from_outside / "filler").open("ab", buffering=0) as filler:
            while True:
                filler.write(bytes(2**20))

    def close(self):
        self.holder.communicate()


@pytest.fixture
def disk(tmp_path):
    with closing(SmallDisk(tmp_path / "disk", "128m")) as made:
        if not made.mounted:
            pytest.skip("this machine allows no private mount to fill up")
        yield made


def test_the_cache_can_be_pruned_while_the_database_is_down(tmp_path, seed_cache):
    stopped = f"postgresql://lab@/lab?host={tmp_path}"
    with closing(Deployment(tmp_path, database_url=stopped, cache_dir=seed_cache(tmp_path / "cache"))) as lab:
        done = lab.command("cache", "prune", "--size", "0")
    assert "without the database" in done.stderr and "of 2 steps" in done.stdout
    assert not list((tmp_path / "cache" / "entries").iterdir())


def test_a_full_disk_is_named_and_room_can_be_made(disk, tmp_path, seed_cache):
    seed_cache(disk.from_outside / "home" / "cache")
    entries = disk.from_outside / "home" / "cache" / "entries"
    with closing(
        Deployment(tmp_path, home=disk.folder / "home", accounts=True, log_level="warning")
    ) as server:

        def command(*words, text=""):
            argv = [*disk.within, COMMAND, *words]
            subprocess.run(argv, env=server.environment, input=text, text=True, check=True)

        def log_in():
            session = server.api.post("/session", json={"name": "ada", "password": PASSWORD})
            server.api.headers["X-CSRF-Token"] = session.raise_for_status().json()["csrf_token"]

        def heartbeat():
            disk.fill()  # as a program does that takes whatever is freed
            return [worker["heartbeat_at"] for worker in server.get("/queue")["workers"]]

        command("user", "add", "ada", "--role", "admin", text=PASSWORD)
        server.serve("--slots", "1", within=disk.within)
        log_in()
        old, kept = server.submit(**seeds(40)), server.submit(**seeds(1))
        server.finished(old)
        results = server.finished(kept)
        server.api.patch("/workers/embedded", json={"draining": True})
        waiting = server.submit(**CYCLES | {"workload": {"message_bytes": 3}})

        # It even starts on a full disk, and its worker lives on.
        server.kill("serve", 15)
        disk.fill()
        server.serve("--slots", "1", within=disk.within)
        wait_for(lambda: server.health()["workers"], "the worker", 60)
        before = heartbeat()
        wait_for(lambda: heartbeat() != before, "a heartbeat", 60)
        log_in()
        assert server.health()["problems"] == ["The disk is full."]
        assert "disk is full" in server.get(f"{waiting}/progress")["notice"]
        refused = server.api.post("/studies", json={"sweep": seeds(20_000)})
        assert "disk is full" in error(refused, 503)["message"]
        assert server.get("/studies")["total"] == 3

        assert server.api.delete(old).status_code == 204
        wait_for(lambda: len(list(entries.iterdir())) == 3, "the deleted study's files to go", 60)
        disk.fill()
        command("cache", "prune", "--size", "1GiB")
        assert server.get(waiting)["counts"]["failed"] == 0

        (disk.from_outside / "filler").unlink()
        assert [point["status"] for point in server.finished(waiting)] == ["done"]
        assert server.health()["status"] == "ok"
        assert server.finished(kept) == results
        assert "Traceback" not in server.output("serve")
