"""A cold study in a lab with one worker and with two, each held to a core; then 50 clients at once.

The figures are wall time, so the machine must be otherwise idle.
"""

import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from tests.support.postgres import Postgres
from tests.support.servers import Lab

TARGET = 1.7
CLIENTS = 50
_PATIENCE_SECONDS = 3600
_STUDY = {
    "extensions": [[], ["zbkb"], ["xascon"], ["zbkb", "xascon"]],
    "algorithm": "ascon-128",
    "workload": ["zigbee", "ipv6"],
}


def main() -> None:
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        raise SystemExit("This benchmark needs two cores.")
    print(f"load before the start: {os.getloadavg()[0]:.1f}")
    seconds, results = [], []
    with tempfile.TemporaryDirectory() as folder, closing(Postgres()) as cluster:
        for count in (1, 2):
            with closing(Lab(Path(folder, str(count)), cluster.new_database())) as lab:
                lab.open()
                for core in cores[:count]:
                    lab.start_worker(f"core-{core}", within=["taskset", "--cpu-list", str(core)])
                started = time.perf_counter()
                points = lab.finished(lab.submit(**_STUDY), _PATIENCE_SECONDS)
                seconds.append(time.perf_counter() - started)
                results.append(_metrics(points))
                print(f"workers: {count}, {len(points)} points in {seconds[-1]:.1f} s", flush=True)
                if count == 2:
                    _crowd(lab)
    assert results[0] == results[1]
    print(f"two workers are {seconds[0] / seconds[1]:.2f} times as fast as one (target: {TARGET})")


def _metrics(points: list[dict[str, Any]]) -> list[dict[str, Any]]:
    assert all(point["status"] == "done" for point in points), [point["error"] for point in points]
    return [point["metrics"] for point in points]


def _crowd(lab: Lab) -> None:
    """Each client's study has one point of its own and one that all share."""

    def client(size: int) -> str:
        return lab.submit(algorithm="ascon-128", workload={"message_bytes": [0, size]}, measure="cycles")

    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        studies = list(pool.map(client, range(1, CLIENTS + 1)))
    accepted = time.perf_counter() - started
    for size, study in enumerate(studies, start=1):
        points = lab.finished(study)
        assert [(point["status"], point["message_bytes"]) for point in points] == [
            ("done", 0),
            ("done", size),
        ]
    ended = time.perf_counter() - started
    print(f"{CLIENTS} clients at once: all accepted in {accepted:.1f} s, all points done in {ended:.1f} s")


if __name__ == "__main__":
    main()
