"""The steps and the figures of one call with one set of inputs."""

from collections.abc import Mapping

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.point import Point
from ibex_dse.domain.step import Outcome, Plan, Toolchain
from ibex_dse.planning.plan import derived, energy, layout, simulation, sram, synthesis, vetting
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.sheet import Sheet


def plan(catalog: Catalog, point: Point, toolchain: Toolchain, chosen_on: Point | None = None) -> Plan:
    builder = PlanBuilder(toolchain)
    simulation.plan(builder, catalog, point, chosen_on)
    if "area" in point.measure:
        synthesis.plan(builder, catalog, point)
    if "energy" in point.measure:
        energy.plan(builder, catalog, point)
    if "layout" in point.measure:
        layout.plan(builder, catalog, point)
    return builder.steps


def read(point: Point, outcomes: Mapping[str, Outcome]) -> Sheet:
    sheet = Sheet(outcomes)
    simulation.read(sheet, point)
    if sheet.verification is None:
        # Nothing is reported, not even area, until the output has been checked.
        return sheet
    if "area" in point.measure:
        synthesis.read(sheet, point)
    if "energy" in point.measure:
        sram.fit(sheet, point)
        energy.read(sheet, point)
    derived.read(sheet, point)
    if "layout" in point.measure:
        layout.read(sheet, point)
    vetting.read(sheet)
    return sheet
