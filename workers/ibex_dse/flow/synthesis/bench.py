"""The folder that Yosys, ABC and OpenSTA work in."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from string import Template

from ibex_dse.flow.rtl import Design
from ibex_dse.flow.step import Context

SCRIPTS = Path(__file__).parent / "scripts"
BARRIER = "dse_barrier"


@dataclass(frozen=True)
class Bench:
    """Scripts name files relative to `folder`, so that no path of the machine can reach a netlist."""

    context: Context

    @property
    def folder(self) -> Path:
        return self.context.scratch

    def script(self, name: str, **values: str) -> str:
        """Fill in one of our scripts, and put it in the folder and in the log."""
        text = Template((SCRIPTS / name).read_text()).substitute(values)
        (self.folder / name).write_text(text)
        self.context.log(f"--- {name}\n{text}")
        return name

    def yosys(self, script: str) -> None:
        self.context.run([sys.executable, "-P", SCRIPTS / "run_yosys.py", script], name="Yosys")

    def list_sources(self, design: Design) -> None:
        """Write the command file that our scripts give to `read_slang`."""

        def relative(path: Path) -> str:
            return os.path.relpath(path.resolve(), self.folder.resolve())

        barriers = ("-D DSE_BARRIERS", f"--blackboxed-module {BARRIER}") if design.has_barriers else ()
        lines = [
            *barriers,
            f"--top {design.top}",
            *(f"-D {define}" for define in design.defines),
            *(f"-I {relative(folder)}" for folder in design.include_dirs),
            *map(relative, design.files),
        ]
        (self.folder / "sources.f").write_text("\n".join([*lines, ""]))
