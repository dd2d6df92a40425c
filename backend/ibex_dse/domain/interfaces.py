"""The ports of other projects that an extension's module may have. docs/interfaces.md describes them."""

from collections.abc import Mapping
from typing import Literal

Interface = Literal["native", "cfu", "pcpi"]
"""`native` is one of our own seams. The others are joined to the instruction seam by an adapter."""

TITLES: dict[Interface, str] = {"cfu": "CFU-Playground's CFU interface", "pcpi": "PicoRV32's PCPI"}

SIGNALS: dict[Interface, dict[str, int]] = {
    "cfu": {
        "cmd_valid": 1,
        "cmd_ready": 1,
        "cmd_payload_function_id": 10,
        "cmd_payload_inputs_0": 32,
        "cmd_payload_inputs_1": 32,
        "rsp_valid": 1,
        "rsp_ready": 1,
        "rsp_payload_outputs_0": 32,
    },
    "pcpi": {
        "pcpi_valid": 1,
        "pcpi_insn": 32,
        "pcpi_rs1": 32,
        "pcpi_rs2": 32,
        "pcpi_wr": 1,
        "pcpi_rd": 32,
        "pcpi_wait": 1,
        "pcpi_ready": 1,
    },
}
"""The width of each, apart from the clock and the reset."""

OPTIONAL = ("cmd_payload_function_id", "cmd_payload_inputs_1", "rsp_ready", "pcpi_rs2", "pcpi_wait")
"""Those that a module may lack, as it may the clock and the reset."""

CLOCK, RESET_HIGH, RESET_LOW = "clk", "reset", "resetn"
_USUAL_RESET: dict[Interface, str] = {"cfu": RESET_HIGH, "pcpi": RESET_LOW}


def port_names(interface: Interface, renamed: Mapping[str, str]) -> dict[str, str]:
    """The module's port for each signal that it has. `renamed` is the manifest's `ports`."""
    resets = [name for name in (RESET_HIGH, RESET_LOW) if name in renamed] or [_USUAL_RESET[interface]]
    names = {signal: renamed.get(signal, signal) for signal in (CLOCK, *resets, *SIGNALS[interface])}
    return {signal: name for signal, name in names.items() if name}
