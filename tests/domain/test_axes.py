"""An axis is declared once, and all else follows from that."""

import csv
import io
import json
import shlex
from contextlib import closing

import pytest

from ibex_dse.assets import asset
from ibex_dse.domain.axes import AXES
from tests.support.made_up_axis import add_axis
from tests.support.servers import Deployment

PAIR = {"algorithm": "ascon-128", "extensions": [[], ["zbkb"]], "workload": "zigbee", "measure": "cycles"}


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def server(tmp_path, settings):
    with closing(Deployment(tmp_path / "server", cache_dir=settings.cache)) as deployment:
        yield deployment


@pytest.mark.slow
def test_a_made_up_axis_needs_only_its_declaration(server, evaluate, tmp_path):
    evaluate(**PAIR)
    server.environment["PYTHONPATH"] = add_axis(tmp_path / "source")
    server.serve("--slots", "1")

    catalog = server.get("/catalog")
    assert (catalog["axes"]["altitude_m"]["flag"], catalog["axes"]["altitude_m"]["max"]) == (
        "--altitude-m",
        9000,
    )
    assert catalog["inputs"]["altitude_m"]["role"] == "condition"

    too_many = {"sweep": PAIR | {"altitude_m": list(range(9000)), "clock_mhz": list(range(1, 11))}}
    assert "180,000 points" in server.api.post("/studies/preview", json=too_many).json()["error"]["message"]
    too_high = server.api.post("/studies", json={"sweep": PAIR | {"altitude_m": 9001}})
    assert too_high.json()["error"]["field"] == "sweep.0.altitude_m.0"

    study = server.submit(**PAIR, altitude_m=[0, 3000])
    points = server.finished(study)
    by_id = {point["id"]: point for point in points}
    assert [(point["altitude_m"], by_id[point["baseline"]]["altitude_m"]) for point in points] == [
        (0, 0),
        (3000, 3000),
    ] * 2
    assert [row["altitude_m"] for row in rows(server.api.get(f"{study}/export.csv").text)] == [
        "0",
        "3000",
    ] * 2
    answers = server.get(f"{study}/best", question="fastest")["answers"]
    assert [answer["group"] for answer in answers] == ["0 m high", "3000 m high"]

    command = server.get(f"/points/{points[-1]['id']}")["command"]
    assert "--altitude-m 3000" in command
    repeated = server.command(*shlex.split(command)[1:], "--altitude-m", "10,20", "--csv", "-")
    assert [row["altitude_m"] for row in rows(repeated.stdout)] == ["10", "20"]
    assert "steps: 0 run" in repeated.stderr, "declaring an axis changes no step's key"


@pytest.mark.slow
def test_a_new_default_relabels_nothing_that_is_stored(server, evaluate, tmp_path):
    evaluate(**PAIR)
    server.serve("--slots", "1")
    study = server.submit(**PAIR)
    server.finished(study)
    (tmp_path / "old.zip").write_bytes(server.api.get(f"{study}/archive.zip").content)
    server.kill("serve", 15)

    server.environment["PYTHONPATH"] = add_axis(tmp_path / "source", default=500)
    server.serve("--slots", "1")
    assert [point["altitude_m"] for point in server.finished(study)] == [0, 0]
    assert server.get(study)["definition"]["sweep"][0]["altitude_m"] == [0]
    assert (
        json.loads(server.command("reproduce", str(tmp_path / "old.zip"), "--json").stdout)["identical"] == 2
    )

    server.api.post(f"{study}/sweeps", json={"sweep": PAIR | {"altitude_m": 0}}).raise_for_status()
    server.api.post(f"{study}/sweeps", json={"sweep": PAIR | {"extensions": "zbkb"}}).raise_for_status()
    *_, new = points = server.finished(study)
    assert [point["altitude_m"] for point in points] == [0, 0, 500]
    assert new["baseline"] is None and "500 m high" in new["missing_ratios"]["speed_up"]
    assert [sweep["altitude_m"] for sweep in server.get(study)["definition"]["sweep"]] == [[0], [500]]
    assert "altitude_m = 0" in server.api.get(f"{study}/study.toml").text


def test_the_docs_list_every_axis():
    page = asset("docs/studies.md").read_text()
    assert [name for name, axis in AXES.items() if f"| `{axis.key}` | `{axis.flags[0]}` |" not in page] == []


def test_no_preset_sets_a_condition(catalog):
    """Points hold only what differs from their preset, so two cores would seem to share that condition."""
    conditions = {name for name, parameter in catalog.parameters.items() if parameter.role == "condition"}
    assert conditions == {"WaitStates"}
    assert not any(conditions & preset.parameters.keys() for preset in catalog.presets.values())
