"""Ibex on nangate45 against Verilator's SAIF and OpenSTA's power, from the outside test data."""

import gzip

import pytest

from ibex_dse.flow.power.prices import price
from ibex_dse.flow.power.sums import add_up
from tests.support.gates import (
    load_verilog,
    read_columns,
    read_saif,
    run_gates,
    with_library_wires,
    write_trace,
)

pytestmark = pytest.mark.slow

MHZ, MICROSECONDS = 100, 200
OPENSTA_MW = {"sequential": (1.16029, 0.01053, 0.15946), "combinational": (0.25608, 0.30690, 0.33244)}
OPENSTA_TOTAL_MW = 2.22569


@pytest.fixture(scope="module")
def reference(shared):
    return shared / "reference/power-nangate45"


@pytest.fixture(scope="module")
def replayed(engine, shared, reference, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    netlist = load_verilog(reference / "netlist.v.gz", shared / "pdk/nangate45/nangate45_typ.lib.gz", folder)
    trace = write_trace(folder / "ports", netlist, read_columns(reference / "ports.csv.gz"))
    return netlist, run_gates(engine, netlist, trace), netlist.inputs["clk"][0]


def sums_of(replayed, as_opensta):
    netlist, activity, clock = replayed
    prices = price(netlist, with_library_wires(netlist, clock), activity, as_opensta=as_opensta)
    return add_up(netlist, prices, activity, MHZ)


def test_every_pin_toggles_as_the_saif_says(replayed, reference):
    netlist, activity, _ = replayed
    saif = read_saif(gzip.decompress((reference / "activity.saif.gz").read_bytes()).decode())
    pins = [
        (*saif[name, pin], net)
        for group in netlist.instances
        for pin, nets in group.nets.items()
        for name, net in zip(group.names, nets, strict=True)
    ]
    assert len(pins) > 55_000
    assert {toggles - activity.toggles[net] for _, toggles, net in pins} <= {0, 1, 2}
    assert max(abs(high_ps / 5000 - activity.high_phases[net]) for high_ps, _, net in pins) <= 1


def test_power_with_an_ideal_clock_agrees_with_opensta(replayed):
    """OpenSTA lets the wire-load model slow edges, but its switching power is that of the pins alone."""
    sums = sums_of(replayed, as_opensta=True)
    total = 0
    for kind, expected in OPENSTA_MW.items():
        parts = getattr(sums, kind)
        ours = [nj / MICROSECONDS for nj in (parts.internal_nj, parts.pins_nj, parts.leakage_nj)]
        assert ours == pytest.approx(expected, rel=0.01)
        total += sum(ours)
    assert total == pytest.approx(OPENSTA_TOTAL_MW, rel=0.002)


def test_by_default_q_and_qn_are_not_independent_as_they_are_in_opensta(replayed):
    ours, theirs = (sums_of(replayed, as_opensta).sequential.total_nj for as_opensta in (False, True))
    assert 1.1 < ours / theirs < 1.3
