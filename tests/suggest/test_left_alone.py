"""Assembly that a careless rewrite would break. Each piece has a rotation that could be replaced."""

import random
import re
import subprocess

import pytest

from ibex_dse.flow.rewriting.compressed import widened
from ibex_dse.flow.rewriting.objects import ObjectFile
from ibex_dse.flow.suggesting.files import extension_files
from ibex_dse.flow.suggesting.naming import named
from ibex_dse.formulas.parsing import parse
from ibex_dse.formulas.terms import term_of
from tests.support import emulated
from tests.support.random_programs import WORDS

pytestmark = pytest.mark.slow

FILES = extension_files(named([(term_of(parse(each)),) for each in ("rotl(rs1, 7)", "rs1 >> 4 & 0x55")], []))
ROTATE = "slli t1, a1, 7; srli a1, a1, 25; or a1, a1, t1"
END = "sw a1, (a0); sw a2, 4(a0); mv ra, t6; ret"
PIECES = {
    "a plain rotation": (ROTATE, True),
    "a half that is read later": (f"{ROTATE}; beqz a2, 1f; 1: xor a2, a2, t1", True),
    "a half that a callee reads": (f"{ROTATE}; jal t0, 1f; j 2f; 1: xor a2, a2, t1; jr t0; 2:", True),
    "a half that is a result": (
        f"jal 1f; xor a2, a2, t1; j 2f; 1: {ROTATE}; ret; 2:",
        True,
    ),
    "a half that a callee reads, called through a table": (
        f"{ROTATE}; lw t2, 3f; jalr ra, t2; li t1, 0; j 2f; 1: xor a2, a2, t1; ret; "
        ".data; 3: .word 1b; .text; 2:",
        True,
    ),
    "a branch by a number of bytes": (f"bltz a2, mix + 28; {ROTATE}; addi a2, a2, 1", True),
    "a far branch": (f"bltz a2, 1f; {ROTATE}; .rept 1100; addi a2, a2, 999; .endr; 1:", True),
    "data among the code": (f"la t2, 1f; lw a2, (t2); {ROTATE}; j 2f; 1: .word 0x00759313; 2:", True),
    "a mask from before": ("li t2, 0x55; beqz a2, 1f; 1: srli a1, a1, 4; and a1, a1, t2", True),
    "a mask that one path changes": (
        "li t2, 0x55; bltz a2, 1f; li t2, 7; 1: srli a1, a1, 4; and a1, a1, t2",
        False,
    ),
    "a mask that a callee changes": (
        "li t2, 0x55; jal t0, 1f; srli a1, a1, 4; and a1, a1, t2; j 2f; 1: li t2, 7; jr t0; 2:",
        False,
    ),
    "a label in the middle": (
        "li t1, 5; bltz a2, 1f; slli t1, a1, 7; 1: srli a1, a1, 25; or a1, a1, t1",
        False,
    ),
    "a marker in the middle": ("slli t1, a1, 7; fence; srli a1, a1, 25; or a1, a1, t1", False),
    "a computed jump": (f"la t2, 1f; addi t2, t2, 12; jr t2; 1: {ROTATE}; {ROTATE}", False),
    "a jump from its own address": (f"auipc t2, 0; jr 20(t2); {ROTATE}; {ROTATE}", False),
    "a branch that is written as a number": (f".word 0x00064863; {ROTATE}; {ROTATE}", False),
    "a return past an argument": (
        f"jal t0, 1f; {ROTATE}; {ROTATE}; .section .text.far; 1: jr 12(t0); .text",
        False,
    ),
}


@pytest.mark.parametrize("piece", PIECES)
def test_it_gives_the_same_output_and_is_rewritten_only_where_that_is_safe(piece, tmp_path):
    body, is_rewritten = PIECES[piece]
    source = f".globl mix; mix: mv t6, ra; lw a1, (a0); lw a2, 4(a0); {body}; {END}\n"
    objects = emulated.assemble(tmp_path, {"mix.s": source}, "-march=rv32im")
    inputs = random.Random(1).randbytes(4 * WORDS * emulated.INPUTS)
    output, ran = emulated.run(tmp_path, emulated.rewritten(objects, FILES)[0], FILES, inputs)
    assert output == emulated.run(tmp_path, objects, FILES, inputs)[0]
    assert bool(ran) == is_rewritten


def test_every_compressed_instruction_is_widened_to_what_binutils_reads_in_it(tmp_path):
    """Those that write to x0 or shift by nothing are hints, which objdump spells otherwise."""
    pairs = {half: word for half in range(2**16) if half & 3 != 3 and (word := widened(half))}
    listings = []
    for numbers, size in ((pairs.keys(), 2), (pairs.values(), 4)):
        (tmp_path / "code.bin").write_bytes(b"".join(each.to_bytes(size, "little") for each in numbers))
        command = ["riscv64-unknown-elf-objdump", "-D", "-b", "binary", "-m", "riscv:rv32", "code.bin"]
        text = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
        listings.append(
            [each.strip() for each in re.findall(r"^ *\w+:\t\w+ +\t([^#\n]*)", text, re.MULTILINE)]
        )
    compared = [
        pair for pair in zip(*listings, strict=True) if not re.match(r"c\.|add\w?\t\w+,\w+,0$", pair[0])
    ]
    assert len(compared) > 20_000
    assert [pair for pair in compared if pair[0] != pair[1]] == []


def test_code_behind_a_rewritten_block_keeps_its_place_in_a_word(tmp_path):
    source = f".globl mix, behind; mix: c.add a1, a2; {ROTATE}; beqz a1, behind; behind: li t1, 0; ret\n"
    objects = emulated.assemble(tmp_path, {"mix.s": source})
    before, after = (
        next(each.value for each in ObjectFile("", built["mix.s.o"]).symbols if each.name == "behind")
        for built in (objects, emulated.rewritten(objects, FILES)[0])
    )
    assert before > after
    assert (before - after) % 4 == 0
