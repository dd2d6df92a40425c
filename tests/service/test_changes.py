"""Changes to more points than one transaction takes, and crashes in the middle of them."""

import pytest
from sqlalchemy import func, select

from ibex_dse.db.queue import DemandRecord
from ibex_dse.db.studies import ChangeRecord, PointRecord, StudyRecord
from ibex_dse.domain.stages import STAGES
from ibex_dse.service.queue import claims
from ibex_dse.service.studies import changes
from tests.support.service import CYCLES, HandWorker, add_library, error, get, sizes, submit

FIVE = sizes(1, 2, 3, 4, 5)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(changes, "BATCH", 2)
    monkeypatch.setattr(changes, "_PAUSE_SECONDS", 0.001)


@pytest.fixture
def worker(service):
    return HandWorker(service, {kind: {kind: "1"} for kind in STAGES})


@pytest.fixture
def cut_short(service, monkeypatch):
    """Sends a request as to a server that dies once the change is recorded."""

    def die(*_):
        if rows(service, ChangeRecord):
            raise ZeroDivisionError

    def send(request, *arguments, **more):
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(changes, "finish", die)
            request(*arguments, **more)

    return send


def rows(service, table):
    with service.database.read() as session:
        return session.scalar(select(func.count()).select_from(table))


def listed(api, study, field):
    return [point[field] for point in get(api, f"{study}/points")["items"]]


def test_a_study_that_a_crash_cut_short_has_its_whole_size_and_gets_its_points(
    service, api, worker, cut_short
):
    cut_short(submit, api, workload=FIVE)
    (found,) = get(api, "/studies")["items"]
    assert (found["status"], found["counts"]["total"], rows(service, PointRecord)) == ("queued", 5, 2)
    worker.catch_up()
    assert (rows(service, PointRecord), rows(service, ChangeRecord)) == (5, 0)
    table = get(api, f"/studies/{found['id']}/table")
    assert [row["inputs"]["message_bytes"] for row in table["rows"]] == [1, 2, 3, 4, 5]


def test_an_export_never_has_half_of_an_addition(api, cut_short):
    study = submit(api, workload=sizes(9))
    cut_short(api.post, f"{study}/sweeps", json={"sweep": CYCLES | {"workload": FIVE}})
    assert api.get(f"{study}/export.csv").text.count("\r\n") == 1 + 6


def test_cancelling_reaches_the_points_that_have_no_row_yet(service, api, worker, cut_short):
    study = submit(api, workload=sizes(7, 8, 9))
    claim = worker.claim()
    cut_short(api.post, f"{study}/sweeps", json={"sweep": CYCLES | {"workload": FIVE}})
    assert api.post(f"{study}/cancel").json()["counts"]["cancelled"] == 8
    assert (claims.still_held(service.database, [claim.token]), worker.claim()) == (set(), None)
    assert listed(api, study, "status") == ["cancelled"] * 8


def test_a_study_is_not_done_while_its_points_have_yet_to_gain_or_to_go(api, worker, cut_short):
    study = submit(api, workload=FIVE)
    api.post(f"{study}/sweeps", json={"sweep": CYCLES | {"workload": sizes(9)}})
    assert api.post(f"{study}/cancel").json()["status"] == "done"
    cut_short(api.delete, f"{study}/sweeps/0")
    assert get(api, study)["status"] == "running"
    assert get(api, "/studies", status="done")["items"] == []
    assert listed(api, study, "message_bytes") == [9]
    assert get(api, study)["status"] == "done"


def test_points_gain_measurements_and_lose_them_in_batches(service, api, worker, cut_short):
    study = submit(api, workload=FIVE)
    before = listed(api, study, "id"), rows(service, DemandRecord)
    cut_short(api.post, f"{study}/sweeps", json={"sweep": CYCLES | {"workload": FIVE, "measure": "area"}})
    worker.catch_up()
    assert listed(api, study, "measure") == [["cycles", "area"]] * 5
    assert rows(service, DemandRecord) > before[1]
    assert api.delete(f"{study}/sweeps/1").status_code == 200
    assert listed(api, study, "measure") == [["cycles"]] * 5
    assert (listed(api, study, "id"), rows(service, DemandRecord)) == before


def test_a_retry_that_a_crash_cut_short_goes_on(api, worker, cut_short):
    study = submit(api, workload=FIVE)
    api.post(f"{study}/cancel")
    cut_short(api.post, f"{study}/retry")
    assert get(api, study)["counts"]["queued"] == 2
    worker.catch_up()
    assert get(api, study)["counts"]["queued"] == 5
    assert worker.claim()


def test_a_half_deleted_study_is_gone_for_everyone(service, client_of, worker, cut_short):
    mo, ada = client_of("mo"), client_of("ada")
    study = submit(mo, workload=FIVE)
    point = listed(mo, study, "id")[-1]
    cut_short(mo.delete, study)
    assert rows(service, PointRecord) > 0
    for client in (mo, ada):
        assert [client.get(path).status_code for path in (study, f"/points/{point}")] == [404, 404]
        assert [get(client, path)["total"] for path in ("/studies", "/points")] == [0, 0]
    worker.catch_up()
    assert [rows(service, table) for table in (StudyRecord, PointRecord, DemandRecord, ChangeRecord)] == [
        0
    ] * 4


def test_a_refused_addition_leaves_nothing_even_where_only_its_last_points_are_at_fault(service, client_of):
    mo = client_of("mo")
    assert add_library(mo, "secret").status_code == 201
    study = submit(mo)
    assert mo.patch(study, json={"shared": True}).status_code == 200
    sweeps = [CYCLES | {"workload": FIVE}, CYCLES | {"technology": "secret"}]
    assert "secret" in error(mo.post(f"{study}/sweeps", json={"sweep": sweeps}), 409)["message"]
    assert (rows(service, PointRecord), rows(service, ChangeRecord)) == (1, 0)
    assert get(mo, study)["counts"]["total"] == 1
