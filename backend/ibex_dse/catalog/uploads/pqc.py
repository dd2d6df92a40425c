"""Uploaded key encapsulation and signatures, with the interface of NIST, PQClean, pqm4 or mlkem-native."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from ibex_dse.catalog.built_in import Catalog
from ibex_dse.catalog.uploads import pqc_interface
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.catalog.uploads.firmware_layout import API, Layout, compilable, find_layout, includes, mentions
from ibex_dse.catalog.uploads.firmware_manifest import Manifest
from ibex_dse.catalog.uploads.pqc_interface import MACROS, Kind, Signer
from ibex_dse.domain.algorithm import Algorithm, Call, Implementation, Procedure
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import find
from ibex_dse.domain.upload import Offer
from ibex_dse.domain.values import Scalar

_ARGUMENTS = {
    "keygen": "public_key secret_key key_seed key_seed_bytes",
    "encaps": "ciphertext shared_secret public_key randomness randomness_bytes",
    "decaps": "shared_secret secret_key ciphertext",
    "sign": "signature secret_key message message_bytes context context_bytes randomness randomness_bytes",
    "verify": "public_key message message_bytes context context_bytes signature signature_bytes",
}
_KEM_FUNCTIONS = {"keygen": "crypto_kem_keypair", "encaps": "crypto_kem_enc", "decaps": "crypto_kem_dec"}
# The macros by which code for several parameter sets is told which to build.
_LEVELS: dict[str, dict[str, int]] = {
    "MLK_CONFIG_PARAMETER_SET": {"ml-kem-512": 512, "ml-kem-768": 768, "ml-kem-1024": 1024},
    "KYBER_K": {"ml-kem-512": 2, "ml-kem-768": 3, "ml-kem-1024": 4},
    "DILITHIUM_MODE": {"ml-dsa-44": 2, "ml-dsa-65": 3, "ml-dsa-87": 5},
}
_NATIVE_LEVEL = re.compile(rb"#\s*define\s+MLK_CONFIG_PARAMETER_SET[\s\\]+(\d+)")
_SHA3_HEADER = "fips202.h"


def layout_of(files: Files, manifest: Manifest) -> Layout:
    folder = pqc_interface.native_folder(files)
    if folder is None or any(PurePosixPath(name).name == API for name in files if "/" not in name):
        return find_layout(files, manifest, as_package=True)
    own = tuple(name for name in files if PurePosixPath(name).is_relative_to(folder))
    return Layout(folder=folder, files=own, sources=manifest.sources or compilable(own), reference=())


def is_a_program(files: Files, layout: Layout) -> bool:
    """A main that opens files, as the one that writes the known answers does, cannot run here."""
    mains = (name for name in layout.sources if mentions(files, [name], "main"))
    return any(not mentions(files, [name], "fopen") for name in mains)


def stated_algorithm(catalog: Catalog, files: Files, manifest: Manifest) -> str | None:
    """The built-in algorithm that a package says it is."""
    if not (kind := pqc_interface.kind_of(files)):
        return None
    layout = layout_of(files, manifest)
    if is_a_program(files, layout):
        return None
    name = (
        pqc_interface.stated_name(files[layout.api]) if layout.api else _native_name(files, layout, manifest)
    )
    return find(name or "", [each.name for each in catalog.algorithms.values() if each.kind == kind])


def _native_name(files: Files, layout: Layout, manifest: Manifest) -> str | None:
    default = _NATIVE_LEVEL.search(files.get(str(layout.folder / "mlkem_native_config.h"), b""))
    level = manifest.defines.get("MLK_CONFIG_PARAMETER_SET") or (default and default[1].decode())
    return f"ml-kem-{level}" if level else None


def for_claim(base: Implementation, claimed: Algorithm, kind: Kind, layout: Layout, files: Files) -> Offer:
    if claimed.kind != kind:
        has = "crypto_kem_keypair" if kind == "kem" else "crypto_sign_keypair"
        raise InputError(
            f"the upload has {has}, and {claimed.name} is not that kind of algorithm", "algorithm"
        )
    defines = _level_macros(claimed.name, files, layout.files) | base.defines
    right = claimed.operations["keygen"].lengths
    for name, length in lengths_of(kind, layout, files, defines).items():
        if length != right[name]:
            stated = f"{layout.api} has {MACROS[kind][name]} {length}"
            raise InputError(f"{stated}, and {claimed.name} takes {right[name]}", "algorithm")
    signer = signers_of(files, layout.files)[0] if kind == "signature" else None
    own = adapted(base.model_copy(update={"defines": defines}), layout, files, right, signer, whole=False)
    return Offer(summary=summary_of(own, f"checked against our model of {claimed.name}"), implementation=own)


def _level_macros(claimed: str, files: Files, names: Sequence[str]) -> dict[str, Scalar]:
    def is_open(macro: str) -> bool:
        return any(re.search(rb"#[ \t]*ifndef[ \t]+%s\b" % macro.encode(), files[name]) for name in names)

    return {
        macro: levels[claimed] for macro, levels in _LEVELS.items() if claimed in levels and is_open(macro)
    }


def lengths_of(kind: Kind, layout: Layout, files: Files, defines: Mapping[str, Scalar]) -> dict[str, int]:
    nearest = sorted(layout.files, key=lambda name: PurePosixPath(name).parent != layout.folder)
    return pqc_interface.stated_lengths(kind, files, nearest, layout.api, defines) if layout.api else {}


def signers_of(files: Files, names: Sequence[str]) -> list[Signer]:
    if found := pqc_interface.signers(files, names):
        return found
    raise InputError("there is a crypto_sign_keypair, but no crypto_sign or crypto_sign_signature", "files")


def adapted(
    base: Implementation,
    layout: Layout,
    files: Files,
    lengths: Mapping[str, int],
    signer: Signer | None,
    *,
    whole: bool,
) -> Implementation:
    """With how the harness calls it. firmware/adapters/pqc.c explains the macros."""
    defines: dict[str, Scalar] = {f"DSE_{name.upper()}_BYTES": length for name, length in lengths.items()}
    functions = _KEM_FUNCTIONS
    if signer:
        functions = {"keygen": "crypto_sign_keypair", "sign": signer.function, "verify": signer.verifier}
        defines |= {"DSE_SIGN": signer.function, "DSE_VERIFY": signer.verifier}
        defines |= {"DSE_ATTACHED": signer.is_attached, "DSE_WHOLE": whole}
        defines |= {"DSE_CONTEXT": signer.takes_context, "DSE_LONG_LENGTHS": signer.has_long_lengths}
    procedures = {
        name: Procedure(
            call=Call(function=f"dse_pqc_{name}", arguments=tuple(_ARGUMENTS[name].split())),
            window=function,
            returns_status=True,
            adapter="pqc",
            overhead_bytes=lengths["signature"] if name == "sign" else None,
        )
        for name, function in functions.items()
    }
    lacks_context = ("sign", "verify") if signer and not signer.takes_context else ()
    return base.model_copy(
        update={
            "operations": tuple(functions),
            "procedures": procedures,
            "defines": base.defines | defines | {"DSE_KEYGEN": functions["keygen"]},
            "sizes": {name: {"context_bytes": 0} for name in lacks_context},
            "needs_sha3": needs_sha3(files, layout.files),
        }
    )


def needs_sha3(files: Files, names: Sequence[str]) -> bool:
    has_own = any(PurePosixPath(name).name == _SHA3_HEADER for name in names)
    return _SHA3_HEADER in includes(files, names) and not has_own


def summary_of(own: Implementation, verdict: str) -> str:
    sha3 = " on our SHA-3" if own.needs_sha3 else ""
    return f"A post-quantum package ({', '.join(own.operations)}){sha3}, {verdict}"
