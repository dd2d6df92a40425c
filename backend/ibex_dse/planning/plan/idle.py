"""Idle power: the netlist asleep, and the SRAM that keeps the firmware."""

from statistics import fmean

from ibex_dse.domain.point import Point
from ibex_dse.domain.steps.energy import EnergyResult
from ibex_dse.domain.workload import Workload
from ibex_dse.planning.plan.sheet import Sheet

_SLEEP_CYCLES = 4000
_SRAM = "SRAM leakage"


def asleep(point: Point) -> Point:
    """What `eval --algorithm sleep` measures on the device's core."""
    return point.model_copy(
        update={
            "algorithm": "sleep",
            "operation": "sleep",
            "implementation": "wfi",
            "options": {},
            "optimisation": "O2",
            "compiler": "gcc",
            "compiler_flags": "",
            "compiler_defaults": "ibex",
            "rewrite": "none",
            "compressed": True,
            "workload": f"{_SLEEP_CYCLES} rounds",
            "data": Workload(rounds=_SLEEP_CYCLES),
            "alignment": 0,
            "timing_check": 0,
            "device": None,
        }
    )


def read(whole: Sheet, point: Point, sleeping: Sheet) -> dict[str, float] | None:
    """Puts the idle power, and returns its parts in µW, once they are known."""
    assert point.device
    leakage_mw = point.memory_energy.leakage_mw if point.memory_energy else None
    if leakage_mw is None:
        reason = "the memory's figures include no leakage, which may be most of idle power"
        whole.miss(["idle_power_uw", "average_power_uw", "battery_days"], reason)
        return None
    if not sleeping.energies:
        return None
    netlists = []
    for core in sleeping.energies:
        parts = {"core leakage": _leakage_uw(core, point.clock_mhz)}
        if point.device.idle == "wfi":
            parts["core clock"] = max(0.0, _asleep_uw(core) - parts["core leakage"])
        netlists.append(parts | {_SRAM: 1000 * leakage_mw})
    whole.put_mean("idle_power_uw", [sum(parts.values()) for parts in netlists])
    means = {name: fmean(parts[name] for parts in netlists) for name in netlists[0]}
    whole.breakdowns["idle_power_uw_by_part"] = means
    return means


def _asleep_uw(core: EnergyResult) -> float:
    """Of the middle half of the call, since its ends hold the instructions around `wfi`."""
    power_mw = core.trace.power_mw
    quarter = len(power_mw) // 4
    return 1000 * fmean(power_mw[quarter:-quarter])


def _leakage_uw(core: EnergyResult, clock_mhz: float) -> float:
    leakage_nj = sum(part.leakage_nj for part in (*core.blocks.values(), core.clock_tree))
    return 1000 * leakage_nj * clock_mhz / core.cycles
