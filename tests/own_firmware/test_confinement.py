"""Uploaded firmware, and its reference, can neither read a file outside nor write beside it."""

import re

import pytest

from ibex_dse.flow.sandbox import sandbox_problem
from tests.support import lwc

pytestmark = [pytest.mark.slow, pytest.mark.skipif(bool(sandbox_problem()), reason=str(sandbox_problem()))]

SECRET = "s3cr3t_marker"
MAIN = "int main(void) { return 0; }\n"


@pytest.fixture
def marker(tmp_path):
    path = tmp_path / "outside" / "marker.h"
    path.parent.mkdir()
    path.write_text(f"#error {SECRET}\n")
    yield path
    assert [each.name for each in path.parent.iterdir()] == [path.name]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.c", '#include "{}"'),
        ("a.c", '__asm__(".incbin \\"{}\\"");'),
        ("a.S", '.incbin "{}"'),
        ("a.s", '.include "{}"'),
    ],
)
def test_the_compiler_cannot_read_it(measure, marker, name, text):
    listed = {"implementation.toml": f'sources = ["main.c", "{name}"]'}
    report = measure({"main.c": MAIN, name: text.format(marker) + "\n"} | listed)
    assert report.status == "failed"
    assert re.search(rf"{marker.name}.*No such file|not found.*{marker.name}", report.error), report.error
    assert SECRET not in report.error


def test_the_reference_cannot_include_it(measure, marker):
    report = measure(lwc.package(kat=False) | {"ref/encrypt.c": f'#include "{marker}"\n{lwc.CIPHER}'})
    assert re.search(rf"ref/encrypt.c:1:10: fatal error: .*{marker.name}: No such file", report.error)
    assert SECRET not in report.error


def test_the_running_reference_cannot_read_or_write_there(measure, marker, monkeypatch):
    monkeypatch.setenv("IBEX_DSE_TEST_SECRET", SECRET)
    probe = f"""
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        static long linux_call(long number, long first, const void *second, long third) {{
          register long a0 __asm__("a0") = first, a2 __asm__("a2") = third, a3 __asm__("a3") = 0600;
          register const void *a1 __asm__("a1") = second;
          register long a7 __asm__("a7") = number;
          __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a7) : "memory");
          return a0;
        }}
        #define OPEN(path, flags) linux_call(56, -100, path, flags)
        __attribute__((constructor)) static void look(void) {{
          static char all[99999];
          int size = linux_call(63, OPEN("/proc/self/environ", 0), all, sizeof all - 1), found = 0;
          for (int at = 0; at < size; at += strlen(all + at) + 1) found |= !!strstr(all + at, "{SECRET}");
          fprintf(stderr, "error: own %d, read %d, wrote %d, environment %d\\n",
                  OPEN("key", 0) >= 0 && size > 0,
                  OPEN("{marker}", 0) >= 0, OPEN("{marker.with_name("beside")}", 0101) >= 0, found);
          exit(1);
        }}"""
    report = measure(lwc.package(kat=False) | {"ref/extra.c": probe})
    assert "own 1, read 0, wrote 0, environment 0" in report.error
