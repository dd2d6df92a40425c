"""The steps and metrics of synthesis."""

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.plan.builder import PlanBuilder
from ibex_dse.catalog.plan.sheet import Sheet
from ibex_dse.domain.point import Point


def plan(builder: PlanBuilder, catalog: Catalog, point: Point) -> None: ...


def read(sheet: Sheet, point: Point) -> None: ...
