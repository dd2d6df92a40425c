"""Which steps a point needs, and how their results become metrics. No tool runs."""

from collections import defaultdict

import pytest

from ibex_dse.domain.errors import InputError, StepError
from ibex_dse.domain.step import Outcome
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow.steps.fpga import count_resources
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan import synthesis
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.noise import noise_of
from ibex_dse.planning.plan.sheet import Sheet


@pytest.fixture
def points(catalog):
    return lambda **sweep: (
        expand(catalog, validate_study({"sweep": [{"algorithm": "ascon-128"} | sweep]})).points
    )


def netlist(alu_um2=24_000, **changes):
    return {
        "top": "top",
        "block_area_um2": {"alu": alu_um2, "fetch": 48_000},
        "nand2_um2": 24,
        "cell_counts": {"NAND2X1": 2999, "LATCH": 1},
        "unsized_cells": [],
        "flip_flops": 0,
        "latches": 1,
        "clock_gates": 1,
        "macros": [],
        "roles": {},
        "recipe": "compact",
    } | changes


def read(point, results):
    sheet = Sheet({role: Outcome(status="done", result=result) for role, result in results.items()})
    sheet.put(memory_bytes=1000)
    synthesis.read(sheet, point)
    return sheet


@pytest.mark.parametrize(
    ("sweep", "syntheses"),
    [
        (
            {
                "workload": ["zigbee", "ipv6"],
                "sram_kib": [16, 64],
                "memory_energy": ["technology", "moura-28nm"],
            },
            1,
        ),
        ({"clock_mhz": [50, 120]}, 2),
        ({"clock_mhz": [50, 120], "strategy": "speed"}, 1),
        ({"clock_gating": [False, True], "repeats": 3}, 6),
    ],
)
def test_only_what_changes_the_netlist_costs_a_synthesis(catalog, points, sweep, syntheses):
    keys = defaultdict(set)
    for point in points(**sweep):
        builder = PlanBuilder({"synthesise": {}, "timing": {}})
        synthesis.plan(builder, catalog, point)
        for step in builder.steps.values():
            keys[step.kind].add(step.key)
    assert len(keys["synthesise"]) == len(keys["timing"]) == syntheses


@pytest.mark.parametrize(
    ("sweep", "noise"),
    [
        ({"core": "small"}, {}),
        ({"core": "small", "set": {"RV32M": "single-cycle"}}, {"area_kge": 0.02}),
        ({"core": "maxperf", "set": {"RegFile": "latch"}}, {"area_kge": 0.04}),
        ({"core": "maxperf", "technology": "xc7"}, {}),
    ],
)
def test_a_core_that_scatters_more_says_so(catalog, points, sweep, noise):
    (point,) = points(**sweep)
    builder = PlanBuilder({"synthesise": {}, "timing": {}, "fpga": {}})
    synthesis.plan(builder, catalog, point)
    assert noise_of(builder.steps) == noise


def test_a_library_that_is_not_installed_says_how_to_get_it(points):
    with pytest.raises(InputError, match="ibex-dse tech install sky130hd"):
        points(technology="sky130hd")


def test_repeats_give_the_mean_the_spread_and_the_worst_slack(points):
    (point,) = points(repeats=2, clock_mhz=100)
    first = {"synthesise": netlist(), "timing": {"shortest_period_ns": 8, "critical_path": []}}
    assert "area_kge" not in read(point, first).metrics
    second = {"synthesise-2": netlist(28_800), "timing-2": {"shortest_period_ns": 12.5, "critical_path": []}}
    sheet = read(point, first | second)
    expected = {"area_kge": 3.1, "area_spread_kge": 0.2, "fmax_mhz": 102.5, "slack_ns": -2.5}
    assert {name: sheet.metrics[name] for name in expected} == pytest.approx(expected)
    assert sheet.breakdowns["area_kge_by_block"] == pytest.approx({"alu": 1.1, "fetch": 2})
    assert (sheet.spread["area_kge"], sheet.spread["fmax_mhz"]) == ((3, 3.2), (80, 125))
    assert [flag.code for flag in sheet.flags] == ["timing-not-met"]


def test_rams_are_reported_apart_from_the_cells(points):
    sheet = read(points()[0], {"synthesise": netlist(macros=[{"name": "data0", "depth": 256, "width": 64}])})
    assert sheet.metrics["area_um2"] == 72_000
    assert sheet.metrics["cache_ram_area_um2"] == pytest.approx(256 * 64 * 200 * 0.18**2)
    assert sheet.metrics["sram_area_um2"] == pytest.approx(8000 * 200 * 0.18**2)


def test_cells_of_unknown_size_are_flagged_when_few_and_void_the_area_when_many(points):
    few = read(points()[0], {"synthesise": netlist(unsized_cells=["LATCH"])})
    assert ([flag.code for flag in few.flags], few.metrics["area_kge"]) == (["unsized-cells"], 3)
    counts = {"NAND2X1": 2000, "LATCH": 992}
    many = read(points()[0], {"synthesise": netlist(unsized_cells=["LATCH"], cell_counts=counts)})
    assert "area_kge" not in many.metrics
    assert "LEF" in many.missing["area_kge"]


def test_fpga_resources_count_memory_in_luts_and_refuse_what_is_unmapped():
    found = count_resources(
        {"LUT2": 3, "INV": 1, "RAM32M": 12, "FDCE": 5, "LDCE": 2, "RAMB18E1": 3, "CARRY4": 9}
    )
    assert (found.logic_luts, found.memory_luts, found.flip_flops, found.block_rams) == (4, 48, 7, 1.5)
    with pytest.raises(StepError, match=r"\$mul"):
        count_resources({"LUT2": 3, "$mul": 1})
