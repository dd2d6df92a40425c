"""Writes activity as SAIF, for users to check our sums with a power tool of their own."""

import gzip
import re
from pathlib import Path

import numpy as np

from ibex_dse.flow.gates.activity import Activity
from ibex_dse.flow.gates.netlist import Netlist

_SPECIAL = re.compile(r"\W")


def write_saif(netlist: Netlist, activity: Activity, period_ns: float, path: Path) -> None:
    """Gzipped, with every net and every cell pin, under one instance named after the module.

    `TC` includes glitches. OpenSTA refuses SAIF's own field for them, so a comment says how many they are.
    """
    phase_ps = max(1, round(500 * period_ns))
    duration = 2 * activity.cycles * phase_ps
    rows = np.column_stack([activity.high_phases * phase_ps, activity.all_toggles, activity.toggles]).tolist()
    counts = [
        f"(T0 {duration - high}) (T1 {high}) (TX 0) (TC {toggles})){_glitch_note(toggles - settled)}\n"
        for high, toggles, settled in rows
    ]
    lines = [
        '(SAIFILE\n(SAIFVERSION "2.0")\n(DIRECTION "backward")\n(PROGRAM_NAME "ibex-dse")\n(DIVIDER / )\n',
        f"(TIMESCALE 1 ps)\n(DURATION {duration})\n(INSTANCE {_escape(netlist.name)}\n (NET\n",
    ]
    for name, index, net in netlist.named_nets():
        if net < len(counts):
            lines.append(f"  ({_escape(name if index is None else f'{name}[{index}]')} {counts[net]}")
    lines.append(" )\n")
    for group in netlist.instances:
        pins = [[f"  ({pin} {counts[net]}" for net in nets.tolist()] for pin, nets in group.nets.items()]
        for name, *rows in zip(group.names, *pins, strict=True):
            if rows:
                lines.append(f" (INSTANCE {_escape(name)} (NET\n{''.join(rows)} ))\n")
    lines.append(")\n)\n")
    path.write_bytes(gzip.compress("".join(lines).encode(), compresslevel=1, mtime=0))


def _glitch_note(toggles: int) -> str:
    return f" // {toggles} in glitches" if toggles else ""


def _escape(name: str) -> str:
    return name if name.isidentifier() else _SPECIAL.sub(r"\\\g<0>", name)
