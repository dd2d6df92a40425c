"""The instructions of the instruction seam, against the model, on whole cores."""

import pytest

from hw.tests import isa
from hw.tests.cores import MEMORIES, SCALAR, core, lockstep_seams, three_stage_seams
from hw.tests.program import ILLEGAL_INSTRUCTION, Program, ascon_p_text, hazard_program, operand_program

pytestmark = pytest.mark.slow

PRESETS = ("small", "micro", "maxperf", "opentitan")


def registers(preset):
    return 16 if preset == "micro" else 32


@pytest.mark.parametrize("extension", SCALAR)
@pytest.mark.parametrize("preset", PRESETS)
def test_corner_and_random_operands(check, preset, extension):
    check(core(preset, SCALAR), operand_program(isa.ops_of([extension]), registers(preset)))


@pytest.mark.parametrize("interrupts", [False, True])
@pytest.mark.parametrize("preset", PRESETS)
def test_dependent_instructions_loads_and_wait_states(check, preset, interrupts):
    neighbours = list((isa.BASE if preset == "micro" else isa.BASE | isa.MULTIPLY).values())
    program = hazard_program(isa.ops_of(SCALAR), neighbours, 2, registers(preset), bursts=500)
    check(core(preset, SCALAR), program, MEMORIES, interrupts=interrupts)


def test_instructions_of_several_cycles_meet_hazards_and_interrupts(check):
    program = hazard_program(isa.ops_of(["zbkb", "zbkc"]), list(isa.MULTIPLY.values()), seed=3)
    check(three_stage_seams(), program, MEMORIES, interrupts=True)


@pytest.mark.parametrize("preset", PRESETS[:3])
def test_each_instruction_takes_one_cycle(cycles_of, preset):
    lines = [op.text(5, 5, 6, 0) for op in isa.ops_of(SCALAR)]
    assert cycles_of(core(preset, SCALAR), lines) == len(lines)


def test_only_rotates_slow_down_with_their_parameter(cycles_of):
    ops = isa.EXTENSIONS["zbkb"]
    cycles = {name: cycles_of(three_stage_seams(), [op.text(5, 5, 6, 1)]) for name, op in ops.items()}
    assert cycles == {name: 2 if name in {"ror", "rol", "rori"} else 1 for name in ops}


def test_a_carry_less_product_takes_the_cycles_of_its_parameter(cycles_of):
    lines = [op.text(5, 5, 6, 0) for op in isa.ops_of(["zbkc"])]
    assert [cycles_of(three_stage_seams(), [line]) for line in lines] == [4, 4]


@pytest.mark.parametrize(
    ("built", "present"),
    [
        pytest.param(lambda: core("small"), [], id="none"),
        pytest.param(lambda: core("small", ["zbkb"]), ["zbkb"], id="zbkb"),
        pytest.param(lambda: core("small", ["xascon"]), ["xascon"], id="xascon"),
        pytest.param(three_stage_seams, ["zbkb", "zbkc", "zknd"], id="zknd-without-zkne"),
        pytest.param(lockstep_seams, ["zbkb", "zbkc", "zbkx", "zkne"], id="zkne-and-the-rest-from-rv32b"),
    ],
)
def test_a_core_has_only_its_own_instructions(check, built, present):
    program = Program()
    for name, ops in isa.EXTENSIONS.items():
        for op in list(ops.values()) * 20:
            program.load(6)
            program.load(7)
            if name in present:
                program.execute(op, 5, 6, 7)
            else:
                program.trap(op.text(5, 6, 7, 0), ILLEGAL_INSTRUCTION)
            program.store(5)
    check(built(), program)


def test_neighbouring_encodings_stay_illegal(check):
    rest_of_zbb = ["clz x5, x6", "cpop x5, x6", "min x5, x6, x7", "sext.b x5, x6", "orc.b x5, x6"]
    other_sigmas = [f".insn r 0x2b, 7, {n}, x5, x6, x7" for n in range(128) if n % 32 > 4 or n >= 64]
    other_functions = [f".insn r 0x2b, {n}, 0, x5, x6, x7" for n in range(7)]
    wide_rotate = ".insn i 0x13, 5, x5, x6, 0x620"
    beside_zkn = ["clmulr x5, x6, x7", ".insn r 0x33, 6, 0x14, x5, x6, x7", "sm3p0 x5, x6"]
    beside_zkn += [f".insn i 0x13, 1, x5, x6, {n}" for n in range(0x104, 0x108)]  # SHA-512 for RV64
    beside_zkn += [f".insn r 0x33, 0, {n}, x5, x6, x7" for n in (0x2C, 0x2D)]
    program = Program()
    for line in [
        *rest_of_zbb,
        *beside_zkn,
        *other_sigmas,
        *other_functions,
        wide_rotate,
        ascon_p_text(0xF0, 1, False),
    ]:
        program.trap(line, ILLEGAL_INSTRUCTION)
    program.store_all()
    check(core("small", SCALAR), program)


def test_rv32e_refuses_the_upper_registers(check):
    program = Program(registers=16)
    for op in isa.ops_of(SCALAR):
        for fields in [(21, 6, 7), (5, 22, 7), *([(5, 6, 23)] if "{rs2}" in op.template else [])]:
            program.trap(op.text(*fields, 0), ILLEGAL_INSTRUCTION)
    program.store_all()
    check(core("micro", SCALAR), program)
