"""Which device lasts longest at which rate of calls. All its calls are taken to scale together."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import fsum

from pydantic import Field

from ibex_dse.domain.flags import Flag
from ibex_dse.domain.parts import DeviceReport
from ibex_dse.domain.values import Frozen
from ibex_dse.reporting.rivals import groups_of
from ibex_dse.reporting.subjects import Subject


class RateLine(Frozen):
    """A device's average power is `idle_power_uw + rate * call_uj`, up to `most_per_second`."""

    point: int
    idle_power_uw: float
    call_uj: float = Field(description="What a call takes, on average, beyond idling for its time")
    most_per_second: float = Field(description="The rate at which the core is always busy")

    def power_uw(self, rate: float) -> float:
        return self.idle_power_uw + rate * self.call_uj


class Lead(Frozen):
    point: int
    from_per_second: float
    to_per_second: float


class RateGroup(Frozen):
    """The designs of one scenario under the same conditions."""

    group: str
    calls_per_second: float = Field(description="In the scenario")
    battery_joules: float | None
    lines: tuple[RateLine, ...]
    leads: tuple[Lead, ...] = Field(description="The design with the least power, from the lowest rate up")


@dataclass(frozen=True)
class DevicePoint:
    subject: Subject
    device: DeviceReport
    has_error: bool
    """Other than falling behind, which a lower rate mends."""

    @classmethod
    def of(cls, subject: Subject, device: DeviceReport, flags: Iterable[Flag]) -> "DevicePoint":
        return cls(subject, device, any(f.severity == "error" and f.code != "falls-behind" for f in flags))


def by_rate(devices: Sequence[DevicePoint], across: Iterable[str] = ()) -> list[RateGroup]:
    by_id = {each.subject.id: each for each in devices}
    groups = []
    for label, members in groups_of([each.subject for each in devices], across):
        lines = [line for subject in members if (line := _line(by_id[subject.id]))]
        if lines:
            device = by_id[members[0].id].device
            groups.append(
                RateGroup(
                    group=label,
                    calls_per_second=device.calls_per_second,
                    battery_joules=device.battery.joules if device.battery else None,
                    lines=tuple(lines),
                    leads=tuple(leads_among(lines)),
                )
            )
    return groups


def _line(point: DevicePoint) -> RateLine | None:
    metrics, device = point.subject.metrics, point.device
    if point.subject.status != "done" or point.has_error or "idle_power_uw" not in metrics:
        return None
    in_calls_uw = fsum(call.per_second * call.metrics["energy_nj"] / 1000 for call in device.calls)
    return RateLine(
        point=point.subject.id,
        idle_power_uw=metrics["idle_power_uw"],
        call_uj=(in_calls_uw - metrics["duty_cycle"] * metrics["idle_power_uw"]) / device.calls_per_second,
        most_per_second=device.calls_per_second / metrics["duty_cycle"],
    )


def leads_among(lines: Sequence[RateLine]) -> Iterator[Lead]:
    """The leader keeps its place until a flatter line crosses it, or until it can no longer keep up."""
    rate = 0.0
    leader = min(lines, key=lambda line: (line.idle_power_uw, line.call_uj))
    while True:
        crossings = [
            (at, line.call_uj, index)
            for index, line in enumerate(lines)
            if line.call_uj < leader.call_uj
            and (at := max(rate, _crossing(leader, line))) < min(leader.most_per_second, line.most_per_second)
        ]
        until = min(crossings)[0] if crossings else leader.most_per_second
        if until > rate:
            yield Lead(point=leader.point, from_per_second=rate, to_per_second=until)
        able = [line for line in lines if line.most_per_second > until]
        if not able:
            return
        rate = until
        leader = lines[min(crossings)[2]] if crossings else min(able, key=lambda line: line.power_uw(rate))


def _crossing(steeper: RateLine, flatter: RateLine) -> float:
    return (flatter.idle_power_uw - steeper.idle_power_uw) / (steeper.call_uj - flatter.call_uj)
