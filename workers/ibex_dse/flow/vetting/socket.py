"""A top module that holds one extension as the core would, and nothing else."""

from ibex_dse.domain.extension import ExtensionUse, Instruction
from ibex_dse.flow.rtl import adapters
from ibex_dse.flow.rtl.units import units_of

TOP = "dse_socket"
INSTANCE = "dse_socketed"
FILE = f"{TOP}.sv"


def socket(extension: ExtensionUse) -> str:
    """For instructions it has outputs that compare the module's decoder with the manifest."""
    ports = {"clk_i": "input logic", "rst_ni": "input logic"}
    if extension.seam == "bus":
        ports |= {"bus_i": "input bus_req_t", "bus_o": "output bus_rsp_t", "irq_o": "output logic"}
    else:
        ports |= {"instr_i": "input logic [31:0]", "decode_o": "output decode_t"}
        ports |= {"req_i": "input req_t", "rsp_o": "output rsp_t"}
    if extension.registers:
        each = f"logic [{len(extension.registers) - 1}:0]"
        ports |= {"wide_rdata_i": f"input {each}[31:0]", "wide_wdata_o": f"output {each}[31:0]"}
        ports |= {"wide_we_o": f"output {each}"}
    checks = decoder_checks(extension)
    declarations = [f"{kind} {name}" for name, kind in ports.items()]
    declarations += [f"output logic {name}" for name in checks]
    (unit,) = units_of([extension])
    # A reference that climbs out of the module must find nothing here, so no name is the core's.
    header = unit.header().removesuffix(unit.label) + INSTANCE
    if adapters.is_adapted(unit):
        instance = adapters.adapted_instance(unit, header, decode="decode_o", req="req_i", rsp="rsp_o")
    else:
        instance = f"  {header} ({', '.join(f'.{name}({name})' for name in ports)});"
    return "\n".join(
        [
            f"module {TOP} import dse_ext_pkg::*; ({', '.join(declarations)});",
            instance,
            *(f"  assign {name} = {value};" for name, value in checks.items()),
            "endmodule",
            adapters.adapter_modules([unit]),
        ]
    )


def decoder_checks(extension: ExtensionUse) -> dict[str, str]:
    if not extension.instructions:
        return {}
    listed = " | ".join(map(_matches, extension.instructions))
    checks = {"stray": f"decode_o.accept & ~({listed})"}
    for index, instruction in enumerate(extension.instructions):
        operands = instruction.operands
        wrong = [f"~decode_o.reads_{name}" for name in ("rs1", "rs2") if name in operands]
        wrong.append("~decode_o.writes_rd" if "rd" in operands else "decode_o.writes_rd")
        checks[f"accepts{index}"] = f"decode_o.accept & {_matches(instruction)}"
        checks[f"misflags{index}"] = f"accepts{index} & ({' | '.join(wrong)})"
    return checks


def _matches(instruction: Instruction) -> str:
    return f"((instr_i & 32'h{instruction.mask:08x}) == 32'h{instruction.match:08x})"
