"""Hardware added to Ibex, as `hw/ext/<name>/extension.toml` declares it."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ibex_dse.domain import interfaces
from ibex_dse.domain.interfaces import Interface
from ibex_dse.domain.parameter import Parameter, Requirement
from ibex_dse.domain.values import Frozen, Identifier, Scalar, Source, matching

Seam = Literal["instruction", "wide", "bus"]
Word = Annotated[int, Field(ge=0, lt=2**32)]
Mnemonic = Annotated[
    str, matching(r"[a-z][a-z0-9_.]*", "write lower-case letters, digits, _ and ., and start with a letter")
]
PortName = Annotated[
    str, matching(r"([A-Za-z_][A-Za-z0-9_]*)?", 'write the name of a port, or "" for one that is not there')
]


class Operand(Frozen):
    """An unsigned field of the instruction word."""

    lsb: int = Field(ge=7, le=31)
    bits: int = Field(ge=1, le=25)
    max: int | None = None
    """The largest legal value, where that is not all ones."""

    @property
    def mask(self) -> int:
        return ((1 << self.bits) - 1) << self.lsb

    @property
    def largest(self) -> int:
        return (1 << self.bits) - 1 if self.max is None else self.max


REGISTERS = {"rd": Operand(lsb=7, bits=5), "rs1": Operand(lsb=15, bits=5), "rs2": Operand(lsb=20, bits=5)}


class Instruction(Frozen):
    mnemonic: Mnemonic
    format: str
    """The operands as the assembler takes them, such as `rd, rs1, rs2, lane`."""
    match: Word
    mask: Word
    immediates: dict[Identifier, Operand] = {}
    """Where each operand that is not a register goes."""
    replaces_state: bool = False
    """For the timing check: afterwards the unit holds nothing of what earlier instructions gave it."""
    computes: Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)] = ()
    """A formula for rd: one for all, or one for each value of the immediate."""
    help: str = ""

    @property
    def operands(self) -> dict[str, Operand]:
        """In the assembler's order."""
        known = REGISTERS | self.immediates
        return {name: known[name] for name in self._operand_names()}

    def _operand_names(self) -> list[str]:
        return self.format.replace(",", " ").split()

    @model_validator(mode="after")
    def _every_bit_has_one_use(self) -> Self:
        if unknown := [name for name in self._operand_names() if name not in REGISTERS | self.immediates]:
            raise ValueError(f"{self.mnemonic}: {unknown[0]} is not rd, rs1, rs2 or one of its immediates")
        if self.match & ~self.mask:
            raise ValueError(f"{self.mnemonic}: match has bits outside mask")
        used = self.mask
        for name, operand in self.operands.items():
            if used & operand.mask:
                raise ValueError(f"{self.mnemonic}: {name} overlaps the mask or another operand")
            used |= operand.mask
        if stray := used ^ (2**32 - 1):
            raise ValueError(
                f"{self.mnemonic}: mask and operands must fill 32 bits, but differ in {stray:#x}"
            )
        return self


class Encoding(Frozen):
    """An instruction for those who rewrite firmware; with one value of its immediate, if it has a formula."""

    extension: str
    mnemonic: str
    match: int
    mask: int
    registers: tuple[str, ...]
    """Which of rd, rs1 and rs2 it has."""
    is_wide: bool
    computes: str | None = None
    constants: dict[str, int] = {}
    """The immediate, by its name."""

    @property
    def label(self) -> str:
        return " with ".join(
            [self.mnemonic, *(f"{name} = {value}" for name, value in self.constants.items())]
        )


