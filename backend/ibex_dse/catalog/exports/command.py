"""The command line that measures a point again."""

import shlex

from ibex_dse.catalog.restate import pinned_names, workload_preset
from ibex_dse.domain.point import Point
from ibex_dse.domain.values import spell
from ibex_dse.domain.workload import BYTE_INPUTS, SIZES


def repeat_command(point: Point) -> str:
    algorithm, implementation, extensions = pinned_names(point)
    words = ["ibex-dse", "eval", "--algorithm", algorithm, "--impl", implementation]
    words += ["--operation", point.operation, "--core", point.core.preset]
    words += ["--ext", ",".join(extensions)] if extensions else []
    for flag, values in (("--set", point.core.overrides), ("--option", point.options)):
        words += [word for name, value in values.items() for word in (flag, f"{name}={spell(value)}")]
    words += ["--optimisation", point.optimisation, "--compressed" if point.compressed else "--no-compressed"]
    words += _workload(point)
    words += ["--tech", point.technology, "--clock-mhz", spell(point.clock_mhz)]
    words += ["--clock-gating"] * point.clock_gating + ["--fmax-search"] * bool(point.fmax_search)
    for name in ("strategy", "repeats", "sram_kib", "timing_check", "utilisation", "effort", "layout_seed"):
        if (value := getattr(point, name)) != Point.model_fields[name].default:
            words += [_flag(name), spell(value)]
    if memory := point.memory_energy:
        words += ["--memory-energy", f"{memory.read_fj_per_bit!r},{memory.write_fj_per_bit!r}"]
    return shlex.join([*words, "--measure", ",".join(point.measure)])


def _workload(point: Point) -> list[str]:
    workload = point.workload
    given = {name: text for name in BYTE_INPUTS if (text := getattr(workload, name)) is not None}
    sizes = {size: getattr(workload, size) for size in SIZES if size.removesuffix("_bytes") not in given}
    words = []
    if preset := workload_preset(point):
        words += ["--workload", preset]
        sizes = {size: value for size, value in sizes.items() if size not in ("ad_bytes", "message_bytes")}
    # An empty message has to be said, since its default is not empty.
    stated = {
        size: value for size, value in sizes.items() if value or (size == "message_bytes" and point.per_byte)
    }
    varied = workload.model_dump(include={"expected", "fill", "seed", "alignment"}, exclude_defaults=True)
    return words + [
        word for name, value in (stated | given | varied).items() for word in (_flag(name), spell(value))
    ]


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
