"""What the seams promise to any extension, shown with the test-only ones in fixtures/."""

import pytest

from hw.tests import isa
from hw.tests.cores import MEMORIES, SCRATCHPAD, lockstep_seams, three_stage_seams
from hw.tests.program import LOAD_FAULT, STORE_FAULT, Program, hazard_program

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("built", [three_stage_seams, lockstep_seams])]


def test_a_slow_instruction_with_state_commits_exactly_once(check, built):
    total = 1000

    def accumulate(a, _b, _immediate):
        nonlocal total
        total = total + a & isa.WORD
        return total

    op = isa.Op(".insn r 0x5b, 7, 0x7f, {rd}, {rs1}, {rs2}", accumulate)
    check(built(), hazard_program([op], list(isa.BASE.values()), seed=4), MEMORIES, interrupts=True)


def test_two_extensions_share_the_wide_port(check, built):
    program = Program(seed=5)
    for _ in range(1500):
        kind = program.rng.randrange(4)
        if kind == 0:
            program.emit(".insn i 0x5b, 6, x0, x0, 0")
            program.x[5], program.x[13] = program.x[13], program.x[5]
        elif kind == 1:
            program.permute(0x4B, 1, swap=False)
        else:
            (program.load if kind == 2 else program.store)(program.rng.choice([5, 12, 13]))
    program.store_all()
    check(built(), program, MEMORIES, interrupts=True)


def test_a_device_shares_the_bus_with_memory(check, built):
    program = Program(seed=6)
    rng, device = program.rng, bytearray(16)
    program.load(4, SCRATCHPAD)
    for _ in range(1500):
        register, kind = rng.choice([5, 6, 7]), rng.random()
        size, store, load = rng.choice([(1, "sb", "lbu"), (2, "sh", "lhu"), (4, "sw", "lw")])
        offset = rng.randrange(17 - size)
        if kind < 0.3:
            program.emit(f"{store} x{register}, {offset}(x4)")
            device[offset : offset + size] = program.x[register].to_bytes(4, "little")[:size]
        elif kind < 0.6:
            program.emit(f"{load} x{register}, {offset}(x4)")
            program.set(register, int.from_bytes(device[offset : offset + size], "little"))
        elif kind < 0.95:
            rng.choice([program.load, program.store])(register)
        else:
            # The device's own error, then words across each edge of its window.
            program.trap(f"sw x{register}, 16(x4)", STORE_FAULT)
            program.trap(f"lw x{register}, {rng.choice([-2, 30])}(x4)", LOAD_FAULT)
    program.store_all()
    check(built(), program, MEMORIES, interrupts=True)
