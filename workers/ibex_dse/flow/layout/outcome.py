"""Reads how a stage ended: its metrics, or the cause of its failure."""

import json
import re

from ibex_dse.domain.errors import StepError


class Unroutable(StepError):
    """The tools worked, but the design does not fit its die or its clock."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(f"{cause}. {advice}")
        self.cause = cause


OTHER_SEED = "Try another layout seed"

_NO_ROOM = "the cells do not fit in the rows"
_TOO_DENSE = {
    "GPL-0301": _NO_ROOM,
    "GPL-0302": _NO_ROOM,
    "DPL-0033": _NO_ROOM,
    "DPL-0036": _NO_ROOM,
    "GPL-0305": "the placer found no even spread of the cells",
    "GPL-0307": "the placer found no even spread of the cells",
    "PPL-0024": "the edge of the die is too short for the ports",
    "GRT-0116": "some tiles have more wires than tracks",
    "GRT-0232": "some tiles have more wires than tracks",
}


def too_dense(why: str) -> Unroutable:
    return Unroutable(f"the design is too dense: {why}", "Lower the utilisation, or the clock")


def misses_timing(
    why: str, advice: str = "Lower the clock; an Fmax search finds one that closes"
) -> Unroutable:
    return Unroutable(f"the layout misses timing: {why}", advice)


def failure(stage: str, message: str, log: str) -> StepError:
    """`message` is the Tcl error, which for one of OpenROAD's own is just its code."""
    message = message.strip()
    if message in _TOO_DENSE:
        return too_dense(f"{_TOO_DENSE[message]} ({message})")
    if message == "RSZ-0060":
        return misses_timing(f"its hold times need more buffers than half its cells ({message})", OTHER_SEED)
    said = re.search(rf"^\[ERROR {re.escape(message)}\] (.*)", log, re.M)
    cause = f"{said[1]} ({message})" if said else message
    return StepError(f"OpenROAD failed in the {stage} stage: {cause[:600]}")


def read_metrics(text: str) -> dict[str, float]:
    """The numbers, less the details that have a colon. A name written twice keeps its last value."""
    values = json.loads(text)
    return {
        name: value
        for name, value in values.items()
        if isinstance(value, int | float) and ":" not in name and not name.startswith("flow__")
    }
