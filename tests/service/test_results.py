"""Real steps through the service: results, exports, logs, files and pruning."""

import csv
import io
import zipfile

import pytest

from ibex_dse.reporting.ratios import compare_reports
from ibex_dse.service import cache
from ibex_dse.service.studies import points as stored
from ibex_dse.service.studies.points import Table
from tests.support.service import CYCLES, error, get, sizes, submit

pytestmark = pytest.mark.slow


def steps_of(api, point_id):
    return {step["role"]: step for step in get(api, f"/points/{point_id}")["steps"]}


def test_results_equal_a_local_run_and_the_same_study_again_runs_nothing(api, real_worker, evaluate):
    study = submit(api)
    assert sorted(real_worker.run_all()) == ["compile", "simulate", "verilate"]
    (point,) = get(api, f"{study}/points")["items"]
    (local,) = compare_reports([evaluate(**CYCLES)[0].report])
    ids = dict.fromkeys(("id", "point", "baseline"), point["id"]) | {"study_id": point["study_id"]}
    assert point == local.model_dump(mode="json") | ids

    preview = api.post("/studies/preview", json={"sweep": CYCLES | {"workload": ["zigbee", "ipv6"]}}).json()
    assert (preview["points"], preview["cached_points"]) == (2, 1)
    assert preview["estimated_seconds"] is not None
    again = submit(api)
    assert get(api, again)["status"] == "done"
    assert all(kind["cached"] == kind["total"] for kind in get(api, f"{again}/progress")["kinds"])
    submit(api, workload=sizes(5))
    assert real_worker.run_all() == ["simulate"]


def test_a_page_has_the_latest_baseline_without_reading_the_study_again(api, real_worker, monkeypatch):
    study = submit(api, implementation=["rv32i-size", "rv32i"])
    slow, fast = get(api, f"{study}/points")["items"]
    assert slow["baseline"] == slow["id"]

    real_worker.run_all()
    with monkeypatch.context() as patch:
        patch.delattr(stored, "rows_of_study")
        (slow,) = get(api, f"{study}/points", limit=1)["items"]
    assert slow["baseline"] == fast["id"] and slow["speed_up"] < 1

    api.post(f"{study}/sweeps", json={"sweep": CYCLES | {"workload": sizes(5)}}).raise_for_status()
    *_, added = get(api, f"{study}/points")["items"]
    assert added["baseline"] == added["id"] > fast["id"]


def test_the_table_sends_only_what_changed(api, real_worker):
    study = submit(api, workload=sizes(1, 2, 3))
    real_worker.run_all()
    first = get(api, f"{study}/table", limit=2)
    rest = get(api, f"{study}/table", since=first["revision"])
    assert (first["more"], rest["more"]) == (True, False)
    rows = sorted(
        [*Table.model_validate(first).rows, *Table.model_validate(rest).rows], key=lambda row: row.id
    )
    for row, point in zip(rows, get(api, f"{study}/points")["items"], strict=True):
        assert row.metrics == {name: value for name, value in point["metrics"].items() if value is not None}
    assert get(api, f"{study}/table", since=rest["revision"])["rows"] == []

    api.post(f"{study}/sweeps", json={"sweep": CYCLES})
    real_worker.run_all()
    (new,) = get(api, f"{study}/table", since=rest["revision"])["rows"]
    assert (new["status"], new["inputs"]["workload"]) == ("done", "zigbee")


def test_exports_hold_the_chosen_points_in_the_order_asked(api, real_worker):
    first, _ = submit(api, '=1+1 <b>é_&%"', workload=sizes(1, 2)), submit(api, "Second")
    real_worker.run_all()
    points = get(api, "/points")["items"]
    whole = api.get(f"{first}/export.csv")
    rows = list(csv.DictReader(io.StringIO(whole.text)))
    assert [int(row["cycles"]) for row in rows] == [point["metrics"]["cycles"] for point in points[:2]]
    assert rows[0]["study"] == "'=1+1 <b>é_&%\""
    assert 'filename="1-1-b-__.csv"' in whole.headers["Content-Disposition"]
    assert ";" in api.get(f"{first}/export.csv", params={"flavour": "spreadsheet"}).text.splitlines()[0]
    assert "Verilator" in api.get(f"{first}/methods.txt").text

    chosen = api.post("/exports", json={"point_ids": [points[2]["id"], points[0]["id"]], "format": "json"})
    assert [(each["study"][:4], each["message_bytes"]) for each in chosen.json()] == [
        ("Seco", 86),
        ("=1+1", 1),
    ]
    assert error(api.post("/exports", json={"point_ids": [999]}), 404)["field"] == "point_ids"


