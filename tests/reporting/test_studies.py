"""Real studies, compared in the terminal, the CSV, the API and the client."""

import csv
import io
import json
import re
import subprocess
import sys
from contextlib import closing

import pytest
import tomli_w

from ibex_dse.assets import asset
from ibex_dse.client import Client, InputError
from tests.support.servers import Deployment

pytestmark = pytest.mark.slow

ASCON = {"algorithm": "ascon-128", "workload": "zigbee"}
BOTH = ASCON | {"extensions": [[], ["zbkb"]]}
STUDIES = {
    "two-cores": [BOTH | {"core": ["micro", "small"], "measure": "area"}],
    "wait-states": [BOTH | {"set": {"WaitStates": [0, 2]}, "measure": "cycles"}],
    "two-srams": [ASCON | {"sram_kib": 64}, ASCON | {"extensions": ["zbkb"], "sram_kib": 8}],
    "cycles-first": [ASCON | {"implementation": "rv32i-size", "measure": "cycles"}, BOTH],
}

# Of each study's last point. Synthesis noise moves the overhead by a few tenths of a per cent.
SPEED_UP = pytest.approx(13_390 / 8_369, abs=0.005)
OVERHEAD = pytest.approx(0.026, abs=0.005)
SAVED = pytest.approx(0.28, abs=0.01)
RIGHT = {
    "two-cores": (3, {"speed_up": SPEED_UP, "area_overhead": OVERHEAD}),
    "wait-states": (2, {"speed_up": pytest.approx(34_240 / 22_487, abs=0.005)}),
    "two-srams": (None, {"speed_up": None, "area_overhead": None, "energy_saved": None}),
    "cycles-first": (2, {"speed_up": SPEED_UP, "area_overhead": OVERHEAD, "energy_saved": SAVED}),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory, settings):
    with closing(Deployment(tmp_path_factory.mktemp("server"), cache_dir=settings.cache)) as deployment:
        deployment.serve("--slots", "1")
        yield deployment


@pytest.fixture
def file_of(tmp_path):
    def write(*sweeps):
        (tmp_path / "study.toml").write_text(tomli_w.dumps({"sweep": sweeps}))
        return str(tmp_path / "study.toml")

    return write


def figure(text):
    text = text.partition(" (")[0]
    if text in ("", "–"):
        return None
    return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def last_ratios(terminal):
    """The cells of the last row of the table of ratios, by heading."""
    heading, *lines = terminal[terminal.rindex("#  core") :].splitlines()
    last = [line for line in lines if line[:1].isdigit()][-1]
    return dict(zip(*(re.split(r"\s{2,}", line.strip()) for line in (heading, last)), strict=False))


@pytest.mark.parametrize("name", STUDIES)
def test_a_mixed_study_gives_its_right_figures_everywhere(server, file_of, tmp_path, name):
    baseline, right = RIGHT[name]
    file = file_of(*STUDIES[name])
    terminal = server.command("run", file, "--csv", str(tmp_path / "local.csv")).stdout
    shown = last_ratios(terminal)
    assert {ratio: figure(shown[ratio]) for ratio in right} == right
    if right.get("area_overhead") is not None:
        assert re.fullmatch(r"\+\d\.\d% \(\+\d\.\d% to \+\d\.\d%\)", shown["area_overhead"])
    assert shown["baseline, and what differs in it"] == (
        f"#{baseline}: no extension · rv32i" if baseline else "none"
    )

    study = "/studies/" + Client(server.url).submit(file).id
    served = server.finished(study)
    for points in (json.loads(server.command("run", file, "--json").stdout), served):
        assert {ratio: points[-1][ratio] for ratio in right} == right
        assert points[-1]["baseline"] == (points[baseline - 1]["point"] if baseline else None)
    for text in ((tmp_path / "local.csv").read_text(), server.api.get(f"{study}/export.csv").text):
        rows = list(csv.DictReader(io.StringIO(text)))
        assert {ratio: figure(rows[-1][ratio]) for ratio in right} == right
        assert rows[-1]["baseline"] == (rows[baseline - 1]["point"] if baseline else "")

    # Neither a page nor a filter moves a baseline.
    assert server.get(f"{study}/points", offset=len(served) - 1)["items"] == served[-1:]
    assert server.get(f"{study}/points", extensions="zbkb")["items"][-1] == served[-1]
    if baseline is None:
        assert re.findall(r"^\d\s+small\S*\s+\w+\s+(\d+)\s", terminal, re.M) == ["64", "8"]
        for reason in (terminal, rows[-1]["missing_ratios"], served[-1]["missing_ratios"]["energy_saved"]):
            assert (
                "no point on small without extensions that is otherwise like this one (8 KiB SRAM)" in reason
            )


@pytest.mark.parametrize("where", ["here", "on the server"])
def test_the_missing_baseline_is_measured_on_request(server, file_of, where):
    options = ("--server", server.url) if where == "on the server" else ()
    done = server.command("run", file_of(*STUDIES["two-srams"]), "--with-baselines", "--json", *options)
    _, zbkb, added = json.loads(done.stdout)
    assert (added["extensions"], added["sram_kib"], zbkb["baseline"]) == ([], 8, 3)
    assert zbkb["energy_saved"] == SAVED


