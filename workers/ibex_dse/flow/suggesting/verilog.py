"""Writes chosen instructions as a module for the instruction seam."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ibex_dse.flow.suggesting.datapath import Feed
from ibex_dse.flow.suggesting.naming import VARIANT_LSB, NewInstruction
from ibex_dse.formulas.formula import INPUTS
from ibex_dse.formulas.parsing import SYMBOLS
from ibex_dse.formulas.terms import SIGN

MODULE = "ext_suggested"

_HEAD = f"""\
// Each instruction takes one cycle. Its variants share its gates, and differ only in their wiring.
module {MODULE} import dse_ext_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);

  logic [31:0] rs1, rs2;
  assign rs1 = req_i.rs1;
  assign rs2 = req_i.rs2;
"""
_OPERATIONS = {
    "mulh": "32'(({{{{32{{{0}[31]}}}}, {0}}} * {{{{32{{{1}[31]}}}}, {1}}}) >> 32)",
    "mulhsu": "32'(({{{{32{{{0}[31]}}}}, {0}}} * 64'({1})) >> 32)",
    "mulhu": "32'((64'({0}) * 64'({1})) >> 32)",
    "sll": "{0} << {1}[4:0]",
    "srl": "{0} >> {1}[4:0]",
    "sra": "$signed({0}) >>> {1}[4:0]",
    "rotl": "32'(({{{0}, {0}}} << {1}[4:0]) >> 32)",
    "rotr": "32'({{{0}, {0}}} >> {1}[4:0])",
    "slt": "32'($signed({0}) < $signed({1}))",
    "sltu": "32'({0} < {1})",
    SIGN: "{{32{{{0}[31]}}}}",
}


def module(instructions: Sequence[NewInstruction]) -> str:
    accepted = " | ".join(f"is_{each.name}" for each in instructions)
    with_rs2 = " | ".join(f"is_{each.name}" for each in instructions if "rs2" in each.sources)
    lines = [
        _HEAD,
        *(line for each in instructions for line in _Writer(each).lines()),
        f"  assign decode_o.accept    = {accepted};",
        "  assign decode_o.reads_rs1 = 1'b1;",
        "  assign decode_o.reads_rs2 = {};".format(with_rs2 or "1'b0"),
        "  assign decode_o.writes_rd = 1'b1;",
        "",
        "  assign rsp_o.ready = 1'b1;",
        *_result(instructions),
        "",
        "endmodule",
    ]
    return "\n".join(lines) + "\n"


def _result(instructions: Sequence[NewInstruction]) -> Iterator[str]:
    if len(instructions) == 1:
        yield f"  assign rsp_o.result = {instructions[0].name}_result;"
        return
    # Only the bits in which they differ are decoded again.
    differing = [bit for bit in (14, 13, 12, 5) if len({each.match >> bit & 1 for each in instructions}) > 1]
    labels = ("".join(str(each.match >> bit & 1) for bit in differing) for each in instructions)
    yield from _case(
        "rsp_o.result",
        _joined([f"instr_i[{bit}]" for bit in differing]),
        [
            (f"{len(differing)}'b{label}", f"{e.name}_result")
            for label, e in zip(labels, instructions, strict=True)
        ],
    )


def _case(target: str, selector: str, arms: Sequence[tuple[str, str]]) -> Iterator[str]:
    """The last arm is the default."""
    yield "  always_comb begin"
    yield f"    unique case ({selector})"
    for number, (label, value) in enumerate(arms, start=1):
        yield f"      {'default:' if number == len(arms) else f'{label}:':<8} {target} = {value};"
    yield "    endcase"
    yield "  end"


def _joined(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else "{" + ", ".join(parts) + "}"


class _Writer:
    def __init__(self, instruction: NewInstruction) -> None:
        self._instruction, self._datapath = instruction, instruction.datapath
        gates = enumerate(self._datapath.gates, start=1)
        self._signals = [*INPUTS, *(f"{instruction.name}_{gate.operation}{n}" for n, gate in gates)]

    def lines(self) -> Iterator[str]:
        instruction, name = self._instruction, self._instruction.name
        yield f"  // {instruction.mnemonic} {instruction.format}"
        for number, formula in enumerate(instruction.formulas):
            yield f"  //   {number}: {formula}" if instruction.variant_bits else f"  //   {formula}"
        yield from self._decoder()
        for gate, signal in zip(self._datapath.gates, self._signals[len(INPUTS) :], strict=True):
            yield ""
            operands = []
            for place, feeds in enumerate(gate.operands, start=1):
                plain = self._expression(feeds[0])
                is_short = plain in self._signals or (gate.operation in SYMBOLS and not feeds[0].wires)
                operands.append(plain if is_short and len(set(feeds)) == 1 else f"{signal}_in{place}")
                if operands[-1] != plain:
                    yield from self._signal(operands[-1], feeds)
            yield f"  logic [31:0] {signal};"
            if gate.operation in SYMBOLS:
                yield f"  assign {signal} = {f' {SYMBOLS[gate.operation]} '.join(operands)};"
            else:
                yield f"  assign {signal} = {_OPERATIONS[gate.operation].format(*operands)};"
        yield ""
        yield from self._signal(f"{name}_result", self._datapath.result)
        yield ""

    def _decoder(self) -> Iterator[str]:
        instruction, name, bits = self._instruction, self._instruction.name, self._instruction.variant_bits
        matches = f"(instr_i & 32'h{instruction.mask:08x}) == 32'h{instruction.match:08x}"
        if bits:
            yield f"  logic [{bits - 1}:0] {name}_variant;"
            yield f"  assign {name}_variant = instr_i[{VARIANT_LSB + bits - 1}:{VARIANT_LSB}];"
        if len(instruction.variants) < 1 << bits:
            matches += f" && {name}_variant < {bits}'d{len(instruction.variants)}"
        yield f"  logic is_{name};"
        yield f"  assign is_{name} = {matches};"

    def _signal(self, name: str, feeds: Sequence[Feed]) -> Iterator[str]:
        yield f"  logic [31:0] {name};"
        variants: dict[Feed, list[str]] = {}
        for number, feed in enumerate(feeds):
            variants.setdefault(feed, []).append(f"{self._instruction.variant_bits}'d{number}")
        if len(variants) == 1:
            yield f"  assign {name} = {self._expression(feeds[0])};"
        else:
            arms = [(", ".join(labels), self._expression(feed)) for feed, labels in variants.items()]
            yield from _case(name, f"{self._instruction.name}_variant", arms)

    def _expression(self, feed: Feed) -> str:
        """Slices and constants, from the top bit down."""

        def origin(bit: int) -> tuple[int, int, bool] | None:
            """A slice ends where its bits wrap round."""
            wires = next((each for each in feed.wires if each.mask >> bit & 1), None)
            return wires and (wires.source, wires.rotation, bit >= wires.rotation)

        parts = []
        for source, run in groupby(range(31, -1, -1), key=origin):
            bits = list(run)
            if source is None:
                parts.append(f"{len(bits)}'h{feed.ones >> bits[-1] & (1 << len(bits)) - 1:x}")
                continue
            signal, high, low = (
                self._signals[source[0]],
                (bits[0] - source[1]) % 32,
                (bits[-1] - source[1]) % 32,
            )
            parts.append({1: f"{signal}[{low}]", 32: signal}.get(len(bits), f"{signal}[{high}:{low}]"))
        return _joined(parts)
