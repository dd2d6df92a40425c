"""A design in a scenario: its calls, its core asleep, and what they come to together."""

from collections.abc import Sequence
from math import fsum

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.metrics import METRICS, OF_NETLIST
from ibex_dse.domain.parts import CallInputs, CallReport, Device, DeviceReport
from ibex_dse.domain.point import Point
from ibex_dse.domain.step import Plan, Toolchain
from ibex_dse.domain.steps.symbols import SymbolsSpec
from ibex_dse.planning.devices import calls_of
from ibex_dse.planning.plan import idle, joint_memory, parts, seeds, sram
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.parts import Outcomes
from ibex_dse.planning.plan.sheet import Sheet

_IDLE = "idle"
_SECONDS_PER_DAY = 86_400
_OF_POWER = ("average_power_uw", "idle_power_uw", "battery_days")
_OF_THE_CORE = (*OF_NETLIST, *(name for name, metric in METRICS.items() if metric.measure == "layout"))
_OF_A_CALL = [name for name, metric in METRICS.items() if metric.of_call]


def plan(catalog: Catalog, point: Point, toolchain: Toolchain) -> Plan:
    plans = {}
    for name, part in _parts(point).items():
        builder = PlanBuilder(toolchain)
        builder.steps |= seeds.plan(catalog, part, toolchain)
        if name != _IDLE:
            builder.add("symbols", SymbolsSpec(), builder.steps["compile"].title, ["compile"])
        plans[name] = builder.steps
    return parts.joined(plans)


def read(point: Point, outcomes: Outcomes) -> Sheet:
    assert point.device
    whole, by_part = Sheet(outcomes), parts.split(outcomes, list(_parts(point)))
    count = len(point.device.calls)

    def read_parts(staged: Point) -> list[Sheet]:
        return [seeds.read(part, by_part[name]) for name, part in _parts(staged).items()]

    whole.resolved["device"] = _report(point.device, [Sheet({})] * count)
    checked = {
        name: seeds.each_run(part, by_part[name]) for name, part in list(_parts(point).items())[:count]
    }
    whole.verification = parts.weakest([run for runs in checked.values() for run in runs])
    if whole.verification is None:
        return whole
    if (needed := joint_memory.read(whole, list(checked.values()))) is not None:
        sram.hold(whole, point, needed)
    in_sram = parts.in_sram(point, whole)
    sheets = parts.at_one_stage(read_parts, in_sram)
    calls = sheets[:count]
    _read_core(whole, point, calls)
    _read_duty(whole, point.device, calls)
    whole.miss(_OF_A_CALL, "a device makes several calls, and each has its own")
    if "energy" not in point.measure or needed is None or whole.refusal:
        return whole
    whole.resolved["device"] = _report(point.device, calls)
    _read_power(whole, in_sram, sheets)
    if whole.routed:
        estimated = Sheet(outcomes)
        estimated.metrics = {name: whole.metrics[name] for name in ("duty_cycle", "keeps_up")}
        _read_power(estimated, in_sram, read_parts(parts.before_layout(in_sram)))
        whole.estimates |= {name: estimated.metrics[name] for name in _OF_POWER if name in estimated.metrics}
    return whole


def _parts(point: Point) -> dict[str, Point]:
    found = {f"call {number}": call for number, call in enumerate(calls_of(point), start=1)}
    if "energy" in point.measure:
        found[_IDLE] = idle.asleep(point)
    return found


def _report(device: Device, calls: Sequence[Sheet], *, with_energy: bool = True) -> DeviceReport:
    reports = (
        CallReport(
            **call.model_dump(include=set(CallInputs.model_fields)),
            build=sheet.resolved.get("build"),
            output_hex=sheet.output_hex,
            metrics={
                name: value
                for name, value in sheet.metrics.items()
                if name not in _OF_THE_CORE and (with_energy or METRICS[name].measure != "energy")
            },
        )
        for call, sheet in zip(device.calls, calls, strict=True)
    )
    return DeviceReport(calls=tuple(reports), idle=device.idle, battery=device.battery)


