"""Building the firmware."""

from typing import Literal

from ibex_dse.domain.algorithm import Optimisation, Procedure
from ibex_dse.domain.extension import ExtensionUse
from ibex_dse.domain.values import Frozen, Scalar, Source


class CompileSpec(Frozen):
    sources: tuple[Source, ...]
    headers: tuple[Source, ...]
    include_dirs: tuple[str, ...] = ()
    ibex_sources: tuple[str, ...] = ()
    defines: dict[str, Scalar]
    flags: tuple[str, ...]
    optimisation: Optimisation
    march: str
    mabi: str
    extensions: tuple[ExtensionUse, ...]
    procedure: Procedure
    uploaded: bool = False
    listed: bool = False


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
    restraints: dict[str, tuple[str, ...]] = {}
    """The options that a source needed to keep its work between its markers."""
