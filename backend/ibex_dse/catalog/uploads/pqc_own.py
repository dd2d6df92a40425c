"""A post-quantum package that claims no algorithm of ours, and so is one of its own."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from ibex_dse.catalog.built_in import Catalog
from ibex_dse.catalog.uploads import pqc
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.catalog.uploads.firmware_layout import (
    API,
    Layout,
    reference_of,
)
from ibex_dse.catalog.uploads.pqc_interface import MACROS, Kind
from ibex_dse.domain.algorithm import Algorithm, Implementation, Operation, Reference, Size
from ibex_dse.domain.contract import Contract, Maker, Part
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.text import decode_text
from ibex_dse.domain.upload import Offer
from ibex_dse.domain.values import Source

# The built-in algorithms whose operations an algorithm of the user's own has too.
_LIKE: dict[Kind, str] = {"kem": "ml-kem-768", "signature": "ml-dsa-44"}
_HELP = {
    "keygen": "One key pair",
    "encaps": "One encapsulation",
    "decaps": "One decapsulation",
    "sign": "One whole signature",
    "verify": "One whole verification",
}
_RANDOM_BYTES = 64
_LARGEST_BYTES = 512 * 1024
_FIRST_KNOWN_MESSAGE_BYTES = 33


def own_algorithm(
    catalog: Catalog,
    base: Implementation,
    kind: Kind,
    layout: Layout,
    files: Files,
    sources: Mapping[str, Source],
) -> Offer:
    lengths = pqc.lengths_of(kind, layout, files, base.defines)
    for name, macro in MACROS[kind].items():
        if not 0 < lengths.get(name, 0) <= _LARGEST_BYTES:
            need = f"an {API} that defines {macro} as a number up to {_LARGEST_BYTES}"
            raise InputError(f"a post-quantum package needs an algorithm to claim, or {need}", "files")
    if base.extensions and not layout.reference:
        cause = "code for an extension cannot make its own inputs on the host"
        raise InputError(f"{cause}: claim an algorithm, or add a reference in a folder named ref", "files")

    known, signer = _known_answers(files, layout), None
    if kind == "signature":
        # Known answers are signed messages.
        signers = pqc.signers_of(files, layout.files)
        signer = next((each for each in signers if known and each.is_attached), signers[0])
        known = known if signer.is_attached else None
    own = pqc.adapted(base, layout, files, lengths, signer, whole=bool(signer and signer.is_attached))
    own = own.model_copy(
        update={
            "reference": _reference(own, layout, files, sources),
            "known_answers": dict.fromkeys(own.operations, sources[known]) if known else {},
        }
    )
    like = catalog.algorithms[_LIKE[kind]].operations
    algorithm = Algorithm(
        name=own.name,
        family="uploads",
        title=own.name,
        help=own.help,
        kind=kind,
        operations={name: _operation(own, name, like[name], lengths) for name in own.operations},
        implementations={own.name: own},
    )
    return Offer(summary=pqc.summary_of(own, _checks(own)), algorithm=algorithm)


def _known_answers(files: Files, layout: Layout) -> str | None:
    """The nearest file of responses. One of requests has no keys."""

    def fits(name: str) -> bool:
        if name.lower().endswith(".rsp.gz"):
            return True
        is_text = name.lower().endswith((".rsp", ".txt", ".kat"))
        return is_text and bool(re.search(r"\n[ \t]*pk *= *\w", decode_text(files[name][:16384]).lower()))

    found = [PurePosixPath(name) for name in layout.files if fits(name)]
    beside_or_above = [path for path in found if layout.folder.is_relative_to(path.parent)]
    return str(max(beside_or_above or found, key=lambda path: len(path.parts))) if found else None


def _reference(own: Implementation, layout: Layout, files: Files, sources: Mapping[str, Source]) -> Reference:
    if other := reference_of(layout, sources, own.defines):
        lacks_sha3 = pqc.needs_sha3(files, layout.reference)
        return other.model_copy(update={"adapter": "pqc", "needs_sha3": lacks_sha3})
    options = {name.upper(): each.default for name, each in own.options.items()}
    return Reference(
        sources=own.sources,
        headers=own.headers,
        defines=own.defines | options,
        adapter="pqc",
        needs_sha3=own.needs_sha3,
        is_itself=True,
    )


def _operation(own: Implementation, name: str, like: Operation, lengths: Mapping[str, int]) -> Operation:
    # Signatures may vary in length. Nothing is known of the secret key's parts.
    fixed = {each: length for each, length in lengths.items() if each != "signature"}
    made_by = {made: _maker(made, maker, like) for made, maker in like.made_by.items()}
    contract: Contract = like.contract.model_copy(
        update={
            "lengths": fixed | {"key_seed": _RANDOM_BYTES, "randomness": _RANDOM_BYTES},
            "made_by": made_by,
            "parts": {"secret_key": (Part(start=0, stop=lengths["secret_key"], role="encoded"),)},
        }
    )
    sizes = like.sizes | ({"message_bytes": Size(default=_FIRST_KNOWN_MESSAGE_BYTES)} if like.sizes else {})
    return Operation(
        **dict(own.procedures[name]),
        **dict(contract),
        help=_HELP[name],
        sizes=sizes,
        per_byte=False,
        seeds=like.seeds,
        energy_on_request=like.energy_on_request,
    )


def _maker(made: str, maker: Maker, like: Operation) -> Maker:
    """The reference has only NIST's operations, so it cannot take a public key out of a secret one."""
    source = like.made_by.get("secret_key", maker) if made == "public_key" else maker
    return source.model_copy(update={"model": None})


def _checks(own: Implementation) -> str:
    assert own.reference
    if not own.reference.is_itself:
        known = "its known-answer file and " if own.known_answers else ""
        return f"checked against {known}its reference implementation"
    if own.known_answers:
        return "checked against its known-answer file; with other inputs, only against itself"
    return "checked only against itself, unless it claims an algorithm"
