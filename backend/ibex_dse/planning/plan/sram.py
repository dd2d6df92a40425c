"""The SRAM that a call's memory energy is priced for."""

from ibex_dse.catalog.technologies.memory import resized
from ibex_dse.domain.point import Point
from ibex_dse.domain.steps.simulate import SimulateResult
from ibex_dse.planning.plan.sheet import Sheet

_NJ_PER_FJ = 1e-6
METRICS = ("energy_imem_nj", "energy_dmem_nj", "energy_memory_leakage_nj", "energy_nj")


def fit(sheet: Sheet, point: Point) -> None:
    """To one call's firmware and buffers."""
    if call := sheet.result("simulate", SimulateResult):
        needed = sheet.metrics["code_bytes"] + sheet.metrics["data_bytes"] + (call.stack_bytes or 0)
        hold(sheet, point, int(needed) + (call.heap_bytes or 0) + call.buffer_bytes)


def hold(sheet: Sheet, point: Point, needed: int) -> None:
    """A size that was not stated doubles until it holds that many bytes."""
    memory = point.memory_energy
    if memory is None:
        return
    size_kib = point.sram_kib
    while 1024 * size_kib < needed:
        size_kib *= 2
    if point.sram_stated and size_kib > point.sram_kib:
        sheet.refusal = (
            f"sram_kib is {point.sram_kib}, but the firmware and its buffers take {needed:,} bytes: "
            f"give at least {-(-needed // 1024)}, or leave it out"
        )
    elif size_kib > point.sram_kib and memory.node_nm:
        sheet.resolved |= {
            "sram_kib": size_kib,
            "sram_grown": True,
            "memory_energy": resized(memory, size_kib),
        }


def read(sheet: Sheet, point: Point) -> dict[str, float] | None:
    """Puts the memory's metrics, and returns its parts of the whole energy, if it has figures."""
    call = sheet.result("simulate", SimulateResult)
    memory = sheet.resolved.get("memory_energy", point.memory_energy)
    if call is None or memory is None or sheet.refusal:
        sheet.miss(METRICS, sheet.refusal or f"{point.technology} has no memory energy; choose or give one")
        return None

    def moving_nj(read_bits: int, written_bits: int) -> float:
        return float(read_bits * memory.read_fj_per_bit + written_bits * memory.write_fj_per_bit) * _NJ_PER_FJ

    fetches = moving_nj(8 * call.fetched_bytes, 0)
    cache = moving_nj(call.cache_read_bits, call.cache_written_bits)
    data = moving_nj(8 * call.loaded_bytes, 8 * call.stored_bytes)
    sheet.put(energy_imem_nj=fetches + cache, energy_dmem_nj=data)
    if cache:
        sheet.breakdowns["energy_imem_nj_by_memory"] = {"fetches": fetches, "cache RAMs": cache}
    parts = {"instruction memory": fetches + cache, "data memory": data}
    if memory.leakage_mw is None:
        sheet.miss(["energy_memory_leakage_nj"], "the memory's figures include no leakage")
    else:
        parts["memory leakage"] = memory.leakage_mw * call.cycles / point.clock_mhz
        sheet.put(energy_memory_leakage_nj=parts["memory leakage"])
    return parts
