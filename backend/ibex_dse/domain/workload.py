"""The input sizes, or the given bytes, of one call."""

from typing import Literal

from ibex_dse.domain.values import Frozen

Fill = Literal["random", "zero"]

CIPHER_INPUTS = ("key", "nonce", "tweak", "ad", "message")
"""Those of an operation whose manifest names none. Each has a flag of `eval`."""
BYTE_INPUTS = (
    *CIPHER_INPUTS,
    *("key_seed", "public_key", "secret_key", "randomness", "ciphertext", "context", "signature"),
)
SIZES = (
    *(f"{name}_bytes" for name in CIPHER_INPUTS),
    *("tag_bytes", "output_bytes", "rounds", "context_bytes"),
)
MAX_DATA_BYTES = 256 * 1024


class WorkloadPreset(Frozen):
    help: str
    ad_bytes: int
    message_bytes: int


WORKLOAD_PRESETS = {
    "zigbee": WorkloadPreset(help="The largest Zigbee frame", ad_bytes=25, message_bytes=86),
    "ipv6": WorkloadPreset(help="An IPv6 packet at the minimum MTU", ad_bytes=40, message_bytes=1224),
}


class Workload(Frozen):
    """Sizes are 0 for what the operation does not take. An input that is not given follows `fill`."""

    key_bytes: int = 0
    nonce_bytes: int = 0
    tweak_bytes: int = 0
    ad_bytes: int = 0
    message_bytes: int = 0
    """Never counts the tag, even where a given `message` ends with one."""
    tag_bytes: int = 0
    output_bytes: int = 0
    rounds: int = 0
    context_bytes: int = 0
    key: str | None = None
    nonce: str | None = None
    tweak: str | None = None
    ad: str | None = None
    message: str | None = None
    key_seed: str | None = None
    public_key: str | None = None
    secret_key: str | None = None
    randomness: str | None = None
    ciphertext: str | None = None
    context: str | None = None
    signature: str | None = None
    expected: str | None = None
    """The output, if the user knows it."""
    fill: Fill = "random"
    seed: int = 0
    alignment: int = 0
    """Bytes by which every buffer lies past a word boundary."""


def noun(name: str) -> str:
    """An input or an output, as a sentence has it."""
    return "associated data" if name == "ad" else name.replace("_", " ")
