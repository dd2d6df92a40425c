"""Whole cores, against figures from outside."""

import csv
import json
from statistics import fmean

import pytest

from ibex_dse.catalog.technologies.install import install
from ibex_dse.domain.steps.synthesise import SynthesiseResult, SynthesiseSpec
from ibex_dse.planning.cores import hardware, make_core

pytestmark = pytest.mark.slow

IBEX_BLOCKS = {"fetch", "decode", "alu", "multiplier", "register-file", "csrs", "load-store"}


@pytest.fixture
def synthesise(builder, build, catalog, settings):
    def run(preset, technology=None, settings=settings, patched=True, perturbation=0, **changes):
        technology = technology or catalog.technologies["osu018"]
        core = hardware(catalog, make_core(catalog, preset, (), changes)).model_copy(
            update={"patched": patched}
        )
        spec = SynthesiseSpec(
            hardware=core,
            library=technology.library,
            clock_mhz=technology.clock_mhz,
            perturbation=perturbation,
        )
        return build({"netlist": builder.add("synthesise", spec, preset)}, settings)["netlist"]

    return run


def test_extensions_show_as_blocks_that_add_up_and_meet_the_stated_clock(evaluate):
    plain, extended = (
        each.report
        for each in evaluate(algorithm="ascon-128", extensions=[[], ["zbkb", "xascon"]], measure="area")
    )
    for report in (plain, extended):
        metrics, blocks = report.metrics, report.breakdowns["area_kge_by_block"]
        assert set(blocks) >= IBEX_BLOCKS
        assert sum(blocks.values()) == pytest.approx(metrics["area_kge"])
        assert metrics["area_um2"] == pytest.approx(24_000 * metrics["area_kge"])
        assert metrics["slack_ns"] == pytest.approx(1000 / report.clock_mhz - 1000 / metrics["fmax_mhz"])
        assert metrics["slack_ns"] > 0
        assert report.critical_path[0].arrival_ns < report.critical_path[-1].arrival_ns
    # A flat Yosys run with interrupts and debug tied off gives 31.9 kGE.
    assert plain.metrics["area_kge"] == pytest.approx(31.9, rel=0.05)
    blocks = extended.breakdowns["area_kge_by_block"]
    overhead = extended.metrics["area_kge"] - plain.metrics["area_kge"]
    assert blocks["zbkb"] + blocks["xascon"] == pytest.approx(overhead, abs=0.4)


def test_repeats_are_netlists_that_really_differ(evaluate):
    (point,) = evaluate(algorithm="ascon-128", core="micro", repeats=3, measure="area")
    counts = [each.result["cell_counts"] for role, each in point.outcomes.items() if "synthesise" in role]
    assert len({str(each) for each in counts}) == 3
    low, high = point.report.spread["area_kge"]
    assert low < point.report.metrics["area_kge"] < high < 1.02 * low


def test_the_extension_port_alone_costs_under_one_percent(synthesise):
    ours, upstream = (synthesise("small", patched=each).result(SynthesiseResult) for each in (True, False))
    assert ours.area_um2 == pytest.approx(upstream.area_um2, rel=0.01)
    assert ours.flip_flops == upstream.flip_flops


@pytest.mark.parametrize("preset", ["micro", "small", "maxperf"])
def test_latch_cores_are_within_five_percent_of_ibexs_published_area(
    synthesise, settings, shared, exhaustive, tmp_path, preset
):
    if preset != "micro" and not exhaustive:
        pytest.skip("runs with --exhaustive")
    with (shared / "published.csv").open() as table:
        (published,) = (
            float(row[-1])
            for row in csv.reader(table)
            if row[0] == "ibex-readme" and row[3] == preset and row[-2] == "area_kge"
        )
    settings = settings.model_copy(update={"home": tmp_path})
    nangate = install(settings, "nangate45", shared / "pdk" / "nangate45")
    # Single runs of maxperf lie up to 4% from their mean.
    results = [
        synthesise(preset, nangate, settings, perturbation=run, RegFile="latch").result(SynthesiseResult)
        for run in range(5 if exhaustive else 1)
    ]
    assert fmean(each.area_um2 for each in results) / 798 == pytest.approx(published, rel=0.05)
    assert results[0].latches == 32 * (15 if preset == "micro" else 31)


def test_cache_rams_are_cut_out_as_macros(synthesise):
    built = synthesise("micro", ICache=True)
    result = built.result(SynthesiseResult)
    ports = json.loads((built.folder / "netlist.json").read_text())["modules"][result.top]["ports"]
    # Two ways of 2 KiB, with a 21-bit tag and a valid bit for each 8-byte line.
    assert sum(ram.depth * ram.width for ram in result.macros) == 2 * 256 * (64 + 22)
    assert all(len(ports[f"{ram.name}_rdata"]["bits"]) == ram.width for ram in result.macros)
    assert result.flip_flops < 3000
    assert result.block_area_um2["cache"] > 0


def test_an_fpga_gives_luts_and_says_why_it_gives_no_area(evaluate):
    (point,) = evaluate(algorithm="ascon-128", technology="xc7")
    metrics, missing = point.report.metrics, point.report.missing
    # De Kremer's baseline Ibex has 4,645 LUTs in Vivado.
    assert metrics["luts"] == pytest.approx(4645, rel=0.3)
    assert 31 * 32 < metrics["ffs"] < 2100
    assert (metrics["dsps"], metrics["brams"]) == (1, 0)
    assert all("FPGA" in missing[name] for name in ("area_kge", "fmax_mhz", "energy_nj"))
