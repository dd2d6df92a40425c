"""Uploaded firmware, and its reference on the host, can neither read a file outside nor write beside it."""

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
    report = measure({"main.c": MAIN, name: text.format(marker) + "\n"})
    assert report.status == "failed"
    assert re.search(rf"{marker.name}.*No such file|not found.*{marker.name}", report.error), report.error
    assert SECRET not in report.error


def test_the_reference_cannot_include_it(measure, marker):
    report = measure(lwc.package(kat=False) | {"ref/extra.c": f'#include "{marker}"\n'})
    assert re.search(rf"ref/extra.c:1:10: fatal error: .*{marker.name}: No such file", report.error)
    assert SECRET not in report.error


def test_the_running_reference_cannot_read_or_write_there(measure, marker, monkeypatch):
    monkeypatch.setenv("IBEX_DSE_TEST_SECRET", SECRET)
    probe = f"""
        #include <stdio.h>
        #include <stdlib.h>
        __attribute__((constructor)) static void look(void) {{
          fprintf(stderr, "error: read %d, wrote %d, environment %d\\n", !!fopen("{marker}", "r"),
                  !!fopen("{marker.with_name("beside")}", "w"), !!getenv("IBEX_DSE_TEST_SECRET"));
          exit(1);
        }}"""
    report = measure(lwc.package(kat=False) | {"ref/extra.c": probe})
    assert "read 0, wrote 0, environment 0" in report.error
