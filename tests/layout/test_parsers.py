"""Reading what OpenROAD wrote for `small` on nangate45. No tool runs; see recorded/README.md."""

import math
from pathlib import Path

import pytest

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.layout.outcome import Unroutable, failure, read_metrics
from ibex_dse.flow.layout.pin_stubs import with_pin_stubs
from ibex_dse.flow.layout.signoff import block_areas_um2, read_picture
from ibex_dse.flow.layout.spef import parse_wires
from ibex_dse.flow.layout.timing import require_timing


def recorded(name):
    return (Path(__file__).with_name("recorded") / name).read_text()


def net_capacitances_pf(text):
    return {wire.net: wire.total_pf for wire in parse_wires(text)}


def test_metrics_keep_the_last_of_a_name_and_drop_the_details():
    routed = read_metrics(recorded("global_route.metrics.json"))
    assert recorded("global_route.metrics.json").count('"global_route__wirelength"') == 2
    assert (routed["global_route__wirelength"], routed["design__die__area"]) == (377103, 43616.2)
    detailed = read_metrics(recorded("detailed_route.metrics.json"))
    assert (detailed["route__drc_errors"], detailed["route__wirelength"]) == (0, 261493)
    assert [name for name in detailed if ":" in name or name.startswith("flow__")] == []


def test_timing_is_judged_against_the_clock_and_then_the_hold_times():
    metrics = read_metrics(recorded("signoff.metrics.json"))
    require_timing(metrics, 265)
    with pytest.raises(Unroutable, match=r"reaches 265\.4 MHz, not 266, with a slack of -0\.009 ns"):
        require_timing(metrics, 266)
    with pytest.raises(Unroutable, match=r"a hold time is broken by 0\.004 ns"):
        require_timing(metrics | {"timing__hold__ws": -0.004}, 100)


def test_extracted_wires_add_up_to_the_totals_that_openroad_states():
    stated = {"clk_i": 0.0145457, "instr_rdata_i[7]": 0.00200137, "n5000": 0.00036276}
    assert net_capacitances_pf(recorded("extracted.spef")) == pytest.approx(stated, rel=1e-4)


def test_estimated_wires_are_their_stated_totals_in_the_files_unit():
    text = recorded("estimated.spef")
    found = net_capacitances_pf(text)
    assert list(found) == ["clk_i", "instr_rdata_i[7]", "n5000"]
    # The capacitors that are listed leave out those at the pins, and add up to only 0.00051.
    assert found["n5000"] == pytest.approx(0.000730914)
    in_femtofarads = net_capacitances_pf(text.replace("*C_UNIT 1 PF", "*C_UNIT 1 FF"))
    assert in_femtofarads["n5000"] == pytest.approx(found["n5000"] / 1000)
    with pytest.raises(StepError, match="no unit of capacitance"):
        net_capacitances_pf(text.replace("*C_UNIT", "//"))


def test_a_global_routes_capacitors_are_mended_to_add_up_to_its_totals():
    text = recorded("estimated.spef")
    for before, after in zip(parse_wires(text), parse_wires(with_pin_stubs(text)), strict=True):
        assert sum(before.capacitors_pf.values()) < 0.99 * before.total_pf
        assert sum(after.capacitors_pf.values()) == pytest.approx(before.total_pf, rel=1e-5)
        assert after.capacitors_pf.keys() >= {*after.sinks, after.driver}


def test_a_wire_delays_each_pin_by_what_its_resistors_charge():
    text = """*C_UNIT 1 FF\n*R_UNIT 1 OHM\n*NAME_MAP\n*1 net\n*2 near\n*3 far\n*4 source
*D_NET *1 5\n*CONN\n*I *2:A I\n*I *4:Y O\n*I *3:B I
*CAP\n1 *1:1 3\n2 *9:7 *1:2 2
*RES\n1 *4:Y *1:1 1000\n2 *2:A *1:1 500\n3 *1:1 *1:2 2000\n4 *1:2 *3:B 0\n*END\n"""
    (wire,) = parse_wires(text)
    delays = wire.delays_ns({("near", "A"): 0.004, ("far", "B"): 0.001})
    picoseconds = {pin: 1000 * ns / math.log(2) for pin, ns in delays.items()}
    assert picoseconds == pytest.approx({("near", "A"): 10 + 0.5 * 4, ("far", "B"): 10 + 2 * 3})


def test_cells_are_drawn_and_sized_by_block():
    blocks = {"g15": "csrs", "g6869": "csrs", "clkbuf_0_clk_i": "clock tree"}
    picture = read_picture(recorded("boxes.tsv"), blocks)
    assert picture.width * picture.height / 1e6 == pytest.approx(43616.2, abs=0.05)
    assert picture.blocks["clock tree"] == [(105070, 105000, 950, 1400)]
    # The Liberty areas of AND2_X1 and INV_X1, of CLKBUF_X3, and of one site.
    areas = {"csrs": 1.064 + 0.532, "clock tree": 1.33, "taps and diodes": 0.266}
    assert block_areas_um2(picture) == pytest.approx(areas)


def test_a_failure_is_put_into_words():
    said = failure("floorplan", "IFP-0018\n", recorded("unknown-site.log"))
    assert str(said) == "OpenROAD failed in the floorplan stage: Unable to find site: nowhere (IFP-0018)"
    assert not isinstance(said, Unroutable)
    # OpenROAD raises this one while it holds back its log.
    dense = failure("place", "GPL-0301\n", "")
    assert isinstance(dense, Unroutable) and dense.cause.startswith("the design is too dense")
