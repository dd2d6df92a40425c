"""Runs one stage's script on the design that the stage before it left."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from ibex_dse.cells.liberty import read_text
from ibex_dse.domain.netlist_files import NETLIST_VERILOG
from ibex_dse.domain.steps.layout_stage import StageResult, StageSpec
from ibex_dse.domain.steps.synthesise import SynthesiseResult, SynthesiseSpec
from ibex_dse.flow.layout.outcome import failure, read_metrics
from ibex_dse.flow.layout.pin_stubs import with_pin_stubs
from ibex_dse.flow.layout.program import OPENROAD, run_openroad
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.synthesis.cells import load_cells
from ibex_dse.flow.synthesis.sta import PORT_LOAD_PINS

SCRIPTS = Path(__file__).parent / "scripts"
DESIGN = "design.odb.gz"
SPEF = "layout.spef"
METRICS = "metrics.json"

_FANOUT_LIMIT = re.compile(r"\b(default_)?max_fanout\s*:[^;\n]*;?")


@dataclass(frozen=True)
class Design:
    """As a stage left it."""

    folder: Path
    metrics: dict[str, float]


class Stages:
    """The step must need `synthesise`, and after the floorplan also the stage before it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        synthesised = context.needs["synthesise"]
        self._library = synthesised.spec(SynthesiseSpec).library
        self._netlist = synthesised.result(SynthesiseResult)
        self.cells = load_cells(self._library, context)

    def given(self) -> Design:
        for built in self._context.needs.values():
            if (built.folder / DESIGN).exists():
                return Design(built.folder, built.result(StageResult).metrics)
        return Design(self._context.needs["synthesise"].folder, {})

    def run(self, stage: str, spec: StageSpec, before: Design) -> Design:
        """Works in a folder named after the stage, which the next run of that stage replaces."""
        context, folder = self._context, self._context.scratch / stage
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for name, copy in ((DESIGN, "before.odb.gz"), (SPEF, SPEF), (NETLIST_VERILOG, NETLIST_VERILOG)):
            if (before.folder / name).exists():
                shutil.copyfile(before.folder / name, folder / copy)
        lefs = {f"cells{index}.lef": each for index, each in enumerate(self._library.lef)}
        for name, source in (lefs if stage == "floorplan" else {"extraction.rules": spec.extraction}).items():
            if source:
                (folder / name).write_text(read_text(context.path(source)))

        variables = self._variables(spec) | {"stage": stage, "lefs": list(lefs)}
        if stage == "clock_tree":
            variables["libraries"] = self._without_fanout_limits(folder)
        header = "".join(f"set {name} {_tcl(value)}\n" for name, value in variables.items())
        script = (SCRIPTS / f"{stage}.tcl").read_text()
        (folder / f"{stage}.tcl").write_text(script)
        (folder / "run.tcl").write_text(header + (SCRIPTS / "run.tcl").read_text())
        context.log(f"--- {stage}.tcl\n{header}\n{script}")
        log = run_openroad(context, "run.tcl", METRICS, folder)
        if (failed := folder / "failure.txt").exists():
            raise failure(stage, failed.read_text(), log)
        if stage == "global_route":
            (folder / SPEF).write_text(with_pin_stubs((folder / SPEF).read_text()))
        return Design(folder, before.metrics | read_metrics((folder / METRICS).read_text()))

    def _without_fanout_limits(self, folder: Path) -> tuple[str, ...]:
        """Copies of the libraries. A limit that is meant for logic would cap the clock's clusters too, and no
        constraint can raise it. Limits on load and slew still hold."""
        for name in self.cells.files:
            (folder / name).write_text(_FANOUT_LIMIT.sub("", (self._context.scratch / name).read_text()))
        return self.cells.files

    def _variables(self, spec: StageSpec) -> dict[str, object]:
        physical, cells = spec.physical, self.cells
        ties = cells.roles.tie_low, cells.roles.tie_high
        marked = [name for name, cell in cells.library.cells.items() if cell.dont_use]
        return (
            physical.model_dump()
            | spec.model_dump(include={"utilisation", "clock_mhz", "seed"})
            | {
                "layers": [value for layer in physical.layers for value in layer.model_dump().values()],
                "straps": [value for strap in physical.straps for value in strap.model_dump().values()],
                "dont_use": [*physical.dont_use, *cells.forbidden, *marked],
                "libraries": [f"../{name}" for name in cells.files],
                "top": self._netlist.top,
                "latches": self._netlist.latches,
                "tie_pins": [f"{tie.cell}/{tie.output}" for tie in ties if tie],
                "driver": cells.roles.buffer.cell,
                "load_pf": PORT_LOAD_PINS * cells.pin_load_pf,
            }
        )


def _tcl(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[list {' '.join(map(_tcl, value))}]"
    text = "" if value is None else str(value)
    return "".join(c if c.isalnum() or c in "_.*/+-" else f"\\u{ord(c):04x}" for c in text) or "{}"


def scripts(*stages: str) -> tuple[Path, ...]:
    return tuple(SCRIPTS / f"{name}.tcl" for name in ("run", *stages))


def keep(design: Design, context: Context, *more: str) -> StageResult:
    for name in (DESIGN, METRICS, *more):
        shutil.move(design.folder / name, context.folder / name)
    return StageResult(metrics=design.metrics)


def plain_stage(stage: str, *kept: str) -> StepDefinition[StageSpec, StageResult]:
    """The step that runs one script, and keeps the design and the files named."""

    def run(spec: StageSpec, context: Context) -> StageResult:
        stages = Stages(context)
        return keep(stages.run(stage, spec, stages.given()), context, *kept)

    return StepDefinition(StageSpec, StageResult, run, (OPENROAD,), scripts(stage), memory_mb=1000)
