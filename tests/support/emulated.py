"""Runs `mix` under QEMU, where a handler of illegal instructions stands in for an extension, by its model.

So neither the original nor the rewritten code is run by anything of ours.
"""

import subprocess
import tomllib
from pathlib import Path

from ibex_dse.domain.extension import Extension
from ibex_dse.flow.rewriting.job import Encoding
from ibex_dse.flow.rewriting.program import Program, rewrite
from ibex_dse.flow.rewriting.rules import rules_of
from tests.support.random_programs import WORDS

INPUTS = 6

_HOST = """
#include "model.c"
static long call(long number, long a, long b, long c, long d) {
  register long a0 asm("a0") = a, a1 asm("a1") = b, a2 asm("a2") = c, a3 asm("a3") = d, a7 asm("a7") = number;
  asm volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a7) : "memory");
  return a0;
}
static uint32_t ran, words[WORDS];
static void on_illegal(int signal, void *information, char *context) {
  uint32_t *x = (uint32_t *)(context + 160);  // the program counter stands in the place of x0
  uint32_t word = ((uint16_t *)x[0])[0] | (uint32_t)((uint16_t *)x[0])[1] << 16, variant = word >> 25;
  uint32_t rs1 = word >> 15 & 31 ? x[word >> 15 & 31] : 0, rs2 = word >> 20 & 31 ? x[word >> 20 & 31] : 0;
  CASES call(93, 1, 0, 0, 0);
  x[0] += 4, ran++;
}
void mix(uint32_t *words);
void _start(void) {
  static long action[8] = {(long)on_illegal, 4};
  call(134, 4, (long)action, 0, 8);
  while (call(63, 0, (long)words, sizeof words, 0) > 0) mix(words), call(64, 1, (long)words, sizeof words, 0);
  call(64, 1, (long)&ran, 4, 0);
  call(93, 0, 0, 0, 0);
}
"""


def _gcc(folder, *arguments):
    command = ["riscv64-unknown-elf-gcc", "-mabi=ilp32", "-ffreestanding", "-nostdlib", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def assemble(folder: Path, sources, *flags):
    """The objects by name."""
    for name, text in sources.items():
        (folder / name).write_text(text)
        _gcc(folder, "-march=rv32imc", "-g", "-ffunction-sections", *flags, "-c", name, "-o", f"{name}.o")
    return {f"{name}.o": (folder / f"{name}.o").read_bytes() for name in sources}


def extension_in(files):
    table = tomllib.loads(files["extension.toml"]) | {"name": "random", "title": "", "sources": []}
    return Extension.model_validate(table)


def rewritten(objects, files):
    """The new objects, and the claims."""
    encodings = [Encoding(**each.model_dump()) for each in extension_in(files).encodings]
    return rewrite(Program(objects, encodings), rules_of(encodings), ())


def run(folder: Path, objects, files, inputs: bytes):
    """The output, and how many of the extension's instructions ran."""
    cases = "".join(
        f"if ((word & {each.mask}u) == {each.match}u) "
        f"x[word >> 7 & 31] = {each.mnemonic.replace('.', '_')}({each.format.removeprefix('rd, ')}); else "
        for each in extension_in(files).instructions
    )
    (folder / "model.c").write_text(files["model.c"])
    (folder / "host.c").write_text(_HOST.replace("CASES", cases))
    for name, content in objects.items():
        (folder / name).write_bytes(content)
    linking = ("-static", "-Wl,--defsym=__global_pointer$=0", "-o", "mix.elf")
    _gcc(folder, "-march=rv32imc", "-O1", f"-DWORDS={WORDS}", "host.c", *objects, *linking)
    done = subprocess.run(
        ["qemu-riscv32", "mix.elf"], cwd=folder, input=inputs, capture_output=True, timeout=60
    )
    assert done.returncode == 0, done.stderr
    return done.stdout[:-4], int.from_bytes(done.stdout[-4:], "little")
