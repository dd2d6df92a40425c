"""Every stage on a design of a few hundred cells, with the real OpenROAD."""

import gzip
import json
import random
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from ibex_dse import assets
from ibex_dse.cells.liberty import read_text
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.stages import LAYOUT_KINDS
from ibex_dse.domain.steps.gatesim import GatesimSpec
from ibex_dse.domain.steps.layout_stage import StageSpec
from ibex_dse.flow import toolchain
from ibex_dse.flow.gates.netlist import read_netlist
from ibex_dse.flow.gates.saif import write_saif
from ibex_dse.flow.layout.spef import read_wires
from ibex_dse.flow.power.electrical import routed
from ibex_dse.flow.power.prices import price
from ibex_dse.flow.power.sums import add_up
from ibex_dse.flow.process import Limits
from ibex_dse.flow.sandbox import Sandbox, sandbox_problem
from ibex_dse.flow.step import Built, Context
from ibex_dse.flow.steps.gatesim import ENGINE
from tests.support.gates import run_gates, write_trace
from tests.support.layout import report_power
from tests.support.libraries import without_groups

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("openroad")]

DETAILED = [kind for kind in LAYOUT_KINDS if kind != "fmax_search"]
GLOBAL = [kind for kind in DETAILED if kind not in ("detailed_route", "extract")]
MHZ = 100


@pytest.fixture(scope="module")
def lay_out(tiny, foundry, technologies, tmp_path_factory):
    """`lay_out(technology, kinds, **spec)` runs those steps in turn, and gives the last."""
    netlists = {}

    def run(name="nangate45", kinds=GLOBAL, settings=foundry, confined=False, **changes):
        technology = technologies[name]
        if name not in netlists:
            netlists[name] = tiny(("GATED",), foundry, library=technology.library, clock_mhz=MHZ)
        netlist = netlists[name]
        spec = StageSpec(
            **{"physical": technology.physical, "extraction": technology.extraction}
            | {"utilisation": 40, "clock_mhz": MHZ, "seed": 0}
            | changes
        )
        given = {
            "synthesise": netlist.built,
            "timing": replace(netlist.built, result_data=dict(netlist.timing)),
        }
        before = {}
        for kind in kinds:
            folder, scratch = tmp_path_factory.mktemp(kind), tmp_path_factory.mktemp("scratch")
            sandbox = Sandbox((folder, scratch), (Path(assets.ROOT),)) if confined else None
            with (scratch / "log").open("a+b", buffering=0) as log:
                context = Context(folder, scratch, given | before, settings, Limits(900, 4096), log, sandbox)
                result = toolchain.definition(kind).run(spec, context)
            before = {kind: Built(folder, spec.model_dump(), result.model_dump(), 0)}
        return folder, result

    return run


@pytest.fixture(scope="module")
def plain(lay_out):
    return lay_out()


def activity_of_the_adder(netlist, engine, folder):
    """Fails unless the netlist gives, cycle by cycle, what tiny.sv is meant to."""
    rng, total = random.Random(1), 5
    rows = []
    for cycle in range(200):
        a, b, run, load = rng.getrandbits(32), rng.getrandbits(32), rng.random() < 0.8, rng.random() < 0.7
        mix = ~(a & b) & 0xFFFF_FFFF
        inputs = {"rst_ni": int(cycle > 0), "run_i": int(run), "load_i": int(load), "a_i": a, "b_i": b}
        rows.append(inputs | {"sum_o": total, "copy_o": total, "mix_o": mix, "zero_o": 0})
        if cycle and run and load:
            total = (total + mix) & 0xFFFF_FFFF
    trace = write_trace(folder / "ports", netlist, {name: [row[name] for row in rows] for name in rows[0]})
    return run_gates(engine, netlist, trace, "clk_i")


