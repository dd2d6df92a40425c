"""Verilator's lint, with every warning on, finds nothing in our RTL; and Yosys reads every axis."""

import re
import subprocess
import sys

import pytest

from hw.tests.cores import SCALAR, core, lockstep_seams, three_stage_seams
from ibex_dse.flow.rtl import stage

pytestmark = pytest.mark.slow


def arguments(built, folder):
    design = stage(built, folder)
    return [*(f"-I{d}" for d in design.include_dirs), *(f"-D{d}" for d in design.defines), *design.files]


def lint(built, folder):
    """Warnings on our files, and on the lines that our patches add."""
    options = ["--lint-only", "-Wall", "-Wno-fatal", "--unroll-count", "72", "-DDSE_PROBES"]
    command = ["verilator", *options, "--top-module", "dse_top", *arguments(built, folder)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    warnings = [line.replace(f"{folder}/", "") for line in done.stderr.splitlines() if line.startswith("%")]
    return [
        line for line in warnings if ": ibex/rtl/" not in line or re.search(r"\bext_|stall_ext|wide_", line)
    ]


@pytest.mark.parametrize(
    "built",
    [
        pytest.param(lambda: core("small"), id="plain"),
        pytest.param(lambda: core("micro", SCALAR, {"ICache": True}), id="micro"),
        three_stage_seams,
        lockstep_seams,
    ],
)
def test_our_rtl_is_clean(built, tmp_path):
    assert lint(built(), tmp_path) == []


def test_every_extension_at_once_is_clean(catalog, tmp_path):
    assert lint(core("opentitan", catalog.extensions), tmp_path) == []


def test_yosys_reads_every_preset_and_every_value_of_every_axis(catalog, tmp_path):
    """Axes change together, so that a few designs cover all the values."""
    axes = {
        name: each.choices or ((False, True) if isinstance(each.default, bool) else (each.min, each.max))
        for name, each in catalog.parameters.items()
        if each.scope == "rtl"
    }
    steps = range(max(map(len, axes.values())))
    designs = [core(preset, SCALAR) for preset in catalog.presets]
    designs += [core("small", SCALAR, {n: v[i % len(v)] for n, v in axes.items()}) for i in steps]
    yosys = "import sys; from pyosys import libyosys as y; y.run_pass(' '.join(sys.argv[1:]), y.Design())"
    for index, built in enumerate(designs):
        read = ["read_slang", "--top", "dse_top", *arguments(built, tmp_path / str(index))]
        done = subprocess.run(
            [sys.executable, "-c", yosys, *read], capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, f"{built.parameters}\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
