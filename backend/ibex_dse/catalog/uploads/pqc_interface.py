"""Finds which form of NIST's post-quantum interface an upload has, and the sizes that its api.h states."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from ibex_dse.catalog.uploads.c_directives import Directives
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.catalog.uploads.firmware_layout import without_comments
from ibex_dse.domain.values import Scalar

Kind = Literal["kem", "signature"]

NATIVE_HEADER = "mlkem_native.h"
"""mlkem-native has this in place of an api.h, and no name of NIST's."""

MACROS: dict[Kind, dict[str, str]] = {
    "kem": {
        "public_key": "CRYPTO_PUBLICKEYBYTES",
        "secret_key": "CRYPTO_SECRETKEYBYTES",
        "ciphertext": "CRYPTO_CIPHERTEXTBYTES",
        "shared_secret": "CRYPTO_BYTES",
    },
    "signature": {
        "public_key": "CRYPTO_PUBLICKEYBYTES",
        "secret_key": "CRYPTO_SECRETKEYBYTES",
        "signature": "CRYPTO_BYTES",
    },
}
_KEYGEN: dict[Kind, bytes] = {"kem": b"crypto_kem_keypair", "signature": b"crypto_sign_keypair"}
_SIGNER = re.compile(rb"(crypto_sign(?:_signature)?(?:_ctx)?)\s{0,20}\(([^();{}]{1,600})\)")
_NAME = re.compile(rb'CRYPTO_ALGNAME[ \t]{1,200}"([^"\n]{1,40})"')
_WITH_CONTEXT = 7


@dataclass(frozen=True)
class Signer:
    """One of a package's functions that sign."""

    function: str
    takes_context: bool
    has_long_lengths: bool

    @property
    def is_attached(self) -> bool:
        return "_signature" not in self.function

    @property
    def verifier(self) -> str:
        name = "crypto_sign_open" if self.is_attached else "crypto_sign_verify"
        return f"{name}_ctx" if self.function.endswith("_ctx") else name


def native_folder(files: Files) -> PurePosixPath | None:
    """The highest one, since its repository has examples with copies."""
    headers = [path for path in map(PurePosixPath, files) if path.name == NATIVE_HEADER]
    return min(headers, key=lambda path: len(path.parts)).parent if headers else None


def kind_of(files: Files) -> Kind | None:
    for kind, function in _KEYGEN.items():
        if any(function in code for code in _code(files, list(files), function)):
            return kind
    return None if native_folder(files) is None else "kem"


def signers(files: Files, names: Sequence[str]) -> list[Signer]:
    """The best first: one that makes the signature alone, and takes a context."""
    found = {}
    for code in _code(files, names, b"crypto_sign"):
        for function, parameters in _SIGNER.findall(code):
            # A call has no types.
            if b"const" in parameters and function not in found:
                takes_context = parameters.count(b",") + 1 == _WITH_CONTEXT
                found[function] = Signer(function.decode(), takes_context, b"long long" in parameters)
    return sorted(found.values(), key=lambda each: (each.is_attached, not each.takes_context))


def stated_name(api: bytes) -> str | None:
    """None too if conditions choose among several."""
    names = set(_NAME.findall(api))
    return names.pop().decode(errors="replace") if len(names) == 1 else None


def stated_lengths(
    kind: Kind, files: Files, names: Sequence[str], api: str, defines: Mapping[str, Scalar]
) -> dict[str, int]:
    """Those that it has a number for, with a prefix or without."""
    directives = Directives(files, names, defines, ["main"])
    seen = directives.follow(api)
    first = MACROS[kind]["public_key"]
    prefixes = [each.removesuffix(first) for each in seen.macros if each.endswith(first)]
    if len(prefixes) != 1 and "" not in prefixes:
        return {}
    prefix = min(prefixes)
    values = {name: directives.value(seen, prefix + macro) for name, macro in MACROS[kind].items()}
    return {name: value for name, value in values.items() if value is not None}


def _code(files: Files, names: Sequence[str], wanted: bytes) -> Iterator[bytes]:
    texts = (files[name] for name in names if name.endswith((".c", ".h")))
    return (without_comments(text) for text in texts if wanted in text)
