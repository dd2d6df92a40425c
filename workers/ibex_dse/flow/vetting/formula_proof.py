"""Proves that an extension's logic gives what the formulas in its manifest say."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ibex_dse.domain.extension import Encoding
from ibex_dse.flow import solver
from ibex_dse.flow.step import Context
from ibex_dse.flow.vetting import socket
from ibex_dse.formulas import smt
from ibex_dse.formulas.parsing import parse

_FILE = "words.smt2"
WRITE_WORDS = (
    *("proc", "memory_collect", "memory_map", "opt_clean", "setundef -undriven -anyseq"),
    f"write_smt2 -stbv {_FILE}",
)
"""Yosys's commands. They keep adders and multipliers whole, which the solver needs."""

_STATE = "state"


def judge_formulas(context: Context, folder: Path, stated: Sequence[Encoding]) -> tuple[list[str], list[str]]:
    """The problems and the warnings. `folder` is where Yosys ran `WRITE_WORDS`, on logic without state."""
    definitions = f"{(folder / _FILE).read_text()}\n(declare-const {_STATE} |{socket.TOP}_s|)"
    verdicts = solver.compare(context, [" ".join(_question(each)) for each in stated], definitions)
    problems, warnings = [], []
    for each, verdict in zip(stated, verdicts, strict=True):
        if verdict.finding == "different":
            problems.append(f"{each.label} does not compute `{each.computes}`, for {verdict.example}")
        elif verdict.finding == "undecided":
            warnings.append(f"the formula of {each.label} is too hard to prove, and is only tested")
    context.log(f"Proved {len(stated) - len(problems) - len(warnings)} of {len(stated)} formulas.")
    return problems, warnings


def _question(encoding: Encoding) -> Iterator[str]:
    """Whatever the registers that the word names, and the operands: it is refused, waits, or is wrong."""
    assert encoding.computes

    def port(name: str) -> str:
        return f"(|{socket.TOP}_n {name}| {_STATE})"

    # Read from the port, the operands are sliced as the logic's are, and two multipliers then look alike.
    operands = f"((rs1 ((_ extract 63 32) {port('req_i')})) (rs2 ((_ extract 31 0) {port('req_i')})))"
    wanted = f"(let {operands} {smt.expression(parse(encoding.computes, encoding.constants))})"
    yield f"(and {port('rst_ni')} (= {port('req_i')} (concat #b1 rs1 rs2))"
    yield from (
        f"(= ((_ extract {bit} {bit}) {port('instr_i')}) #b{encoding.match >> bit & 1})"
        for bit in range(32)
        if encoding.mask >> bit & 1
    )
    yield f"(or (= ((_ extract 3 3) {port('decode_o')}) #b0)"
    yield f"(distinct {port('rsp_o')} (concat #b1 {wanted}))))"
