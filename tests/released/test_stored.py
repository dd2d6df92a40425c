"""A home, a backup and an archive that the last release made open whole, on a real server."""

import csv
import io
import json
import shlex
from contextlib import closing

import httpx
import pytest

from ibex_dse.flow.tools import RISCV_GCC, version
from tests.released.release import GONE, LAST, changes, lasting, log_in, send
from tests.support.postgres import Postgres
from tests.support.servers import Deployment

pytestmark = pytest.mark.slow

STUDIES = LAST.recorded["studies"]

RELEASES_GCC = LAST.points("silicon")[0]["tools"]["gcc"]
with_the_releases_compiler = pytest.mark.skipif(
    version(RISCV_GCC) != RELEASES_GCC, reason=f"the release's cycles are those of GCC {RELEASES_GCC}"
)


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


def lasting_cells(text):
    rows = list(csv.DictReader(io.StringIO(text, newline="")))
    for row in rows:
        for column in (GONE, f"estimated_{GONE}"):
            row.pop(column, None)
        # A reason is given for today's metrics, where the point has no stored report.
        if row["status"] != "done":
            del row["missing"]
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


@pytest.mark.parametrize(("name", "owner"), [("varied", "ada"), ("own", "mo")])
def test_the_same_sweeps_add_no_point_where_the_method_is_the_same(opened, name, owner, request):
    log_in(opened, owner)
    request.addfinalizer(lambda: log_in(opened, "ada"))
    study = STUDIES[name]
    as_then = LAST.study(name).replace(b"[[sweep]]", b'[[sweep]]\ncompiler_defaults = "stock"')
    for sweeps in (as_then, opened.api.get(f"{study}/study.toml").content):
        counts = send(opened, f"{study}/sweeps", content=sweeps)["counts"]
        assert counts == LAST.recorded["answers"][study]["counts"]


def test_stored_results_say_how_they_were_measured(opened):
    for row in csv.DictReader(io.StringIO(opened.api.get(f"{STUDIES['silicon']}/export.csv").text)):
        assert row["method_version"] == ("1" if "area" in row["measure"] else "")
        assert row["delays"] == ("zero" if "energy" in row["measure"] else "")
    methods = opened.api.get(f"{STUDIES['silicon']}/methods.txt").text
    assert "glitches are not counted" in methods and "an earlier method" in methods


@with_the_releases_compiler
def test_a_stored_study_is_measured_again_with_todays_defaults_and_stays_as_it_is(working):
    study = STUDIES["silicon"]
    before = working.get(f"{study}/points")["items"]
    again = working.finished(f"/studies/{send(working, f'{study}/measure-again')['id']}")
    assert working.get(f"{study}/points")["items"] == before
    assert len(again) == len(before)
    for old, new in zip(before, again, strict=True):
        assert new["metrics"]["cycles"] == old["metrics"]["cycles"]
        if old["metrics"]["energy_core_nj"]:
            assert (new["delays"], new["method_version"]) == ("timed", 2)
            assert new["metrics"]["energy_core_nj"] > 1.3 * old["metrics"]["energy_core_nj"]


def test_the_unfinished_study_finishes_and_keeps_what_it_had(working):
    saved = LAST.points("unfinished")
    assert {point["status"] for point in saved} > {"done"}
    points = working.finished(STUDIES["unfinished"])
    assert [(point["id"], point["status"]) for point in points] == [(each["id"], "done") for each in saved]
    for before, after in zip(saved, points, strict=True):
        assert after["metrics"]["energy_nj"] > 0
        if before["status"] == "done":
            assert list(changes(before["metrics"], after["metrics"])) == []
        assert after["method_version"] == (1 if before["status"] == "done" else 2)


def test_the_cancelled_study_can_be_retried(working):
    assert working.get(STUDIES["cancelled"])["counts"]["cancelled"] == 2
    send(working, f"{STUDIES['cancelled']}/retry")
    assert [point["status"] for point in working.finished(STUDIES["cancelled"])] == ["done", "done"]


@with_the_releases_compiler
def test_the_archive_imports_and_its_points_differ_in_their_method_alone(working):
    study = send(working, "/studies/import", files={"file": ("study.zip", LAST.archive.read_bytes())})
    working.finished(f"/studies/{study['id']}")
    found = working.get(f"/studies/{study['id']}/differences")
    assert found["points"] == 4 == found["identical"] + len(found["results"])
    assert {(each["field"], each["archived"], each["here"]) for each in found["results"]} == {
        ("method_version", 1, 2)
    }


@with_the_releases_compiler
def test_reproduce_says_that_the_archives_method_is_another(ibex_dse):
    done = ibex_dse("reproduce", str(LAST.archive))
    assert done.returncode == 1
    differences = {line for line in done.stdout.splitlines() if line.startswith("  ")}
    assert differences == {
        "  method_version: 1 in the archive, 2 here, so area, timing and energy are not comparable"
    }


@pytest.mark.parametrize("name", ["silicon", "varied", "own"])
@with_the_releases_compiler
def test_the_releases_command_and_todays_measure_the_same_point(
    working, ibex_dse, tmp_path, name, exhaustive
):
    LAST.unpack_home(tmp_path)
    for saved in LAST.points(name):
        # To miss a clock, synthesis tries every recipe, which takes a minute.
        if not exhaustive and any(flag["code"] == "timing-not-met" for flag in saved["flags"]):
            continue
        expected = {key: saved[key] for key in saved["inputs"] if key in saved}
        expected |= {key: saved[key] for key in ("status", "verification", "output_hex", "method")}
        expected["metrics"] = {"cycles": saved["metrics"]["cycles"]}
        # A command may give the figures of a memory in place of its name.
        figures = ("read_fj_per_bit", "write_fj_per_bit")
        expected["memory_energy"] = saved["memory_energy"] and {k: saved["memory_energy"][k] for k in figures}
        # Uploaded C has other options by default now, and the changelog gives this way to the old ones.
        as_then = saved["command"] + (" --compiler-defaults stock" if name == "own" else "")
        for command in {as_then, working.get(f"/points/{saved['id']}")["command"]}:
            done = ibex_dse(*shlex.split(command)[1:], "--json", "--jobs", "1")
            assert done.returncode == (0 if saved["status"] == "done" else 1), (command, done.stderr)
            (point,) = json.loads(done.stdout)
            assert list(changes(expected, point)) == [], command