def _read_core(whole: Sheet, point: Point, calls: Sequence[Sheet]) -> None:
    """What every call has alike, and the flags of all. An extension is unused only if no call uses it."""
    assert point.device
    first = calls[0]
    whole.metrics |= {name: first.metrics[name] for name in _OF_THE_CORE if name in first.metrics}
    whole.missing |= {name: first.missing[name] for name in _OF_THE_CORE if name in first.missing}
    whole.estimates = {name: first.estimates[name] for name in _OF_THE_CORE if name in first.estimates}
    whole.spread = {name: first.spread[name] for name in _OF_THE_CORE if name in first.spread}
    whole.breakdowns |= {name: each for name, each in first.breakdowns.items() if name.startswith(OF_NETLIST)}
    whole.routed, whole.critical_path = first.routed, first.critical_path
    whole.resolved |= {
        name: first.resolved[name] for name in ("method_version", "wires") if name in first.resolved
    }
    whole.resolved["device"] = _report(point.device, calls, with_energy=False)
    if "sram_area_um2" in first.missing:
        whole.miss(["sram_area_um2"], first.missing["sram_area_um2"])
    elif "sram_area_um2" in first.metrics and "memory_bytes" in whole.metrics and point.sram_um2_per_bit:
        whole.put(sram_area_um2=whole.metrics["memory_bytes"] * 8 * point.sram_um2_per_bit)

    for number, sheet in enumerate(calls, start=1):
        for flag in sheet.flags:
            if all(flag in other.flags for other in calls):
                if flag not in whole.flags:
                    whole.flags.append(flag)
            elif flag.code != "extension-unused":
                whole.flag(flag.code, f"Call {number}: {flag.message}")


def _read_duty(whole: Sheet, device: Device, calls: Sequence[Sheet]) -> None:
    shares = {
        name: call.per_second * sheet.metrics["time_us"] / 1e6
        for name, call, sheet in zip(_names(device), device.calls, calls, strict=True)
    }
    duty = fsum(shares.values())
    whole.put(duty_cycle=duty, keeps_up=int(duty <= 1))
    whole.breakdowns["duty_cycle_by_call"] = shares
    if duty > 1:
        whole.flag("falls-behind", f"The calls of one second take {duty:.3g} s, so the device cannot keep up")


def _read_power(whole: Sheet, point: Point, sheets: Sequence[Sheet]) -> None:
    """A call's energy includes the leakage of its own time, so idle power counts only for the rest."""
    assert point.device
    *calls, asleep = sheets
    if reason := next((each.missing["energy_nj"] for each in calls if "energy_nj" in each.missing), None):
        whole.miss(_OF_POWER, reason)
        return
    idle_parts = idle.read(whole, point, asleep)
    if idle_parts is None or any("energy_nj" not in sheet.metrics for sheet in calls):
        return
    if not whole.metrics["keeps_up"]:
        whole.miss(["average_power_uw", "battery_days"], "the device cannot keep up with its calls")
        return
    idle_share = 1 - whole.metrics["duty_cycle"]
    rates = [call.per_second for call in point.device.calls]

    def in_calls_uw(energies_nj: Sequence[float]) -> list[float]:
        return [rate * energy / 1000 for rate, energy in zip(rates, energies_nj, strict=True)]

    shares = dict(
        zip(_names(point.device), in_calls_uw([s.metrics["energy_nj"] for s in calls]), strict=True)
    )
    shares |= {f"idle: {name}": idle_share * power for name, power in idle_parts.items()}
    whole.put(average_power_uw=fsum(shares.values()))
    whole.breakdowns["average_power_uw_by_part"] = shares
    if point.repeats > 1 and not whole.routed:
        ends = zip(
            *(sheet.spread.get("energy_nj", (sheet.metrics["energy_nj"],) * 2) for sheet in calls),
            strict=True,
        )
        idle_ends = whole.spread["idle_power_uw"]
        low, high = (
            fsum(in_calls_uw(energies)) + idle_share * power
            for energies, power in zip(ends, idle_ends, strict=True)
        )
        whole.spread["average_power_uw"] = low, high
    _read_battery(whole, point.device)


def _read_battery(whole: Sheet, device: Device) -> None:
    if device.battery is None:
        whole.miss(["battery_days"], "the scenario has no battery")
        return
    microwatt_days = device.battery.joules * 1e6 / _SECONDS_PER_DAY
    whole.put(battery_days=microwatt_days / whole.metrics["average_power_uw"])
    if ends := whole.spread.get("average_power_uw"):
        whole.spread["battery_days"] = microwatt_days / ends[1], microwatt_days / ends[0]


def _names(device: Device) -> list[str]:
    return [
        f"call {number}: {call.algorithm} {call.operation}"
        for number, call in enumerate(device.calls, start=1)
    ]
