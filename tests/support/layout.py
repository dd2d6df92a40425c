"""OpenROAD's own power for a layout, from the files that a user can download."""

import json
import re
import subprocess
from pathlib import Path

from ibex_dse.cells.liberty import read_text
from ibex_dse.settings import Settings


def report_power(
    settings, technology, layout: Path, saif: Path, top: str, folder: Path, loaded=True, liberty=None
):
    """Milliwatts, and the pins with and without activity. A process gives only its first report afresh."""

    def plain(path, name):
        (folder / name).write_text(read_text(path))
        return name

    lefs, (library,) = technology.library.lef, technology.power_liberty
    script = [
        *(f"read_lef {plain(settings.store / each.path, f'{n}.lef')}" for n, each in enumerate(lefs)),
        f"read_liberty {plain(liberty or settings.store / library.path, 'cells.lib')}",
        f"read_def {plain(layout / 'layout.def.gz', 'layout.def')}",
        "set_cmd_units -time ns -capacitance pF",
        f"read_sdc {plain(layout / 'layout.sdc', 'layout.sdc')}",
        *([] if loaded else ["set_load 0 [all_outputs]"]),
        f"read_spef {plain(layout / 'layout.spef.gz', 'layout.spef')}",
        f"read_saif -scope {top} {plain(saif, 'activity.saif')}",
        "report_activity_annotation",
        "report_power -format json -digits 6 > power.json",
    ]
    (folder / "power.tcl").write_text("\n".join(script))
    command = [Settings().openroad or "openroad", "-no_init", "-no_splash", "-exit", "power.tcl"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    pins = {kind: int(count) for kind, count in re.findall(r"^(saif|unannotated) +(\d+)", done.stdout, re.M)}
    return 1000 * json.loads((folder / "power.json").read_text())["Total"]["total"], pins
