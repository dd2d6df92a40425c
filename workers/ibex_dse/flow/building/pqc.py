"""Joins a package with NIST's post-quantum interface to our adapter, and to our SHA-3 if it has none."""

import shutil
from collections.abc import Collection, Iterable

from ibex_dse import assets
from ibex_dse.domain.algorithm import Keccak
from ibex_dse.domain.errors import StepError
from ibex_dse.flow.building.package import Package
from ibex_dse.flow.simulation.gcc import NO_LINK_TIME

ADAPTER = "firmware/adapters/pqc.c"
INCLUDES = ("-idirafter", "firmware/conventions/pqc")
"""Before the other conventions, which have another randombytes.h."""

_SHA3 = "firmware/algorithms/sha3"
SHA3_FILES = assets.asset(_SHA3)
_ASSEMBLY = ("assembly/permute.S", "assembly/state.c")
_KECCAK: dict[Keccak, tuple[str, ...]] = {
    "xkeccak": ("xkeccak/permute.c", "c/state.c"),
    "zbkb": _ASSEMBLY,
    "rv32i": _ASSEMBLY,
    "portable": ("c/unrolled.c", "c/state.c"),
}


def add_sha3(package: Package, keccak: Keccak) -> None:
    """It stands for a library, so the point's level of optimisation is not for it."""
    shutil.copytree(SHA3_FILES, package.compiler.context.scratch / _SHA3)
    flags = ["-O2", NO_LINK_TIME, "-UXKECCAK", "-UZBKB", f"-DZBKB={keccak == 'zbkb':d}"]
    ours = (f"{_SHA3}/{name}" for name in ("stream/in_memory.c", *_KECCAK[keccak]))
    for source in ("firmware/adapters/fips202.c", *ours):
        package.add(source, required=True, flags=flags)


def add_adapter(package: Package, functions: Iterable[str] | None = None) -> None:
    """`functions` are those that will be called, by default all that the adapter names."""
    defined = {name for unit in package.units.values() for name in unit.defines}
    package.add(ADAPTER, required=True, flags=[NO_LINK_TIME])
    for function in functions or sorted(package.units[ADAPTER].needs):
        if function.startswith("crypto_") and (own := _namespaced(function, defined)):
            package.alias(function, own)


def _namespaced(function: str, defined: Collection[str]) -> str | None:
    """PQClean puts a prefix before `crypto_kem_enc`. Others put theirs in the place of `crypto_kem`."""
    if function in defined:
        return None
    found = [name for name in defined if name.endswith(f"_{function}")]
    if not found:
        ending = function.removeprefix("crypto_kem").removeprefix("crypto_sign")
        prefixes = (name.removesuffix("_keypair") for name in defined if name.endswith("_keypair"))
        # A scheme's inner encryption has functions with the same endings.
        found = [each + ending for each in prefixes if each + ending in defined and "indcpa" not in each]
    if len(found) > 1:
        advice = "upload one parameter set, or list the `sources` in implementation.toml"
        raise StepError(f"{function} could be {' or '.join(sorted(found)[:4])}: {advice}")
    return found[0] if found else None
