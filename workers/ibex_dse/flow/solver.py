"""Asks Z3 whether two words can ever differ."""

import importlib.metadata
import os
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.step import Context
from ibex_dse.flow.tools import python_package
from ibex_dse.formulas import smt

Z3 = python_package("z3", "proves instructions equal to their formulas", "z3-solver")

# In Z3's own units of work, so that the verdict is the same on every machine. It is some ten seconds.
_EFFORT = 30_000_000
# Slicing lets the known bits of an instruction settle its multiplexers, so that two multipliers are seen to
# be the same before they become gates.
_TACTIC = "(then simplify bv-slice simplify propagate-values solve-eqs qfbv)"
_VERDICT = re.compile(r"^(sat|unsat|unknown)\n(?:\(\(rs1 #x(\w+)\)\s+\(rs2 #x(\w+)\)\))?", re.MULTILINE)


class Verdict(NamedTuple):
    finding: Literal["equal", "different", "undecided"]
    example: str = ""


def compare(context: Context, questions: Sequence[str], definitions: str = "") -> list[Verdict]:
    """Each question is a condition in SMT-LIB, under which there would be a difference."""
    if not questions:
        return []
    script, answer = context.scratch / "questions.smt2", context.scratch / "verdicts.txt"
    asked = (
        f"(push)(assert {each})(check-sat-using {_TACTIC})(get-value (rs1 rs2))(pop)" for each in questions
    )
    script.write_text("\n".join([f"(set-option :rlimit {_EFFORT})", smt.PREAMBLE, definitions, *asked]))
    # It counts it as an error that no values can be given for what is equal.
    context.run([_program(), script.name], stdout=answer, check=False, name="Z3")
    output = answer.read_text()
    errors = [
        line for line in output.splitlines() if line.startswith("(error") and "model is not" not in line
    ]
    found = _VERDICT.findall(output)
    if len(found) != len(questions) or (errors and all(each[0] != "unknown" for each in found)):
        raise StepError(f"Z3 failed: {(errors or [output[-200:]])[0]}")
    return [_verdict(*each) for each in found]


def _verdict(word: str, rs1: str, rs2: str) -> Verdict:
    if word == "sat":
        return Verdict("different", f"rs1 = 0x{rs1}, rs2 = 0x{rs2}")
    return Verdict("equal" if word == "unsat" else "undecided")


def _program() -> str:
    files = importlib.metadata.files("z3-solver") or ()
    return next(os.path.normpath(each.locate()) for each in files if each.name == "z3")
