"""Compiles the gate-level engine, once for all netlists."""

from ibex_dse.assets import asset
from ibex_dse.domain.steps.gatesim import GatesimResult, GatesimSpec
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.tools import HOST_CXX, program

SOURCES = asset("hw/gatesim")
ENGINE = "gatesim"

# The binary is static and has no -march, so every host of one architecture can run a shared copy.
# Without fused multiply-adds, they also all round alike.
_FLAGS = ("-std=c++17", "-O3", "-static", "-s", "-ffp-contract=off", "-Wno-psabi")
_HOST = program("host", "builds the gate-level engine", "g++", "g++", "-dumpmachine", pattern=r"\S+")


def run(spec: GatesimSpec, context: Context) -> GatesimResult:
    # One translation unit parses the standard headers once, which halves the build.
    whole = context.scratch / "gatesim.cpp"
    whole.write_text("".join(f'#include "{path.name}"\n' for path in sorted(SOURCES.glob("*.cpp"))))
    context.run(["g++", *_FLAGS, "-I", SOURCES, whole, "-o", context.folder / ENGINE])
    return GatesimResult()


STEP = StepDefinition(GatesimSpec, GatesimResult, run, (HOST_CXX, _HOST), (SOURCES,), memory_mb=512)
