"""Static timing with OpenSTA."""

from dataclasses import dataclass

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.synthesis import wire_load
from ibex_dse.flow.synthesis.bench import SCRIPTS, Bench
from ibex_dse.flow.synthesis.cells import Cells

PORT_LOAD_PINS = 4


@dataclass(frozen=True)
class Analysis:
    shortest_period_ns: float
    path: tuple[tuple[str, float], ...]
    """The pins of the path that sets the shortest period, each with its arrival time."""


def analyse(bench: Bench, cells: Cells, netlist: str, top: str, latches: int) -> Analysis:
    (bench.folder / "wires.lib").write_text(wire_load.wire_load_library(cells.wires))
    settings = {
        "wire_load": wire_load.NAME,
        "libraries": " ".join(cells.files),
        "netlist": netlist,
        "top": top,
        "driver": cells.roles.buffer.cell,
        "load_pf": PORT_LOAD_PINS * cells.pin_load_pf,
        "latches": latches,
    }
    header = "".join(f"set {name} {{{value}}}\n" for name, value in settings.items())
    (bench.folder / "timing.tcl").write_text(header + (SCRIPTS / "timing.tcl").read_text())
    report = bench.folder / "timing.tsv"
    report.unlink(missing_ok=True)
    bench.context.run(["sta", "-no_init", "-no_splash", "-exit", "timing.tcl"])
    # OpenSTA exits with 0 whatever happens.
    records = [line.split("\t") for line in report.read_text().splitlines()] if report.exists() else []
    if ["end"] not in records:
        raise StepError("OpenSTA could not time the netlist; its log has the cause")
    period_ns = next(float(record[1]) for record in records if record[0] == "period")
    path = tuple((record[1], float(record[2])) for record in records if record[0] == "point")
    return Analysis(period_ns, path)
