"""Builds clock gates from the library's cells."""

from ibex_dse.cells.roles import Role, Roles
from ibex_dse.flow.synthesis.generic import CLOCK_GATE
from ibex_dse.flow.synthesis.netlist import CLOCK_PORT, Cell, Netlist


def place(role: Role, block: str, inputs: tuple[int, ...], output: int, source: str = "") -> Cell:
    """An instance of a role's cell. Inputs that are left over are tied low."""
    pins = dict.fromkeys(role.inputs, 0) | dict(zip(role.inputs, inputs, strict=False))
    return Cell(role.cell, block, pins, {role.output: output}, source)


def build_clock_gates(netlist: Netlist, roles: Roles) -> int:
    """Replace each gate with library cells, out of the mapper's reach. Returns how many there are."""
    gates = [cell for cell in netlist.cells if cell.type == CLOCK_GATE]
    netlist.cells = [cell for cell in netlist.cells if cell.type != CLOCK_GATE]
    netlist.clocks.update(netlist.ports[CLOCK_PORT].bits)
    inverted: dict[int, int] = {}
    for gate in gates:
        clock, enable, test = (gate.inputs.get(pin, 0) for pin in ("clk_i", "en_i", "test_en_i"))
        gated, block, source = gate.outputs["clk_o"], gate.block, gate.source or "clock_gate"
        netlist.clocks.add(gated)
        if test != 0 and (roles.clock_gate is None or len(roles.clock_gate.inputs) == 2):
            either = netlist.new_net()
            netlist.cells.append(Cell("$_OR_", block, {"A": enable, "B": test}, {"Y": either}))
            enable, test = either, 0
        if roles.clock_gate:
            netlist.cells.append(place(roles.clock_gate, block, (clock, enable, test), gated, source))
            continue
        assert roles.latch and roles.and2, "infer_roles refuses a library with no way to gate a clock"
        if not roles.latch_opens_low and clock not in inverted:
            inverted[clock] = netlist.new_net()
            netlist.clocks.add(inverted[clock])
            netlist.cells.append(place(roles.inverter, block, (clock,), inverted[clock]))
        if roles.latch_inverts:
            disable = netlist.new_net()
            netlist.cells.append(Cell("$_NOT_", block, {"A": enable}, {"Y": disable}))
            enable = disable
        held = netlist.new_net()
        netlist.cells.append(place(roles.latch, block, (enable, inverted.get(clock, clock)), held, source))
        netlist.cells.append(place(roles.and2, block, (clock, held), gated, source))
    return len(gates)
