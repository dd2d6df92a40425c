"""Small pieces of firmware as users upload them."""

import subprocess
from pathlib import Path

import pythondata_cpu_ibex

EXAMPLES = Path(pythondata_cpu_ibex.data_location, "examples/sw/simple_system")
SIMPLE_SYSTEM = EXAMPLES / "common"
HASH = "int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long n)"
DIGEST = {"api.h": "#define CRYPTO_BYTES 4\n"}
WORK = """static volatile unsigned sink;
__attribute__((noinline)) static void work(unsigned n) { while (n--) sink += n; }
"""


def hash_of(body, before=""):
    """A package whose `crypto_hash` has this body."""
    return DIGEST | {"hash.c": f"{before}\n{HASH} {{ {body} return 0; }}\n"}


def program(body, before="", header="dse.h"):
    return {"main.c": f'#include "{header}"\n{before}\nint main(void) {{ {body} return 0; }}\n'}


def prebuilt(folder, source, *options):
    """Built as Simple System's own makefile does."""
    (folder / "hello.c").write_text(source)
    common = [SIMPLE_SYSTEM / "crt0.S", SIMPLE_SYSTEM / "simple_system_common.c", f"-I{SIMPLE_SYSTEM}"]
    command = ["riscv64-unknown-elf-gcc", "-march=rv32imc_zicsr", "-mabi=ilp32", "-Os", "-ffreestanding"]
    command += ["-nostdlib", "-T", SIMPLE_SYSTEM / "link.ld", "hello.c", *common, "-o", "mine.elf", *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "mine.elf"


def printed(report):
    assert report.status == "done", report.error
    return bytes.fromhex(report.output_hex).decode()


def flags(report):
    return {flag.code: flag.message for flag in report.flags}
