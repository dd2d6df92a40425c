"""Metrics that follow from others by arithmetic."""

from collections.abc import Callable

from ibex_dse.domain.point import Point
from ibex_dse.planning.plan.sheet import Sheet


def read(sheet: Sheet, point: Point) -> None:
    known = sheet.metrics
    cycles = known["cycles"]
    time_us = cycles / point.clock_mhz
    sheet.put(time_us=time_us, cpi=cycles / known["instructions"])
    _derive(sheet, "time_at_fmax_us", lambda fmax_mhz: cycles / fmax_mhz)
    _derive(sheet, "area_time_kge_us", lambda area_kge: area_kge * time_us)
    _derive(sheet, "power_mw", lambda core_nj: core_nj / time_us)
    _derive(sheet, "energy_delay_nj_us", lambda energy_nj: energy_nj * time_us)
    _per_byte(sheet, point, time_us)
    for name, source in _FOLLOWS.items():
        if source in sheet.missing:
            sheet.missing.setdefault(name, sheet.missing[source])


_FOLLOWS = {
    "time_at_fmax_us": "fmax_mhz",
    "area_time_kge_us": "area_kge",
    "power_mw": "energy_core_nj",
    "energy_delay_nj_us": "energy_nj",
    "energy_per_byte_nj": "energy_nj",
}


def _derive(sheet: Sheet, name: str, formula: Callable[[float], float]) -> None:
    """From the metric that it follows, and with a spread if that has one."""
    source = _FOLLOWS[name]
    if source in sheet.metrics:
        sheet.put(**{name: formula(sheet.metrics[source])})
    if source in sheet.spread:
        low, high = sorted(map(formula, sheet.spread[source]))
        sheet.spread[name] = low, high


def _per_byte(sheet: Sheet, point: Point, time_us: float) -> None:
    length = point.data.message_bytes
    if not (point.per_byte and length):
        reason = "the message is empty" if point.per_byte else "this operation's cost is not by the byte"
        sheet.miss(["cycles_per_byte", "throughput_mbps", "energy_per_byte_nj"], reason)
        return
    sheet.put(cycles_per_byte=sheet.metrics["cycles"] / length, throughput_mbps=8 * length / time_us)
    _derive(sheet, "energy_per_byte_nj", lambda energy_nj: energy_nj / length)
