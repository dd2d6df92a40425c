"""Chooses the wire model of a library."""

from collections.abc import Sequence
from math import log, sqrt

from ibex_dse.cells.liberty import Library, WireLoad
from ibex_dse.domain.wires import ClockTreeModel, WireFit, WireModel

_TYPICAL_SINKS = (1, 2, 3, 4)
_TABULATED_SINKS = range(1, 33)

# Open libraries ship models that are up to fourteen times too light, and four times too heavy.
_PLAUSIBLE_WITHIN = 2.0


def model_without_a_fit(library: Library, nand2_um2: float, fits: Sequence[WireFit]) -> WireModel:
    """The library's own wire loads if they are plausible, or else those of the fit with the nearest cells.

    The clock tree is always the fit's, since Liberty says nothing of one.
    """
    scaled = _scaled(min(fits, key=lambda fit: abs(log(fit.nand2_um2 / nand2_um2))), nand2_um2)
    own = library.default_wire_load
    if own is None or not _is_plausible(own, scaled):
        return scaled
    return WireModel(
        origin=f"the library's wire-load model {own.name}, with a clock tree {scaled.origin}",
        signal_ff=tuple(1000 * own.capacitance_pf(sinks) for sinks in _TABULATED_SINKS),
        clock=scaled.clock,
    )


def _scaled(fit: WireFit, nand2_um2: float) -> WireModel:
    """Wires are as long as cells are wide, and a micrometre has about the same capacitance at any node."""
    factor = sqrt(nand2_um2 / fit.nand2_um2)
    clock = fit.model.clock
    return WireModel(
        origin=f"scaled by cell size from layouts on {fit.technology}",
        signal_ff=tuple(round(factor * each, 4) for each in fit.model.signal_ff),
        clock=ClockTreeModel(buffer=None, buffers=clock.buffers, wire_ff=clock.wire_ff.times(factor)),
    )


def _is_plausible(own: WireLoad, expected: WireModel) -> bool:
    ratio = sum(map(own.capacitance_pf, _TYPICAL_SINKS)) / sum(map(expected.signal_pf, _TYPICAL_SINKS))
    return 1 / _PLAUSIBLE_WITHIN <= ratio <= _PLAUSIBLE_WITHIN
