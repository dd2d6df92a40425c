"""The oldest version of each tool that the steps work with."""

from collections.abc import Mapping
from typing import NamedTuple

from ibex_dse.flow.tools import RISCV_BINUTILS, RISCV_GCC, VERILATOR, Tool


class Minimum(NamedTuple):
    version: str
    reason: str


MINIMUMS: dict[Tool, Minimum] = {
    VERILATOR: Minimum("5.006", "every build uses options that Verilator 4 lacks"),
    RISCV_GCC: Minimum("12", "older ones do not know RISC-V's scalar cryptography extensions"),
    RISCV_BINUTILS: Minimum("2.38", "older ones do not know RISC-V's scalar cryptography extensions"),
}


def too_old(versions: Mapping[str, str | None]) -> list[str]:
    """A sentence for each of these tools, given by name, that is installed but older than its minimum."""
    return [
        f"{tool.name} {found} is too old: {minimum.version} or later is needed, since {minimum.reason}. "
        "Debian 12 and Ubuntu 24.04 have one; elsewhere, put a newer one first on PATH."
        for tool, minimum in MINIMUMS.items()
        if (found := versions.get(tool.name)) and _numbers(found) < _numbers(minimum.version)
    ]


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
