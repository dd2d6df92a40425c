"""Building the firmware."""

from typing import Literal

from pydantic import ConfigDict

from ibex_dse.domain.algorithm import Compiler, Keccak, Level, Procedure
from ibex_dse.domain.extension import Encoding, ExtensionUse
from ibex_dse.domain.values import Frozen, Scalar, Source


class CompileSpec(Frozen):
    sources: tuple[Source, ...]
    headers: tuple[Source, ...]
    include_dirs: tuple[str, ...] = ()
    ibex_sources: tuple[str, ...] = ()
    defines: dict[str, Scalar]
    flags: tuple[str, ...]
    optimisation: Level
    compiler: Compiler = "gcc"
    word_wise: bool = False
    """Our memory routines replace the C library's."""
    march: str
    mabi: str
    extensions: tuple[ExtensionUse, ...]
    procedure: Procedure
    uploaded: bool = False
    keccak: Keccak | None = None
    """For a package that brings no SHA-3."""
    listed: bool = False
    may_fail: bool = False
    """It is one of several builds to choose from, so an error of the compiler or the linker is a result."""
    rewrite_for: tuple[str, ...] = ()
    """The extensions whose instructions replace the sequences that compute the same."""
    encodings: tuple[Encoding, ...] = ()
    """For that, all those of the core's extensions."""
    keeps_objects: bool = False
    """And the linker's map, for suggesting instructions."""

    @property
    def stated_options(self) -> str:
        """The level, and then the options that shape the code. Of two that contradict, the later holds."""
        shaping = (flag for flag in self.flags if not flag.startswith("-D"))
        return " ".join([f"-{self.optimisation}", *shaping])


class FirmwareSpec(Frozen):
    """What later steps read of the one that gave them their firmware, by building it or by choosing it."""

    model_config = ConfigDict(extra="ignore")

    extensions: tuple[ExtensionUse, ...]


class FirmwareResult(Frozen):
    model_config = ConfigDict(extra="ignore")

    void_main: bool


class SymbolSize(Frozen):
    name: str
    kind: Literal["code", "data"]
    bytes: int


class CompileResult(Frozen):
    code_bytes: int
    data_bytes: int
    symbols: tuple[SymbolSize, ...] = ()
    """Largest first. With padding and unnamed constants, they add up to the two sizes."""
    void_main: bool = False
    """`main` returns nothing, so it leaves no status."""
    left_out: tuple[str, ...] = ()
    """Sources of an upload that are no part of the build, each with the reason."""
    keccak: Keccak | None = None
    """Set if the package was given our SHA-3."""
    restraints: dict[str, tuple[str, ...]] = {}
    """The options that a source needed to keep its work between its markers."""
    rewritten: dict[str, bool] = {}
    """For each extension that it was to be rewritten for, whether any sequence was replaced."""
    options: str = ""
    """Empty for a prebuilt program, and in results that were stored without it."""
    error: str | None = None
    """Only for a build that may fail, which then has no files."""
