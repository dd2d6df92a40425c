import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ibex_dse import assets
from tests.support import rtl
from tests.support.uploads import SIMPLE_SYSTEM, prebuilt

pytestmark = pytest.mark.slow

NOPS = '__asm__ volatile(".rept {}; nop; .endr");'
PCOUNT = f"""#include "simple_system_common.h"
int main(void) {{
  pcount_enable(0); pcount_reset(); puts("hi");
  pcount_enable(1); {NOPS.format(50)} pcount_enable(0);
  return 0;
}}"""
REVERSE = """#include <stdio.h>
int main(void) {
  static unsigned char data[99];
  for (int size = fread(data, 1, 99, stdin); size--;) putchar(data[size]);
  return 0;
}"""


def test_main_is_measured_whole_unless_it_marks_a_region(measure):
    whole = measure({"main.c": f"int main(void) {{ {NOPS.format(70)} return 0; }}"})
    assert (whole.metrics["cycles"], whole.verification, whole.output_hex) == (73, "unverified", "")
    body = f"{NOPS.format(70)} dse_region_begin(); {NOPS.format(20)} dse_region_end();"
    assert measure({"main.c": f'#include "dse.h"\nint main(void) {{ {body} }}'}).metrics["cycles"] == 20


def test_a_simple_system_program_builds_as_it_is(measure):
    report = measure({"hello.c": PCOUNT, "crt0.S": (SIMPLE_SYSTEM / "crt0.S").read_text()})
    assert report.output_hex == b"hi".hex(), report.error
    assert 50 <= report.metrics["cycles"] <= 52


def test_subfolders_assembly_options_and_extensions(measure):
    files = {
        "implementation.toml": '[options.turns]\nhelp = ""\ndefault = 8',
        "src/main.c": '#include <stdio.h>\n#include "turn.h"\nint main(void) { printf("%x", turn(0x1234)); }',
        "include/turn.h": "unsigned turn(unsigned);",
        "asm dir/turn.S": "#include <ext/zbkb.h>\n.globl turn\nturn: rori a0, a0, TURNS\nret\n",
    }
    reports = measure(files, extensions="zbkb,xascon", options={"turns": [4, 8]})
    assert [bytes.fromhex(report.output_hex) for report in reports] == [b"40000123", b"34000012"]


def test_a_prebuilt_elf_for_simple_system(measure, tmp_path):
    report = measure(prebuilt(tmp_path, PCOUNT), workload={"expected": b"hi".hex()})
    assert (report.error, report.verification) == (None, "known-answer")
    assert 50 <= report.metrics["cycles"] <= 52
    assert (report.metrics["stack_bytes"], report.metrics["data_bytes"] < 1000) == (16, True)
    whole = measure(prebuilt(tmp_path, f"int main(void) {{ {NOPS.format(70)} return 0; }}"))
    assert whole.metrics["cycles"] == 73


def test_a_stripped_elf_is_measured_from_reset_and_has_no_stack(measure, tmp_path):
    report = measure(prebuilt(tmp_path, "int main(void) { return 0; }", "-s"))
    assert report.metrics["instructions"] > 31
    assert report.metrics["memory_bytes"] is None
    assert "no symbol" in report.missing["stack_bytes"]


def test_an_elf_for_another_machine_is_refused(measure, settings, tmp_path):
    script = "SECTIONS { .text 0x80000000 : { KEEP(*(.text)) } }"
    elf = rtl.assemble(settings, "nop", tmp_path / "mine.elf", script=script)
    assert "lies outside the RAM" in measure(elf).error
    elf.write_bytes(elf.read_bytes()[:60])
    assert "not a readable ELF file" in measure(elf).error


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"sub/b.c": "\nint f(void) { return x; }"}, r"failed: sub/b\.c:2:22: error: .x. undeclared"),
        ({"sub/b.S": "nop\nfrobnicate a0\n"}, r"failed: sub/b\.S:2: Error: unrecognized opcode"),
        (
            {"b.c": "int g(void);\nint f(void) { return g(); }"},
            r"(^|\s)b\.c:2:\S* undefined reference to `g'",
        ),
        (
            {"b.c": '#include "b.h"', "b.h": "int g(void);\nint f(void) { return g(); }"},
            r"(^|\s)b\.h:2:\S* undefined reference to `g'",
        ),
        ({"b.c": "int f(void) { for (;;); }"}, r"hang: an endless loop at pc .*\(f"),
        (
            {
                "b.c": "int f(void) { for (volatile unsigned i;; i++); }",
                "implementation.toml": "cycle_limit = 9000",
            },
            r"^still running at the limit of 9,000 cycles at pc .*\(f.*`cycle_limit` in implementation.toml",
        ),
        ({"b.c": "int f(void) { return *(volatile int *)64; }"}, r"trap: load from 0x00000040.*\(f"),
        ({"b.c": "int f(void) { volatile int a[99]; a[0] = f(); return a[1]; }"}, r"stack overflow.*\(f"),
        ({"b.c": "#include <stdlib.h>\nint f(void) { exit(4); }"}, "ended with status 4"),
    ],
)
def test_a_failure_names_its_cause(measure, files, cause):
    report = measure({"main.c": "int f(void);\nint main(void) { return f(); }"} | files)
    assert re.search(cause, report.error or ""), report.error
    assert "uploads/" not in report.error


@pytest.fixture
def ibex_dse_eval(home, tmp_path):
    def run(*arguments):
        env = os.environ | {"IBEX_DSE_HOME": str(home.home), "IBEX_DSE_CACHE_DIR": str(home.cache)}
        command = [Path(sys.executable).with_name("ibex-dse"), "eval", "--measure", "cycles", *arguments]
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)

    return run


def test_input_and_output_as_files(ibex_dse_eval, tmp_path):
    (tmp_path / "reverse.c").write_text(REVERSE)
    (tmp_path / "in.bin").write_bytes(b"\x00\xff\r\n")
    given = ("--firmware", "reverse.c", "--message-file", "in.bin")
    done = ibex_dse_eval(*given, "--save-output", "out.bin", "--csv", "-")
    assert (tmp_path / "out.bin").read_bytes() == b"\n\r\xff\x00", done.stderr
    assert [row["verification"] for row in csv.DictReader(io.StringIO(done.stdout))] == ["unverified"]

    (point,) = json.loads(ibex_dse_eval(*given, "--expected-file", "out.bin", "--json").stdout)
    assert (point["verification"], point["flags"]) == ("known-answer", [])

    done = ibex_dse_eval(*given, "--expected", "0x0A 0D\nFF", "--json")
    assert done.returncode == 1
    assert "gives 00 from byte 3 of 4, where nothing is expected" in json.loads(done.stdout)[0]["error"]


def test_the_template_computes_what_it_says(measure):
    workload = {"message": b"Wikipedia".hex(), "expected": "11e60398"}
    assert measure(assets.asset("templates/firmware"), workload=workload).verification == "known-answer"


def test_an_expected_output_holds_for_built_in_firmware_too(evaluate):
    sweep = {"algorithm": "ascon-hash", "measure": "cycles"}
    (plain,) = evaluate(**sweep)
    (right,) = evaluate(**sweep, workload={"expected": plain.report.output_hex})
    (wrong,) = evaluate(check=False, **sweep, workload={"expected": "00" * 32})
    assert right.report.verification == "model"
    assert "the expected output cannot be right" in wrong.report.error
