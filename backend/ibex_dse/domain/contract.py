"""What an operation takes and gives, and how the inputs that a workload leaves out are made."""

from collections.abc import Collection
from typing import Literal, Self

from pydantic import model_validator

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.values import Frozen, Identifier
from ibex_dse.domain.workload import BYTE_INPUTS, CIPHER_INPUTS, noun

OUTPUT = "output"
"""The one output of an operation that names none. Its length follows from the workload."""


class Maker(Frozen):
    """An operation that the host performs, for an input of another."""

    operation: str
    model: str | None
    """None if an upload's reference performs it."""
    inputs: tuple[str, ...] = CIPHER_INPUTS
    outputs: tuple[str, ...] = (OUTPUT,)


class Part(Frozen):
    """Bytes of a secret input that are public, or that are secret but cannot take just any value."""

    start: int
    stop: int
    role: Literal["public", "encoded"]


class Contract(Frozen):
    inputs: tuple[str, ...] = CIPHER_INPUTS
    outputs: tuple[Identifier, ...] = (OUTPUT,)
    lengths: dict[str, int] = {}
    """Of the inputs and outputs whose length the algorithm fixes."""
    made_by: dict[str, Maker] = {}
    """By input, those of the makers included. An input that has no maker is drawn from the seed."""
    checks: str | None = None
    """The input with a tag or a signature, which the call refuses if it is wrong."""
    secrets: tuple[str, ...] | None = None
    """The inputs that the timing check follows, if they are not a cipher's usual ones."""
    parts: dict[str, tuple[Part, ...]] = {}

    @model_validator(mode="after")
    def _names_inputs(self) -> Self:
        named = [*self.inputs, *self.made_by, *(self.secrets or ()), *filter(None, [self.checks])]
        if unknown := [name for name in named if name not in BYTE_INPUTS]:
            raise ValueError(f"{unknown[0]} is none of the inputs {', '.join(BYTE_INPUTS)}")
        return self

    @property
    def proof(self) -> str:
        """What is refused, in a word."""
        return "signature" if self.checks == "signature" else "tag"

    def to_make(self, given: Collection[str]) -> list[str]:
        """The missing inputs that have a maker, each after those that it is made from.

        Where a maker takes the very input that it makes, as encryption does, it gets a drawn one.
        """
        order: list[str] = []
        seen = set(given)

        def visit(name: str, wanted: str) -> None:
            if name in seen or name not in self.made_by:
                return
            seen.add(name)
            maker = self.made_by[name]
            if other := next((each for each in maker.outputs if each in given), None):
                cause = f"no {noun(wanted)} can be made for a given {noun(other)}"
                raise InputError(f"{cause}: give `{wanted}` too", f"workload.{other}")
            for each in maker.inputs:
                visit(each, wanted)
            order.append(name)

        for name in self.inputs:
            visit(name, name)
        return order

    def split(self, names: tuple[str, ...], joined: bytes) -> dict[str, bytes]:
        """Outputs from their joined bytes. The last has all that is left."""
        parts = {}
        for name in names[:-1]:
            parts[name], joined = joined[: self.lengths[name]], joined[self.lengths[name] :]
        return parts | dict.fromkeys(names[-1:], joined)
