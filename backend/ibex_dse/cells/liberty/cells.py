"""Builds a typed cell from its group."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ibex_dse.cells.liberty.expression import Expression
from ibex_dse.cells.liberty.model import Cell, InternalPower, Leakage, Pin, Table, TimingArc, Units
from ibex_dse.cells.liberty.storage import with_storage
from ibex_dse.cells.liberty.syntax import Group, SyntaxFault, split_arguments
from ibex_dse.cells.liberty.values import expression, number, read_table

_ROLES: tuple[Literal["clock", "enable", "test", "out"], ...] = ("clock", "enable", "test", "out")
_SPECIAL_FLAGS = ("is_isolation_cell", "is_level_shifter", "always_on", "pad_cell", "is_pad")
_SPECIAL_KINDS = ("retention_cell", "switch_cell_type")
_UNDESCRIBED = {"bus", "bundle", "ff_bank", "latch_bank", "memory"}
_ARC_TABLES = ("cell_rise", "cell_fall", "rise_transition", "fall_transition")


@dataclass(frozen=True)
class Header:
    """What the cells of one library group share."""

    group: Group
    units: Units
    timing_templates: Mapping[str, Group]
    power_templates: Mapping[str, Group]


def read_cell(group: Group, header: Header) -> Cell:
    if not group.name:
        raise SyntaxFault(group.offset, "a cell has no name")
    to_nw = header.units.leakage_nw
    leakage_nw = number(group, "cell_leakage_power", to_nw)
    if leakage_nw is None:
        leakage_nw = number(header.group, "default_cell_leakage_power", to_nw) or None
    cell = Cell(
        name=group.name,
        area=number(group, "area") or 0.0,
        pins={
            name: _pin(name, part, header)
            for part in group.children("pin")
            for name in split_arguments(part.name)
        },
        storage=(),
        opaque=_is_undescribed(group),
        clock_gate=group.text("clock_gating_integrated_cell") or None,
        dont_use=group.flag("dont_use"),
        special=_is_special(group),
        footprint=group.text("cell_footprint"),
        leakage_nw=leakage_nw,
        leakage=tuple(
            Leakage(
                expression(part, "when"), part.text("related_pg_pin"), number(part, "value", to_nw) or 0.0
            )
            for part in group.children("leakage_power")
        ),
    )
    return with_storage(cell, group)


def is_standard_cell(group: Group) -> bool:
    """Not a pad, a level shifter, a memory or the like."""
    return not _is_special(group) and not _is_undescribed(group)


def _is_special(group: Group) -> bool:
    return any(map(group.flag, _SPECIAL_FLAGS)) or any(map(group.text, _SPECIAL_KINDS))


def _is_undescribed(group: Group) -> bool:
    return any(part.kind in _UNDESCRIBED for part in group.groups)


def _pin(name: str, group: Group, header: Header) -> Pin:
    direction = group.text("direction")
    to_pf = header.units.capacitance_pf
    rise, fall = number(group, "rise_capacitance", to_pf), number(group, "fall_capacitance", to_pf)
    capacitance = number(group, "capacitance", to_pf)
    if capacitance is None:
        default = number(header.group, f"default_{direction}_pin_cap", to_pf)
        capacitance = max(rise or 0.0, fall or 0.0) or default or 0.0
    function = expression(group, "function") or expression(group, "state_function")
    if function is None and (node := group.text("internal_node")):
        function = Expression("name", name=node)
    return Pin(
        name=name,
        direction=direction,
        capacitance_pf=capacitance,
        rise_capacitance_pf=capacitance if rise is None else rise,
        fall_capacitance_pf=capacitance if fall is None else fall,
        max_capacitance_pf=number(group, "max_capacitance", to_pf),
        function=function,
        three_state=expression(group, "three_state"),
        is_clock=group.flag("clock"),
        clock_gate_role=next((role for role in _ROLES if group.flag(f"clock_gate_{role}_pin")), None),
        timing=tuple(arc for part in group.children("timing") for arc in _arcs(part, header)),
        internal_power=tuple(
            power for part in group.children("internal_power") for power in _internal_power(part, header)
        ),
    )


def _arcs(group: Group, header: Header) -> list[TimingArc]:
    tables = {
        part.kind: read_table(part, header.timing_templates, header.units, header.units.time_ns)
        for part in group.groups
        if part.kind in _ARC_TABLES
    }
    kind, sense = group.text("timing_type", "combinational"), group.text("timing_sense", "non_unate")
    return [
        TimingArc(pin, kind, sense, *map(tables.get, _ARC_TABLES))
        for pin in group.text("related_pin").split()
        if tables
    ]


def _internal_power(group: Group, header: Header) -> list[InternalPower]:
    tables: dict[str, Table] = {
        part.kind: read_table(part, header.power_templates, header.units, header.units.energy_pj)
        for part in group.groups
        if part.kind in ("rise_power", "fall_power", "power")
    }
    rise, fall = (tables.get(kind, tables.get("power")) for kind in ("rise_power", "fall_power"))
    when, supply = expression(group, "when"), group.text("related_pg_pin")
    related = group.text("related_pin").split() or [""]
    return [InternalPower(pin or None, when, supply, rise, fall) for pin in related if tables]
