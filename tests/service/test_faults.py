"""The lab as real processes, and the embedded server, with things killed while a study runs.

A wrapper around the compiler waits while a gate file exists. That holds a step in mid-run for as long as a
test needs, however slow the machine is.
"""

import json
import os
import shlex
import shutil
import signal
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import product
from pathlib import Path

import psutil
import pytest
import redis

from tests.support.postgres import Postgres, wait_for
from tests.support.servers import Deployment, Lab, running
from tests.support.service import CYCLES, FIRMWARE_SEARCH

pytestmark = pytest.mark.slow

COMPILER = "riscv64-unknown-elf-gcc"
STALE_SECONDS = 12


class Gate:
    def __init__(self, folder):
        self.file, self.script = folder / "gate", folder / "bin" / COMPILER
        self.script.parent.mkdir(parents=True)
        self.script.write_text(
            "#!/bin/sh\n"
            f"gate={shlex.quote(str(self.file))}\n"
            'case " $* " in *" -o "*) while [ -e "$gate" ]; do sleep 0.2; done;; esac\n'
            f'exec {shutil.which(COMPILER)} "$@"\n'
        )
        self.script.chmod(0o755)
        self.path = f"{self.script.parent}:{os.environ['PATH']}"

    def holding(self, server, name):
        """The tools that wait at the gate under one of our processes."""
        found = []
        for process in psutil.Process(server.processes[name].pid).children(recursive=True):
            with suppress(psutil.Error):
                if (
                    str(self.script) in process.cmdline()
                    and str(self.script) not in process.parent().cmdline()
                ):
                    found.append(process)
        return found

    def open(self):
        self.file.unlink(missing_ok=True)


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    return Gate(tmp_path_factory.mktemp("gate"))


@pytest.fixture(scope="module")
def cluster():
    own = Postgres()
    yield own
    own.close()


@pytest.fixture(scope="module")
def lab(tmp_path_factory, cluster, gate, seed_cache):
    folder = tmp_path_factory.mktemp("lab")
    made = Lab(
        folder, cluster.new_database(), cache_dir=seed_cache(folder / "cache"), stale_seconds=STALE_SECONDS
    )
    made.environment["PATH"] = gate.path
    try:
        made.open()
        made.start_worker("one")
        made.start_worker("two")
        yield made
    finally:
        made.close()


@pytest.fixture(scope="module")
def unbuilt():
    """Sweeps of two compiles and four simulations, none of which another test of this module has run."""
    choices = product(["O1", "O3", "Os", "O0", "O2"], ["decrypt", "encrypt"])
    common = CYCLES | {"workload": ["zigbee", "ipv6"], "compressed": [True, False]}
    return (common | {"optimisation": level, "operation": operation} for level, operation in choices)


@pytest.fixture
def held(lab, gate, unbuilt):
    """A study whose two compiles are in mid-run, one on each worker."""
    sweep = next(unbuilt)
    gate.file.touch()
    study = lab.submit(**sweep)
    tools = [wait_for(lambda name=name: gate.holding(lab, name), "a compile")[0] for name in ("one", "two")]
    yield sweep, study, tools
    gate.open()


def assert_undisturbed(server, sweep, study, evaluate):
    points = server.finished(study)
    assert [(point["status"], point["metrics"], point["output_hex"]) for point in points] == [
        ("done", each.report.metrics, each.report.output_hex) for each in evaluate(**sweep)
    ]
    steps = {step["key"] for step in server.get(f"{study}/steps")["items"] if not step["cached"]}

    def stored():
        return Counter(e["step"] for e in server.events() if e.get("status") == "done" and e["step"] in steps)

    assert steps and max(stored().values()) == 1


def assert_gone(processes):
    wait_for(lambda: not running(processes), f"{processes} to end")


def attempts(server, study):
    return sorted(step["attempts"] for step in server.get(f"{study}/steps", kind="compile")["items"])


def test_a_killed_worker_takes_its_tools_along_and_the_other_does_its_step(lab, gate, held, evaluate):
    sweep, study, _ = held
    assert_gone(lab.kill("one"))
    # The step on the other worker outlasts the time after which a claim without a heartbeat is requeued.
    wait_for(lambda: lab.get(f"{study}/steps", kind="compile", status="queued")["total"], "the requeue")
    gate.open()
    assert_undisturbed(lab, sweep, study, evaluate)
    assert attempts(lab, study) == [1, 2]
    lab.start_worker("one")


