"""What the tests of the AES and ChaCha firmware share."""

import random
from dataclasses import replace

from ibex_dse import assets
from ibex_dse.domain.inputs import Inputs

EXTENSIONS = ["zbkb", "zbkc", "zbkx", "zkne", "zknd", "zknh", "xascon"]


def implementations(family):
    """From the folders, so that a manifest which the catalog drops fails its tests."""
    folder = assets.asset(f"firmware/algorithms/{family}")
    return sorted(path.parent.name for path in folder.glob("*/implementation.toml"))


def seeded(key_bytes, nonce_bytes=0, message_bytes=0, ad_bytes=0, tag_bytes=0):
    draw = random.Random(f"{key_bytes} {nonce_bytes} {message_bytes} {ad_bytes} {tag_bytes}").randbytes
    return Inputs(
        key=draw(key_bytes),
        nonce=draw(nonce_bytes),
        message=draw(message_bytes),
        ad=draw(ad_bytes),
        tag_bytes=tag_bytes,
    )


def flipped(inputs, field, index):
    data = bytearray(getattr(inputs, field))
    data[index] ^= 1 << index % 8
    return replace(inputs, **{field: bytes(data)})
