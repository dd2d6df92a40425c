"""Ascon-p: its rounds, its timing and the interlock of the wide register port."""

import math

import pytest

from hw.tests import isa
from hw.tests.cores import MEMORIES, core, lockstep_seams, three_stage_seams
from hw.tests.program import ILLEGAL_INSTRUCTION, LOAD_FAULT, STORE_FAULT, Program, ascon_p_text

CORES = {
    "two-stage": lambda: core("small", ["xasconp"]),
    "three-stage": three_stage_seams,
    "lockstep": lockstep_seams,
}
on_each_core = pytest.mark.parametrize("built", CORES.values(), ids=CORES)


def test_the_model_gives_the_published_initial_state_of_ascon_hash():
    words = isa.ascon_p(isa.ascon_p([0x00400C00, 0x100, *[0] * 8], 0xF0, 8, False), 0x78, 4, False)
    assert words[:2] + words[8:] == [0xEE9398AA, 0xDB67F03D, 0x348FA5C9, 0xD525E140]


@pytest.mark.slow
@on_each_core
def test_every_round_count_and_byte_order(check, built):
    program = Program()
    states = [[0] * 10, [isa.WORD] * 10, *([None] * 10 for _ in range(6))]
    for rounds in range(1, 9):
        for swap in (False, True):
            for state in states:
                for register, value in zip(isa.ASCON_REGISTERS, state, strict=True):
                    program.load(register, value)
                program.permute(program.rng.getrandbits(8), rounds, swap)
                program.store_all()
    check(built(), program)


def hazards(seed):
    """No padding anywhere: writes, loads, faults and branches right before and after the rounds."""
    program = Program(seed)
    rng = program.rng
    neighbours = list((isa.BASE | isa.MULTIPLY).values())
    for _ in range(2500):
        rd, rs1, rs2 = (rng.choice([*isa.ASCON_REGISTERS, 5, 11, 18]) for _ in range(3))
        arguments = rng.getrandbits(8), rng.choice([1, 1, rng.randint(2, 8)]), rng.random() < 0.5
        kind = rng.random()
        if kind < 0.4:
            program.permute(*arguments)
        elif kind < 0.55:
            program.load(rd)
        elif kind < 0.75:
            program.execute(rng.choice(neighbours), rd, rs1, rs2)
        elif kind < 0.9:
            program.store(rs1)
        elif kind < 0.95:
            program.skip(ascon_p_text(*arguments))
        else:
            program.trap(*rng.choice([(f"lw x{rd}, 0(x0)", LOAD_FAULT), (f"sw x{rs1}, 0(x0)", STORE_FAULT)]))
    program.store_all()
    return program


@pytest.mark.slow
@pytest.mark.parametrize("interrupts", [False, True])
@on_each_core
def test_hazards_faults_and_wait_states(check, built, interrupts):
    check(built(), hazards(seed=int(interrupts)), MEMORIES, interrupts=interrupts)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "per_cycle"), [("two-stage", 1), ("three-stage", 3)])
def test_more_rounds_take_more_cycles(cycles_of, name, per_cycle):
    cycles = [cycles_of(CORES[name](), [ascon_p_text(0xF0, rounds, False)]) for rounds in range(1, 9)]
    assert cycles == [math.ceil(rounds / per_cycle) for rounds in range(1, 9)]


@pytest.mark.slow
def test_the_interlock_waits_only_for_a_write_to_the_state(cycles_of):
    def after(line, name):
        return cycles_of(CORES[name](), [line, ascon_p_text(0xF0, 1, False)])

    assert after("xor x12, x5, x6", "two-stage") == 2
    assert after("xor x12, x5, x6", "three-stage") == 3
    assert after("xor x11, x5, x6", "three-stage") == 2


@pytest.mark.slow
def test_the_register_fields_must_be_zero(check):
    program = Program()
    for fields in ("3, x5, x0", "3, x0, x5", "2, x0, x0", "7, x0, x0"):
        program.trap(f".insn i 0x0b, {fields}, 0xf0", ILLEGAL_INSTRUCTION)
    program.store_all()
    check(CORES["two-stage"](), program)


@pytest.mark.slow
@pytest.mark.parametrize("per_cycle", [1, 2, 4, 5, 6, 7, 8])
def test_every_unrolling(check, exhaustive, per_cycle):
    if not exhaustive:
        pytest.skip("seven more builds: pass --exhaustive")
    built = core(
        "opentitan" if per_cycle == 1 else "maxperf", ["xasconp"], {"xasconp.rounds_per_cycle": per_cycle}
    )
    check(built, hazards(seed=per_cycle), MEMORIES, interrupts=True)