def test_a_killed_tool_or_step_process_runs_again(lab, gate, held, evaluate):
    sweep, study, tools = held
    tools[0].kill()
    tools[1].parent().kill()
    assert_gone(tools)
    gate.open()
    assert_undisturbed(lab, sweep, study, evaluate)
    assert attempts(lab, study) == [2, 2]


def test_a_killed_api_loses_nothing_and_a_client_waits_for_it(lab, gate, held, evaluate, tmp_path):
    sweep, study, _ = held
    (tmp_path / "study.json").write_text(json.dumps({"name": "followed", "sweep": sweep}))
    with ThreadPoolExecutor() as pool:
        client = pool.submit(lab.command, "run", str(tmp_path / "study.json"), "--server", lab.url, "--json")
        wait_for(lambda: client.done() or lab.get("/studies", q="followed")["total"], "the client")
        lab.kill("serve")
        gate.open()
        lab.serve()
    # The command numbers its points from 1, where the server gives their ids.
    numbers = ("id", "study_id", "point", "baseline")
    followed, served = (
        [{name: value for name, value in point.items() if name not in numbers} for point in points]
        for points in (json.loads(client.result().stdout), lab.finished(study))
    )
    assert followed == served
    assert_undisturbed(lab, sweep, study, evaluate)


def test_redis_restarted_empty_loses_nothing_and_never_held_the_steps(lab, gate, held, evaluate):
    sweep, study, _ = held
    # Nothing is unacknowledged while steps run, so the visibility timeout has nothing to deliver again.
    with redis.Redis("127.0.0.1", lab.redis_port) as broker:
        wait_for(lambda: not broker.exists("unacked"), "every message to be acknowledged")
    lab.kill("redis")
    assert lab.health() == {
        "status": "degraded",
        "broker": False,
        "workers": 2,
        "problems": ["Redis does not answer."],
    }
    meanwhile = lab.submit(**sweep)
    lab.start_redis()
    gate.open()
    assert_undisturbed(lab, sweep, study, evaluate)
    assert len(lab.finished(meanwhile)) == 4
    assert attempts(lab, study) == [1, 1]


def test_results_that_arrive_while_postgresql_is_down_are_stored_afterwards(
    lab, cluster, gate, held, evaluate
):
    sweep, study, _ = held
    cluster.crash()
    try:
        assert lab.api.get(study).json()["error"]["code"] == "unavailable"
        gate.open()
        wait_for(
            lambda: all("could not store" in lab.output(name) for name in ("one", "two")), "both results"
        )
    finally:
        cluster.start()
    assert_undisturbed(lab, sweep, study, evaluate)


def test_cancel_stops_the_tools_and_retry_finishes(lab, gate, held, evaluate):
    sweep, study, tools = held
    (step, _) = lab.get(f"{study}/progress")["running"]
    live = lab.get(f"/steps/{step['key']}/log")
    assert COMPILER in live["text"] and not live["ended"]
    lab.api.post(f"{study}/cancel")
    assert_gone(tools)
    gate.open()
    lab.api.post(f"{study}/retry")
    assert_undisturbed(lab, sweep, study, evaluate)


def test_fifty_clients_submitting_at_once_lose_nothing(lab):
    with ThreadPoolExecutor(50) as pool:
        studies = list(pool.map(lambda n: lab.submit(**CYCLES, clock_mhz=n + 1), range(50)))
    assert [point["clock_mhz"] for study in studies for point in lab.finished(study)] == list(range(1, 51))
    assert 'ibex_dse_points{status="queued"} 0.0' in lab.api.get("/metrics").text


def test_a_worker_drains_and_one_that_is_stopped_hands_its_step_back(lab, gate, held, evaluate):
    sweep, study, _ = held
    assert_gone(lab.kill("two", signal.SIGTERM))
    with ThreadPoolExecutor() as pool:
        drained = pool.submit(lab.command, "worker", "--drain", "--name", "one")
        wait_for(lambda: drained.done() or lab.get("/queue")["workers"][0]["draining"], "the drain to begin")
        assert not drained.done()
        gate.open()
    assert "safe to stop" in drained.result().stdout
    lab.kill("one", signal.SIGTERM)
    # This worker never looks for work by itself after its start, so the later study proves Celery's call.
    lab.start_worker("one", IBEX_DSE_WAKE_SECONDS="100000")
    assert_undisturbed(lab, sweep, study, evaluate)
    assert attempts(lab, study) == [1, 1]
    assert lab.finished(lab.submit(**sweep | {"workload": {"message_bytes": 3}}))[0]["status"] == "done"


