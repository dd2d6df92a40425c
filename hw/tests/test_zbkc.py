"""Every setting of Zbkc's parameter, on the module alone, since a core for each would cost a build."""

import random
import subprocess

import pytest

from hw.tests import isa
from ibex_dse import assets

pytestmark = pytest.mark.slow


def test_each_setting_gives_the_product_in_that_many_cycles(catalog, tmp_path):
    zbkc, rng = catalog.extensions["zbkc"], random.Random(5)
    cases = [(rng.choice(zbkc.instructions), isa.operand(rng), isa.operand(rng)) for _ in range(600)]
    (tmp_path / "operands.hex").write_text(
        "".join(f"{each.match:08x}{a:08x}{b:08x}\n" for each, a, b in cases)
    )
    sources = [
        "rtl/dse_ext_pkg.sv",
        "ext/zbkc/ext_zbkc.sv",
        "tests/fixtures/zbkc_bench.sv",
        "tests/fixtures/zbkc_bench.cpp",
    ]
    options = ["--cc", "--exe", "--build", "-Wno-lint", f"-GCount={len(cases)}", "--top-module", "zbkc_bench"]
    options += ["--output-split", "0", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"]
    subprocess.run(
        ["verilator", *options, *(assets.asset(f"hw/{name}") for name in sources)], cwd=tmp_path, check=True
    )
    printed = subprocess.run(
        ["obj_dir/Vzbkc_bench"], cwd=tmp_path, check=True, capture_output=True, text=True
    )
    lines = [
        tuple(map(int, line.split()[1:])) for line in printed.stdout.splitlines() if line.startswith("result")
    ]

    products = [isa.EXTENSIONS["zbkc"][each.mnemonic].compute(a, b, 0) for each, a, b in cases]
    for setting in zbkc.parameters["cycles"].choices:
        assert [line[1:] for line in lines if line[0] == setting] == [(setting, each) for each in products]