def test_a_points_files_and_logs_are_served(api, real_worker):
    submit(api, optimisation="O1")
    real_worker.run_all()
    (point,) = get(api, "/points")["items"]
    step = f"/steps/{steps_of(api, point['id'])['compile']['key']}"
    assert api.get(f"{step}/artifacts/firmware.elf").content.startswith(b"\x7fELF")
    error(api.get(f"{step}/artifacts/..%2F..%2F..%2Fhome%2Fibex-dse.sqlite"), 404)
    log = get(api, f"{step}/log")
    assert "gcc" in log["text"] and log["ended"]
    assert get(api, f"{step}/log", offset=log["offset"] - 5)["text"] == log["text"][-5:]


def test_pruning_keeps_results_and_logs_and_files_can_be_rebuilt(api, real_worker, service):
    submit(api, optimisation="O1")
    real_worker.run_all()
    (point,) = get(api, "/points")["items"]
    before = steps_of(api, point["id"])
    log = get(api, f"/steps/{before['compile']['key']}/log")
    submit(api, optimisation="Os")  # its open steps need the simulator, which is therefore spared
    cache.prune(service, 0)
    after = steps_of(api, point["id"])
    assert {role: step["pruned"] for role, step in after.items()} == {
        "verilate": False,
        "compile": True,
        "simulate": True,
    }
    assert [(s["result"], s["spec"], s["tools"]) for s in after.values()] == [
        (s["result"], s["spec"], s["tools"]) for s in before.values()
    ]
    assert get(api, f"/steps/{before['compile']['key']}/log") == log
    real_worker.run_all()

    # A new step whose input was pruned gets it built again.
    study = submit(api, optimisation="O1", workload=sizes(7))
    assert real_worker.run_all() == ["simulate", "compile", "simulate"]
    assert get(api, study)["counts"]["done"] == 1
    assert api.post(f"/points/{point['id']}/rebuild").status_code == 202
    assert real_worker.run_all() == ["simulate"]
    assert not any(step["pruned"] for step in steps_of(api, point["id"]).values())
    assert get(api, "/points", id=point["id"])["items"] == [point]


def test_a_trace_is_added_on_request_and_leaves_the_result_alone(api, real_worker):
    study = submit(api)
    real_worker.run_all()
    (point,) = get(api, f"{study}/points")["items"]
    for _ in range(2):
        assert api.post(f"/points/{point['id']}/trace", json={"cycles": 50}).status_code == 202
    steps = steps_of(api, point["id"])
    assert [steps[role]["status"] for role in ("trace:compile", "trace:verilate", "trace")] == [
        "done",
        "queued",
        "waiting",
    ]
    assert steps["trace"]["spec"]["cycles"] == 50
    assert real_worker.claim().key == steps["trace:verilate"]["key"]
    assert get(api, f"{study}/points")["items"] == [point]


def test_the_best_build_is_added_to_a_study_and_is_the_one_that_is_traced(api, real_worker):
    study = submit(api, implementation="rv32i-size")
    real_worker.run_all()
    (usual,) = get(api, f"{study}/points")["items"]
    for added in (1, 0):
        reply = api.post("/best-builds", json={"point_ids": [usual["id"]]}).json()
        assert sum(reply["added"].values()) == added
    real_worker.run_all()
    _, best = get(api, f"{study}/points")["items"]
    assert (best["optimisation"], best["build"]["goal"]) == ("best", "smallest")
    assert best["metrics"]["memory_bytes"] <= usual["metrics"]["memory_bytes"]
    assert best["build"]["options"] in api.get(f"{study}/export.csv").text

    assert api.post(f"/points/{best['id']}/trace", json={"cycles": 50}).status_code == 202
    steps = steps_of(api, best["id"])
    assert steps["trace:compile"]["key"] == steps["compile"]["key"]
    assert real_worker.claim().key == steps["trace:verilate"]["key"]


def test_an_archive_is_imported_run_again_and_compared(api, real_worker):
    study = submit(api, workload=sizes(1, 2))
    real_worker.run_all()
    error(api.get(f"{study}/differences"), 404)
    original, changed = zipfile.ZipFile(io.BytesIO(api.get(f"{study}/archive.zip").content)), io.BytesIO()
    with zipfile.ZipFile(changed, "w") as zipped:
        for name in original.namelist():
            zipped.writestr(name, original.read(name).replace(b'"cycles":', b'"cycles":9', 1))
    imported = api.post("/studies/import", files={"file": changed.getvalue()}).json()
    assert (imported["imported"], imported["status"]) == (True, "done")
    found = get(api, f"/studies/{imported['id']}/differences")
    assert (found["points"], found["identical"], [each["field"] for each in found["results"]]) == (
        2,
        1,
        ["cycles"],
    )
    assert "zip" in error(api.post("/studies/import", files={"file": b"notes"}), 422)["message"]
