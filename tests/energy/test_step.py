"""Energy through the whole flow."""

import gzip
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from ibex_dse.catalog.technologies.install import install
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.activity import COUNTS_FILE, ActivitySpec
from ibex_dse.domain.steps.energy import SAIF_FILE, EnergyResult, EnergySpec
from ibex_dse.domain.steps.simulate import SimulateResult
from ibex_dse.flow import cache
from ibex_dse.flow.gates.activity import load_activity
from ibex_dse.flow.steps import activity, energy
from tests.support.gates import read_saif
from tests.support.rtl import scratch_context

pytestmark = pytest.mark.slow

CALL = {"algorithm": "ascon-128", "implementation": "rv32i", "workload": "zigbee"}
ALL_EXTENSIONS = ["zbkb", "zbkc", "zbkx", "zkne", "zknd", "zknh", "xascon"]


@pytest.fixture(scope="module")
def plain(evaluate):
    (point,) = evaluate(**CALL)
    return point


@pytest.fixture
def long_sweep(exhaustive):
    if not exhaustive:
        pytest.skip("a long sweep: run with --exhaustive")


def result(point):
    return EnergyResult.model_validate(point.outcomes["energy"].result)


def core_nj(point):
    return point.report.metrics["energy_core_nj"]


def test_the_parts_and_the_trace_add_up(plain):
    metrics, breakdowns, trace = plain.report.metrics, plain.report.breakdowns, result(plain).trace
    for name in (
        "energy_core_nj_by_block",
        "energy_core_nj_by_kind",
        "energy_nj_by_kind",
        "energy_glitch_nj_by_block",
    ):
        assert sum(breakdowns[name].values()) == pytest.approx(metrics[name.split("_by_")[0]])
    blocks = {*breakdowns["area_kge_by_block"], "clock tree (estimated)"}
    assert set(breakdowns["energy_core_nj_by_block"]) == blocks
    assert 0.05 < breakdowns["energy_core_nj_by_kind"]["clock tree (estimated)"] / core_nj(plain) < 0.3
    by_cycle = [trace.power_mw[cycle // trace.bin_cycles] for cycle in range(metrics["cycles"])]
    assert sum(by_cycle) / len(by_cycle) == pytest.approx(metrics["power_mw"], rel=1e-4)
    assert min(by_cycle) < 0.9 * max(by_cycle)
    in_glitches = sum(trace.glitch_mw[cycle // trace.bin_cycles] for cycle in range(metrics["cycles"]))
    assert in_glitches / plain.point.clock_mhz == pytest.approx(metrics["energy_glitch_nj"], rel=1e-4)


def test_glitches_are_counted_by_default_and_a_short_call_is_timed_whole(evaluate, plain):
    (zero,) = evaluate(**CALL, delays="zero")
    metrics = plain.report.metrics
    assert (plain.report.delays, metrics["energy_error_nj"]) == ("timed", 0)
    assert result(plain).sampling.cycles == metrics["cycles"]
    assert 0.15 < metrics["energy_glitch_nj"] / core_nj(plain) < 0.5
    assert core_nj(zero) == pytest.approx(core_nj(plain) - metrics["energy_glitch_nj"])
    assert "not counted" in zero.report.missing["energy_glitch_nj"]
    in_blocks = plain.report.breakdowns["energy_glitch_nj_by_block"]
    assert max(in_blocks, key=in_blocks.get) == "multiplier"


def test_the_default_library_has_wires_and_says_where_they_are_from(plain):
    assert plain.report.breakdowns["energy_core_nj_by_kind"]["switching, wires (estimated)"] > 0.05 * core_nj(
        plain
    )
    assert plain.report.wires.startswith("scaled by cell size from layouts on ")


def test_operand_isolation_saves_a_fifth_in_the_same_cycles(evaluate, plain):
    (isolated,) = evaluate(**CALL, set={"OperandIsolation": True})
    assert isolated.report.metrics["cycles"] == plain.report.metrics["cycles"]
    assert core_nj(isolated) < 0.8 * core_nj(plain)
    # CoreMark multiplies and divides, and checks itself.
    off, on = evaluate(algorithm="coremark", set={"OperandIsolation": [False, True]}, measure="cycles")
    assert on.report.metrics["cycles"] == off.report.metrics["cycles"]


def test_repeats_give_energy_its_spread(evaluate):
    (point,) = evaluate(algorithm="ascon-128", core="micro", workload={"message_bytes": 8}, repeats=3)
    report = point.report
    each = [
        EnergyResult.model_validate(point.outcomes[role].result)
        for role in ("energy", "energy-2", "energy-3")
    ]
    totals = [core.total_nj for core in each]
    assert len(set(totals)) == 3
    assert core_nj(point) == pytest.approx(sum(totals) / 3)
    assert sum(report.breakdowns["energy_core_nj_by_block"].values()) == pytest.approx(core_nj(point))
    assert report.spread["energy_core_nj"] == (min(totals), max(totals))
    for name in ("energy_nj", "energy_glitch_nj", "power_mw", "energy_per_byte_nj"):
        assert report.spread[name][0] < report.metrics[name] < report.spread[name][1]


def test_memory_energy_is_bits_moved_times_energy_per_bit(evaluate, plain):
    (point,) = evaluate(**CALL, memory_energy="moura-28nm")
    metrics = point.report.metrics
    assert point.plan["energy"].key == plain.plan["energy"].key
    assert metrics["energy_imem_nj"] == pytest.approx(8 * metrics["fetched_bytes"] * 63.362e-6)
    moved = metrics["loaded_bytes"] * 63.362e-6 + metrics["stored_bytes"] * 41.436e-6
    assert metrics["energy_dmem_nj"] == pytest.approx(8 * moved)
    assert metrics["energy_memory_leakage_nj"] == pytest.approx(0.5704 * metrics["time_us"])
    parts = ("energy_core_nj", "energy_imem_nj", "energy_dmem_nj", "energy_memory_leakage_nj")
    assert metrics["energy_nj"] == pytest.approx(sum(metrics[name] for name in parts))


def test_the_saif_covers_the_call_and_names_the_netlists_pins(settings, plain):
    layout = CacheLayout(settings.cache)
    saif = read_saif(
        gzip.decompress((layout.entry(plain.plan["energy"].key) / SAIF_FILE).read_bytes()).decode()
    )
    netlist = json.loads((layout.entry(plain.plan["synthesise"].key) / "netlist.json").read_text())
    ((top, module),) = netlist["modules"].items()
    assert saif[top, "clk_i"][1] == 2 * plain.report.metrics["cycles"]
    assert saif.keys() >= {
        (name, pin) for name, cell in module["cells"].items() for pin in cell["connections"]
    }


def test_a_netlist_that_is_not_the_rtl_fails_the_point(settings, plain, tmp_path):
    step = plain.plan["activity"]
    needs = {role: cache.load(CacheLayout(settings.cache), key) for role, key in step.needs.items()}
    path = shutil.copyfile(needs["synthesise"].folder / "netlist.json", tmp_path / "netlist.json")
    netlist = json.loads(path.read_text())
    (module,) = netlist["modules"].values()
    module["ports"]["data_wdata_o"]["bits"][17] = "0"
    path.write_text(json.dumps(netlist))
    needs["synthesise"] = replace(needs["synthesise"], folder=tmp_path)
    with (
        scratch_context(settings) as context,
        pytest.raises(StepError, match=r"data_wdata_o\[17\] is 0, not 1"),
    ):
        activity.run(ActivitySpec.model_validate(step.spec), replace(context, needs=needs))


def test_the_counts_are_kept_in_under_half_a_byte_for_each_net_and_bin(settings, plain):
    path = CacheLayout(settings.cache).entry(plain.plan["activity"].key) / COUNTS_FILE
    counts = load_activity(path)
    assert counts.bins.sum(axis=0)[counts.probes].tolist() == counts.toggles.tolist()
    assert counts.all_toggles.sum() == result(plain).toggles
    assert path.stat().st_size < len(counts.toggles) * len(counts.bins) / 2


def test_another_clock_prices_the_same_counts_without_the_simulator(settings, plain):
    step = plain.plan["energy"]
    needs = {role: cache.load(CacheLayout(settings.cache), key) for role, key in step.needs.items()}
    assert needs.keys() == {"synthesise", "activity"}
    spec = EnergySpec.model_validate(step.spec | {"clock_mhz": plain.point.clock_mhz / 2})
    with scratch_context(settings, needs) as context:
        slower = energy.run(spec, context)
    for name, block in result(plain).blocks.items():
        assert slower.blocks[name].leakage_nj == pytest.approx(2 * block.leakage_nj)
        assert (slower.blocks[name].internal_nj, slower.blocks[name].pins_nj) == (
            block.internal_nj,
            block.pins_nj,
        )


def test_a_layout_is_replayed_from_its_own_netlist_and_priced_with_its_wires(settings, plain, tmp_path):
    """The layout is made up, so that no OpenROAD is needed: the mapped netlist, with 1 fF on every net."""
    step = plain.plan["activity"]
    needs = {role: cache.load(CacheLayout(settings.cache), key) for role, key in step.needs.items()}
    mapped, spec = needs.pop("synthesise"), ActivitySpec.model_validate(step.spec | {"delays": "zero"})
    recorded = json.loads((Path(__file__).parents[1] / "layout/recorded/results.json").read_text())
    needs["signoff"] = replace(mapped, folder=tmp_path, result_data=recorded["signoff"])
    netlist = json.loads((mapped.folder / "netlist.json").read_text())
    (module,) = netlist["modules"].values()
    nets = {net for cell in module["cells"].values() for bits in cell["connections"].values() for net in bits}
    module["netnames"] = {f"w{net}": {"bits": [net]} for net in nets}
    (tmp_path / "netlist.json").write_text(json.dumps(netlist))
    spef = "*C_UNIT 1 FF\n*R_UNIT 1 OHM" + "".join(
        f"\n*D_NET w{net} 1\n*CAP\n1 w{net} 1\n*END" for net in nets
    )
    (tmp_path / "layout.spef.gz").write_bytes(gzip.compress(spef.encode()))
    with scratch_context(settings, needs) as context:
        activity.run(spec, context)
        priced = {"signoff": needs["signoff"], "routed-activity": replace(mapped, folder=context.folder)}
        routed = energy.run(
            EnergySpec.model_validate(plain.plan["energy"].spec), replace(context, needs=priced)
        )
    settled = load_activity(CacheLayout(settings.cache).entry(step.key) / COUNTS_FILE).toggles.sum()
    assert (routed.toggles, routed.clock_buffers) == (settled, 0)
    wires_nj = routed.clock_tree.wires_nj + sum(block.wires_nj for block in routed.blocks.values())
    # Input ports, and outputs that drive nothing, toggle without charging a wire of the core.
    every_toggle_nj = routed.toggles * 1e-6 * routed.voltage_v**2 / 2
    assert 0.9 * every_toggle_nj < wires_nj <= every_toggle_nj


def test_zeros_cost_less_than_random_data_in_the_same_cycles(evaluate):
    workloads = [{"message_bytes": 40, "rounds": 1, "fill": fill} for fill in ("zero", "random")]
    zeros, random = evaluate(**CALL | {"workload": workloads}, operation="permutation")
    assert zeros.report.metrics["cycles"] == random.report.metrics["cycles"]
    assert core_nj(zeros) < 0.95 * core_nj(random)


def test_idle_extensions_switch_next_to_nothing(evaluate, plain):
    (extended,) = evaluate(**CALL, extensions=["zbkb", "xascon"])
    for name in ("zbkb", "xascon"):
        assert result(extended).blocks[name].total_nj < 0.01 * core_nj(plain)
    assert core_nj(extended) == pytest.approx(core_nj(plain), rel=0.05)


@pytest.mark.parametrize(
    "change", [{"clock_gating": True}, {"set": {"RegFile": "latch"}}], ids=["gates", "latches"]
)
def test_stopping_clocks_lowers_core_energy(evaluate, plain, change):
    (point,) = evaluate(**CALL, **change)
    assert core_nj(point) < 0.85 * core_nj(plain)


def test_cache_rams_are_replayed_and_charged(evaluate, long_sweep):
    (point,) = evaluate(**CALL, core="opentitan", extensions=ALL_EXTENSIONS)
    call, memory = SimulateResult.model_validate(point.outcomes["simulate"].result), point.point.memory_energy
    in_rams = (
        call.cache_read_bits * memory.read_fj_per_bit + call.cache_written_bits * memory.write_fj_per_bit
    )
    assert in_rams > 0
    assert point.report.breakdowns["energy_imem_nj_by_memory"]["cache RAMs"] == pytest.approx(in_rams * 1e-6)


@pytest.mark.parametrize("core", ["micro", "maxperf", "maxperf-pmp-bmfull"])
def test_every_preset_matches_its_rtl_with_latches_and_gates(evaluate, long_sweep, core):
    (point,) = evaluate(
        algorithm="ascon-128", core=core, set={"RegFile": "latch", "WaitStates": 1}, clock_gating=True
    )
    assert core_nj(point) > 0


@pytest.mark.parametrize("technology", ["osu018", "nangate45", "sky130hd", "ihp-sg13g2"])
def test_the_ascon_study_on_every_library(evaluate, settings, shared, long_sweep, technology, tmp_path):
    settings = settings.model_copy(update={"home": tmp_path})
    if technology != "osu018":
        install(settings, technology, source=shared / "pdk" / technology)
    study = {"algorithm": "ascon-128", "workload": "zigbee", "technology": technology, "settings": settings}
    points = evaluate(**study, extensions=[[], ["zbkb"], ["xascon"], ["zbkb", "xascon"]])
    assert all(
        point.report.metrics[name] > 0 for point in points for name in ("area_kge", "fmax_mhz", "energy_nj")
    )
    base, zbkb, xascon, both = map(core_nj, points)
    assert both < min(zbkb, xascon) and max(zbkb, xascon) < base
    (gated,) = evaluate(**study, clock_gating=True)
    assert core_nj(gated) < 0.85 * base
