import numpy as np
import pytest

from ibex_dse.domain.inputs import Inputs
from ibex_dse.domain.steps.simulate import SimulateResult
from ibex_dse.domain.steps.trace import TraceResult
from ibex_dse.flow.simulation.replay import Recorder
from ibex_dse.planning.plan import simulation
from tests.support import rtl
from tests.support.assembly import SHARED_EXTENSIONS

pytestmark = pytest.mark.slow

ASCON = {"algorithm": "ascon-128", "workload": {"message_bytes": 8}}


@pytest.mark.parametrize("core", ["small", "opentitan"])
def test_the_port_trace_agrees_with_the_counters(settings, catalog, builder, build, core):
    simulation.plan(
        builder, catalog, rtl.one_point(settings, core=core, extensions=SHARED_EXTENSIONS, **ASCON)
    )
    built = build(builder.steps)
    result = built["simulate"].result(SimulateResult)
    with rtl.scratch_context(settings, built) as context:
        trace = Recorder(context).record(context.scratch / "ports.bin", states=True)
        records = np.array(trace.records)
        assert trace.states.stat().st_size == trace.state_bytes * -(-trace.cycles // 64)
    window = records[records[:, 0] == 1]
    pins = {signal.name: window[:, signal.offset] for signal in trace.signals}
    assert len(window) == result.cycles
    assert 4 * pins["instr_gnt_i"].sum() == result.fetched_bytes
    assert 4 * (pins["data_gnt_i"] & pins["data_we_o"]).sum() == result.stored_bytes
    assert ("icache_data1.rdata_o" in pins) == (core == "opentitan")
    assert list(records[:65, trace.signals[0].offset]) == [0] * 64 + [1]


def test_waveform_and_instruction_trace(settings, catalog, builder, build):
    point = rtl.one_point(settings, extensions="zbkb,xascon", **ASCON)
    simulation.plan_trace(builder, catalog, point, first_cycle=0, cycles=500)
    traced = build(builder.steps)["trace"]
    result = traced.result(TraceResult)
    _, *lines = (traced.folder / "instructions.txt").read_text().splitlines()
    assert (result.cycles, result.instructions, result.fault) == (500, len(lines), None)
    assert lines[0].split()[0] == "0"
    assert "(ascon_encrypt)" in lines[0]
    assert any("ascon.sigma.lo" in line and "=0x" in line for line in lines)
    assert any("store:0x0016" in line for line in lines)
    assert (traced.folder / "waveform.fst").stat().st_size > 10_000


def test_a_batch_runs_each_input_as_it_would_run_alone(settings):
    cases = [
        Inputs(key=bytes(16), nonce=bytes(16), message=bytes(size), tag_bytes=16) for size in (40, 3, 40)
    ]
    sweep = {"algorithm": "ascon-128", "core": "opentitan", "extensions": SHARED_EXTENSIONS}
    first, second, third = rtl.check_calls(settings, cases, **sweep)
    assert first == third
    assert rtl.check_calls(settings, cases[1:2], **sweep) == [second]
    with pytest.raises(AssertionError, match=r"wrong output.* from byte 0"):
        rtl.check_calls(settings, [(cases[1], bytes(19))], **sweep)


def test_the_timer_interrupts_a_sleeping_core(settings, tmp_path):
    source = """
        #include "dse.h"
        .section .vectors, "ax"
        .option norvc
        .rept 8; j woken; .endr
        .text
        .globl _start
        _start:
          li a0, DSE_TIMER; li a1, 150000; sw a1, 8(a0)
          li a1, 0x80; csrw mie, a1; csrsi mstatus, 8
        1: wfi; j 1b
        woken:
          li a0, DSE_CHAR_OUT; li a1, '!'; sw a1, 0(a0); sw a1, 8(a0)
        1: j 1b"""
    run = rtl.run_elf(
        settings, rtl.simulator(settings), rtl.assemble(settings, source, tmp_path / "a.elf")
    ).run
    assert run.console == b"!"
    assert [trap.cause for trap in run.traps] == [0x80000007]
    assert 150_000 < run.total_cycles < 150_030
