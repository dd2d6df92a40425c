"""Metrics that follow from others by arithmetic."""

from ibex_dse.domain.point import Point
from ibex_dse.planning.plan.sheet import Sheet


def read(sheet: Sheet, point: Point) -> None:
    known = sheet.metrics
    cycles = known["cycles"]
    time_us = cycles / point.clock_mhz
    sheet.put(time_us=time_us, cpi=cycles / known["instructions"])
    if "fmax_mhz" in known:
        sheet.put(time_at_fmax_us=cycles / known["fmax_mhz"])
    if "area_kge" in known:
        sheet.put(area_time_kge_us=known["area_kge"] * time_us)
    if "energy_core_nj" in known:
        sheet.put(power_mw=known["energy_core_nj"] / time_us)
    if "energy_nj" in known:
        sheet.put(energy_delay_nj_us=known["energy_nj"] * time_us)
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


def _per_byte(sheet: Sheet, point: Point, time_us: float) -> None:
    length = point.data.message_bytes
    if not (point.per_byte and length):
        reason = "the message is empty" if point.per_byte else "this operation does not process a message"
        sheet.miss(["cycles_per_byte", "throughput_mbps", "energy_per_byte_nj"], reason)
        return
    sheet.put(cycles_per_byte=sheet.metrics["cycles"] / length, throughput_mbps=8 * length / time_us)
    if "energy_nj" in sheet.metrics:
        sheet.put(energy_per_byte_nj=sheet.metrics["energy_nj"] / length)
