"""Long given bytes are stored once, and are there wherever they are needed."""

import random

import pytest
from sqlalchemy import select, update

from ibex_dse.db.queue import StepRecord
from ibex_dse.db.studies import GivenBytesRecord, PointRecord
from ibex_dse.domain.given import abridge
from ibex_dse.domain.stages import STAGES
from tests.support.service import CYCLES, HandWorker, get, submit

MESSAGE, OTHER = (random.Random(seed).randbytes(300).hex() for seed in (1, 2))
GIVEN = {"message": MESSAGE, "ad_bytes": [1, 2]}


@pytest.fixture
def worker(service):
    return HandWorker(service, {kind: {kind: "1"} for kind in STAGES})


def stored(service, column):
    with service.database.read() as session:
        return session.scalars(select(column)).all()


def test_points_and_steps_name_the_bytes_and_the_command_has_them(service, api, worker):
    study = submit(api, workload=GIVEN | {"expected": OTHER})
    assert sorted(each.hex() for each in stored(service, GivenBytesRecord.content)) == sorted(
        [MESSAGE, OTHER]
    )
    texts = stored(service, PointRecord.definition) + stored(service, StepRecord.definition)
    assert len(texts) == 2 + 4
    assert not any(MESSAGE in text or OTHER in text for text in texts)
    point = get(api, f"/points/{get(api, f'{study}/points')['items'][0]['id']}")
    assert f"--message {MESSAGE} --expected {OTHER}" in point["command"]
    assert f"expecting {OTHER[:8]}" in point["steps"][-1]["title"]


@pytest.mark.slow
def test_the_server_measures_them_as_eval_does(api, real_worker, evaluate):
    study = submit(api, workload=GIVEN)
    real_worker.run_all()
    for point, local in zip(
        get(api, f"{study}/points")["items"], evaluate(**CYCLES | {"workload": GIVEN}), strict=True
    ):
        assert (point["output_hex"], point["workload"]) == (local.report.output_hex, local.report.workload)
        assert len(point["output_hex"]) == 2 * (300 + 16)
        assert get(api, f"/points/{point['id']}")["steps"][-1]["key"] == local.plan["simulate"].key


def test_baselines_and_variants_get_them(service, api, worker):
    workload = {"message": MESSAGE, "ad_bytes": [1, 2, 3], "seed": [0, 1]}
    study = submit(api, extensions="zbkb", implementation=None, workload=workload)
    assert api.post(f"{study}/baselines", json={}).json()["added"] == 6
    assert str(get(api, study)["definition"]["sweep"][1]).count(MESSAGE) == 2
    chosen = {"point_ids": [get(api, f"{study}/points")["items"][0]["id"]]}
    assert sum(api.post("/speed-mappings", json=chosen).json()["added"].values()) == 1
    assert len({point["workload"] for point in get(api, f"{study}/points")["items"]}) == 6
    assert len(stored(service, GivenBytesRecord.content)) == 1


def test_they_go_with_the_last_point_that_has_them(service, api):
    study = submit(api, workload=GIVEN)
    api.post(f"{study}/sweeps", json={"sweep": CYCLES | {"workload": {"message": OTHER}}})
    assert api.delete(f"{study}/sweeps/0").json()["counts"]["total"] == 1
    assert stored(service, GivenBytesRecord.content) == [bytes.fromhex(OTHER)]
    api.delete(study)
    assert stored(service, GivenBytesRecord.content) == []


def test_a_point_that_was_stored_with_its_bytes_is_the_same_point(service, api, worker):
    study = submit(api, workload={"message": MESSAGE})
    (definition,) = stored(service, PointRecord.definition)
    with service.database.write() as session:
        session.execute(update(PointRecord).values(definition=definition.replace(abridge(MESSAGE), MESSAGE)))
        session.query(GivenBytesRecord).delete()
    more = CYCLES | {"workload": {"message": MESSAGE}, "measure": "area"}
    assert api.post(f"{study}/sweeps", json={"sweep": more}).json()["counts"]["total"] == 1
    (point,) = get(api, f"{study}/points")["items"]
    assert point["measure"] == ["cycles", "area"]
    assert MESSAGE in get(api, f"/points/{point['id']}")["command"]
