"""Uploaded firmware with the interface of NIST's lightweight cryptography project and SUPERCOP."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from ibex_dse.catalog.uploads.c_directives import Directives
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.catalog.uploads.firmware_layout import Layout, mentions, reference_of
from ibex_dse.domain.algorithm import (
    Algorithm,
    Call,
    Implementation,
    Operation,
    Procedure,
    Size,
)
from ibex_dse.domain.contract import Contract, Maker
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import either
from ibex_dse.domain.text import decode_text
from ibex_dse.domain.values import Scalar, Source

FUNCTIONS = {"encrypt": "crypto_aead_encrypt", "decrypt": "crypto_aead_decrypt", "hash": "crypto_hash"}
# NIST's benchmarking framework lists the functions, under any names, in these records.
_RECORDS = {"encrypt": "lwc_aead_cipher", "decrypt": "lwc_aead_cipher", "hash": "lwc_hash_ctx"}
_AEAD_SIZES = {
    "key_bytes": "CRYPTO_KEYBYTES",
    "nonce_bytes": "CRYPTO_NPUBBYTES",
    "tag_bytes": "CRYPTO_ABYTES",
}
_SIZES = {"encrypt": _AEAD_SIZES, "decrypt": _AEAD_SIZES, "hash": {"output_bytes": "CRYPTO_BYTES"}}
_HELP = {
    "encrypt": "One whole encryption, tag included",
    "decrypt": "One whole decryption, tag check included",
    "hash": "One whole hash",
}
_DECRYPTION = Contract(made_by={"message": Maker(operation="encrypt", model=None)}, checks="message")
_AEAD_ARGUMENTS = "output message message_bytes ad ad_bytes nonce key nonce_bytes key_bytes"
_HASH_ARGUMENTS = "output output_bytes message message_bytes"
_SECRET_NUMBER = "CRYPTO_NSECBYTES"
_LARGEST_SIZE = 4096
_DEFAULT_MESSAGE_BYTES = 32  # the longest in an AEAD's known-answer file


Sizes = dict[str, dict[str, int]]
"""By operation, the value of each macro of api.h that it takes."""


def named_in(files: Files, names: Sequence[str]) -> list[str]:
    """The operations that these files may define."""
    return [
        name
        for name, function in FUNCTIONS.items()
        if mentions(files, names, function) or mentions(files, names, _RECORDS[name])
    ]


def read_sizes(files: Files, layout: Layout, directives: Directives) -> Sizes:
    """Of the operations that the sources name and api.h has sizes for."""
    api = layout.api or ""
    outside_headers = [name for name in layout.files if not name.endswith(".h")]
    named = named_in(files, outside_headers) or named_in(files, layout.files)
    if not named:
        raise InputError(f"there is an {api}, but no source defines {either(FUNCTIONS.values())}", "files")
    # Code that serves both a cipher and a hash leaves it to api.h to say which this is.
    seen = directives.follow(api)
    choices = (
        [name for name in named if not macros.keys().isdisjoint(_SIZES[name].values())]
        for macros in (seen.macros, seen.skipped)
    )

    def size(macro: str) -> int:
        value = directives.value(seen, macro)
        if value is None and macro == _SECRET_NUMBER and macro not in seen.macros:
            return 0
        if value is None or not 0 <= value <= _LARGEST_SIZE:
            raise InputError(f"{api} must define {macro} as a number up to {_LARGEST_SIZE}", "files")
        return value

    return {
        name: {macro: size(macro) for macro in (*_SIZES[name].values(), *[_SECRET_NUMBER] * (name != "hash"))}
        for name in next(filter(None, choices), named)
    }


def as_lwc(
    base: Implementation, layout: Layout, files: Files, sources: Mapping[str, Source], sizes: Sizes
) -> Implementation:
    """`base` with how the harness calls it, and with what it brought to be checked by."""
    stated: dict[str, Scalar] = {f"DSE_{name}": n for each in sizes.values() for name, n in each.items()}
    prefix = "crypto_hash" if list(sizes) == ["hash"] else "crypto_aead"
    return base.model_copy(
        update={
            "operations": tuple(sizes),
            "defines": _supercop_macros(files, layout.files, prefix) | base.defines | stated,
            "procedures": {name: _procedure(name, sizes[name]) for name in sizes},
            "sizes": {
                name: {size: sizes[name][each] for size, each in _SIZES[name].items()} for name in sizes
            },
            "known_answers": {name: sources[found] for name in sizes if (found := _kat(files, layout, name))},
            "reference": reference_of(
                layout, sources, _supercop_macros(files, layout.reference, prefix) | stated
            ),
        }
    )


def _supercop_macros(files: Files, names: Sequence[str], prefix: str) -> dict[str, Scalar]:
    """Those that SUPERCOP's build gives every source, if the package uses them and has none of its own."""
    offered = {
        "CRYPTO_NAMESPACETOP": prefix,
        "CRYPTO_NAMESPACE(name)": f"{prefix}_##name",
        "CRYPTO_SHARED_NAMESPACE(name)": f"{prefix}_##name",
    }
    offered |= {f"_{macro}": f"_{body}" for macro, body in offered.items()}
    offered["CRYPTO_ALIGN(bytes)"] = "__attribute__((aligned(bytes)))"

    def wanted(macro: bytes) -> bool:
        using = [files[name] for name in names if macro in files[name]]
        return bool(using) and not any(re.search(rb"define[ \t]++%s\b" % macro, text) for text in using)

    return {macro: body for macro, body in offered.items() if wanted(macro.partition("(")[0].encode())}


