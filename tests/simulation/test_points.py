"""Built-in firmware through the whole flow: presets, parameters, compiler axes, profile and flags."""

import re

import pytest

from ibex_dse.domain.workload import MAX_DATA_BYTES
from ibex_dse.planning.cores import make_core, why_unbuildable
from tests.support.assembly import SHARED_EXTENSIONS, function

pytestmark = pytest.mark.slow

ASCON = {"algorithm": "ascon-128", "measure": "cycles", "workload": {"ad_bytes": 3, "message_bytes": 9}}


def flags(point):
    return {flag.code: flag.message for flag in point.report.flags}


def test_coremark_scores_as_ibex_publishes(evaluate, log_of):
    (point,) = evaluate(algorithm="coremark", measure="cycles")
    assert point.plan["compile"].spec["march"].startswith("rv32im_")
    assert point.report.verification == "self-checked"
    assert 2.45 <= point.report.metrics["coremark_per_mhz"] <= 2.52
    (ticks,) = re.findall(r"Total ticks +: (\d+)", log_of(point, "simulate"))
    assert 0 <= int(ticks) - point.report.metrics["cycles"] <= 10


def test_coremark_on_micro(evaluate):
    (point,) = evaluate(
        algorithm="coremark",
        measure="cycles",
        core="micro",
        extensions=SHARED_EXTENSIONS,
        workload={"rounds": 1},
    )
    # Ibex publishes 0.904.
    assert 0.8 < point.report.metrics["coremark_per_mhz"] < 1.0


@pytest.mark.parametrize("core", ["micro", "small", "maxperf", "maxperf-pmp-bmfull", "opentitan"])
def test_every_preset_runs_and_its_profile_adds_up(evaluate, core):
    extensions = () if core == "maxperf-pmp-bmfull" else SHARED_EXTENSIONS
    (point,) = evaluate(core=core, extensions=extensions, **ASCON)
    metrics, parts = point.report.metrics, point.report.breakdowns
    assert point.report.verification == "model"
    for name in parts:
        metric = name.partition("_by_")[0]
        if metric in metrics:
            assert sum(parts[name].values()) == metrics[metric], name
    assert {"cycles_by_function", "cycles_by_phase", "cycles_by_cause", "instructions_by_class"} <= set(parts)
    assert "unknown" not in parts["instructions_by_mnemonic"]


def test_the_values_that_no_preset_has(evaluate):
    changes = {"RV32M": "slow", "RV32B": "balanced", "RegFile": "fpga", "BranchPredictor": True}
    changes |= {"ICache": True, "PMPEnable": True, "PMPGranularity": 3, "WaitStates": 2}
    (point,) = evaluate(set=changes, **ASCON | {"algorithm": "chacha20-poly1305"})
    assert point.report.breakdowns["cycles_by_cause"]["multiply-divide"] > 1000


def test_every_parameter_value_runs(evaluate, catalog, exhaustive):
    if not exhaustive:
        pytest.skip("builds a core for each value: pass --exhaustive")
    for name, parameter in catalog.parameters.items():
        values = (True,) if parameter.default is False else parameter.choices or (parameter.max,)
        for value in set(values) - {parameter.default}:
            changes = {need.parameter: need.values[0] for need in parameter.requires} | {name: value}
            assert not why_unbuildable(catalog, make_core(catalog, "small", (), changes))
            (point,) = evaluate(set=changes, **ASCON)
            assert point.report.verification == "model"


def test_latch_registers_use_their_flip_flop_twin(evaluate):
    flip_flops, latches = evaluate(set={"RegFile": ["ff", "latch"]}, **ASCON)
    assert latches.plan["simulate"].key == flip_flops.plan["simulate"].key


