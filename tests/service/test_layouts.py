"""Which workers take a layout, and routing the points that a study has."""

import pytest

from ibex_dse.domain.stages import LAYOUT_KINDS, STAGES
from ibex_dse.service.queue import claims, workers
from ibex_dse.service.studies import search_turns
from tests.support.service import LIBERTY, HandWorker, error, get, submit

PLAIN = {kind: {kind: "1"} for kind in STAGES if kind not in LAYOUT_KINDS}
WITH_OPENROAD = PLAIN | {kind: {"openroad": "26Q1"} for kind in LAYOUT_KINDS}

PHYSICAL = """
site = "core"
margin_um = 20
layers = [
  { name = "metal2", ohm_per_um = 0.3, ff_per_um = 0.1 },
  { name = "metal3", ohm_per_um = 0.3, ff_per_um = 0.1 },
]
signal_layer = "metal2"
clock_layer = "metal2"
horizontal_pin_layers = ["metal3"]
vertical_pin_layers = ["metal2"]
power_pins = ["vdd"]
ground_pins = ["gnd"]
rail_layer = "metal1"
rail_width_um = 0.6
straps = [{ layer = "metal4", width_um = 2, pitch_um = 100 }]
clock_buffers = ["CLKBUF1"]
"""


def add_lab(client, physical=PHYSICAL):
    files = {
        "liberty": (LIBERTY.name, LIBERTY.read_bytes()),
        "lef": ("cells.lef", LIBERTY.with_suffix(".lef").read_bytes()),
        "physical": ("physical.toml", physical.replace("\n", "\r\n").encode("utf-8-sig")),
    }
    return client.post("/technologies", data={"name": "lab"}, files=files)


@pytest.fixture
def lab(api):
    assert add_lab(api).status_code == 201
    return {"algorithm": "ascon-128", "technology": "lab", "measure": "layout"}


def test_without_openroad_the_form_is_told_and_nothing_is_queued(service, api, lab):
    HandWorker(service, PLAIN)
    assert get(api, "/layouts/support") == {"openroad": None, "problem": workers.NO_OPENROAD}
    for route in ("/studies/preview", "/studies"):
        refusal = error(api.post(route, json={"sweep": lab}), 422)
        assert (refusal["field"], refusal["message"]) == ("sweep.0.measure", workers.NO_OPENROAD)
    assert get(api, "/studies")["total"] == 0
    (point,) = get(api, submit(api, technology="lab") + "/points")["items"]
    assert (
        error(api.post("/layouts", json={"point_ids": [point["id"]]}), 422)["message"] == workers.NO_OPENROAD
    )


def test_only_a_worker_with_openroad_takes_the_stages(service, api, lab):
    plain, router = HandWorker(service, PLAIN, "plain"), HandWorker(service, WITH_OPENROAD, "router")
    assert get(api, "/layouts/support") == {"openroad": "26Q1", "problem": None}
    study = submit(api, **lab)
    plain.end(plain.claim("synthesise"), claims.Success("{}", "", 0, 1.0, cached=False))
    assert "floorplan" not in [claim.kind for claim in iter(plain.claim, None)]
    assert router.claim().kind == "floorplan"
    workers.sign_off(service.database, router.id)
    assert "OpenROAD" in get(api, study + "/progress")["notice"]


def test_chosen_points_gain_a_routed_twin_once(service, api, lab):
    HandWorker(service, WITH_OPENROAD)
    study = submit(api, technology="lab", workload=["zigbee", "ipv6"], set={"RegFile": "latch"})
    _, chosen = get(api, study + "/points")["items"]
    wanted = {"point_ids": [chosen["id"]], "utilisation": [50, "70%"]}
    assert list(api.post("/layouts", json=wanted).json()["added"].values()) == [2]
    assert list(api.post("/layouts", json=wanted).json()["added"].values()) == [0]

    def inputs(path):
        return [row["inputs"] for row in get(api, path + "/table")["rows"]]

    layout = {"effort": "global", "layout_seed": 0, "fmax_search": False}
    layout |= {"measure": "cycles area energy layout", "method_version": 2, "delays": "timed"}
    _, before, *twins = inputs(study)
    assert twins == [before | layout | {"utilisation": share} for share in (50, 70)]
    assert inputs(f"/studies/{api.post(study + '/duplicate').json()['id']}") == inputs(study)


def test_nothing_is_added_if_one_point_cannot_be_routed(service, api, lab):
    HandWorker(service, WITH_OPENROAD)
    studies = submit(api, technology="lab"), submit(api)
    ids = [point["id"] for point in get(api, "/points")["items"]]
    assert (
        "osu018 has no physical settings"
        in error(api.post("/layouts", json={"point_ids": ids}), 422)["message"]
    )
    assert [get(api, study + "/points")["total"] for study in studies] == [1, 1]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"CLKBUF1"', '"CLKBUF9"', "no LEF file has the MACRO CLKBUF9"),
        ('site = "core"', 'site = "[exit]"', "'[exit]' cannot be used"),
        ('signal_layer = "metal2"', 'signal_layer = "metal5"', "metal5 is not among the layers"),
        ("margin_um = 20", "margin_um = ", "physical.toml is not TOML"),
    ],
)
def test_bad_physical_settings_are_refused_with_their_cause(api, old, new, cause):
    assert cause in error(add_lab(api, PHYSICAL.replace(old, new)), 422)["message"]
    assert "lab" not in get(api, "/catalog")["technologies"]


def test_the_front_of_a_search_for_a_device_is_routed_beside_its_space(service, api, lab):
    HandWorker(service, WITH_OPENROAD)
    study = {
        "search": {"objectives": "idle_power_uw", "budget": {"points": 2}},
        "scenario": {"calls": [{"algorithm": "ascon-128", "per_second": 1}]},
        "sweep": {"technology": "lab", "extensions": [[], ["zbkb"], ["xascon"]]},
    }
    path = "/studies/" + api.post("/studies", json=study).json()["id"]
    search_turns.advance_all(service)
    first, _ = get(api, f"{path}/points")["items"]
    assert list(api.post("/layouts", json={"point_ids": [first["id"]]}).json()["added"].values()) == [1]
    routed = get(api, f"{path}/points")["items"][-1]
    assert (routed["label"], routed["workload"], routed["effort"]) == (
        first["label"],
        first["workload"],
        "global",
    )
    assert get(api, path)["definition"]["search"]["sweeps"] == 1
