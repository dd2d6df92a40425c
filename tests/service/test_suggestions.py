"""Suggested instructions on a server, with the real tools and two users."""

import io
import zipfile

import pytest

from ibex_dse.flow.toolchain import detect
from ibex_dse.service.queue import claims
from ibex_dse.service.service import Service
from ibex_dse.service.studies import suggestion_turns
from tests.support.service import HandWorker, add_program, error, get

pytestmark = pytest.mark.slow

CHACHA = {
    "algorithm": "chacha20-poly1305",
    "implementation": "rv32i",
    "workload": "zigbee",
    "measure": "cycles",
}
ASKED = {"instructions": 1, "measure": "cycles"}
ROTATING = """#include <stdio.h>
#include "dse.h"
#define STEP(a, b, n) a ^= b, a = a << n | a >> (32 - n)
int main(void) {
  unsigned a = dse_input_bytes, b = 1, c = 2, d = 3;
  for (int i = 0; i < 500; i++)
    a += b, STEP(d, a, 16), c += d, STEP(b, c, 12), // unpublished
    a += b, STEP(d, a, 8), c += d, STEP(b, c, 7); // unpublished
  putchar(a ^ b);
}
"""


@pytest.fixture
def service(service, settings):
    """With the cache that all tests share, which has these cores."""
    return Service(service.settings.model_copy(update={"cache_dir": settings.cache}), service.database)


@pytest.fixture
def worker(service):
    return HandWorker(service, detect())


def finish(worker):
    worker.run_all()
    while suggestion_turns.advance_all(worker.service):
        worker.run_all()


def measured(client, worker, **sweep):
    study = "/studies/" + client.post("/studies", json={"sweep": sweep}).json()["id"]
    worker.run_all()
    return study, get(client, f"{study}/points")["items"]


def suggest(client, point, **asked):
    response = client.post(f"/points/{point['id']}/suggestions", json=ASKED | asked)
    assert response.status_code == 201, response.text
    return f"/studies/{response.json()['id']}"


def test_a_proposal_is_measured_beside_its_rivals_and_kept_for_other_firmware(client_of, worker):
    mo, other = client_of("mo"), client_of("other")
    _, (point,) = measured(mo, worker, **CHACHA)
    study = suggest(mo, point)
    assert (get(mo, study)["status"], get(mo, f"{study}/suggestions")["status"]) == ("searching", "finding")
    error(mo.patch(study, json={"shared": True}), 409)
    finish(worker)

    found = get(mo, f"{study}/suggestions")
    (proposal,) = found["proposals"]
    standing, (instruction,) = proposal["standing"], proposal["instructions"]
    assert (get(mo, study)["status"], found["status"], standing["same_output"]) == ("done", "done", True)
    assert standing["speed_up"] == point["metrics"]["cycles"] / standing["cycles"] > 1.5
    assert [each["formula"] for each in instruction["variants"]] == [
        f"rotl(rs1 ^ rs2, {n})" for n in (7, 8, 12, 16)
    ]
    assert [box["label"] for box in instruction["variants"][0]["graph"]] == ["rs1", "rs2", "^", "rotl 7"]
    assert all(
        line["file"].endswith("chacha20.h") and "(x, " in line["text"] for line in instruction["lines"]
    )
    rivals = [(each["label"], each["implementation"], each["rewritten"]) for each in found["standard"]]
    assert rivals == [("small+zbkb", "rv32i", True), ("small+zbkb", "zbkb", False)]
    classes = get(mo, f"/points/{standing['point']}")["breakdowns"]["instructions_by_mnemonic"]
    assert classes[instruction["mnemonic"]] == sum(each["runs"] for each in instruction["variants"])

    listed = get(mo, "/uploads")
    assert (listed["items"], len(listed["proposed"]), get(other, "/uploads")["proposed"]) == ([], 1, [])
    error(other.post(f"{study}/suggestions/1/keep"), 404)
    error(mo.post(f"{study}/suggestions/2/keep"), 404)
    add_program(mo, "taken")
    assert (
        "choose another"
        in error(mo.post(f"{study}/suggestions/1/keep", json={"name": "taken"}), 422)["message"]
    )
    name = mo.post(f"{study}/suggestions/1/keep").json()["address"]
    assert get(mo, f"{study}/suggestions")["proposals"][0]["kept_as"] == name
    files = zipfile.ZipFile(io.BytesIO(mo.get(f"/uploads/{name}/files.zip").content)).namelist()
    assert sorted(each.rpartition("/")[2] for each in files) == [
        "ext_suggested.sv",
        "extension.toml",
        "model.c",
    ]

    mo.delete(study)
    _, (plain, served) = measured(
        mo, worker, **CHACHA | {"implementation": "rv32i-size", "extensions": [[], [name]]}
    )
    assert served["metrics"]["cycles"] < plain["metrics"]["cycles"]