def test_compiler_axes(evaluate):
    points = evaluate(implementation="portable", optimisation=["O0", "Os"], compressed=[True, False], **ASCON)
    by_axes = {(p.report.optimisation, p.report.compressed): p.report.metrics for p in points}
    assert by_axes["O0", True]["cycles"] > 2 * by_axes["Os", True]["cycles"]
    assert by_axes["Os", True]["code_bytes"] < by_axes["Os", False]["code_bytes"]
    assert len({point.report.output_hex for point in points}) == 1


def test_a_workload_or_alignment_needs_no_new_build(evaluate):
    points = evaluate(**ASCON | {"workload": ["zigbee", "ipv6"]}, alignment=[0, 1])
    assert len({(point.plan["verilate"].key, point.plan["compile"].key) for point in points}) == 1
    aligned, shifted = (point.report for point in points if point.report.workload == "zigbee")
    assert shifted.output_hex == aligned.output_hex
    assert shifted.metrics["loaded_bytes"] > aligned.metrics["loaded_bytes"]


def test_an_option_reaches_the_code(evaluate):
    looped, unrolled = evaluate(
        algorithm="aes-128-ccm", implementation="ttable", options={"unroll": [False, True]}, measure="cycles"
    )
    assert looped.report.metrics["code_bytes"] < unrolled.report.metrics["code_bytes"]


def test_an_unused_extension_is_flagged(evaluate, measure):
    (both,) = evaluate(extensions="zbkb,xascon", implementation="zbkb-xascon", **ASCON)
    (one,) = evaluate(extensions="zbkb,xascon", implementation="zbkb", **ASCON)
    assert not flags(both)
    assert "no use of xascon" in flags(one)["extension-unused"]
    neither = measure(function(""), extensions="zbkb,xascon").report
    assert [flag.code for flag in neither.flags] == ["extension-unused", "extension-unused", "self-checked"]


def test_an_unused_coprocessor_is_flagged(evaluate):
    used, idle = evaluate(extensions="ascon-coproc", implementation=["coproc", "portable"], **ASCON)
    assert (list(flags(used)), list(flags(idle))) == ([], ["extension-unused"])


def test_the_longest_message_fits(evaluate):
    (point,) = evaluate(
        algorithm="aes-128-ctr",
        measure="cycles",
        workload={"message_bytes": MAX_DATA_BYTES},
        extensions=SHARED_EXTENSIONS,
    )
    assert len(point.report.output_hex) == 2 * MAX_DATA_BYTES


@pytest.mark.parametrize("core", ["small", "micro"])
def test_ten_arguments_arrive(measure, core):
    sizes = {"key_bytes": [1], "nonce_bytes": [2], "ad_bytes": [3], "message_bytes": [4], "tag_bytes": [5]}
    point = measure(
        """int subject(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j) {
             return !(a == 1 && b == 2 && c == 3 && d == 4 && e == 5 &&
                      f == 5 && g == 4 && h == 3 && i == 2 && j == 1);
           }""",
        name="subject.c",
        operation={"call": {"function": "subject", "arguments": [*sizes, *reversed(sizes)]}, "sizes": sizes},
        core=core,
        extensions=SHARED_EXTENSIONS,
    )
    assert point.report.status == "done", point.report.error


def test_the_c_library_works(measure, log_of):
    source = """
        #include <errno.h>
        #include <stdio.h>
        #include <stdlib.h>
        int constructed, zero[4];
        __attribute__((constructor)) static void construct(void) { constructed = 7; }
        int subject(void) {
          char *text = malloc(32);
          strtol("99999999999", NULL, 10);
          snprintf(text, 32, "%d and %.1f", constructed + zero[0], 2.5);
          puts(text);
          return errno != ERANGE;
        }"""
    point = measure(source, name="subject.c")
    assert point.report.status == "done", point.report.error
    assert "7 and 2.5\n" in log_of(point, "simulate")


def test_a_program_with_nothing_to_check_is_unverified(measure):
    assert measure(function(""), operation={"returns_status": False}).report.verification == "unverified"
