"""The data that one call works on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Inputs:
    key: bytes = b""
    nonce: bytes = b""
    tweak: bytes = b""
    ad: bytes = b""
    message: bytes = b""
    """For an authenticated decryption, the ciphertext and then the tag."""
    tag_bytes: int = 0
    output_bytes: int = 0
    rounds: int = 0
    key_seed: bytes = b""
    public_key: bytes = b""
    secret_key: bytes = b""
    randomness: bytes = b""
    ciphertext: bytes = b""
    context: bytes = b""
    signature: bytes = b""