def test_a_colleague_suggests_for_shared_code_and_loses_its_lines_when_it_is_withdrawn(
    client_of, worker, settings
):
    mo, other = client_of("mo"), client_of("other")
    add_program(mo, "rotating", ROTATING)
    mos, (point,) = measured(mo, worker, algorithm="rotating", measure="cycles")
    error(other.post(f"/points/{point['id']}/suggestions"), 404)
    mo.patch("/uploads/rotating", json={"shared": True})
    mo.patch(mos, json={"shared": True})
    study = suggest(other, point)
    finish(worker)
    error(mo.get(f"{study}/suggestions"), 404)
    found = get(other, f"{study}/suggestions")
    unchanged = f"/points/{found['unchanged']['point']}"
    assert found["proposals"][0]["standing"]["same_output"]
    assert "unpublished" in other.get(f"{study}/suggestions").text
    step = next(each for each in get(other, unchanged)["steps"] if each["role"] == "suggest")
    assert "Tools run in the sandbox" in get(other, f"/steps/{step['key']}/log")["text"]

    mo.patch("/uploads/rotating", json={"shared": False})
    assert all("unpublished" not in other.get(path).text for path in (f"{study}/suggestions", unchanged))
    other.delete(study)
    assert get(other, "/uploads") == {"items": [], "proposed": [], "off": None}


def test_it_can_be_cancelled_can_fail_and_can_be_tried_again(api, worker):
    _, (point,) = measured(api, worker, algorithm="sleep", measure="cycles")
    study = suggest(api, point)
    suggestion_turns.advance_all(worker.service)
    api.post(f"{study}/cancel")
    finish(worker)
    assert (get(api, study)["status"], get(api, f"{study}/suggestions")["status"]) == ("done", "cancelled")

    api.post(f"{study}/retry")
    suggestion_turns.advance_all(worker.service)
    worker.end(worker.claim("compile"), claims.Failure("the compiler fell over", transient=False))
    finish(worker)
    assert get(api, f"{study}/suggestions")["error"] == "the compiler fell over"
    assert get(api, study)["counts"]["done"] == 1

    api.post(f"{study}/retry")
    finish(worker)
    found = get(api, f"{study}/suggestions")
    assert (found["status"], found["proposals"]) == ("done", [])
    assert "100% of cycles are system instructions" in found["why_no_more"]


def test_a_point_that_cannot_have_suggestions_says_why(api, worker):
    calls = [{"algorithm": "ascon-128", "implementation": "rv32i", "per_second": 1}]
    study = api.post("/studies", json={"scenario": {"calls": calls}, "sweep": {"measure": "cycles"}}).json()
    (device,) = get(api, f"/studies/{study['id']}/points")["items"]
    assert "has run and passed" in error(api.post(f"/points/{device['id']}/suggestions"), 409)["message"]
    worker.run_all()
    assert "several calls" in error(api.post(f"/points/{device['id']}/suggestions"), 409)["message"]
    error(api.get(f"/studies/{study['id']}/suggestions"), 404)
    assert get(api, "/studies")["total"] == 1


def test_long_given_bytes_a_range_of_seeds_and_a_choice_of_builds_carry_over(api, worker):
    workload = {"message": "ab" * 200, "seed": {"from": 0, "to": 1}}
    _, (point,) = measured(api, worker, **CHACHA | {"workload": workload, "optimisation": "best"})
    study = suggest(api, point)
    finish(worker)
    points = get(api, f"{study}/points")["items"]
    assert [each["label"][:9] for each in points] == ["small", "small+sug", "small+zbk", "small+zbk"]
    assert {(each["status"], each["workload"]) for each in points} == {("done", point["workload"])}
    without_link_time = [each for each in point["build"]["trials"] if "-flto" not in each["options"]]
    assert points[0]["metrics"]["cycles"] == min(each["cycles"] for each in without_link_time)