class _Module(Frozen):
    name: str
    seam: Seam = "instruction"
    interface: Interface = "native"
    ports: dict[str, PortName] = {}
    """The module's name for each signal of the interface that it names otherwise, or "" if it lacks it."""
    module: Identifier
    sources: tuple[Source, ...]
    march: str | None = None
    instructions: tuple[Instruction, ...] = ()
    constants: dict[Identifier, int] = {}
    """Parameters of the module that a study cannot change."""
    registers: tuple[Annotated[int, Field(ge=1, le=31)], ...] = ()
    """The wide seam's registers, in the order of the module's ports."""
    base: Word = 0
    size: Word = 0
    """The bus seam's window, in bytes."""
    blocks: dict[Identifier, str] = {}
    """Instances inside the module whose area and energy are shown apart, and their names."""

    @model_validator(mode="after")
    def _fits_its_seam(self) -> Self:
        if (self.seam == "wide") != bool(self.registers):
            raise ValueError("the wide seam needs `registers`, and no other seam takes them")
        if len(set(self.registers)) != len(self.registers):
            raise ValueError("`registers` names a register twice")
        if (self.seam == "bus") != bool(self.size):
            raise ValueError("the bus seam needs `base` and `size`, and no other seam takes them")
        if self.size and (self.size < 4 or self.size.bit_count() != 1 or self.base % self.size):
            raise ValueError("`size` is a power of two from 4 up, and `base` a multiple of it")
        return self

    @model_validator(mode="after")
    def _fits_its_interface(self) -> Self:
        if self.interface == "native":
            if self.ports:
                raise ValueError("`ports` is only for a module with an `interface` of another project")
            return self
        if self.seam != "instruction":
            raise ValueError(f"the interface {self.interface} goes on the instruction seam")
        known = [interfaces.CLOCK, interfaces.RESET_HIGH, interfaces.RESET_LOW]
        known += interfaces.SIGNALS[self.interface]
        if unknown := [name for name in self.ports if name not in known]:
            raise ValueError(f"ports: {unknown[0][:80]} is none of the signals {', '.join(known)}")
        names = interfaces.port_names(self.interface, self.ports)
        if len(set(names.values())) < len(names):
            raise ValueError("ports: two signals go to the same port")
        if needed := [
            n for n in interfaces.SIGNALS[self.interface] if n not in {*names, *interfaces.OPTIONAL}
        ]:
            raise ValueError(f"ports: the adapter cannot do without {needed[0]}")
        return self


class ExtensionUse(_Module):
    """What a build reads of an extension: no prose, so that editing the help rebuilds nothing."""

    parameters: dict[str, Scalar]


class Extension(_Module):
    title: str
    help: str
    parameters: dict[Identifier, Parameter] = {}
    requires: tuple[Requirement, ...] = ()
    provided_by: dict[str, tuple[Scalar, ...]] = {}
    """Core parameter values with which Ibex itself has every one of these instructions."""

    def use(self, settings: Mapping[str, Scalar]) -> ExtensionUse:
        """`settings` names this extension's parameters as `name.parameter`."""
        fields = {name: getattr(self, name) for name in _Module.model_fields}
        bare = {"help": "", "computes": ()}
        fields["instructions"] = tuple(each.model_copy(update=bare) for each in self.instructions)
        fields["parameters"] = {
            name: settings.get(f"{self.name}.{name}", parameter.default)
            for name, parameter in self.parameters.items()
        }
        return ExtensionUse(**fields)

    @property
    def has_formulas(self) -> bool:
        return any(each.computes for each in self.instructions)

    @property
    def encodings(self) -> tuple[Encoding, ...]:
        return tuple(encoding for each in self.instructions for encoding in self._encodings_of(each))

    def _encodings_of(self, instruction: Instruction) -> Iterator[Encoding]:
        plain = Encoding(
            extension=self.name,
            mnemonic=instruction.mnemonic,
            match=instruction.match,
            mask=instruction.mask,
            registers=tuple(name for name in instruction.operands if name in REGISTERS),
            is_wide=bool(self.registers),
        )
        formulas = instruction.computes
        if not (formulas and instruction.immediates):
            yield plain.model_copy(update={"computes": formulas[0] if formulas else None})
            return
        ((name, field),) = instruction.immediates.items()
        for value in range(field.largest + 1):
            fixed = {"match": plain.match | value << field.lsb, "mask": plain.mask | field.mask}
            formula = formulas[value if len(formulas) > 1 else 0]
            yield plain.model_copy(update=fixed | {"computes": formula, "constants": {name: value}})
