"""Uploaded firmware with the interface of NIST's lightweight cryptography project and SUPERCOP."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from ibex_dse import assets
from ibex_dse.catalog.sources import SourceReader
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.catalog.uploads.firmware_layout import Layout, compiled, defines, without_comments
from ibex_dse.domain.algorithm import (
    Algorithm,
    Call,
    Implementation,
    Operation,
    Procedure,
    Reference,
    Size,
)
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.text import decode_text
from ibex_dse.domain.values import Source

_FUNCTIONS = {"encrypt": "crypto_aead_encrypt", "decrypt": "crypto_aead_decrypt", "hash": "crypto_hash"}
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
_AEAD_ARGUMENTS = "output message message_bytes ad ad_bytes nonce key nonce_bytes key_bytes tag_bytes"
_HASH_ARGUMENTS = "output output_bytes message message_bytes"
_LARGEST_SIZE = 4096
_DEFAULT_MESSAGE_BYTES = 32  # the longest in an AEAD's known-answer file


def as_lwc(
    base: Implementation, layout: Layout, files: Files, sources: Mapping[str, Source]
) -> Implementation:
    """`base` with the adapter that lets the harness call it, and with what it brought to be checked by."""
    operations = tuple(
        name for name, function in _FUNCTIONS.items() if defines(files, layout.files, function)
    )
    if not operations:
        wanted = "crypto_aead_encrypt, crypto_aead_decrypt or crypto_hash"
        raise InputError(f"there is an {layout.api}, but no source defines {wanted}", "files")
    # Code that serves both a cipher and a hash leaves it to api.h to say which this is.
    api = without_comments(files[layout.api or ""])
    sized = tuple(
        name for name in operations if any(macro.encode() in api for macro in _SIZES[name].values())
    )
    operations = sized or operations
    adapters = assets.asset("firmware/adapters")
    adapter, *headers = SourceReader().pin(adapters, ["lwc.c", "crypto_aead.h", "crypto_hash.h"])
    return base.model_copy(
        update={
            "operations": operations,
            "sources": (*base.sources, adapter),
            "headers": (*base.headers, *headers),
            "include_dirs": (*base.include_dirs, "firmware/adapters"),
            "procedures": {name: _procedure(name) for name in operations},
            "known_answers": {
                name: sources[found] for name in operations if (found := _kat(files, layout, name))
            },
            "reference": _reference(layout, files, sources),
        }
    )


def _procedure(operation: str) -> Procedure:
    arguments = (_HASH_ARGUMENTS if operation == "hash" else _AEAD_ARGUMENTS).split()
    call = Call.model_validate({"function": f"dse_lwc_{operation}", "arguments": arguments})
    return Procedure(call=call, window=_FUNCTIONS[operation], returns_status=True)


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


def _reference(layout: Layout, files: Files, sources: Mapping[str, Source]) -> Reference | None:
    code = [name for name in compiled(files, layout.reference, with_main=False) if name.endswith(".c")]
    if not code:
        return None
    # Its own headers come first on the path; it may also use the implementation's, such as api.h.
    headers = [name for name in layout.reference if name not in code]
    headers += [name for name in layout.files if name.endswith(".h")]
    return Reference(sources=tuple(sources[n] for n in code), headers=tuple(sources[n] for n in headers))


def api_sizes(files: Files, layout: Layout, operation: str) -> dict[str, int]:
    text = decode_text(without_comments(files[layout.api or ""]))
    sizes = {}
    for size, macro in _SIZES[operation].items():
        match = re.search(
            rf"^[^\S\n]*+#\s*+define\s+{macro}[ \t(]+([0-9]{{1,9}})[uUlL) \t]*$", text, re.MULTILINE
        )
        if match is None or int(match[1]) > _LARGEST_SIZE:
            raise InputError(f"{layout.api} must define {macro} as a number up to {_LARGEST_SIZE}", "files")
        sizes[size] = int(match[1])
    return sizes


def for_claim(own: Implementation, claimed: Algorithm, files: Files, layout: Layout) -> Implementation:
    kinds = {"encrypt": ("aead",), "decrypt": ("aead",), "hash": ("hash", "xof")}
    shared = tuple(
        name for name in own.operations if name in claimed.operations and claimed.kind in kinds[name]
    )
    if not shared:
        has = " and ".join(_FUNCTIONS[name] for name in own.operations)
        raise InputError(
            f"the upload has {has}, and {claimed.name} is not that kind of algorithm", "algorithm"
        )
    for name in shared:
        for size, value in api_sizes(files, layout, name).items():
            valid = claimed.operations[name].sizes.get(size)
            if valid and not valid.allows(value):
                stated = f"{layout.api} has {_SIZES[name][size]} {value}"
                raise InputError(f"{stated}, and {claimed.name} takes {valid.valid_values()}", "algorithm")
    return own.model_copy(update={"operations": shared, "reference": None})


def own_algorithm(own: Implementation, files: Files, layout: Layout) -> Algorithm:
    def operation(name: str) -> Operation:
        sizes = {size: Size(choices=(n,), default=n) for size, n in api_sizes(files, layout, name).items()}
        sizes["message_bytes"] = Size(default=_DEFAULT_MESSAGE_BYTES)
        sizes |= {} if name == "hash" else {"ad_bytes": Size(default=0)}
        source = "encrypt" if name == "decrypt" else None
        return Operation(**dict(_procedure(name)), help=_HELP[name], sizes=sizes, message_from=source)

    return Algorithm(
        name=own.name,
        family="uploads",
        title=own.name,
        help=own.help,
        kind="hash" if own.operations == ("hash",) else "aead",
        operations={name: operation(name) for name in own.operations},
        implementations={own.name: own},
    )
