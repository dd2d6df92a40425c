"""What steps are called: by all that sets them apart, and by nothing else, since points share them."""

from collections.abc import Mapping

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.axes import AXES
from ibex_dse.domain.core import Core
from ibex_dse.domain.point import Point
from ibex_dse.domain.steps.compile import CompileSpec
from ibex_dse.domain.values import Scalar, spell


def core_title(catalog: Catalog, core: Core, *, simulated: bool = False, running: bool = False) -> str:
    """One simulator serves latch and flip-flop registers. Only a run depends on the `run` parameters."""

    def matters(name: str, value: Scalar) -> bool:
        if simulated and (name, value) == ("RegFile", "latch"):
            return False
        return running or name not in catalog.parameters or catalog.parameters[name].scope != "run"

    return Core(
        preset=core.preset,
        extensions=tuple(_with_version(catalog, name) for name in core.extensions),
        overrides={name: value for name, value in core.overrides.items() if matters(name, value)},
    ).label


def build_title(catalog: Catalog, point: Point, spec: CompileSpec) -> str:
    """With the parameters of the extensions that the firmware uses, which it gets as macros."""
    used = catalog.algorithms[point.algorithm].implementations[point.implementation].extensions
    macros = {name: value for name, value in point.parameters.items() if name.partition(".")[0] in used}
    target = spec.march.replace("_zicsr_zifencei", "")
    if spec.rewrite_for:
        target += f", rewritten for {' and '.join(_with_version(catalog, n) for n in spec.rewrite_for)}"
    return " ".join([f"{firmware_title(catalog, point)}, for {target}", *_assignments(macros)])


def firmware_title(catalog: Catalog, point: Point) -> str:
    name = f"{point.algorithm}/{_with_version(catalog, point.implementation)}"
    built = _unusual(
        point, "optimisation", "compiler", "compiler_flags", "compiler_defaults", "rewrite", "compressed"
    )
    settings = [*_assignments(point.options), *built]
    return " ".join([name, point.operation, *settings])


def call_title(catalog: Catalog, point: Point) -> str:
    """The firmware on its workload, and as yet on no core."""
    parts = [firmware_title(catalog, point), point.workload, *_unusual(point, "alignment", "timing_check")]
    if point.data.expected is not None:
        parts.append(f"expecting {point.data.expected[:8]}")
    return ", ".join(parts)


def netlist_title(
    catalog: Catalog, point: Point, repeat: int = 0, *, clocked: bool = False, running: bool = False
) -> str:
    """A netlist that is mapped for speed has no clock, until a later step gives it one."""
    words = [core_title(catalog, point.ibex, running=running), "on", point.technology]
    if point.strategy == "speed":
        words.append("for speed")
    if clocked or point.strategy != "speed":
        words.append(f"at {spell(point.clock_mhz)} MHz")
    if point.clock_gating:
        words.append("with gated clocks")
    if repeat:
        words.append(f"(repeat {repeat + 1})")
    return " ".join(words)


def layout_title(catalog: Catalog, point: Point, reads: set[str]) -> str:
    """`reads` is what this stage and those before it are given."""
    parts = [netlist_title(catalog, point, clocked="clock_mhz" in reads), *_unusual(point, "utilisation")]
    if "seed" in reads:
        parts += _unusual(point, "layout_seed")
    if "extraction" in reads:
        parts += _unusual(point, "effort")
    return ", ".join(parts)


def activity_title(catalog: Catalog, point: Point, repeat: int, *, routed: bool, clocked: bool) -> str:
    netlist = netlist_title(catalog, point, repeat, clocked=clocked or routed, running=True)
    layout = ["routed", *_unusual(point, "utilisation", "effort", "layout_seed")] if routed else []
    return ", ".join([call_title(catalog, point), f"on {netlist}", *layout, *_unusual(point, "delays")])


def _with_version(catalog: Catalog, name: str) -> str:
    return catalog.current.get(name, name)


def _assignments(values: Mapping[str, Scalar]) -> list[str]:
    return [f"{name}={spell(value)}" for name, value in values.items()]


def _unusual(point: Point, *names: str) -> list[str]:
    """The phrases of these axes, but for those that were left alone."""
    values = ((AXES[name], spell(getattr(point, name))) for name in names if getattr(point, name) is not None)
    return [
        axis.phrases.get(value, axis.phrase.format(value))
        for axis, value in values
        if value != axis.usual_text
    ]
