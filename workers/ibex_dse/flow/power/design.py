"""The netlist that a step works on, mapped or routed, with its wires."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from ibex_dse.cells.liberty import read_text
from ibex_dse.domain.netlist_files import LAYOUT_SPEF, NETLIST_JSON
from ibex_dse.domain.steps.signoff import LayoutResult
from ibex_dse.domain.steps.synthesise import SynthesiseResult
from ibex_dse.domain.values import Source
from ibex_dse.domain.wires import WireModel
from ibex_dse.flow.gates.clocks import CLOCK_PORT
from ibex_dse.flow.gates.netlist import Netlist
from ibex_dse.flow.gates.recent import shared_netlist
from ibex_dse.flow.layout.spef import read_wires
from ibex_dse.flow.power.electrical import Electrical, estimated, routed
from ibex_dse.flow.step import Built, Context


def _netlist_step(context: Context) -> Built:
    """The one `synthesise` or `signoff` among the step's needs."""
    (built,) = (each for each in context.needs.values() if (each.folder / NETLIST_JSON).exists())
    return built


def load_design(context: Context, liberty: Iterable[Source]) -> tuple[Netlist, Electrical]:
    built = _netlist_step(context)
    netlist = shared_netlist(built.folder / NETLIST_JSON, map(context.path, liberty))
    if (built.folder / LAYOUT_SPEF).exists():
        return netlist, _routed(
            netlist, built.folder / LAYOUT_SPEF, built.result(LayoutResult).clock_latency_ns
        )
    wires = built.result(SynthesiseResult).wires
    assert wires
    return netlist, _estimated(netlist, wires)


@lru_cache(maxsize=2)
def _estimated(netlist: Netlist, wires: WireModel) -> Electrical:
    return estimated(netlist, netlist.inputs[CLOCK_PORT][0], wires)


@lru_cache(maxsize=2)
def _routed(netlist: Netlist, spef: Path, clock_latency_ns: float) -> Electrical:
    wire_pf, delays_ns = read_wires(netlist, read_text(spef))
    return routed(netlist, netlist.inputs[CLOCK_PORT][0], wire_pf, delays_ns, clock_latency_ns)
