"""A home, a backup and an archive that the last release made open whole, on a real server."""

import csv
import io
import json
import shlex
from contextlib import closing

import httpx
import pytest

from tests.released.release import LAST, changes, log_in, send
from tests.support.postgres import Postgres
from tests.support.servers import Deployment

pytestmark = pytest.mark.slow

STUDIES = LAST.recorded["studies"]


@pytest.fixture(scope="module", params=["home", "backup onto SQLite", "backup onto PostgreSQL"])
def opened(request, tmp_path_factory):
    """A server without a worker or a cache, so that it has only what was stored."""
    chosen = {"accounts": True}
    if "PostgreSQL" in request.param:
        cluster = Postgres()
        request.addfinalizer(cluster.close)
        chosen["database_url"] = cluster.new_database()
    with closing(Deployment(tmp_path_factory.mktemp("opened"), **chosen)) as server:
        if request.param == "home":
            LAST.unpack_home(server.folder)
        else:
            server.command("restore", str(LAST.backup))
        server.serve("--slots", "0")
        log_in(server, "ada")
        yield server


@pytest.fixture(scope="module")
def working(tmp_path_factory, settings):
    """The home on a server with a worker."""
    folder = tmp_path_factory.mktemp("working")
    LAST.unpack_home(folder)
    with closing(Deployment(folder, accounts=True, cache_dir=settings.cache)) as server:
        server.serve("--slots", "1")
        log_in(server, "ada")
        yield server


def lasting(answer):
    """An answer without what an upgrade may change.

    A revision rises when a point is stored anew, a command may be spelled otherwise, the order of a point's
    steps is only for show, and a self-checked point may have a flag that says so.
    """
    if isinstance(answer, list):
        return [lasting(item) for item in answer]
    if not isinstance(answer, dict):
        return answer
    kept = {key: lasting(value) for key, value in answer.items() if key not in ("revision", "command")}
    if "command" in answer:
        kept["steps"] = {step["role"]: step for step in kept["steps"]}
    if answer.get("verification") == "self-checked" and "flags" in answer:
        kept["flags"] = [flag for flag in answer["flags"] if flag["code"] != "self-checked"]
    return kept


def lasting_cells(text):
    rows = list(csv.DictReader(io.StringIO(text, newline="")))
    for row in rows:
        if row["verification"] == "self-checked":
            flags = row["flags"].split(" | ")
            row["flags"] = " | ".join(flag for flag in flags if not flag.startswith("self-checked:"))
    return rows


def test_every_answer_is_still_given(opened):
    found = []
    for path, saved in LAST.recorded["answers"].items():
        now = opened.api.get(path).raise_for_status().json()
        found += changes(lasting(saved), lasting(now), path)
    assert found == []


def test_every_cell_of_the_csv_is_unchanged(opened):
    found = []
    for name, path in STUDIES.items():
        now = opened.api.get(f"{path}/export.csv").text
        found += changes(lasting_cells(LAST.recorded["csv"][name]), lasting_cells(now), name)
    assert found == []


def test_a_token_still_works_and_sees_only_what_is_shared(opened):
    headers = {"Authorization": f"Bearer {LAST.recorded['viewer_token']}"}
    seen = httpx.get(f"{opened.url}/api/v1/studies", headers=headers, trust_env=False).json()["items"]
    assert [f"/studies/{study['id']}" for study in seen] == [STUDIES["silicon"]]


@pytest.mark.parametrize("name", ["silicon", "varied", "own"])
def test_the_same_sweeps_add_no_point(opened, name):
    study = STUDIES[name]
    for sweeps in (LAST.study(name), opened.api.get(f"{study}/study.toml").content):
        counts = send(opened, f"{study}/sweeps", content=sweeps)["counts"]
        assert counts == LAST.recorded["answers"][study]["counts"]


def test_the_unfinished_study_finishes_and_keeps_what_it_had(working):
    saved = LAST.points("unfinished")
    assert {point["status"] for point in saved} > {"done"}
    points = working.finished(STUDIES["unfinished"])
    assert [(point["id"], point["status"]) for point in points] == [(each["id"], "done") for each in saved]
    for before, after in zip(saved, points, strict=True):
        assert after["metrics"]["energy_nj"] > 0
        if before["status"] == "done":
            assert list(changes(before["metrics"], after["metrics"])) == []


def test_the_cancelled_study_can_be_retried(working):
    assert working.get(STUDIES["cancelled"])["counts"]["cancelled"] == 2
    send(working, f"{STUDIES['cancelled']}/retry")
    assert [point["status"] for point in working.finished(STUDIES["cancelled"])] == ["done", "done"]


def test_the_archive_imports_and_its_points_are_identical(working):
    study = send(working, "/studies/import", files={"file": ("study.zip", LAST.archive.read_bytes())})
    working.finished(f"/studies/{study['id']}")
    found = working.get(f"/studies/{study['id']}/differences")
    assert (found["points"], found["identical"], found["results"]) == (4, 4, [])


def test_reproduce_finds_the_archives_points_identical(ibex_dse):
    done = ibex_dse("reproduce", str(LAST.archive))
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "4 of 4 points are identical."), done


@pytest.mark.parametrize("name", ["silicon", "varied", "own"])
def test_the_releases_command_and_todays_measure_the_same_point(working, ibex_dse, tmp_path, name):
    LAST.unpack_home(tmp_path)
    for saved in LAST.points(name):
        expected = {key: saved[key] for key in saved["inputs"] if key in saved}
        expected |= {key: saved[key] for key in ("status", "verification", "output_hex", "method")}
        expected["metrics"] = {"cycles": saved["metrics"]["cycles"]}
        # A command may give the figures of a memory in place of its name.
        figures = ("read_fj_per_bit", "write_fj_per_bit")
        expected["memory_energy"] = saved["memory_energy"] and {k: saved["memory_energy"][k] for k in figures}
        for command in {saved["command"], working.get(f"/points/{saved['id']}")["command"]}:
            done = ibex_dse(*shlex.split(command)[1:], "--json", "--jobs", "1")
            assert done.returncode == (0 if saved["status"] == "done" else 1), (command, done.stderr)
            (point,) = json.loads(done.stdout)
            assert list(changes(expected, point)) == [], command
