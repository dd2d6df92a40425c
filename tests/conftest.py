import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from ibex_dse import assets
from ibex_dse.domain.core import Hardware
from ibex_dse.domain.steps.synthesise import SynthesiseResult, SynthesiseSpec
from ibex_dse.domain.steps.timing import TimingResult, TimingSpec
from ibex_dse.flow.process import Limits
from ibex_dse.flow.rtl import Design
from ibex_dse.flow.step import Built, Context
from ibex_dse.flow.steps import synthesise, timing


@dataclass(frozen=True)
class Tiny:
    folder: Path
    result: SynthesiseResult
    timing: TimingResult
    built: Built

    @property
    def cells(self):
        return json.loads((self.folder / "netlist.json").read_text())["modules"]["tiny"]["cells"]

    @property
    def verilog(self):
        return (self.folder / "netlist.v").read_text()


@pytest.fixture(scope="session")
def tiny(settings, catalog, tmp_path_factory):
    """`tiny(**spec)` synthesises and times tiny.sv, by default on osu018 at a clock that is easy to meet."""

    def run(defines=(), settings=settings, has_barriers=False, **changes):
        folder, scratch = tmp_path_factory.mktemp("kept"), tmp_path_factory.mktemp("scratch")
        spec = SynthesiseSpec(
            **{"hardware": Hardware(parameters={}), "library": catalog.technologies["osu018"].library}
            | {"clock_mhz": 10}
            | changes
        )
        parts = (
            assets.asset(f"hw/rtl/prim/{name}.sv")
            for name in ("prim_clock_gating", "prim_buf", "dse_barrier")
        )
        files = Path(__file__).parent / "synthesis/tiny.sv", *parts
        design = Design(
            "tiny", files, (), defines, {"u_adder": "adder", "u_mixer": "mixer"}, (), has_barriers
        )
        with (folder / "log").open("a+b", buffering=0) as log:

            def context(**needs):
                return Context(folder, scratch, needs, settings, Limits(3600, 4096), log)

            result = synthesise.synthesise(design, spec, context())
            built = Built(folder, spec.model_dump(), result.model_dump(), 0)
            return Tiny(folder, result, timing.run(TimingSpec(), context(synthesise=built)), built)

    return run
