"""Finding the instructions that would serve a call best."""

from pydantic import Field

from ibex_dse.domain.extension import Encoding
from ibex_dse.domain.steps.simulate import SimulateSpec
from ibex_dse.domain.values import Frozen

USUAL_INSTRUCTIONS, MOST_INSTRUCTIONS = 3, 8


class SuggestSpec(Frozen):
    call: SimulateSpec
    instructions: int
    """The size of the largest set."""
    encodings: tuple[Encoding, ...]
    """Of the core's extensions,"""
    standard: tuple[Encoding, ...]
    """and of the standard ones that it lacks."""


class Box(Frozen):
    label: str
    reads: tuple[int, ...] = Field(description="The places of earlier boxes")


class Variant(Frozen):
    formula: str
    graph: tuple[Box, ...] = Field(description="The last box gives the result")
    runs: int = Field(description="How often the profiled call would execute it")


class ServedLine(Frozen):
    file: str
    line: int
    function: str
    text: str
    share: float = Field(description="Of the cycles that the instruction saves")


class SuggestedInstruction(Frozen):
    mnemonic: str
    format: str
    variants: tuple[Variant, ...] = Field(description="In the order of the immediate that selects them")
    lines: tuple[ServedLine, ...]


class SuggestedSet(Frozen):
    name: str
    instructions: tuple[SuggestedInstruction, ...]
    files: dict[str, str]
    """Of its extension."""


class SuggestResult(Frozen):
    cycles: int
    cycles_spent_on: dict[str, int]
    proposals: tuple[SuggestedSet, ...]
    why_no_more: str | None
    """If there are fewer than were asked for."""
    standard: tuple[str, ...]
    """The standard extensions that the firmware gains from, once it is rewritten for them."""
