"""Joins a unit that has another project's interface to the instruction seam."""

from collections.abc import Iterable, Sequence

from ibex_dse import assets
from ibex_dse.domain import interfaces
from ibex_dse.domain.extension import Instruction
from ibex_dse.flow.rtl.units import Unit

_DECODER = "dse_table_decoder"
_CLOCK_AND_RESETS = {
    interfaces.CLOCK: "clk_i",
    interfaces.RESET_LOW: "rst_ni",
    interfaces.RESET_HIGH: "~rst_ni",
}


def is_adapted(unit: Unit) -> bool:
    return unit.first.interface != "native"


def keeping_rd(units: Iterable[Unit]) -> list[str]:
    """The wires by which these units end an instruction without a result."""
    return [f"dse_{unit.label}_keep_rd" for unit in units if unit.first.interface == "pcpi"]


def adapter_labels(unit: Unit) -> list[str]:
    """The instances that stand beside the unit's own."""
    return [f"dse_decoder_{unit.label}", f"dse_adapter_{unit.label}"] if is_adapted(unit) else []


def adapter_modules(units: Iterable[Unit]) -> str:
    """The text of our modules that these units need. A core with no such unit reads none of it."""
    adapters = sorted({f"dse_{unit.first.interface}_adapter" for unit in units if is_adapted(unit)})
    names = [_DECODER, *adapters] if adapters else []
    return "".join(assets.asset(f"hw/rtl/{name}.sv").read_text() for name in names)


def adapted_instance(unit: Unit, header: str, *, decode: str, req: str, rsp: str) -> str:
    """The unit, its decoder and its adapter, on these wires of the seam and on `instr_i`.

    `header` is the unit's instantiation up to its port list.
    """
    extension, wire = unit.first, f"dse_{unit.label}_"
    signals = interfaces.SIGNALS[extension.interface]
    decoder, adapter = adapter_labels(unit)
    wires = [f"logic [{width - 1}:0] {wire}{name};" for name, width in ({"instr": 32} | signals).items()]
    wires += [f"logic {name};" for name in keeping_rd([unit])]
    ours = [".clk_i", ".rst_ni", f".instr_i({wire}instr)", f".req_i({req})", f".rsp_o({rsp})"]
    ours += [f".keep_rd_o({name})" for name in keeping_rd([unit])]
    ours += [f".{name}({wire}{name})" for name in signals]
    theirs = [
        f".{port}({_CLOCK_AND_RESETS.get(signal, wire + signal)})"
        for signal, port in interfaces.port_names(extension.interface, extension.ports).items()
    ]
    lines = [
        *wires,
        f"{_DECODER} #({_table(extension.instructions)}) {decoder} (",
        f"  .instr_i, .decode_o({decode}), .instr_o({wire}instr)",
        ");",
        f"dse_{extension.interface}_adapter {adapter} ({', '.join(ours)});",
        f"{header} ({', '.join(theirs)});",
    ]
    return "".join(f"  {line}\n" for line in lines)


def _table(instructions: Sequence[Instruction]) -> str:
    columns = {
        "Match": [f"32'h{each.match:08x}" for each in instructions],
        "Mask": [f"32'h{each.mask:08x}" for each in instructions],
    }
    for name, operand in {"ReadsRs1": "rs1", "ReadsRs2": "rs2", "WritesRd": "rd"}.items():
        columns[name] = [f"1'b{operand in each.operands:d}" for each in instructions]
    listed = (f".{name}({{{', '.join(values)}}})" for name, values in columns.items())
    return ", ".join([f".Count({len(instructions)})", *listed])
