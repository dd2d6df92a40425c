"""The Ascon family and ISAP: who implements what, and the cases that they are tested with."""

import random
from dataclasses import replace

from ibex_dse.domain.inputs import Inputs
from ibex_dse.flow.models import ascon, isap
from ibex_dse.flow.simulation.kat import read_kat

CIPHERS = {
    "ascon-128": "ascon-v1.2/ascon128.txt",
    "ascon-128a": "ascon-v1.2/ascon128a.txt",
    "ascon-80pq": "ascon-v1.2/ascon80pq.txt",
    "ascon-aead128": "ascon-sp800-232/aead128.txt",
    "isap-a-128a": "isap-v2.0/isap-a-128a.txt",
    "isap-a-128": "isap-v2.0/isap-a-128.txt",
}
HASHES = {
    "ascon-hash": "ascon-v1.2/hash.txt.gz",
    "ascon-hasha": "ascon-v1.2/hasha.txt.gz",
    "ascon-xof": "ascon-v1.2/xof.txt.gz",
    "ascon-hash256": "ascon-sp800-232/hash256.txt.gz",
    "ascon-xof128": "ascon-sp800-232/xof128.txt.gz",
}

KERNELS = ["rv32i", "zbkb", "xascon", "zbkb-xascon"]
FOR_ALL_ASCON = ["portable", *KERNELS, "xasconp", *(f"{name}-size" for name in [*KERNELS, "xasconp"])]
PAPERS = [
    *(f"{name}-moura" for name in KERNELS),
    "jellema-reference",
    "jellema-big-endian",
    "jellema-assembly",
]


def implementations(algorithm):
    if algorithm.startswith("isap"):
        return ["portable", "xasconp"]
    more = {"ascon-128": [*PAPERS, "coproc"], "ascon-aead128": ["coproc"]}
    return FOR_ALL_ASCON + more.get(algorithm, [])


def target(algorithm, implementation):
    """The sweep that runs an implementation on `small` with just the extensions that it needs."""
    words = implementation.replace("coproc", "ascon_coproc").split("-")
    extensions = [
        word.replace("_", "-") for word in words if word in {"zbkb", "xascon", "xasconp", "ascon_coproc"}
    ]
    return {"algorithm": algorithm, "implementation": implementation, "extensions": [extensions]}


def model(algorithm):
    return isap if algorithm.startswith("isap") else ascon


def known_answers(shared, algorithm):
    """Pairs of inputs and output, for encryption or hashing."""
    records = read_kat(shared / "vectors" / (CIPHERS | HASHES)[algorithm])
    assert len(records) == (1025 if algorithm in HASHES else 1089)
    if algorithm in HASHES:
        return [(Inputs(message=k["msg"], output_bytes=len(k["md"])), k["md"]) for k in records]
    return [
        (Inputs(k["key"], k["nonce"], ad=k["ad"], message=k["pt"], tag_bytes=16), k["ct"]) for k in records
    ]


def reversed_answers(answers):
    """The same pairs, for decryption."""
    return [(replace(inputs, message=sealed), inputs.message) for inputs, sealed in answers]


def random_inputs(algorithm, ad_bytes, message_bytes):
    rng = random.Random(f"{algorithm} {ad_bytes} {message_bytes}")
    key = rng.randbytes(20 if algorithm == "ascon-80pq" else 16)
    return Inputs(
        key, rng.randbytes(16), ad=rng.randbytes(ad_bytes), message=rng.randbytes(message_bytes), tag_bytes=16
    )


def seeded_answers(algorithm):
    """Every length across two blocks of the widest rate, and some across the unrolled loops."""
    lengths = [*range(34), 63, 64, 65, 127, 128, 137, 279]
    if algorithm in HASHES:
        outputs = [length + 1 if "xof" in algorithm else 32 for length in reversed(lengths)]
        cases = [
            Inputs(message=random.Random(length).randbytes(length), output_bytes=output_bytes)
            for length, output_bytes in zip(lengths, outputs, strict=True)
        ]
        return [(inputs, ascon.digest(algorithm, inputs)) for inputs in cases]
    sizes = [(0, 0), *zip(reversed(lengths), lengths, strict=True)]
    cases = [random_inputs(algorithm, *pair) for pair in sizes]
    return [(inputs, model(algorithm).encrypt(algorithm, inputs)) for inputs in cases]


def forgeries(algorithm):
    """Decryptions with one bit wrong: in each byte of the tag, and in each other input."""
    plain = random_inputs(algorithm, 5, 21)
    valid = replace(plain, message=model(algorithm).encrypt(algorithm, plain))
    places = [("message", index) for index in (0, 20, *range(21, 37))] + [
        ("ad", 4),
        ("nonce", 15),
        ("key", 0),
    ]
    forged = [
        replace(valid, **{name: ascon.xor_at(getattr(valid, name), bytes([1 << index % 8]), index)})
        for name, index in places
    ]
    return [*forged, replace(valid, message=valid.message[:15]), replace(valid, message=bytes(16))]
