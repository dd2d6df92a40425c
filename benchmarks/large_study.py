"""The server with 10,000 and with 100,000 stored points: first pages, and the memory that a CSV takes.

Each size is one study on a server of its own, and the two are asked in turn. The points are submitted through
the API; then each is given the figures of one real result, since measuring them all takes hours.
"""

import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
from sqlalchemy import select, text, update

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.db.studies import PointRecord, StudyRecord
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.expand import expand
from ibex_dse.service.settings import ServiceSettings
from ibex_dse.service.studies.reports import blank, summary
from ibex_dse.worker.evaluation import Evaluation
from tests.support.postgres import Postgres
from tests.support.servers import Deployment

TARGET = 2
SIZES = (10_000, 100_000)
_PAGES = ("/studies", "{}", "{}/points?limit=100", "{}/table", "/points?limit=100")
_REPEATS = 15
_WORKLOAD = {"workload", "workload_preset", "workload_variant", "message_bytes", "ad_bytes", "seed"}


def main() -> None:
    settings = ServiceSettings()
    catalog = load_catalog(settings)
    points = expand(
        catalog, validate_study({"sweep": {"algorithm": "ascon-128", "workload": "zigbee"}})
    ).points
    report = Evaluation(catalog, points).run(settings)[0].report
    assert report.status == "done", report.error
    for database in sys.argv[1:] or ("sqlite", "postgresql"):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            cluster = stack.enter_context(closing(Postgres())) if database == "postgresql" else None
            servers = []
            for size in SIZES:
                url = cluster.new_database() if cluster else ""
                server = stack.enter_context(
                    closing(Deployment(folder / str(size), database_url=url, accounts=False))
                )
                servers.append((server, _fill(server, size, report, url)))
            _compare(database, servers)


def _fill(server: Deployment, size: int, report: PointReport, url: str) -> str:
    server.serve("--slots", "0")
    sizes = {"start": 1, "stop": size // 100}
    study = server.submit(algorithm="ascon-128", workload={"message_bytes": sizes, "seed": list(range(100))})
    database = ServiceSettings(home=server.folder / "home", database_url=url or None).open_database()
    with database.write() as session:
        for point_id, definition in session.execute(select(PointRecord.id, PointRecord.definition)).all():
            own = blank(definition, "done").model_dump(include=_WORKLOAD)
            copy = report.model_copy(update=own)
            result = {"report": copy.model_dump_json(), "summary": summary(copy)}
            session.execute(
                update(PointRecord)
                .where(PointRecord.id == point_id)
                .values(status="done", work=None, **result)
            )
        session.execute(update(StudyRecord).values(queued=0, done=size))
        session.execute(text("ANALYZE" if url else "SELECT 1"))  # as PostgreSQL does by itself in a minute
    database.close()
    # A new process, so that the memory that submitting took cannot hide what the CSV takes.
    server.kill("serve", 15)
    server.serve("--slots", "0")
    return study


def _compare(database: str, servers: list[tuple[Deployment, str]]) -> None:
    print(f"{database}: median ms with {SIZES[0]:,} and {SIZES[1]:,} points (target: at most {TARGET} times)")
    small, large = (_seconds(server, f"{study}/points?limit=100") * 1000 for server, study in servers)
    print(f"  {'once, to choose the baselines':32} {small:8.1f} {large:8.1f} {large / small:6.2f} times")
    streamed = [_stream_csv(server, study) for server, study in servers]
    for page in _PAGES:
        rounds = [
            [_seconds(server, page.format(study)) for server, study in servers] for _ in range(_REPEATS)
        ]
        small, large = (statistics.median(times) * 1000 for times in zip(*rounds, strict=True))
        print(f"  {page.format('/studies/ID'):32} {small:8.1f} {large:8.1f} {large / small:6.2f} times")
    for size, (lines, megabytes, growth) in zip(SIZES, streamed, strict=True):
        assert lines == size + 1
        print(f"  CSV of {size:>7,} points: {megabytes:6.1f} MB; the server grew by {growth:.1f} MB")


def _seconds(server: Deployment, path: str) -> float:
    started = time.perf_counter()
    server.api.get(path).raise_for_status()
    return time.perf_counter() - started


def _stream_csv(server: Deployment, study: str) -> tuple[int, float, float]:
    process = psutil.Process(server.processes["serve"].pid)
    before = peak = process.memory_info().rss
    lines = size = 0
    with server.api.stream("GET", f"{study}/export.csv") as response:
        for chunk in response.iter_bytes():
            lines, size = lines + chunk.count(b"\n"), size + len(chunk)
            peak = max(peak, process.memory_info().rss)
    return lines, size / 1e6, (peak - before) / 1e6


if __name__ == "__main__":
    main()
