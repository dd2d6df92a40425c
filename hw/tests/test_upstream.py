"""With no extension, the patched core is Ibex as published: the same cycles and the same area."""

import pytest

from hw.tests import isa
from hw.tests.cores import MEMORIES, core
from hw.tests.program import hazard_program
from ibex_dse.domain.steps.compile import CompileSpec
from ibex_dse.domain.steps.simulate import SimulateResult, SimulateSpec
from ibex_dse.domain.steps.synthesise import SynthesiseResult, SynthesiseSpec
from ibex_dse.domain.steps.verilate import VerilateSpec
from ibex_dse.flow.rtl import stage
from ibex_dse.planning.plan import synthesis
from tests.support.rtl import build_steps, one_point

pytestmark = pytest.mark.slow


@pytest.fixture(params=["small", "micro", "maxperf", "maxperf-pmp-bmfull", "opentitan"])
def preset(request, exhaustive):
    if request.param != "small" and not exhaustive:
        pytest.skip("two more builds: pass --exhaustive")
    return request.param


def unpatched(hardware):
    return hardware.model_copy(update={"patched": False})


def test_the_unpatched_core_has_no_port(tmp_path):
    def mentions_port(hardware, name):
        files = stage(hardware, tmp_path / name).files
        return any("ext_decode" in file.read_text() for file in files if file.name.startswith("ibex_"))

    assert mentions_port(core("small"), "patched")
    assert not mentions_port(unpatched(core("small")), "published")


def test_coremark_takes_the_same_cycles(evaluate, build, builder, preset):
    (ours,) = evaluate(algorithm="coremark", core=preset, measure="cycles")
    builder.add("verilate", VerilateSpec(hardware=unpatched(core(preset))), "published Ibex")
    builder.add("compile", CompileSpec.model_validate(ours.plan["compile"].spec), "CoreMark")
    call = SimulateSpec.model_validate(ours.plan["simulate"].spec)
    builder.add("simulate", call, "CoreMark", needs=["verilate", "compile"])
    theirs = build(builder.steps)["simulate"].result(SimulateResult)
    assert builder.steps["simulate"].key != ours.plan["simulate"].key
    for metric in ("cycles", "instructions", "fetched_bytes", "loaded_bytes", "stored_bytes"):
        assert ours.report.metrics[metric] == getattr(theirs, metric)


def test_traps_interrupts_and_wait_states_take_the_same_cycles(check, preset):
    ops = list(isa.BASE.values())
    program = hazard_program(ops, ops, seed=8, registers=16)
    ours = check(core(preset), program, MEMORIES, interrupts=True)
    assert check(unpatched(core(preset)), program, MEMORIES, interrupts=True) == ours


def test_the_area_is_within_one_percent(settings, catalog, builder):
    synthesis.plan(builder, catalog, one_point(settings, algorithm="ascon-128", measure="area"))
    spec = SynthesiseSpec.model_validate(builder.steps["synthesise"].spec)
    ours, theirs = (
        build_steps(settings, synthesise=each)["synthesise"].result(SynthesiseResult)
        for each in (spec, spec.model_copy(update={"hardware": unpatched(spec.hardware)}))
    )
    assert ours.flip_flops == theirs.flip_flops
    assert ours.area_um2 == pytest.approx(theirs.area_um2, rel=0.01)
