"""A critical path as users read it."""

from collections.abc import Mapping, Sequence
from typing import Any

from ibex_dse.domain.steps.timing import PathStage


def path_stages(path: Sequence[tuple[str, float]], instances: Mapping[str, Any]) -> tuple[PathStage, ...]:
    """The path's ends and each cell's output. `instances` are the cells of the netlist's JSON form."""
    stages = []
    for index, (pin, arrival_ns) in enumerate(path):
        instance, _, name = pin.partition("/")
        cell = instances.get(instance) if name else None
        if cell is None or cell["port_directions"][name] == "output" or index == len(path) - 1:
            stages.append(
                PathStage(
                    pin=pin,
                    cell=cell and cell["type"],
                    block=cell and cell["attributes"]["block"],
                    arrival_ns=round(arrival_ns, 4),
                )
            )
    return tuple(stages)
