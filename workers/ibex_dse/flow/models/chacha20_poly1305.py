"""Reference model of ChaCha20-Poly1305 (RFC 8439)."""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from ibex_dse.domain.inputs import Inputs


def encrypt(algorithm: str, inputs: Inputs) -> bytes:
    return ChaCha20Poly1305(inputs.key).encrypt(inputs.nonce, inputs.message, inputs.ad)


def decrypt(algorithm: str, inputs: Inputs) -> bytes | None:
    try:
        return ChaCha20Poly1305(inputs.key).decrypt(inputs.nonce, inputs.message, inputs.ad)
    except InvalidTag:
        return None
