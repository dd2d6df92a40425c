"""All that describes a point: its axes, each core parameter, and what follows from them."""

from collections.abc import Iterator, Mapping

from ibex_dse.domain.axes import AXES
from ibex_dse.domain.axis import Axis
from ibex_dse.domain.core import CoreParameter
from ibex_dse.domain.method import METHOD_VERSION
from ibex_dse.domain.roles import Input
from ibex_dse.domain.values import spell

PARAMETER = "set."
OPTION = "option."

_ON_OR_OFF = {"true": "on", "false": "off"}
_WORKLOAD = ("workload",)
_MEMORY = ("memory_energy", "sram_kib", "technology")

# By the axis that they come after.
_FOLLOWING = {
    "compressed": [
        Input(name="uploads", title="Uploads", role="design", layer="firmware"),
    ],
    "workload": [
        Input(name="message_bytes", title="Message (B)", role="problem", phrase="{} B", detail_of=_WORKLOAD),
        Input(
            name="ad_bytes",
            title="Associated data (B)",
            role="problem",
            phrase="{} B AD",
            detail_of=_WORKLOAD,
        ),
        Input(name="workload_variant", title="Workload variant", role="problem", detail_of=_WORKLOAD),
    ],
    "technology": [
        Input(
            name="library_version",
            title="Library version",
            role="condition",
            phrase="library {}",
            only_with="area",
        ),
        Input(name="method", title="Method", role="condition", phrases={"": "not routed"}, none="not routed"),
        Input(
            name="method_version",
            title="Method version",
            role="condition",
            phrase="method version {}",
            absent="1",
            usual=str(METHOD_VERSION),
            only_with="area",
        ),
    ],
    "sram_kib": [
        Input(
            name="sram_grown",
            title="SRAM grown to fit",
            role="extent",
            phrases={"true": "", "false": ""},
            texts={"true": "yes", "false": "no"},
            absent="false",
            detail_of=("sram_kib",),
        ),
    ],
    "memory_energy": [
        Input(
            name="memory_read_fj_per_bit",
            title="Memory read (fJ/bit)",
            role="condition",
            phrase="{} fJ/bit read",
            only_with="energy",
            detail_of=_MEMORY,
        ),
        Input(
            name="memory_write_fj_per_bit",
            title="Memory write (fJ/bit)",
            role="condition",
            phrase="{} fJ/bit written",
            only_with="energy",
            detail_of=_MEMORY,
        ),
    ],
}


def list_inputs(parameters: Mapping[str, CoreParameter]) -> dict[str, Input]:
    """`parameters` and `options` stand for the parameters of extensions and the options of firmware."""
    return {each.name: each for each in _in_order(parameters)}


def _in_order(parameters: Mapping[str, CoreParameter]) -> Iterator[Input]:
    for axis in AXES.values():
        if axis.name == "parameters":
            yield from (_of_parameter(name, parameter) for name, parameter in parameters.items())
            yield _of_axis(axis).model_copy(update={"none": "default"})
        elif axis.name != "measure":  # the metrics show what was measured
            yield _of_axis(axis)
        yield from _FOLLOWING.get(axis.name, ())


def _of_axis(axis: Axis) -> Input:
    absent = "" if axis.absent is None else spell(axis.absent)
    return Input(
        name=axis.name,
        title=axis.title,
        role=axis.role,
        layer=axis.layer,
        phrase=axis.phrase,
        phrases=dict(axis.phrases),
        absent=absent,
        texts=_ON_OR_OFF if axis.kind == "switch" else dict(axis.texts),
        none=axis.none,
        usual=axis.usual_text,
        only_with=axis.only_with,
    )


def _of_parameter(name: str, parameter: CoreParameter) -> Input:
    """A point holds only what differs from its preset. No preset sets a condition, so that is known."""
    is_condition = parameter.role == "condition"
    return Input(
        name=PARAMETER + name,
        title=name,
        role=parameter.role,
        layer=None if is_condition else "hardware",
        phrase=f"{name}={{}}",
        none="default",
        absent=spell(parameter.default) if is_condition else "",
        usual=spell(parameter.default) if is_condition else "",
    )