def test_a_baseline_that_has_only_cycles_gains_the_rest(server):
    study = Client(server.url).submit(
        {"sweep": [ASCON | {"measure": "cycles"}, ASCON | {"extensions": "zbkb"}]}
    )
    assert study.follow().points()["energy_saved"].isna().all()
    assert study.measure_baselines() == []
    assert study.follow().points()["energy_saved"][1] == SAVED
    study.measure_baselines()
    assert len(study.points()) == 2


def test_a_chosen_baseline_reaches_across_algorithms_and_says_so(server, file_of):
    file = file_of(
        {"algorithm": ["ascon-128", "chacha20-poly1305"], "workload": "zigbee", "measure": "cycles"}
    )
    shown = last_ratios(server.command("run", file, "--baseline", "1").stdout)
    assert shown["baseline, and what differs in it"].startswith("#1: ascon-128")
    study = Client(server.url).submit(file).follow()
    first = int(study.points()["point"][0])
    ascon, chacha = study.points(baseline=first).to_dict("records")
    assert (
        chacha["speed_up"]
        == ascon["cycles"] / chacha["cycles"]
        == pytest.approx(figure(shown["speed_up"]), abs=0.005)
    )
    assert chacha["baseline_differs"].startswith("algorithm=ascon-128")
    table = study.latex("algorithm", "speed_up", baseline=first)
    assert rf"\#{first}" in table
    assert "differs only in this: ascon-128" in table


def test_the_best_point_and_the_front_in_the_terminal_and_the_client(server, file_of):
    file = file_of(*STUDIES["cycles-first"])
    study = Client(server.url).submit(file).follow()
    plain_kge = study.points()["area_kge"][1]
    for question, winner in (
        ("least energy", "zbkb"),
        (f"least energy under {plain_kge + 0.1:.2f} kGE", "rv32i"),
    ):
        done = server.command("run", file, "--best", question, "--json")
        assert [point["implementation"] for point in json.loads(done.stdout)] == [winner]
        best = study.best(question)
        assert list(best["implementation"]) == [winner]
        assert f"Question: {best.attrs['question']}\n" in done.stderr
    assert (
        "none within the limits; the closest is #2"
        in server.command("run", file, "--best", "fastest under 1 kGE").stdout
    )
    assert study.best("fastest under 1 kGE").empty

    assert "#2, #3; 1 not judged" in server.command("run", file, "--front", "area_kge,energy_nj").stdout
    assert list(study.front("area_kge", "energy_nj")["extensions"]) == ["", "zbkb"]
    assert study.breakdowns().query("metric == 'area_kge'")["part"].str.contains("zbkb").any()
    with pytest.raises(InputError, match="Did you mean area_kge"):
        study.front("area_kg", "cycles")


def test_a_point_that_misses_its_clock_is_flagged_and_wins_nothing(server, file_of):
    file = file_of(ASCON | {"core": "micro", "strategy": "speed", "clock_mhz": [50, 5000], "measure": "area"})
    assert "error: The netlist does not meet 5000 MHz" in server.command("run", file).stdout
    done = server.command("run", file, "--best", "least time", "--across", "clock_mhz", "--csv", "-")
    assert [row["clock_mhz"] for row in csv.DictReader(io.StringIO(done.stdout))] == ["50.0"]
    assert "1 passed over" in done.stderr


def test_slower_firmware_fails_the_gate(server, file_of, tmp_path):
    earlier, cycles = (
        str(tmp_path / "earlier.csv"),
        ASCON | {"implementation": "portable", "measure": "cycles"},
    )
    server.command("run", file_of(cycles), "--csv", earlier)
    gate = ("--against", earlier, "--tolerance", "cycles=2%")
    assert "0 of 1 points got worse" in server.command("run", file_of(cycles), *gate).stdout

    slower = server.command("run", file_of(cycles | {"optimisation": "O0"}), *gate, check=False)
    assert slower.returncode == 1
    assert re.search(
        r"worse: #1 ascon-128 .* portable .*: cycles went from [\d,]+ to [\d,]+ \(\+", slower.stdout
    )

    for sweep, more in ((cycles | {"workload": "ipv6"}, ()), (cycles, ("--tolerance", "area_kge=1%"))):
        nothing_to_check = server.command("run", file_of(sweep), *gate, *more, check=False)
        assert nothing_to_check.returncode == 2


def test_the_worked_example_draws_its_figure(server, tmp_path):
    (script,) = re.findall(r"```python\n(.*?)```", asset("docs/python.md").read_text(), re.S)
    assert "http://127.0.0.1:8000" in script
    (tmp_path / "example.py").write_text(script.replace("http://127.0.0.1:8000", server.url))
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    drawn = subprocess.run(
        ["pdftotext", "ascon.pdf", "-"], cwd=tmp_path, capture_output=True, text=True
    ).stdout
    assert "zbkb" in drawn and "1.60" in drawn
    assert "lowest energy_nj" in done.stdout
