"""Runs generated programs on the product's own simulator."""

import itertools
import struct
import subprocess

import pytest

from hw.tests.program import Program
from tests.support.rtl import run_elf, simulator

TIMER_INTERRUPT = 0x80000007
EVERY_MNEMONIC = "rv32imc_zicsr_zbb_zbc_zbkb_zbkc_zbkx_zkne_zknd_zknh_zksh"


@pytest.fixture
def assemble(tmp_path):
    """One segment at the start of RAM, which QEMU loads too."""
    numbers = itertools.count()

    def run(source, march, *flags):
        elf = tmp_path / f"{next(numbers)}.elf"
        link = "-Wl,-N,-Ttext=0x100000,--no-relax"
        command = ["riscv64-unknown-elf-gcc", f"-march={march}", "-mabi=ilp32", "-nostdlib", link, *flags]
        done = subprocess.run([*command, source, "-o", elf], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr[-2000:]
        return elf

    return run


@pytest.fixture
def check(settings, assemble, tmp_path):
    """Runs a `Program` once with each kind of memory, and compares what it stored."""

    def run(hardware, program, memories=({},), interrupts=False):
        source = tmp_path / "program.S"
        source.write_text(program.source(interrupts))
        elf = assemble(source, EVERY_MNEMONIC)
        model = simulator(settings, hardware)
        count = len(program.expected)
        runs = []
        for memory in memories:
            ran = run_elf(settings, model, elf, [("results", 4 * count + 4)], allow_traps=True, **memory).run
            *results, untouched = struct.unpack(f"<{count + 1}I", ran.memory[0])
            program.check(results)
            assert untouched == 0xDEADBEEF
            taken = sum(trap.cause == TIMER_INTERRUPT for trap in ran.traps)
            assert taken > 30 if interrupts else taken == 0
            runs.append(ran)
        return runs

    return run


@pytest.fixture
def cycles_of(check):
    """The cycles that some lines add to a program."""

    def total(hardware, lines):
        program = Program(registers=16)
        program.emit(".option norvc", ".balign 4", *["nop"] * 4, *lines, *["nop"] * 4)
        return check(hardware, program)[0].total_cycles

    return lambda hardware, lines: total(hardware, lines) - total(hardware, [])


@pytest.fixture
def signature_of(settings):
    def run(hardware, elf):
        signature = [("begin_signature", "end_signature")]
        return run_elf(settings, simulator(settings, hardware), elf, signature).run.memory[0]

    return run
