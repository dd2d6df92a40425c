"""Writes the modules that join extensions to the core: only instances and wires."""

from collections.abc import Iterable, Sequence

from ibex_dse.flow.rtl import adapters
from ibex_dse.flow.rtl.units import Unit

_WIDE_PORTS = """\
  input  logic [dse_wide_pkg::Count-1:0][31:0] wide_rdata_i,
  output logic [dse_wide_pkg::Count-1:0][31:0] wide_wdata_o,
  output logic [dse_wide_pkg::Count-1:0]       wide_we_o,
  input  logic        wb_write_i,
  input  logic [4:0]  wb_waddr_i,
"""


def wide_registers(units: Iterable[Unit]) -> list[int]:
    """The registers on the wide port, by slot."""
    return sorted({register for unit in units for register in unit.first.registers})


def wide_package(registers: Sequence[int]) -> str:
    return f"""\
package dse_wide_pkg;
  localparam int unsigned Count = {len(registers)};
  localparam logic [31:0] Mask  = {_mask(registers)};

  function automatic int unsigned slot(int unsigned register);
    return $countones(Mask & ~(32'hffffffff << register));
  endfunction
endpackage
"""


def instruction_hub(units: Sequence[Unit]) -> str:
    """`dse_ext_hub`, which the patched ibex_core instantiates."""
    registers = wide_registers(units)
    body = "".join(_instruction_unit(unit, registers) for unit in units)
    if not units:
        body = "  logic unused;\n  assign unused = ^{clk_i, rst_ni, instr_i, req_i};\n\n"
    ports = _WIDE_PORTS if registers else ""
    if keeping_rd := adapters.keeping_rd(units):
        ports += "  output logic        keep_rd_o,\n"
        body += f"  assign keep_rd_o = {_any(keeping_rd)};\n"
    return f"""\
{adapters.adapter_modules(units)}\
module dse_ext_hub import dse_ext_pkg::*; (
{ports}\
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);

{body}\
  assign decode_o = {_any(f"{unit.label}_core_decode" for unit in units)};
  assign rsp_o    = {_any(f"{unit.label}_core_rsp" for unit in units)};
{"".join(_wide_write(units, register, slot) for slot, register in enumerate(registers))}
endmodule
"""


def _instruction_unit(unit: Unit, registers: Sequence[int]) -> str:
    u, own = unit.label, unit.first.registers
    wires, ports, hold = "", "", "1'b0"
    if own:
        words = ", ".join(f"wide_rdata_i[{registers.index(register)}]" for register in reversed(own))
        wires = (
            f"  localparam logic [31:0] {u}_mask = {_mask(own)};\n"
            f"  logic [{len(own) - 1}:0][31:0] {u}_wdata;\n"
            f"  logic [{len(own) - 1}:0] {u}_we;\n"
        )
        ports = f"    .wide_rdata_i({{{words}}}),\n    .wide_wdata_o({u}_wdata),\n    .wide_we_o({u}_we),\n"
        # The wide port has no forwarding: it waits for the writeback stage to drain.
        hold = f"wb_write_i & {u}_mask[wb_waddr_i]"
    if adapters.is_adapted(unit):
        instance = adapters.adapted_instance(
            unit, unit.header(), decode=f"{u}_decode", req=f"{u}_req", rsp=f"{u}_rsp"
        )
    else:
        seam = f".clk_i, .rst_ni, .instr_i, .decode_o({u}_decode), .req_i({u}_req), .rsp_o({u}_rsp)"
        instance = f"  {unit.header()} (\n{ports}    {seam}\n  );\n"
    return f"""\
  decode_t {u}_decode, {u}_core_decode;
  req_t    {u}_req;
  rsp_t    {u}_rsp, {u}_core_rsp;
{wires}
  dse_ext_slot {slot_label(unit)} (
    .hold_i({hold}),
    .core_decode_o({u}_core_decode), .core_req_i(req_i), .core_rsp_o({u}_core_rsp),
    .ext_decode_i({u}_decode), .ext_req_o({u}_req), .ext_rsp_i({u}_rsp)
  );

{instance}
"""


def slot_label(unit: Unit) -> str:
    return f"slot_{unit.label}"


def _wide_write(units: Sequence[Unit], register: int, slot: int) -> str:
    users = [(u.label, u.first.registers.index(register)) for u in units if register in u.first.registers]
    enable = _any(f"({u}_req.valid & {u}_we[{i}])" for u, i in users)
    *earlier, (last, index) = users
    data = "".join(f"{u}_decode.accept ? {u}_wdata[{i}] : " for u, i in earlier) + f"{last}_wdata[{index}]"
    return f"  assign wide_we_o[{slot}] = {enable};\n  assign wide_wdata_o[{slot}] = {data};\n"


def bus_hub(units: Sequence[Unit], *, ecc: bool) -> str:
    """`dse_bus_hub`, which dse_top puts between Ibex and its data memory."""
    top = len(units) - 1
    bases = ", ".join(f"32'h{unit.first.base:08x}" for unit in reversed(units))
    sizes = ", ".join(f"32'h{unit.first.size:08x}" for unit in reversed(units))
    devices = "".join(
        f"  {unit.header()} (\n"
        f"    .clk_i, .rst_ni, .bus_i(device_o[{i}]), .bus_o(device_i[{i}]), .irq_o(irq[{i}])\n  );\n"
        for i, unit in enumerate(units)
    )
    return f"""\
module dse_bus_hub import dse_ext_pkg::*; (
  input  logic        clk_i, rst_ni,
  input  bus_req_t    core_i,
  output logic        core_gnt_o, core_rvalid_o, core_err_o,
  output logic [38:0] core_rdata_o,
  output logic        mem_req_o,
  input  logic        mem_gnt_i, mem_rvalid_i, mem_err_i,
  input  logic [38:0] mem_rdata_i,
  output logic        irq_o
);

  bus_req_t [{top}:0] device_o;
  bus_rsp_t [{top}:0] device_i;
  logic     [{top}:0] irq;

  dse_bus_switch #(
    .Devices({len(units)}), .Base({{{bases}}}), .Size({{{sizes}}}), .Ecc({int(ecc)})
  ) u_switch (.*);

{devices}
  assign irq_o = |irq;

endmodule
"""


def _any(terms: Iterable[str]) -> str:
    return " | ".join(terms) or "'0"


def _mask(registers: Iterable[int]) -> str:
    return f"32'h{sum(1 << register for register in registers):08x}"
