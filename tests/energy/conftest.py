from pathlib import Path

import pytest

from ibex_dse.domain.steps.gatesim import GatesimSpec
from ibex_dse.flow.steps.gatesim import ENGINE
from ibex_dse.flow.toolchain import step_versions
from ibex_dse.planning.plan.builder import PlanBuilder
from tests.support.gates import load_verilog


@pytest.fixture(scope="session")
def engine(build):
    builder = PlanBuilder({"gatesim": step_versions("gatesim")})
    builder.add("gatesim", GatesimSpec(), "Build the gate-level engine")
    return build(builder.steps)["gatesim"].folder / ENGINE


@pytest.fixture(scope="session")
def data():
    return Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def toy(data, tmp_path_factory):
    """`toy(verilog)` is a netlist on the made-up library."""

    def load(verilog):
        folder = tmp_path_factory.mktemp("toy")
        (folder / "source.v").write_text(verilog)
        return load_verilog(folder / "source.v", data / "toy.lib", folder)

    return load
