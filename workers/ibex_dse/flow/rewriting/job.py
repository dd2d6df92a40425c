"""What the rewriting program is given, and what it answers: a list of claims."""

from dataclasses import dataclass
from functools import cached_property

from ibex_dse.formulas.formula import Formula
from ibex_dse.formulas.parsing import parse

JOB, ANSWER = "job.json", "answer.json"


@dataclass(frozen=True)
class Encoding:
    """As `domain.extension` has it."""

    extension: str
    mnemonic: str
    match: int
    mask: int
    registers: list[str]
    """Which of rd, rs1 and rs2 it has."""
    is_wide: bool
    computes: str | None
    constants: dict[str, int]
    """The immediate, by its name."""

    @cached_property
    def formula(self) -> Formula | None:
        return None if self.computes is None else parse(self.computes, self.constants)


@dataclass(frozen=True)
class Job:
    objects: list[str]
    """In the order of linking. Each is read from its name plus `PLAIN`, and written under its name."""
    encodings: list[Encoding]
    """All that the core has."""
    rewrite_for: list[str]
    """The extensions whose instructions may be put in."""
    undecided: list[str]
    """Sequences that must stay, as their claims have them, since the solver could not prove those."""


PLAIN = ".plain"


@dataclass(frozen=True)
class Claim:
    """That a sequence which was replaced equals an instruction's formula, both in SMT-LIB."""

    extension: str
    mnemonic: str
    sequence: str
    formula: str
