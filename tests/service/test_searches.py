"""A search on the queue, with real firmware on one simulator."""

import pytest

from ibex_dse.service.studies import search_turns
from tests.support.service import (
    CYCLES,
    FIRMWARE_SEARCH,
    NAMED_TOOLS,
    HandWorker,
    add_program,
    error,
    get,
    submit,
)

pytestmark = pytest.mark.slow


def search(client, points, **more):
    study = FIRMWARE_SEARCH | {"search": FIRMWARE_SEARCH["search"] | {"budget": {"points": points}} | more}
    response = client.post("/studies", json=study)
    assert response.status_code == 201, response.text
    return f"/studies/{response.json()['id']}"


def work(worker):
    worker.beat()
    while search_turns.advance_all(worker.service) | bool(worker.run_all()):
        pass


def designs(client, study):
    points = get(client, f"{study}/points")["items"]
    return [(point["implementation"], point["optimisation"], point["compressed"]) for point in points]


def test_a_search_is_stopped_given_more_budget_added_to_and_repeated(api, real_worker, service):
    study = search(api, 3)
    assert get(api, study)["status"] == "searching"
    search_turns.advance_all(service)
    real_worker.run_all()
    assert get(api, study)["counts"]["queued"] == 0
    assert [each["status"] for each in get(api, "/studies", status="searching")["items"]] == ["searching"]
    assert get(api, "/studies", status="done")["total"] == 0
    work(real_worker)
    found = get(api, f"{study}/search")
    assert (found["ending"], found["verdict"], found["spent"]["points"]) == ("budget", "best found", 3)
    assert (
        found["found"][0]["points"]
        == get(api, f"{study}/front", metrics="cycles,memory_bytes")["fronts"][0]["points"]
    )

    assert "spent 3 already" in error(api.put(f"{study}/search/budget", json={"points": 2}), 422)["message"]
    assert api.put(f"{study}/search/budget", json={"points": 5}).json()["ending"] is None
    search_turns.advance_all(service)
    api.post(f"{study}/cancel")
    work(real_worker)
    assert get(api, study)["status"] == "done" and get(api, study)["counts"]["cancelled"]
    api.put(f"{study}/search/budget", json={"points": 5})
    work(real_worker)
    assert get(api, study)["counts"] | {"done": 5, "total": 5} == get(api, study)["counts"]

    again = search(api, 5)
    work(real_worker)
    assert designs(api, again) == designs(api, study)

    assert api.post(f"{study}/sweeps", json={"sweep": CYCLES | {"workload": ["zigbee", "ipv6"]}}).is_success
    assert "search spans this sweep" in error(api.delete(f"{study}/sweeps/0"), 409)["message"]
    assert api.delete(f"{study}/sweeps/1").is_success
    assert designs(api, again) == designs(api, study)

    stopped = search(api, 5, seed=7)
    assert api.post(f"{stopped}/search/stop").json()["ending"] == "stopped"
    work(real_worker)
    assert get(api, stopped)["counts"]["total"] == 0


@pytest.mark.parametrize("database_url", [None])
def test_only_what_its_owner_can_see_in_the_cache_is_free(client_of, real_worker):
    mo, other = client_of("mo"), client_of("other")
    submit(mo, optimisation=["O1", "Os"])
    real_worker.run_all()
    own, foreign = search(mo, 1), search(other, 1)
    work(real_worker)
    assert [get(client, study)["counts"]["total"] for client, study in ((mo, own), (other, foreign))] == [
        3,
        1,
    ]
    assert get(other, foreign)["definition"]["search"]["start"]["designs"] == []


@pytest.mark.parametrize("database_url", [None])
def test_a_search_waits_within_its_owners_limit_on_queued_points(client_of, worker):
    mo = client_of("mo")
    client_of("ada").patch("/users/mo", json={"max_queued_points": 0})
    study = search(mo, 3)
    search_turns.advance_all(worker.service)
    assert get(mo, study)["status"] == "searching"
    assert "limit on queued points" in get(mo, f"{study}/search")["notice"]


@pytest.mark.parametrize("database_url", [None])
def test_a_search_keeps_the_version_of_an_upload_and_ends_when_that_is_withdrawn(client_of, service):
    worker = HandWorker(service, NAMED_TOOLS | {"symbols": {"symbols": "1"}})
    mo, other = client_of("mo"), client_of("other")
    first = add_program(mo, "loop").json()["versions"][0]["id"]
    study = {
        "search": {"objectives": "duty_cycle", "budget": {"points": 2}},
        "scenario": {"calls": [{"algorithm": "loop", "per_second": 1}]},
        "sweep": {"optimisation": ["O1", "O2", "O3", "Os"]},
    }
    assert "loop" in error(other.post("/studies", json=study), 422)["message"]
    own = "/studies/" + mo.post("/studies", json=study).json()["id"]
    assert "private" in error(mo.patch(own, json={"shared": True}), 409)["message"]
    mo.patch("/uploads/loop", json={"shared": True})
    theirs = "/studies/" + other.post("/studies", json=study).json()["id"]
    mo.patch("/uploads/loop", json={"shared": False})
    add_program(mo, "loop", "int main(void) { return 1 - 1; }\n")

    search_turns.advance_all(worker.service)
    assert [point["uploads"] for point in get(mo, f"{own}/points")["items"]] == [[first]] * 2
    stuck = get(other, f"{theirs}/search")
    assert (stuck["ending"], get(other, theirs)["counts"]["total"]) == ("stuck", 0)
    assert "no longer shared with you" in stuck["notice"]
