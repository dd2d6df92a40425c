"""Joins the signals of a port trace to the ports of a netlist."""

import re

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.gates.circuit import ALWAYS, Check, Wiring
from ibex_dse.flow.gates.clocks import CLOCK_PORT
from ibex_dse.flow.gates.netlist import Netlist
from ibex_dse.flow.simulation.port_trace import PortTrace

# Without a request these may show registers that nothing has written, and latches have no reset.
_VALID_WITH = {
    "instr_addr_o": ("instr_req_o",),
    "data_addr_o": ("data_req_o",),
    "data_we_o": ("data_req_o",),
    "data_be_o": ("data_req_o",),
    "data_wdata_o": ("data_req_o", "data_we_o"),
    "data_wdata_intg_o": ("data_req_o", "data_we_o"),
}


def wire(netlist: Netlist, trace: PortTrace, clock: str = CLOCK_PORT) -> Wiring:
    """Every input of the netlist must be in the trace, and every signal of the trace a port."""
    first_bit = {signal.name: 8 * signal.offset for signal in trace.signals}
    unfed = dict(netlist.inputs)
    (clock_net,) = unfed.pop(clock)
    driven: dict[int, int] = {}
    checks: list[Check] = []
    for signal in trace.signals:
        port = _port_name(signal.name)
        nets = unfed.pop(port, None) if signal.direction == "input" else netlist.outputs.get(port)
        if nets is None:
            raise StepError(f"the netlist has no {signal.direction} {port}, which the simulation recorded")
        bits = range(first_bit[signal.name], first_bit[signal.name] + signal.width)
        if signal.direction == "input":
            driven.update(zip(nets, bits, strict=False))
            continue
        valid = [*(first_bit[name] for name in _VALID_WITH.get(signal.name, ())), ALWAYS, ALWAYS]
        for index, (net, bit) in enumerate(zip(nets, bits, strict=False)):
            checks.append(
                Check(f"{port}[{index}]" if len(nets) > 1 else port, net, bit, (valid[0], valid[1]))
            )
    if unknown := sorted(unfed.keys() - trace.constants.keys()):
        raise StepError(f"the simulation recorded nothing for the netlist's inputs {', '.join(unknown)}")
    constant = {net: trace.constants[port] >> i & 1 for port in unfed for i, net in enumerate(unfed[port])}
    return Wiring(clock_net, driven, constant, checks)


def _port_name(signal: str) -> str:
    """Synthesis cuts out each cache RAM, so its pin `icache_tag0.req_i` is the port `tag0_req`."""
    return re.sub(r"^icache_(\w+)\.(\w+)_[io]$", r"\1_\2", signal)
