"""The cores that these tests build. Each costs a Verilator build, so each serves several tests."""

from functools import cache

from ibex_dse import assets
from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.catalog.sources import SourceReader
from ibex_dse.domain.extension import ExtensionUse
from ibex_dse.planning.cores import hardware, make_core
from ibex_dse.settings import Settings

SCALAR = ("zbkb", "zbkc", "zbkx", "zkne", "zknd", "zknh", "xascon")
SCRATCHPAD = 0x50000
MEMORIES = ({}, {"wait_states": 1}, {"wait_states": 3}, {"wait_states": 3, "jitter_seed": 7})


@cache
def _catalog():
    return load_catalog(Settings(home=assets.ROOT / ".cache/no-home"))


def core(preset, extensions=(), changes=None):
    return hardware(_catalog(), make_core(_catalog(), preset, extensions, changes))


def _fixture(name, **fields):
    sources = SourceReader().pin(assets.asset("hw/tests/fixtures"), [f"ext_{name}.sv"])
    return ExtensionUse(name=name, module=f"ext_{name}", sources=sources, **{"parameters": {}} | fields)


def with_fixtures(built):
    """Adds one test-only extension for each seam."""
    added = (
        _fixture("accumulate", parameters={"start_value": 1000}),
        _fixture("exchange", seam="wide", registers=(13, 5)),
        _fixture("scratchpad", seam="bus", base=SCRATCHPAD, size=32),
    )
    return built.model_copy(update={"extensions": built.extensions + added})


def three_stage_seams():
    changes = {"xasconp.rounds_per_cycle": 3, "zbkb.rotate_cycles": 2, "zbkc.cycles": 4}
    return with_fixtures(core("maxperf", ["zbkb", "zbkc", "zknd", "xasconp"], changes))


def lockstep_seams():
    """Two stages, with Ibex's own bit manipulation in place of Zbkb, Zbkc and Zbkx."""
    return with_fixtures(core("small", ["zkne", "xasconp"], {"SecureIbex": True, "RV32B": "otearlgrey"}))
