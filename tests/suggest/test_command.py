"""`ibex-dse suggest`, with the real tools. The tutorial's test has it on ChaCha20."""

import random
import re
import tomllib

import pytest

from ibex_dse.formulas.formula import evaluate, rotate_left
from ibex_dse.formulas.parsing import parse

pytestmark = pytest.mark.slow

CHASING = """#include <stdio.h>
#include "dse.h"
static void *volatile cells[256];
int main(void) {
  for (int i = 0; i < 256; i++) cells[i] = (void *)&cells[(i * 5 + dse_input[0]) % 256];
  void *volatile *at = cells;
  dse_region_begin();
#pragma GCC unroll 16
  for (int i = 0; i < 1600; i++) at = *at;
  dse_region_end();
  printf("%d", at - cells);
}
"""
# Its rotations are those of ChaCha20, so its proposal's core is one that other tests build too.
MIXING = """#include <stdio.h>
#include <string.h>
#include "dse.h"
#define STEP(a, b, n) a ^= b, a = a << n | a >> (32 - n)
int main(void) {
  unsigned w[4];
  memcpy(w, dse_input, sizeof w);
  unsigned a = w[0], b = w[1], c = w[2], d = w[3];
  dse_region_begin();
  for (int i = 0; i < 50; i++) {
    a += b, STEP(d, a, 16), c += d, STEP(b, c, 12);
    a += b, STEP(d, a, 8), c += d, STEP(b, c, 7);
  }
  DSE_PIN(a); DSE_PIN(b); DSE_PIN(c); DSE_PIN(d);
  dse_region_end();
  printf("%x %x %x %x", a, b, c, d);
}
"""


def sigmas(x):
    """FIPS 180-4, section 4.1.2."""

    def rotr(bits):
        return rotate_left(x, -bits)

    return {
        rotr(2) ^ rotr(13) ^ rotr(22),
        rotr(6) ^ rotr(11) ^ rotr(25),
        rotr(7) ^ rotr(18) ^ x >> 3,
        rotr(17) ^ rotr(19) ^ x >> 10,
    }


def test_it_finds_the_four_sigma_functions_and_comes_near_the_same_c_with_zknh(command, tmp_path):
    call = "--algorithm sha-256 --measure cycles"
    (plain, proposal, *rivals), said = command(f"suggest {call} --impl portable --instructions 1 --save out")
    (name,) = proposal["extensions"]
    assert (plain["label"], plain["implementation"], proposal["baseline"]) == ("small", "portable", 1)
    assert proposal["verification"] == "model"
    zknh = next(each for each in rivals if each["implementation"] == "zknh-portable")
    assert proposal["metrics"]["cycles"] < 1.15 * zknh["metrics"]["cycles"]
    assert "big_sigma1(e)" in said

    (instruction,) = tomllib.loads((tmp_path / "out" / name / "extension.toml").read_text())["instructions"]
    x = random.Random(1).getrandbits(32)
    assert {evaluate(parse(each), {"rs1": x, "rs2": 0}) for each in instruction["computes"]} == sigmas(x)
    assert (tmp_path / f"out/{name}.elf").is_file()

    saved = f"--extension out/{name} --firmware out/{name}-firmware"
    again, _ = command(f"eval {call} {saved} --seed 7,8")
    assert [each["metrics"]["cycles"] for each in again] == [proposal["metrics"]["cycles"]] * 2
    assert "is no empty folder" in command(f"suggest {call} --save out", status=2)[1]


def test_a_program_that_nothing_checks_gives_its_own_output_on_other_inputs(command, tmp_path, home):
    (tmp_path / "mixing.c").write_text(MIXING)
    call = "--firmware mixing.c --message-bytes 16 --measure cycles"
    (plain, proposal, *_), said = command(
        f"suggest {call} --instructions 1 --optimisation best --flags=-flto"
    )
    assert "built without -flto" in said
    assert (plain["compiler_flags"], proposal["baseline"]) == (proposal["compiler_flags"], 1)
    assert proposal["speed_up"] > 1.5
    assert "mixing.c:11" in said
    before, _ = command(f"eval {call} --seed 1,2,3")
    after, _ = command(f"eval {call} --seed 1,2,3 --ext {proposal['extensions'][0]}")
    assert [each["output_hex"] for each in after] == [each["output_hex"] for each in before]
    assert len({each["output_hex"] for each in before}) == 3


def test_where_nothing_is_worth_having_it_says_why(command, tmp_path):
    (tmp_path / "chasing.c").write_text(CHASING)
    points, said = command("suggest --firmware chasing.c --message-bytes 1 --measure cycles")
    assert len(points) == 1
    assert re.search(r"No instruction is worth having: 9\d% of cycles are loads", said)


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        ("--algorithm sha-256 --message-bytes 1,2", 2, "for one point, and these flags give 2"),
        ("--algorithm sha-256 --instructions 9", 2, "--instructions"),
        ("--firmware broken.c", 1, "the firmware fails as it is: Compiling broken.c failed"),
    ],
)
def test_what_it_cannot_work_on_is_refused_with_the_cause(command, tmp_path, flags, status, cause):
    (tmp_path / "broken.c").write_text("int main(void) { return nothing; }\n")
    assert cause in command(f"suggest {flags}", status)[1]


def test_on_a_core_with_extensions_all_is_against_that_core(command):
    call = "--algorithm chacha20-poly1305 --impl zbkb --ext zbkb --measure cycles --instructions 1"
    plain, proposal = command(f"suggest {call}")[0]
    assert (plain["label"], proposal["baseline"]) == ("small+zbkb", 1)
    assert proposal["speed_up"] > 1.1