@pytest.mark.parametrize("name", ["nangate45", "sky130hd", "ihp-sg13g2"])
@pytest.mark.parametrize("kinds", [GLOBAL, DETAILED], ids=["global", "detailed"])
def test_the_layout_works_and_draws_the_power_that_openroad_reports(
    lay_out, foundry, technologies, builder, build, tmp_path, name, kinds
):
    folder, layout = lay_out(name, kinds)
    assert layout.rule_violations == (0 if kinds is DETAILED else None)
    assert layout.timing.fmax_mhz > MHZ and layout.hold_slack_ns >= 0
    assert {"adder", "mixer", "clock tree"} <= layout.block_area_um2.keys()
    metrics = json.loads((folder / "metrics.json").read_text())
    area = sum(layout.block_area_um2.values())
    assert area == pytest.approx(metrics["design__instance__area__stdcell"], rel=1e-5)
    assert area < layout.die_area_um2 and layout.wirelength_um > layout.die_area_um2**0.5

    technology = technologies[name]
    liberty = foundry.store / technology.power_liberty[0].path
    if name == "ihp-sg13g2":
        # Its pins have a table for each state and a default besides, and OpenSTA charges both.
        defaults = r"internal_power \(\)(?= \{\s+rise_power \(passive)"
        (tmp_path / "once.lib").write_text(without_groups(read_text(liberty), defaults))
        liberty = tmp_path / "once.lib"
    netlist = read_netlist(folder / "netlist.json", [liberty])
    builder.add("gatesim", GatesimSpec(), "the engine")
    activity = activity_of_the_adder(netlist, build(builder.steps)["gatesim"].folder / ENGINE, tmp_path)
    wires = read_wires(netlist, read_text(folder / "layout.spef.gz"))
    electrical = routed(netlist, netlist.inputs["clk_i"][0], *wires, layout.clock_latency_ns)
    ours = add_up(
        netlist, price(netlist, electrical, activity, as_opensta=True), activity, MHZ
    ).power_mw.mean()
    write_saif(netlist, activity, 1000 / MHZ, tmp_path / "activity.saif.gz")
    # We charge no load outside the ports, and this design is nearly all ports.
    saif = tmp_path / "activity.saif.gz"
    theirs, pins = report_power(
        foundry, technology, folder, saif, "tiny", tmp_path, loaded=False, liberty=liberty
    )
    print(f"ours {ours:.4f} mW, report_power {theirs:.4f} mW")
    assert pins["unannotated"] == 0 < pins["saif"]
    assert ours == pytest.approx(theirs, rel=0.05)


def placement(folder):
    return re.findall(r"PLACED \( \d+ \d+", gzip.decompress((folder / "layout.def.gz").read_bytes()).decode())


def test_a_seed_repeats_its_layout_and_another_gives_another(lay_out, plain):
    (folder, layout), again, other = plain, lay_out(), lay_out(seed=1)
    assert (placement(again[0]), again[1]) == (placement(folder), layout)
    assert placement(other[0]) != placement(folder)


def test_a_higher_utilisation_gives_a_smaller_die(lay_out, plain):
    assert lay_out(utilisation=60)[1].die_area_um2 < 0.8 * plain[1].die_area_um2


def test_a_design_that_is_too_dense_says_so(lay_out):
    with pytest.raises(StepError, match=r"^the design is too dense: .* Lower the utilisation"):
        lay_out(utilisation=99)


@pytest.mark.parametrize(
    ("kinds", "cause"),
    [
        (GLOBAL, r"it reaches \d+\.\d MHz, not 4000, with a slack of -"),
        (DETAILED, "its slack after global routing"),
    ],
)
def test_a_design_that_misses_timing_says_so(lay_out, kinds, cause):
    with pytest.raises(StepError, match=f"^the layout misses timing: {cause}"):
        lay_out(kinds=kinds, clock_mhz=4000, utilisation=25)


def test_an_error_of_openroad_is_passed_on(lay_out, technologies):
    wrong = technologies["nangate45"].physical.model_copy(update={"site": "nowhere"})
    with pytest.raises(StepError, match=r"^OpenROAD failed in the floorplan stage: .*nowhere"):
        lay_out(physical=wrong)


def test_the_search_ends_just_under_a_clock_that_fails(lay_out, plain):
    _, search = lay_out(kinds=["floorplan", "power_grid", "fmax_search"])
    failed = min(trial.clock_mhz for trial in search.trials if trial.cause)
    assert plain[1].timing.fmax_mhz < search.closed_mhz < failed <= 1.02 * search.closed_mhz
    assert lay_out(clock_mhz=search.closed_mhz)[1].timing.fmax_mhz >= search.closed_mhz


def test_the_bundle_of_the_layout_image_gives_the_same_layout_in_the_sandbox(
    lay_out, plain, foundry, tmp_path
):
    if problem := sandbox_problem():
        pytest.skip(problem)
    program = foundry.openroad or shutil.which("openroad")
    subprocess.run([assets.ROOT / "scripts/bundle-openroad", program, tmp_path], check=True)
    bundled = foundry.model_copy(update={"openroad": tmp_path / "bin/openroad"})
    assert lay_out(settings=bundled, confined=True)[1] == plain[1]