def _procedure(operation: str, sizes: Mapping[str, int]) -> Procedure:
    arguments = (_HASH_ARGUMENTS if operation == "hash" else _AEAD_ARGUMENTS).split()
    return Procedure(
        call=Call.model_validate({"function": f"dse_lwc_{operation}", "arguments": arguments}),
        window=FUNCTIONS[operation],
        returns_status=True,
        adapter="lwc",
        overhead_bytes={"encrypt": sizes.get("CRYPTO_ABYTES"), "decrypt": 0}.get(operation),
    )


def _kat(files: Files, layout: Layout, operation: str) -> str | None:
    """The known-answer file nearest to the implementation."""
    kind, field = ("hash", "md") if operation == "hash" else ("aead", "ct")

    def fits(path: PurePosixPath) -> bool:
        name = path.name.lower()
        if name.endswith(".gz"):
            return "kat" in name and kind in name
        if not name.endswith((".txt", ".rsp", ".kat")):
            return False
        if "kat" in name and kind in name:
            return True
        head = decode_text(files[str(path)][:16384]).lower()
        return bool(re.search(r"count *=", head) and re.search(rf"\n[ \t]*{field} *=", head))

    found = [path for path in map(PurePosixPath, layout.files) if fits(path)]
    if not found:
        return None
    beside_or_above = [path for path in found if layout.folder.is_relative_to(path.parent)]
    deepest = max(beside_or_above or found, key=lambda path: len(path.parts))
    return str(deepest)


def for_claim(own: Implementation, claimed: Algorithm, layout: Layout) -> Implementation:
    kinds = {"encrypt": ("aead",), "decrypt": ("aead",), "hash": ("hash", "xof")}
    shared = tuple(
        name for name in own.operations if name in claimed.operations and claimed.kind in kinds[name]
    )
    if not shared:
        has = " and ".join(FUNCTIONS[name] for name in own.operations)
        raise InputError(
            f"the upload has {has}, and {claimed.name} is not that kind of algorithm", "algorithm"
        )
    for name in shared:
        for size, value in own.sizes[name].items():
            valid = claimed.operations[name].sizes.get(size)
            if valid and not valid.allows(value):
                stated = f"{layout.api} has {_SIZES[name][size]} {value}"
                raise InputError(f"{stated}, and {claimed.name} takes {valid.valid_values()}", "algorithm")
    return own.model_copy(update={"operations": shared, "reference": None})


def own_algorithm(own: Implementation) -> Algorithm:
    def operation(name: str) -> Operation:
        sizes = {size: Size(choices=(n,), default=n) for size, n in own.sizes[name].items()}
        sizes["message_bytes"] = Size(default=_DEFAULT_MESSAGE_BYTES)
        sizes |= {} if name == "hash" else {"ad_bytes": Size(default=0)}
        contract = _DECRYPTION if name == "decrypt" else Contract()
        return Operation(**dict(own.procedures[name]), **dict(contract), help=_HELP[name], sizes=sizes)

    return Algorithm(
        name=own.name,
        family="uploads",
        title=own.name,
        help=own.help,
        kind="hash" if own.operations == ("hash",) else "aead",
        operations={name: operation(name) for name in own.operations},
        implementations={own.name: own},
    )
