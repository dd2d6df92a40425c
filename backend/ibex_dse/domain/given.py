"""Long given bytes are kept once. Points and steps hold an abridgement, which names them by their hash."""

import hashlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from ibex_dse.domain.parts import DeviceCall
from ibex_dse.domain.point import Point
from ibex_dse.domain.workload import BYTE_INPUTS

MARK = "...sha256:"
"""In every abridgement, and in no hex."""

GIVEN = (*BYTE_INPUTS, "expected")
"""The fields of a workload that hold hex."""

_WHOLE_DIGITS = 256
_SHOWN_DIGITS = 16

Rewrite = Callable[[str], str]
WithData = TypeVar("WithData", Point, DeviceCall)


def abridge(text: str) -> str:
    """Short hex stays as it is, and so does an abridgement."""
    return text if len(text) <= _WHOLE_DIGITS else _abridgement(text)


@lru_cache(maxsize=len(GIVEN))
def _abridgement(text: str) -> str:
    return text[:_SHOWN_DIGITS] + MARK + hashlib.sha256(text.encode()).hexdigest()


def abridgements(point: Point) -> Iterator[str]:
    workloads = [call.data for call in point.device.calls] if point.device else [point.data]
    return (text for data in workloads for name in GIVEN if (text := getattr(data, name)) and MARK in text)


def point_with(point: Point, rewrite: Rewrite) -> Point:
    """The point with each of its given inputs rewritten."""
    if point.device is None:
        return _with_data(point, rewrite)
    calls = tuple(_with_data(call, rewrite) for call in point.device.calls)
    return point.model_copy(update={"device": point.device.model_copy(update={"calls": calls})})


def _with_data(call: WithData, rewrite: Rewrite) -> WithData:
    changes = {
        name: new for name in GIVEN if (text := getattr(call.data, name)) and (new := rewrite(text)) != text
    }
    return call.model_copy(update={"data": call.data.model_copy(update=changes)}) if changes else call


def spec_with(spec: dict[str, Any], rewrite: Rewrite) -> dict[str, Any]:
    """The same for the spec of any step. It has a workload itself, or in its `call`, or has none."""
    if "call" in spec:
        return spec | {"call": spec_with(spec["call"], rewrite)}
    if "workload" not in spec:
        return spec
    workload = spec["workload"]
    given = {name: rewrite(workload[name]) for name in GIVEN if workload.get(name)}
    return spec | {"workload": workload | given}
