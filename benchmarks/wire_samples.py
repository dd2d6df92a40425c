"""Sets the signals of a mapped netlist beside the wires and buffers that its layout gave them.

A layout buffers a signal in its own way, so the two are compared over whole trees of buffers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.cells.liberty import read_text
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.netlist_files import LAYOUT_SPEF, NETLIST_JSON
from ibex_dse.domain.steps.activity import COUNTS_FILE, ActivitySpec
from ibex_dse.domain.study_file import validate_study
from ibex_dse.domain.wires import Branch
from ibex_dse.flow.gates.activity import load_activity
from ibex_dse.flow.gates.clocks import CLOCK_PORT, Mask, clock_branches, clock_nets
from ibex_dse.flow.gates.netlist import Netlist, Nets, read_netlist
from ibex_dse.flow.layout.spef import read_wires
from ibex_dse.flow.power.clock_tree import is_buffer
from ibex_dse.flow.power.nets import net_loads
from ibex_dse.flow.power.tables import Floats
from ibex_dse.planning.expand import expand
from ibex_dse.settings import Settings
from ibex_dse.worker.evaluation import Evaluated, Evaluation


@dataclass(frozen=True)
class Sample:
    """By net of the mapped netlist."""

    sinks: Nets
    is_clock: Mask
    branches: dict[int, Branch]
    toggles_per_cycle: Floats
    roots: Nets
    """The net at the root of its tree of buffers."""
    wire_ff: Floats
    buffers: Floats
    """At a root: those of the signal's whole tree in the layout. Elsewhere 0."""


def route(settings: Settings, sweeps: Sequence[dict[str, Any]]) -> Sequence[Evaluated]:
    catalog = load_catalog(settings)
    study = validate_study({"sweep": [sweep | {"measure": "layout"} for sweep in sweeps]})
    points = Evaluation(catalog, expand(catalog, study).points).run(settings)
    for point in points:
        if point.report.status != "done":
            raise SystemExit(f"{point.report.label}: {point.report.error}")
    return points


def sample_of(settings: Settings, point: Evaluated) -> Sample:
    folders = {role: CacheLayout(settings.cache).entry(step.key) for role, step in point.plan.items()}
    liberty = [settings.store / each.path for each in ActivitySpec(**point.plan["activity"].spec).liberty]
    mapped, routed = (
        read_netlist(folders[role] / NETLIST_JSON, liberty) for role in ("synthesise", "signoff")
    )
    wire_pf, _ = read_wires(routed, read_text(folders["signoff"] / LAYOUT_SPEF))
    routed_roots = _roots(routed)
    origins = _origins(mapped, routed)[routed_roots]

    def gathered(values: Floats) -> Floats:
        return np.bincount(origins[origins >= 0], values[origins >= 0], mapped.net_count).astype(np.float64)

    activity = load_activity(folders["activity"] / COUNTS_FILE)
    (clock,) = mapped.inputs[CLOCK_PORT]
    return Sample(
        sinks=net_loads(mapped)[0],
        is_clock=clock_nets(mapped, clock),
        branches=clock_branches(mapped, clock),
        toggles_per_cycle=activity.all_toggles / activity.cycles,
        roots=_roots(mapped),
        wire_ff=gathered(1000 * wire_pf),
        buffers=gathered(1.0 * (routed_roots != np.arange(routed.net_count))),
    )


def _roots(netlist: Netlist) -> Nets:
    roots = np.arange(netlist.net_count)
    for group in netlist.instances:
        if is_buffer(group.cell):
            roots[group.nets[group.cell.outputs[0].name]] = group.nets[group.cell.inputs[0].name]
    while (roots != roots[roots]).any():
        roots = roots[roots]
    return roots


def _origins(mapped: Netlist, routed: Netlist) -> Nets:
    """For each routed net, the mapped one with the same driver, or -1. A resized cell keeps its name."""
    before = {
        (name, pin.name): net
        for group in mapped.instances
        for pin in group.cell.outputs
        for name, net in zip(group.names, group.nets[pin.name], strict=True)
    }
    origins = np.full(routed.net_count, -1)
    for port, nets in routed.inputs.items():
        origins[nets] = mapped.inputs[port]
    for group in routed.instances:
        for pin in group.cell.outputs:
            origins[group.nets[pin.name]] = [before.get((name, pin.name), -1) for name in group.names]
    return origins
