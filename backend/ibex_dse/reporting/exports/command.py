"""The command line that measures a point again."""

import shlex
from collections.abc import Iterator
from typing import Any

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.axes import AXES
from ibex_dse.domain.axis import Axis
from ibex_dse.domain.point import Point
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import dump_study, validate_study
from ibex_dse.domain.values import spell
from ibex_dse.domain.workload import BYTE_INPUTS, CIPHER_INPUTS
from ibex_dse.planning.restate import as_study, as_sweep


def repeat_command(catalog: Catalog, point: Point) -> str:
    """`eval` has no flags for a scenario or a range of seeds, so those come as a study file."""
    if point.device:
        return _running(as_study(catalog, point))
    sweep = as_sweep(catalog, point)
    if point.seeds:
        return _running(validate_study({"name": point.ibex.label[:200], "sweep": sweep}))
    flags = (word for axis in AXES.values() if axis.key in sweep for word in _words(axis, sweep[axis.key]))
    return shlex.join(["ibex-dse", "eval", *flags])


def _running(study: Study) -> str:
    return f"ibex-dse run - <<'END'\n{dump_study(study)}END"


def _words(axis: Axis, value: Any) -> Iterator[str]:
    flag = axis.flags[0]
    match axis.name, value:
        case "workload", _:
            for key, given in value.items():
                if key in BYTE_INPUTS and key not in CIPHER_INPUTS:
                    yield from ("--input", f"{key}={given}")
                else:
                    yield from (flag if key == "preset" else "--" + key.replace("_", "-"), spell(given))
        case "extensions", [names]:
            if names:
                yield from (flag, ",".join(names))
        case "memory_energy", {"read_fj_per_bit": read, "write_fj_per_bit": write}:
            yield from (flag, f"{read!r},{write!r}")
        case _, dict():
            for name, given in value.items():
                yield from (flag, f"{name}={spell(given)}")
        case _, list():
            yield from (flag, ",".join(value))
        case _, bool():
            yield flag if value else flag.replace("--", "--no-", 1)
        case _:
            yield from (flag, spell(value))
