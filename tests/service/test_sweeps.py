"""Adding sweeps to a study and removing them."""

import pytest

from ibex_dse.domain.stages import STAGES
from tests.support.service import BUILT, CYCLES, HandWorker, add_program, error, get, sizes, submit

EVERY_TOOL = {kind: {kind: "1"} for kind in STAGES}
ENERGY = CYCLES | {"measure": "energy"}


@pytest.fixture
def worker(service):
    return HandWorker(service, EVERY_TOOL)


def add(api, study, *sweeps):
    response = api.post(f"{study}/sweeps", json={"sweep": list(sweeps)})
    assert response.status_code == 200, response.text
    return response.json()


def listed(api, study, *fields):
    return [tuple(point[field] for field in fields) for point in get(api, f"{study}/points")["items"]]


def test_adding_energy_gives_the_points_their_metrics_and_no_second_row(api, worker):
    study = submit(api, workload=sizes(1, 2))
    before = listed(api, study, "id")
    more = ENERGY | {"workload": sizes(1, 2, 3)}
    preview = api.post(f"{study}/sweeps/preview", json={"sweep": more}).json()
    assert (preview["points"], preview["fuller_points"], preview["unchanged_points"]) == (3, 2, 0)

    assert add(api, study, more)["counts"]["total"] == 3
    assert listed(api, study, "id")[:2] == before
    assert listed(api, study, "measure", "delays") == [(["cycles", "area", "energy"], "timed")] * 3
    kinds = {each["kind"]: each["total"] for each in get(api, f"{study}/progress")["kinds"]}
    assert (kinds["simulate"], kinds["energy"]) == (3, 3)
    assert api.post(f"{study}/duplicate").json()["counts"]["total"] == 3


def test_the_preview_of_added_sweeps_leaves_out_what_the_study_has(api, worker):
    study = submit(api, workload=sizes(1, 2), measure="area")

    def previewed(*lengths):
        found = api.post(
            f"{study}/sweeps/preview", json={"sweep": CYCLES | {"workload": sizes(*lengths)}}
        ).json()
        return (
            found["points"],
            found["unchanged_points"],
            {each["kind"]: each["total"] for each in found["steps"]},
        )

    assert previewed(1, 2) == (0, 2, {})
    assert previewed(2, 3) == (1, 1, {"verilate": 1, "compile": 1, "simulate": 1})


def test_what_other_tools_measured_is_not_overwritten(api, worker):
    study = submit(api)
    worker.end(worker.claim("compile"), BUILT)
    worker.tools = EVERY_TOOL | {"compile": {"compile": "2"}}
    worker.beat()
    add(api, study, ENERGY)
    add(api, study, ENERGY)
    assert listed(api, study, "measure") == [(["cycles"],), (["cycles", "area", "energy"],)]


def test_a_removed_sweep_takes_only_its_own_points_and_steps(api, worker):
    study = submit(api, workload=sizes(1, 2))
    add(api, study, CYCLES | {"workload": sizes(2, 3), "implementation": ["rv32i", "zbkb"]})
    add(api, study, CYCLES | {"workload": sizes(4)})
    revision = get(api, f"{study}/table")["revision"]
    assert get(api, f"{study}/sweeps/0/removal") == {"points": 1, "reduced_points": 0}

    after = api.delete(f"{study}/sweeps/0", params={"of": 3}).json()
    assert (len(after["definition"]["sweep"]), after["counts"]["total"]) == (2, 3)
    assert [each["sweep"] for each in after["left_out"]] == [0]
    assert listed(api, study, "message_bytes") == [(2,), (3,), (4,)]
    assert get(api, f"{study}/steps", kind="simulate")["total"] == 3
    table = get(api, f"{study}/table", since=revision)
    assert (table["total"], table["revision"] > revision) == (3, True)
    # A second click on the same button.
    assert "now has 2 sweeps" in error(api.delete(f"{study}/sweeps/0", params={"of": 3}), 409)["message"]

    add(api, study, CYCLES | {"workload": sizes(5)})
    revision = get(api, f"{study}/table")["revision"]
    api.post(f"{study}/cancel")
    changed = get(api, f"{study}/table", since=revision)
    assert [row["inputs"]["message_bytes"] for row in changed["rows"]] == [2, 3, 4, 5]
    assert get(api, f"{study}/table", since=changed["revision"])["rows"] == []


def test_removing_the_sweep_that_added_energy_gives_back_the_study_as_it_was(api, worker):
    study = submit(api)
    before = listed(api, study, "id", "measure", "status")
    add(api, study, ENERGY | {"memory_energy": ["technology", "moura-28nm"]})
    api.post(f"{study}/cancel")
    assert get(api, f"{study}/sweeps/1/removal") == {"points": 1, "reduced_points": 1}
    api.delete(f"{study}/sweeps/1")
    assert listed(api, study, "id", "measure", "status") == before
    assert {each["kind"] for each in get(api, f"{study}/progress")["kinds"]} == {
        "verilate",
        "compile",
        "simulate",
    }
    assert "Delete the study instead" in error(api.delete(f"{study}/sweeps/0"), 409)["message"]
    error(api.delete(f"{study}/sweeps/1"), 404)


@pytest.mark.parametrize("since", ["changed", "deleted"])
@pytest.mark.parametrize(("index", "left"), [(0, "mine"), (1, "ascon-128")])
def test_a_sweep_is_removed_whatever_became_of_an_upload(api, worker, since, index, left):
    add_program(api, "mine")
    study = submit(api)
    add(api, study, {"algorithm": "mine", "measure": "cycles"})
    if since == "changed":
        add_program(api, "mine", "int main(void) { return 1 - 1; }\n")
    else:
        api.post(f"{study}/cancel")
        assert api.delete("/uploads/mine").is_success
    api.delete(f"{study}/sweeps/{index}")
    assert listed(api, study, "algorithm") == [(left,)]


def test_the_preview_says_what_will_not_be_measured(api, worker):
    sweep = {"algorithm": ["coremark", "ascon-128"]}
    (lacking,) = api.post("/studies/preview", json={"sweep": sweep}).json()["unmeasured"]
    assert (lacking["measure"], lacking["points"], "CoreMark" in lacking["reason"]) == ("energy", 1, True)


def test_a_paper_is_found_however_it_is_spelled(api, worker):
    created = api.post("/studies", json={"paper": "Van_Ooijen", "sweep": CYCLES}).json()
    assert "van Ooijen" in get(api, f"/studies/{created['id']}/comparison")["citation"]


def test_the_flavours_of_csv_have_file_names_of_their_own(api, worker):
    study = submit(api)
    names = {
        api.get(f"{study}/{file}", params={"flavour": flavour}).headers["content-disposition"]
        for file in ("export.csv", "breakdowns.csv")
        for flavour in ("rfc4180", "spreadsheet")
    }
    assert len(names) == 4
