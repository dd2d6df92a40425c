"""The sources that link-time optimisation must leave alone."""

from ibex_dse.domain.algorithm import Procedure
from ibex_dse.flow.building.units import Unit
from ibex_dse.flow.simulation.hook_names import HOOKED


def stays_apart(unit: Unit, procedure: Procedure) -> bool:
    """The testbench knows some functions by their calls, so those calls must not be inlined."""
    defined = unit.defines | unit.offers
    calls_the_window = procedure.window is not None and procedure.call.function in defined
    return calls_the_window or not defined.isdisjoint(HOOKED)