@pytest.fixture
def embedded(tmp_path, gate, seed_cache):
    made = []

    def make(**settings):
        home = tmp_path / "a home with spaces, é, 100% and ?" / ("long " * 25).strip()
        seed_cache(home / "cache")
        made.append(Deployment(tmp_path, home=home, **settings))
        made[0].environment["PATH"] = gate.path
        return made[0]

    yield make
    gate.open()
    made[0].close()


def test_a_killed_embedded_server_leaves_nothing_running_and_resumes(embedded, gate, unbuilt, evaluate):
    server, sweep = embedded(), next(unbuilt)
    server.serve("--slots", "1")
    assert server.url in server.output("serve")
    earlier = server.submit(**CYCLES)
    results = server.finished(earlier)
    assert "Another ibex-dse server" in server.command("serve", "--port", "0", check=False).stderr
    gate.file.touch()
    study = server.submit(**sweep)
    wait_for(lambda: gate.holding(server, "serve"), "a compile")
    assert_gone(server.kill("serve"))

    gate.open()
    server.serve("--slots", "1")
    assert server.finished(earlier) == results
    assert_undisturbed(server, sweep, study, evaluate)
    process = server.processes["serve"]
    assert_gone(server.kill("serve", signal.SIGINT))
    assert process.returncode == 0
    assert "Traceback" not in server.output("serve")


def test_a_search_ends_with_the_same_points_although_its_server_and_worker_are_killed(
    embedded, gate, seed_cache, tmp_path
):
    (file := tmp_path / "search.json").write_text(json.dumps(FIRMWARE_SEARCH))
    server = embedded()
    undisturbed = Deployment(tmp_path / "undisturbed", cache_dir=seed_cache(tmp_path / "own cache"))
    expected = json.loads(undisturbed.command("run", str(file), "--json").stdout)
    undisturbed.close()

    server.serve("--slots", "1")
    half = FIRMWARE_SEARCH | {"search": FIRMWARE_SEARCH["search"] | {"budget": {"points": 4}}}
    study = "/studies/" + server.api.post("/studies", json=half).json()["id"]
    server.finished(study)
    gate.file.touch()
    server.api.put(f"{study}/search/budget", json=FIRMWARE_SEARCH["search"]["budget"])
    wait_for(lambda: gate.holding(server, "serve"), "a compile")
    assert server.get(study)["status"] == "searching"
    assert_gone(server.kill("serve"))

    gate.open()
    server.serve("--slots", "2")
    same = ("implementation", "optimisation", "compressed", "status", "metrics")
    found = [[[point[key] for key in same] for point in each] for each in (server.finished(study), expected)]
    assert found[0] == found[1] and len(expected) == 8


def test_limits_on_memory_and_time_and_a_full_disk(embedded, gate, tmp_path):
    if subprocess.run(
        ["unshare", "-rm", "mount", "-t", "tmpfs", "none", tmp_path], capture_output=True
    ).returncode:
        pytest.skip("this machine allows no private mount to fill up")
    disk = tmp_path / "disk"
    disk.mkdir()
    server = embedded(cache_dir=disk, worker_memory="1MiB", step_timeout_seconds=20)
    seeded = Path(server.environment["IBEX_DSE_HOME"], "cache")
    mount = 'mount -t tmpfs -o size=64m none "$0" && cp -r "$1/." "$0" && shift && exec "$@"'
    server.serve("--slots", "2", within=["unshare", "-rm", "sh", "-c", mount, str(disk), str(seeded)])

    filler = Path(f"/proc/{server.processes['serve'].pid}/root{disk}/filler")
    with pytest.raises(OSError, match="No space"):
        filler.write_bytes(bytes(64 * 2**20))
    study = server.submit(**CYCLES)
    assert "disk is full" in server.finished(study)[0]["error"]
    filler.unlink()
    server.api.post(f"{study}/retry")
    assert server.finished(study)[0]["status"] == "done"

    gate.file.touch()
    study = server.submit(**CYCLES, optimisation=["O1", "Os"])
    tools = wait_for(lambda: gate.holding(server, "serve"), "a compile")

    def first_failure():
        progress = server.get(f"{study}/progress")
        assert len(progress["running"]) <= 1  # two slots, but memory for one step
        return progress["failed"]

    assert "time limit of 20 s" in wait_for(first_failure, "the time limit")[0]["error"]
    assert_gone(tools)
