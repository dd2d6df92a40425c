"""Every axis, declared once.

Sweep keys, counting, `eval`'s flags, CSV columns, the repeat command, forms, filters, labels and baseline
groups all follow from here. To add an axis, add a field, and read it where its step is planned.

`default` is what a new sweep gets. The value after `=` is what stored points and studies mean where they
lack the axis: it never changes, so that a new default relabels no old result. No step may import this
module, since all that a step imports enters its cache key.
"""

from typing import Annotated, Literal, get_args

from ibex_dse.domain.algorithm import Compiler, Level, Optimisation, Rewrite
from ibex_dse.domain.axis import Axis, declared_in
from ibex_dse.domain.compiler_options import CompilerDefaults, as_option_set
from ibex_dse.domain.lenient import Many, Name
from ibex_dse.domain.measure import Measure
from ibex_dse.domain.requests import (
    Assignments,
    ExtensionSets,
    Measures,
    MemoryEnergyRequest,
    WorkloadRequest,
    as_input_count,
    as_level,
    as_percent,
)
from ibex_dse.domain.steps.activity import DelayModel
from ibex_dse.domain.technology import DEFAULT_SRAM_KIB, MemoryEnergy
from ibex_dse.domain.values import Frozen, Scalar


class Choices(Frozen):
    """One value on every axis, in the order in which they are shown."""

    algorithm: Annotated[
        str,
        Axis(
            title="Algorithm",
            help="What the core runs; see `ibex-dse catalog`",
            role="design",
            layer="algorithm",
            part="firmware",
            takes=Many[Name] | None,
            otherwise="none, so name one",
            spellings=("algorithms",),
        ),
    ]
    operation: Annotated[
        str,
        Axis(
            title="Operation",
            help="Such as encrypt, decrypt or hash",
            role="problem",
            part="workload",
            takes=Many[Name] | None,
            otherwise="the algorithm's first",
            spellings=("operations",),
        ),
    ]
    core: Annotated[
        str,
        Axis(
            title="Core",
            help="A preset of Ibex",
            role="design",
            layer="hardware",
            part="core",
            takes=Many[Name],
            default=("small",),
            otherwise="small",
            spellings=("cores",),
        ),
    ]
    extensions: Annotated[
        tuple[str, ...],
        Axis(
            title="Extensions",
            help="The core's extensions, such as zbkb,xascon",
            role="design",
            layer="hardware",
            part="core",
            takes=ExtensionSets,
            default=((),),
            otherwise="none",
            short_flag="--ext",
            spellings=("ext", "extension"),
            phrases={"": "no extension"},
        ),
    ]
    parameters: Annotated[
        dict[str, Scalar],
        Axis(
            title="Parameters",
            help="A parameter of the core or of an extension",
            role="design",
            layer="hardware",
            part="core",
            takes=Assignments,
            default={},
            otherwise="the preset's",
            sweep_key="set",
            spellings=("parameters",),
        ),
    ]
    """Only what differs from the preset, or from an extension's default (`extension.parameter`)."""
    implementation: Annotated[
        str,
        Axis(
            title="Implementation",
            help="The firmware's name, or all",
            role="design",
            layer="firmware",
            part="firmware",
            takes=Many[Name] | None,
            otherwise="the fastest that the core can run",
            short_flag="--impl",
            spellings=("impl", "implementations"),
        ),
    ]
    options: Annotated[
        dict[str, Scalar],
        Axis(
            title="Options",
            help="An option of the implementation",
            role="design",
            layer="firmware",
            part="firmware",
            takes=Assignments,
            default={},
            otherwise="the implementation's own",
            short_flag="--option",
        ),
    ]
    optimisation: Annotated[
        Optimisation | None,
        Axis(
            title="Optimisation",
            help="The compiler's level, or the best of several builds",
            role="design",
            layer="firmware",
            part="firmware",
            inherits=lambda implementation: implementation.optimisation,
            otherwise="the implementation's own",
            choices={
                "O0": "No optimisation",
                "O1": "Light optimisation",
                "O2": "For speed",
                "O3": "For speed, with more unrolling and inlining",
                "Os": "For size",
                "best": "The fastest of several builds; the smallest if the firmware is built for size",
                "fastest": "The fastest of several builds",
                "smallest": "The smallest of several builds",
            },
            tidy=as_level,
            spellings=("optimization",),
            phrase="-{}",
            phrases={"best": "best build", "fastest": "fastest build", "smallest": "smallest build"},
            texts={level: f"-{level}" for level in get_args(Level)},
            none="mixed",
        ),
    ]
    compiler: Annotated[
        Compiler | None,
        Axis(
            title="Compiler",
            help="What builds the firmware's C",
            role="design",
            layer="firmware",
            part="firmware",
            default="gcc",
            choices={
                "gcc": "GCC",
                "clang": "Clang, if a worker has it. It makes Zbkb's rotations from plain C",
            },
            spellings=("compilers",),
            phrases={"gcc": "GCC", "clang": "Clang"},
            texts={"gcc": "GCC", "clang": "Clang"},
            none="prebuilt or mixed",
        ),
    ] = "gcc"
    compiler_flags: Annotated[
        str | None,
        Axis(
            title="Compiler flags",
            help="Further options for one build, with spaces between them, such as -flto; or none",
            role="design",
            layer="firmware",
            part="firmware",
            default="",
            otherwise="none",
            tidy=as_option_set,
            sweep_key="flags",
            spellings=("compiler_flags",),
        ),
    ] = ""
    """A point's `flags` are its caveats, so only a sweep calls this that."""
    compiler_defaults: Annotated[
        CompilerDefaults | None,
        Axis(
            title="Compiler defaults",
            help="The options and memory routines that a build starts from",
            role="design",
            layer="firmware",
            part="firmware",
            default="ibex",
            choices={
                "ibex": "Those that suit Ibex. Firmware in a paper's style keeps that paper's",
                "stock": "The toolchain's own, with which some C takes twice the cycles",
            },
            phrases={"ibex": "", "stock": "stock options"},
            texts={"ibex": "for Ibex"},
            none="prebuilt or mixed",
        ),
    ] = "stock"
    rewrite: Annotated[
        Rewrite | None,
        Axis(
            title="Rewrite for",
            help="The extensions whose instructions replace sequences in the firmware, with no edit to it",
            role="design",
            layer="firmware",
            part="firmware",
            default="own",
            choices={
                "own": "Your own extensions, where they state what their instructions compute",
                "all": "Those, and Zbkb and Zknh",
                "none": "The firmware stays as it was built",
            },
            phrases={"own": "", "all": "rewritten for every extension", "none": "not rewritten"},
            none="mixed",
        ),
    ] = "own"
    compressed: Annotated[
        bool | None,
        Axis(
            title="Compressed instructions",
            help="Whether to use the C extension's 16-bit forms",
            role="design",
            layer="firmware",
            part="firmware",
            inherits=lambda implementation: implementation.compressed,
            otherwise="the implementation's own",
            usual="true",
            phrases={"true": "compressed", "false": "uncompressed"},
            none="mixed",
        ),
    ]
    """Where a device's calls differ in this or the five before it, it has None, or each call's flags in turn.
    A prebuilt program has no compiler, flags or defaults that we know of."""
    workload: Annotated[
        str,
        Axis(
            title="Workload",
            help="A preset: zigbee or ipv6",
            role="problem",
            part="workload",
            takes=Many[Name | WorkloadRequest] | None,
            otherwise="the algorithm's default sizes",
            spellings=("workloads",),
        ),
    ]
    """A label that names all that sets the workload apart."""
    alignment: Annotated[
        int,
        Axis(
            title="Buffer offset",
            help="Bytes by which every buffer lies past a word boundary",
            role="condition",
            part="workload",
            default=0,
            min=0,
            max=3,
            phrase="offset {}",
        ),
    ] = 0
    timing_check: Annotated[
        int,
        Axis(
            title="Timing check",
            help="Names what depends on a secret, over this many random inputs and some chosen ones",
            role="extent",
            part="workload",
            default=0,
            sweeps=False,
            min=0,
            max=64,
            tidy=as_input_count,
            phrase="{} more inputs",
            phrases={"0": ""},
        ),
    ] = 0
    technology: Annotated[
        str,
        Axis(
            title="Technology",
            help="A cell library or an FPGA family",
            role="condition",
            part="technology",
            takes=Many[Name] | None,
            otherwise="osu018, unless the settings name another",
            short_flag="--tech",
            spellings=("tech", "technologies"),
        ),
    ]
    clock_mhz: Annotated[
        float,
        Axis(
            title="Clock (MHz)",
            help="The target of synthesis and layout, and the clock of time and power",
            role="condition",
            part="technology",
            inherits=lambda technology: technology.clock_mhz,
            otherwise="the technology's own",
            min=0.001,
            max=10_000,
            phrase="{} MHz",
        ),
    ]
    strategy: Annotated[
        Literal["area", "speed"],
        Axis(
            title="Strategy",
            help="What mapping aims for",
            role="condition",
            part="technology",
            default="area",
            choices={"area": "The least area that meets the clock", "speed": "The shortest critical path"},
            phrase="mapped for {}",
        ),
    ] = "area"
    clock_gating: Annotated[
        bool,
        Axis(
            title="Clock gating",
            help="Whether synthesis stops the clock of idle registers",
            role="condition",
            part="technology",
            default=False,
            phrases={"true": "gated clocks", "false": "ungated clocks"},
        ),
    ] = False
    repeats: Annotated[
        int,
        Axis(
            title="Repeated syntheses",
            help="Perturbed syntheses, to show the noise in area and energy, which can hide a small gain",
            role="condition",
            part="technology",
            default=1,
            sweeps=False,
            min=1,
            max=16,
            phrase="{} syntheses",
            phrases={"1": "1 synthesis"},
        ),
    ] = 1
    delays: Annotated[
        DelayModel | None,
        Axis(
            title="Gate delays",
            help="How energy finds the glitches",
            role="condition",
            part="technology",
            only_with="energy",
            default="timed",
            choices={
                "timed": "Times a short call whole, and of a long one a sample, to within 0.5%",
                "every-cycle": "Times every cycle, however long the call",
                "zero": "No delays, and so no glitches: energy is too low by about a third",
            },
            phrases={"timed": "timed gates", "every-cycle": "every cycle timed", "zero": "zero delay"},
        ),
    ] = "zero"
    sram_kib: Annotated[
        int,
        Axis(
            title="SRAM (KiB)",
            help="The memory that holds the firmware and its buffers; a larger one costs more energy",
            role="condition",
            part="technology",
            inherits=lambda technology: DEFAULT_SRAM_KIB,
            otherwise="16, or the next power of two that holds them",
            min=1,
            max=1024,
            usual=str(DEFAULT_SRAM_KIB),
            phrase="{} KiB SRAM",
        ),
    ] = 16
    memory_energy: Annotated[
        MemoryEnergy | None,
        Axis(
            title="Memory energy",
            help="A name, or READ,WRITE in fJ per bit",
            role="condition",
            part="technology",
            takes=Many[Name | MemoryEnergyRequest] | None,
            otherwise="the technology's own",
            only_with="energy",
            phrase="{} memory",
            phrases={"technology": "the technology's memory"},
            texts={"technology": "the technology's own"},
            usual="technology",
        ),
    ] = None
    utilisation: Annotated[
        float | None,
        Axis(
            title="Utilisation (%)",
            help="How full the synthesised cells make the rows, in per cent",
            role="condition",
            part="layout",
            only_with="layout",
            inherits=lambda technology: technology.physical.utilisation,
            otherwise="the technology's own",
            min=5,
            max=99,
            tidy=as_percent,
            spellings=("utilization",),
            phrase="{}% full",
        ),
    ] = None
    effort: Annotated[
        Literal["global", "detailed"] | None,
        Axis(
            title="Effort",
            help="How far the wires are routed",
            role="condition",
            part="layout",
            only_with="layout",
            default="global",
            choices={
                "global": "Wires estimated from global routes, in a few minutes",
                "detailed": "Wires laid on their tracks and extracted, in tens of minutes",
            },
            phrase="{} effort",
        ),
    ] = None
    layout_seed: Annotated[
        int | None,
        Axis(
            title="Layout seed",
            help="Each gives another layout, so several show the noise of placement",
            role="condition",
            part="layout",
            only_with="layout",
            default=0,
            min=0,
            max=1_000_000,
            phrase="layout seed {}",
        ),
    ] = None
    fmax_search: Annotated[
        bool | None,
        Axis(
            title="Search for Fmax",
            help="Also tighten the clock until timing fails, in up to ten global routes",
            role="extent",
            part="layout",
            only_with="layout",
            default=False,
            sweeps=False,
            phrases={"true": "with Fmax search", "false": ""},
        ),
    ] = None
    measure: Annotated[
        tuple[Measure, ...],
        Axis(
            title="Measure",
            help="Any of cycles, area, energy and layout; each brings those before it",
            role="extent",
            part="technology",
            takes=Measures,
            sweeps=False,
            otherwise="cycles,area,energy",
        ),
    ] = ()


AXES = declared_in(Choices)

PLAIN_AXES = {name: axis for name, axis in AXES.items() if axis.kind != "own"}
"""Those whose values are single numbers, switches or words, and so need no code of their own."""

LAYOUT_AXES = {name: axis for name, axis in AXES.items() if axis.part == "layout"}
