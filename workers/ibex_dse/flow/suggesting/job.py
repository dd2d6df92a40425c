"""What the suggesting program is given. It answers with a `SuggestResult` that lacks the source lines."""

from dataclasses import dataclass

from ibex_dse.flow.rewriting.job import Encoding


@dataclass(frozen=True)
class Linked:
    """A section of an object, as it lies in the program."""

    object: str
    section: str
    address: int
    code_hex: str


@dataclass(frozen=True)
class Job:
    objects: dict[str, str]
    """The path of each, by its name."""
    linked: list[Linked]
    places: list[tuple[int, int, int, int]]
    """The address, the word, the cycles and the times retired of each instruction that ran."""
    encodings: list[Encoding]
    """Of the core's extensions,"""
    standard: list[Encoding]
    """and of the standard ones that it lacks."""
    instructions: int
    has_multiplier: bool
