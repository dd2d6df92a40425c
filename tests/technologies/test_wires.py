"""Which wire model a library gets."""

from dataclasses import replace

import pytest

from ibex_dse.catalog.technologies.wires import wire_fits
from ibex_dse.cells.liberty import WireLoad, read_library
from ibex_dse.cells.wires import model_without_a_fit
from tests.support.libraries import OSU_LIBERTY

FITS = list(wire_fits().values())


@pytest.fixture(scope="module")
def library():
    return read_library([OSU_LIBERTY], wanted=lambda name, pins: False)


def test_each_technology_that_can_be_routed_has_a_fit_with_its_own_clock_buffer(catalog):
    routable = {name: each.physical for name, each in catalog.technologies.items() if each.physical}
    assert {name: fit.model.clock.buffer for name, fit in wire_fits().items()} == {
        name: physical.clock_buffers[-1] for name, physical in routable.items()
    }


def test_without_a_model_wires_are_scaled_from_the_fit_with_the_nearest_cells(library):
    fit = wire_fits()["nangate45"]
    model = model_without_a_fit(library, fit.nand2_um2 / 4, FITS)
    assert model.origin == "scaled by cell size from layouts on nangate45"
    assert model.signal_pf(3) == pytest.approx(fit.model.signal_pf(3) / 2, rel=1e-3)
    assert model.clock.wire_ff.per_register == pytest.approx(fit.model.clock.wire_ff.per_register / 2)
    assert model.signal_pf(0) == 0 < model.signal_pf(1) < model.signal_pf(200)


@pytest.mark.parametrize(("times", "is_used"), [(0, False), (0.1, False), (1.2, True), (5, False)])
def test_a_librarys_own_model_is_used_only_if_it_is_plausible(library, times, is_used):
    fit = wire_fits()["sky130hd"]
    own = WireLoad("mine", times, 0.01, tuple((sinks, fit.model.signal_pf(sinks)) for sinks in range(1, 9)))
    model = model_without_a_fit(replace(library, default_wire_load=own), fit.nand2_um2, FITS)
    assert ("the library's wire-load model mine" in model.origin) == is_used
    assert model.signal_pf(2) == pytest.approx(fit.model.signal_pf(2) * (times if is_used else 1), rel=1e-3)
